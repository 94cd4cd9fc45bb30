"""What a name stands for in SQL: a bound source, or a named query with the relations that it reads."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import duckdb

from .categories import MergedCategories
from .database import Database, with_tables
from .failures import QueryError
from .inputs import is_empty, with_inputs
from .named_query import NamedQuery, with_first_names
from .statement import ROW, Column, Read, Source, Statement, identifier


@dataclass(frozen=True)
class Needs:
    """What a reader asks of a relation. Columns are named in lower case, and None stands for all of them."""

    columns: frozenset[str] | None = None
    filters: frozenset[str] = frozenset()
    any_order: bool = False


@dataclass(frozen=True)
class SourceRelation:
    source: Source
    shuffled: bool = False
    """Whether its rows are in no particular order."""

    @property
    def columns(self) -> dict[str, Column]:
        return self.source.columns

    def statement(self, needs: Needs, numbered: bool = False) -> Statement:
        def keys(names: frozenset[str] | None) -> frozenset[str]:
            return frozenset(key for key, item in self.columns.items() if names is None or item.name.lower() in names)

        hidden = f" EXCLUDE ({ROW})" if self.source.numbered and not numbered else ""
        read = Read(self.source, keys(needs.columns), keys(needs.filters), needs.any_order)
        return Statement(f"SELECT *{hidden} FROM {self.source.sql}", reads=(read,))


class QueryRelation:
    def __init__(
        self, database: Database, query: NamedQuery, tables: "Mapping[str, Relation]", inputs: Mapping[str, Any]
    ) -> None:
        self._database, self.query, self.tables = database, query, tables
        self._read = columns_by_name(tables)
        self._sql, self._parameters = with_inputs(query, inputs, self._read)
        if query.changes_by_itself:  # Its text is its key in the caches.
            self._sql += f" /* {int(time.time())} */"
        given = [columns for name, columns in query.filters.items() if not is_empty(inputs.get(name))]
        self._filters = frozenset[str]().union(*given)
        self.shuffled: bool = not query.sorted and (query.shuffles or any(item.shuffled for item in tables.values()))

    @cached_property
    def columns(self) -> dict[str, Column]:
        try:
            found = self._database.describe(self._as_written(Needs()))
        except QueryError as error:
            raise (self._mistake() or error.at(self.query.path)) from None
        zones = {name: column.zone for name, column in self._read.items() if column.zone}
        merged = MergedCategories(self.query, self._read)
        found = [replace(c, order=merged.order_of_result(c.name)) if c.is_plain_text else c for c in found]
        return {c.name: replace(c, zone=c.zone and zones.get(c.name.lower(), c.zone)) for c in found}

    def statement(self, needs: Needs, numbered: bool = False) -> Statement:
        written = self._as_written(needs)
        return written.within(self.without_nan(written.sql))

    def without_nan(self, sql: str) -> str:
        """To its readers NaN is a missing value, as it is in a bound table. DuckDB takes it for the greatest number."""
        if not (names := self.query.names_that_may_be_nan):
            return sql
        floats = [item.sql for item in self.columns.values() if item.type == "number" and item.name.lower() in names]
        replaced = ", ".join(f"nullif({column}, 'NaN') AS {column}" for column in floats)
        return f"SELECT * REPLACE ({replaced}) FROM ({sql})" if floats else sql

    def _as_written(self, needs: Needs) -> Statement:
        query = self.query
        columns: frozenset[str] | None = query.words
        if query.uses_every_column or (query.passes_columns_on and needs.columns is None):
            columns = None
        elif query.passes_columns_on:
            columns = query.words | with_first_names(needs.columns or ())
        any_order = not query.depends_on_row_order and (needs.any_order or query.summarises or query.ranks)
        inner = Needs(columns, self._filters | needs.filters, any_order)
        parts = {name: table.statement(inner) for name, table in self.tables.items()}
        reads = [replace(read, once=read.once and query.scans_once) for part in parts.values() for read in part.reads]
        zones = self._zones() | {part.zone for part in parts.values() if part.zone}
        if len(zones) > 1:
            raise QueryError(
                f"It takes days or hours of times in several zones ({', '.join(sorted(zones))}). "
                "Say which one each is meant in, as in year(departure AT TIME ZONE 'UTC').",
                path=query.path,
            )
        parameters = {name: value for part in parts.values() for name, value in part.parameters.items()}
        sql = with_tables({identifier(name): part.sql for name, part in parts.items()}, self._sql)
        return Statement(sql, parameters | self._parameters, tuple(reads), next(iter(zones), None))

    def _zones(self) -> set[str]:
        """DuckDB takes days and hours in one zone for a whole statement, so it must be that of the columns."""
        query = self.query
        zoned = [
            (name, column.zone)
            for table in self.tables.values()
            for column in table.columns.values()
            if column.zone and ((name := column.name.lower()) in query.words or query.uses_every_column)
        ]
        zones = {zone for _, zone in zoned}
        if len(zones) == 1 or query.read_by_the_clock - self._read.keys():  # An alias may stand for any of them.
            return zones
        return {zone for name, zone in zoned if name in query.read_by_the_clock}

    def _mistake(self) -> QueryError | None:
        """What is wrong with the text as it was written, found on tables with no rows, categories or paths."""
        with self._database.cursor() as cursor:
            for name, table in self.tables.items():
                listed = [f"NULL::{'VARCHAR' if c.order else c.sql_type} AS {c.sql}" for c in table.columns.values()]
                cursor.execute(f"CREATE TEMP VIEW {identifier(name)} AS SELECT {', '.join(listed)} WHERE false")
            try:
                cursor.execute(f"EXPLAIN {self.query.text}", dict.fromkeys(self.query.inputs)).fetchall()
            except duckdb.Error as error:
                message, _, place = str(error).partition("\n\nLINE ")
                line = re.match(r"\d+", place)
                message = " ".join(message.partition("Error: ")[2].split())[:400]
                return QueryError(message, path=self.query.path, line=int(line[0]) if line else None)
        return None


Relation = SourceRelation | QueryRelation


def columns_by_name(tables: Mapping[str, Relation]) -> dict[str, Column]:
    """In lower case. Of several columns with one name, a category with its own order is kept."""
    columns = [column for table in tables.values() for column in table.columns.values()]
    return {column.name.lower(): column for column in sorted(columns, key=lambda column: bool(column.order))}
