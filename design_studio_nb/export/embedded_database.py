"""The rows and the SQL that an exported file gives to its own DuckDB: only the columns that the design uses."""

import base64
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from ..data.query import Query
from ..data.sql.database import with_tables
from ..data.sql.relations import Needs, QueryRelation, Relation, SourceRelation, columns_by_name
from ..data.sql.results import cells
from ..data.sql.statement import Column, Source, identifier
from ..data.sql.tables import TableQuery
from ..errors import InvalidInputError, StudioError
from ..resources import bundle
from ..store.limits import MIB
from .export_data import ExportData
from .query_template import Templates
from .used_columns import shown_columns
from .zone_offsets import ZoneOffsets
from .zoned_expressions import ZoneNeededError
from .zoned_query import without_zones

MAX_ROWS_BYTES = 1024 * MIB
"""The browser's DuckDB has 4 GiB of memory, and holds the rows more than once while it loads them."""
MAX_PACKED_BYTES = 350 * MIB
"""In base64 this nears the longest text that a browser can hold."""


class EmbeddedDatabase:
    """A named query with no inputs is stored as its result. One with inputs runs in the file, on what it reads."""

    def __init__(self, data: ExportData) -> None:
        self._data, self._tables = data, data.tables
        self._usage = data.usage
        self._templates, self._zones = Templates(), ZoneOffsets()
        self._sources: dict[str, tuple[str, Source]] = {}
        self._wanted: dict[str, set[str]] = defaultdict(set)
        self._read_by_sql: set[str] = set()
        self._excluded: set[str] = set()
        self._rows: dict[str, str] = {}
        self._setup: list[str] = []
        self._size = 0
        self.held: dict[str, list[str]] = {}
        """The columns of each table of which it has every row."""
        self.running: dict[str, dict[str, Column]] = {}
        """The named queries that run in the file, with the columns that it offers of them."""
        self.failures: list[str] = []
        self.untranslatable: list[str] = []
        """Each names a query that would give other figures without time zones, and says why."""
        offered = {
            name: list(self._offered(name))
            for name, offer in data.catalogue().bindings.items()
            if offer.shape.kind != "figure" and any(self._usage.views_of(name))
        }
        for version, (name, source) in self._sources.items():
            self._store_source(name, source, self._wanted[version])
        self.content: dict[str, Any] = {
            "wasm": bundle("duckdb.wasm.gz.base64"),
            "rows": self._rows,
            "setup": self._setup + self._zones.definitions(),
            "tables": offered,
        }
        """js/src/standalone/engine/database.ts describes it."""

    def _offered(self, name: str) -> Iterator[dict[str, Any]]:
        if name not in self._tables.queries:
            bound = self._tables.bound[name]
            preferred = bound.source_for()
            for source in sorted(bound.sources, key=lambda source: source is not preferred):
                if (columns := self._used(name, source.columns)) or source is preferred:
                    self._want(name, source, frozenset(columns))
                    yield self._table(f"SELECT * FROM {source.sql}", columns)
            return
        try:
            self._tables.read_by(name)
            relation = self._tables.relation(name, {}, run=False)
            columns = self._used(name, relation.columns)
        except StudioError as error:
            self.failures.append(f"A query failed: {error}")
            return
        try:
            yield self._running(name, relation, columns) if _has_inputs(relation) else self._result(name, columns)
        except ZoneNeededError as error:
            self.untranslatable.append(str(error))

    def _used(self, name: str, columns: dict[str, Column]) -> dict[str, Column]:
        """Those that the design names. Stand-ins are no secret."""
        return shown_columns(self._usage, name, columns) if self._data.has_real_rows else columns

    def _result(self, name: str, columns: dict[str, Column]) -> dict[str, Any]:
        table, _ = self._tables.whole(TableQuery(name, Query(select=list(columns)), {}))
        self._store(name, stored := identifier(f"result_{len(self._rows)}"), table, columns)
        return self._table(f"SELECT * FROM {stored}", columns)

    def _running(self, name: str, relation: Relation, columns: dict[str, Column]) -> dict[str, Any]:
        sql = self._sql(relation, name, "UTC")
        for read in relation.statement(Needs(frozenset(column.name.lower() for column in columns.values()))).reads:
            self._wanted[read.source.version] |= read.columns
            self._read_by_sql.add(read.source.version)
        self.running[name] = columns
        return self._table(sql, columns, relation.shuffled)

    def _sql(self, relation: Relation, name: str, zone: str) -> str:
        """`zone` is the one in which its reader takes days and hours."""
        if isinstance(relation, SourceRelation):
            self._want(name, relation.source, frozenset())
            return f"SELECT * FROM {relation.source.sql}"
        query, zone = relation.query, relation.statement(Needs()).zone or zone
        self._excluded |= query.excluded
        relation.tables = {key: self._summarised(table) for key, table in relation.tables.items()}
        tables = {identifier(key): self._sql(table, key, zone) for key, table in relation.tables.items()}
        sql = self._templates.prepare(query, columns_by_name(relation.tables))
        if zone != "UTC":
            columns = {key: table.columns for key, table in relation.tables.items()}
            try:
                sql = without_zones(sql, columns, self._zones.macro(zone))
            except ZoneNeededError as error:
                raise ZoneNeededError(f"{query.path} {error}.") from None
        return relation.without_nan(with_tables(tables, sql))

    def _summarised(self, relation: Relation) -> Relation:
        """A summary that no input changes is stored in the place of the rows behind it."""
        if isinstance(relation, SourceRelation) or _has_inputs(relation):
            return relation
        return self._tables.relation(PurePosixPath(relation.query.path).stem, {})

    def _want(self, name: str, source: Source, keys: frozenset[str]) -> None:
        self._sources.setdefault(source.version, (name, source))
        self._wanted[source.version] |= keys

    def _table(self, sql: str, columns: dict[str, Column], shuffled: bool = False) -> dict[str, Any]:
        described = [
            (
                key,
                {"sql": c.sql, "type": c.type, "order": c.order, "offset": c.zone and self._zones.macro(c.zone)}
                | ({"ranked": c.ranked} if c.ranked != c.sql else {}),
            )
            for key, c in columns.items()
        ]
        return {"sql": self._templates.parts(sql), "columns": described, "shuffled": shuffled}

    def _store_source(self, name: str, source: Source, keys: set[str]) -> None:
        columns = {key: column for key, column in source.columns.items() if key in keys}
        rows = SourceRelation(source).statement(Needs(frozenset(column.name.lower() for column in columns.values())))
        listed = ", ".join(column.sql for column in columns.values()) or "true"
        table = self._tables.database.fetch(rows.within(f"SELECT {listed} FROM ({rows.sql})"), cached=False).table
        blank = [c.sql for key, c in source.columns.items() if c.name.lower() in self._excluded and key not in keys]
        self._store(name, source.sql, table, columns, blank, shown_only=source.version not in self._read_by_sql)

    def _store(
        self,
        name: str,
        stored: str,
        table: pa.Table,
        columns: dict[str, Column],
        blank: list[str] | None = None,
        shown_only: bool = True,
    ) -> None:
        arrays, listed = {}, [f"NULL AS {sql}" for sql in blank or ()]
        for position, column in enumerate(columns.values()):
            values, cast = table[position], ""
            if column.zone:
                self._zones.cover(values := values.cast(pa.timestamp(values.type.unit)))
            elif column.type in ("date", "datetime"):  # A query may read it as a time in a zone.
                self._zones.cover(values)
            elif column.type == "other" and shown_only:
                values = pa.array(cells(values, column), pa.string())
            elif column.type == "text":
                values = values.cast(pa.string())
            if column.order or column.type == "integer":
                cast = f"::{column.sql_type}"
            arrays[f"column_{position}"] = values
            listed.append(f"column_{position}{cast} AS {column.sql}")
        raw, rows = f"rows_{len(self._rows)}", pa.table(arrays or {"present": pa.repeat(True, len(table))})
        self._rows[raw] = self._packed(rows)
        self._setup += [
            f"CREATE TABLE {stored} AS SELECT {', '.join(listed) or 'true'} FROM {raw}",
            f"DROP TABLE {raw}",
        ]
        if columns:
            self.held[name] = list(dict.fromkeys([*self.held.get(name, ()), *columns]))

    def _packed(self, table: pa.Table) -> str:
        self._size += table.nbytes
        if self._size <= MAX_ROWS_BYTES:
            with pa.ipc.new_stream(stream := pa.BufferOutputStream(), table.schema) as writer:
                writer.write_table(table, max_chunksize=100_000)
            packed = gzip.compress(stream.getvalue(), compresslevel=4, mtime=0)
            if len(packed) + sum(map(len, self._rows.values())) * 3 // 4 <= MAX_PACKED_BYTES:
                return base64.b64encode(packed).decode()
        raise InvalidInputError(
            "The columns that the design uses are more than a browser can load from one file. "
            'Summarise them in a named query with no inputs, export with data="results", or use design.ship().'
        )


def _has_inputs(relation: Relation) -> bool:
    return isinstance(relation, QueryRelation) and bool(
        relation.query.inputs or any(map(_has_inputs, relation.tables.values()))
    )
