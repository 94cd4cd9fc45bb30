"""Rows that are in this process already, as an Arrow table that shares their memory."""

from collections.abc import Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ..sql.statement import Read, identifier
from .python_values import as_array
from .scanned import Binding, ScannedSource


class MemorySource(ScannedSource):
    _row = "position"

    def __init__(
        self,
        table: pa.Table,
        binding: Binding,
        orders: Mapping[str, Sequence[str]] | None = None,
        library: str | None = None,
    ) -> None:
        columns = [_readable(column) for column in table.columns]
        positions = pa.arange(0, len(table)).cast(pa.uint32() if len(table) < 2**32 else pa.int64())
        # Names go by position, since Arrow's scanner reads a dot in one as a path.
        self.table = pa.table([*columns, positions], [*(f"c{at}" for at in range(len(columns))), self._row])
        self.rows, self.library = len(table), library
        named = list(zip(table.column_names, columns, strict=True))
        schema = pa.schema([(name, column.type) for name, column in named])
        self._describe(binding, schema, orders, {name for name, column in named if _is_blank(column)})

    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        cursor.register(name := f"arrow_{self.version}", self.table)
        return identifier(name)


def _readable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """In a type that DuckDB has."""
    kind = column.type
    if pa.types.is_dictionary(kind) and pa.types.is_primitive(kind.value_type):
        return _readable(column.cast(kind.value_type))
    if pa.types.is_float16(kind):
        return pa.chunked_array([pa.array(column.to_numpy().astype(str).astype(float), from_pandas=True)])
    if pa.types.is_decimal256(kind):
        return pa.chunked_array([as_array(column.to_pylist())])
    return column


def _is_blank(column: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(column.type) and len(column) and not pc.is_finite(column[0]).as_py():
        return bool(pc.all(pc.is_null(column, nan_is_null=True)).as_py())
    return bool(column.null_count == len(column))
