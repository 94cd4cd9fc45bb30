"""Sources that compute or read their rows for each query, and so can be larger than memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from ..sql.database import one_stream
from ..sql.statement import Column, Read, identifier
from .scanned import Binding, ScannedSource


class LazySource(ScannedSource):
    """A lazy polars frame or a pyarrow dataset. DuckDB hands it the columns and the filters of each query."""

    def __init__(
        self, given: Any, schema: pa.Schema, binding: Binding, orders: Mapping[str, Sequence[str]], library: str
    ) -> None:
        self._given, self.library = given, library
        self._describe(binding, schema, orders)

    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        cursor.register(name := f"lazy_{self.version}", self._given)
        return identifier(name)


class RelationSource(ScannedSource):
    """A relation of the person's own DuckDB connection, which can give one stream of rows at a time."""

    library = "duckdb"
    streams = True

    def __init__(self, relation: DuckDBPyRelation, binding: Binding) -> None:
        self._relation = relation
        with one_stream:
            self._empty = relation.limit(0).to_arrow_table()
        kinds = zip(relation.columns, relation.types, strict=True)
        orders = {name: list(order) for name, kind in kinds if (order := Column.of(name, kind).order)}
        self._describe(binding, self._empty.schema, orders)

    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        rows = self._empty
        if read:
            keys = [key for key in self.columns if key in read.columns]
            listed = [f"{identifier(key)} AS {identifier(self._raw_names[key])}" for key in keys]
            projected = self._relation.project(", ".join(listed or ["true"]))
            rows = projected.to_arrow_reader() if read.once else projected.to_arrow_table()
        cursor.register(name := f"relation_{self.version}", rows)
        return identifier(name)
