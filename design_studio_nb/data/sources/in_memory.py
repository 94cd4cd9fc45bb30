"""Rows that are in this process already, as an Arrow table that shares their memory."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from ..sql.statement import Read, identifier
from .python_values import as_array
from .scanned import Binding, ScannedSource

_BLOCK_ROWS = 1 << 16
_IN_BLOCK = pa.arange(0, _BLOCK_ROWS).cast(pa.uint16())
_ZEROS = pa.repeat(pa.scalar(0, pa.int8()), _BLOCK_ROWS)


class MemorySource(ScannedSource):
    """`owner` is kept alive with it, for a library that leaves memory unchanged only while it sees a reader."""

    _row = "block_start + in_block"

    def __init__(
        self,
        table: pa.Table,
        binding: Binding,
        orders: Mapping[str, Sequence[str]] | None = None,
        library: str | None = None,
        owner: object = None,
    ) -> None:
        columns = [_readable(column) for column in table.columns]
        # Names go by position, since Arrow's scanner reads a dot in one as a path.
        self.table = pa.table({f"c{at}": column for at, column in enumerate(columns)} | _positions(len(table)))
        self.rows, self.library, self._owner = len(table), library, owner
        named = list(zip(table.column_names, columns, strict=True))
        schema = pa.schema([(name, column.type) for name, column in named])
        self._describe(binding, schema, orders, {name for name, column in named if _is_blank(column)})

    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        cursor.register(name := f"arrow_{self.version}", self.table)
        return identifier(name)


def _positions(rows: int) -> dict[str, pa.ChunkedArray]:
    """Two columns whose sum numbers the rows. They take no memory, since all their blocks share the same arrays."""
    firsts = range(0, rows + 1, _BLOCK_ROWS)
    starts = [pa.DictionaryArray.from_arrays(_ZEROS, pa.array([first], pa.int64()), safe=False) for first in firsts]
    return {
        "block_start": pa.chunked_array(starts)[:rows],
        "in_block": pa.chunked_array([_IN_BLOCK] * len(firsts))[:rows],
    }


def _readable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """In a type that DuckDB has."""
    kind = column.type
    if pa.types.is_dictionary(kind) and pa.types.is_primitive(kind.value_type):
        return _readable(column.cast(kind.value_type))
    if pa.types.is_float16(kind):
        return pa.chunked_array([pa.array(column.to_numpy().astype(str).astype(float), from_pandas=True)])
    if pa.types.is_timestamp(kind) and kind.tz and kind.unit == "ns":
        # It is the usual unit of pandas 2, and DuckDB has little arithmetic for it. The cast refuses to lose a digit.
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.timestamp("us", kind.tz))
    if pa.types.is_decimal256(kind):
        return pa.chunked_array([as_array(column.to_pylist())])
    return column


def _is_blank(column: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(column.type) and len(column) and not pc.is_finite(column[0]).as_py():
        return bool(pc.all(pc.is_null(column, nan_is_null=True)).as_py())
    return bool(column.null_count == len(column))
