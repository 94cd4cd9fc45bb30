"""The rows and the SQL that an exported file gives to its own DuckDB: only the columns that the design uses."""

import base64
import gzip
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa

from ..data.query import Query
from ..data.sql.database import with_tables
from ..data.sql.relations import Needs, QueryRelation, Relation, SourceRelation, columns_by_name
from ..data.sql.results import cells
from ..data.sql.statement import Column, Source, identifier
from ..data.sql.tables import TableQuery
from ..data.views import input_of
from ..errors import InvalidInputError, StudioError
from ..resources import bundle
from ..store.limits import MIB
from .export_data import ExportData
from .query_template import Templates
from .zone_offsets import ZoneOffsets

MAX_ROWS_BYTES = 1024 * MIB
"""The browser's DuckDB has 4 GiB of memory, and holds the rows more than once while it loads them."""
MAX_PACKED_BYTES = 350 * MIB
"""In base64 this nears the longest text that a browser can hold."""


class EmbeddedDatabase:
    """A named query with no inputs is stored as its result. One with inputs runs in the file, on what it reads."""

    def __init__(self, data: ExportData) -> None:
        self._data, self._tables = data, data.tables
        self._usage = replace(data.usage, queries={})
        self._templates, self._zones = Templates(), ZoneOffsets()
        self._sources: dict[str, tuple[str, Source]] = {}
        self._wanted: dict[str, set[str]] = defaultdict(set)
        self._read_by_sql: set[str] = set()
        self._rows: dict[str, str] = {}
        self._setup: list[str] = []
        self._size = 0
        self.held: dict[str, list[str]] = {}
        """The columns of each table of which it has every row."""
        self.running: dict[str, dict[str, Column]] = {}
        """The named queries that run in the file, with the columns that it offers of them."""
        self.failures: list[str] = []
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
        yield self._running(name, relation, columns) if _has_inputs(relation) else self._result(name, columns)

    def _used(self, name: str, columns: dict[str, Column]) -> dict[str, Column]:
        """Those that the design names. Stand-ins are no secret."""
        usage = self._usage
        if not self._data.has_real_rows:
            return columns
        parts = [
            view.query.get(key) for view in usage.views_of(name) for key in ("group", "select", "sort", "measures")
        ]
        items = [item for part in parts for item in (part.values() if isinstance(part, dict) else ())]
        items += [item for part in parts for item in (part if isinstance(part, list) else [part])]
        chosen = [choice for item in items for choice in usage.choices.get(input_of(item) or "", ())]
        by_input = Query.model_construct(select=chosen).names()
        return {key: column for key, column in columns.items() if key in by_input or usage.names_column(name, key)}

    def _result(self, name: str, columns: dict[str, Column]) -> dict[str, Any]:
        table, _ = self._tables.whole(TableQuery(name, Query(select=list(columns)), {}))
        self._store(name, stored := identifier(f"result_{len(self._rows)}"), table, columns)
        return self._table(f"SELECT * FROM {stored}", columns)

    def _running(self, name: str, relation: Relation, columns: dict[str, Column]) -> dict[str, Any]:
        sql = self._sql(relation, name)
        for read in relation.statement(Needs(frozenset(column.name.lower() for column in columns.values()))).reads:
            self._wanted[read.source.version] |= read.columns
            self._read_by_sql.add(read.source.version)
        self.running[name] = columns
        return self._table(sql, columns, relation.shuffled)

    def _sql(self, relation: Relation, name: str) -> str:
        if isinstance(relation, SourceRelation):
            self._want(name, relation.source, frozenset())
            return f"SELECT * FROM {relation.source.sql}"
        query = relation.query
        relation.tables = {key: self._summarised(table) for key, table in relation.tables.items()}
        read = columns_by_name(relation.tables)
        zoned = {key for key, column in read.items() if column.zone}
        # Without zones, DuckDB takes the right days and hours only of times that are on their own clock.
        by_clock = bool(zoned and query.read_by_the_clock - (read.keys() - zoned))
        tables = {}
        for key, table in relation.tables.items():
            sql = self._sql(table, key)
            tables[identifier(key)] = self._converted(sql, table.columns, to_clock=True) if by_clock else sql
        sql = with_tables(tables, self._templates.prepare(query, read))
        return self._converted(sql, relation.columns, to_clock=False) if by_clock else sql

    def _summarised(self, relation: Relation) -> Relation:
        """A summary that no input changes is stored in the place of the rows behind it."""
        if isinstance(relation, SourceRelation) or _has_inputs(relation):
            return relation
        return self._tables.relation(PurePosixPath(relation.query.path).stem, {})

    def _converted(self, sql: str, columns: dict[str, Column], to_clock: bool) -> str:
        convert = self._zones.on_the_clock if to_clock else self._zones.as_utc
        changed = [f"{convert(c.sql, c.zone)} AS {c.sql}" for c in columns.values() if c.zone]
        return f"SELECT * REPLACE ({', '.join(changed)}) FROM ({sql})" if changed else sql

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
        # A query converts every time with a zone that its tables have, also one that it does not use.
        blank = [column.sql for key, column in source.columns.items() if column.zone and key not in keys]
        self._store(name, source.sql, table, columns, blank, shown_only=source.version not in self._read_by_sql)

    def _store(
        self,
        name: str,
        stored: str,
        table: pa.Table,
        columns: dict[str, Column],
        blank_times: list[str] | None = None,
        shown_only: bool = True,
    ) -> None:
        arrays, listed = {}, [f"NULL::TIMESTAMP AS {sql}" for sql in blank_times or ()]
        for position, column in enumerate(columns.values()):
            values, cast = table[position], ""
            if column.zone:
                self._zones.cover(values := values.cast(pa.timestamp(values.type.unit)))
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
