"""Prepares for a page's filters, by keeping the columns that it uses sorted by each column that it filters on.

DuckDB then skips every block of rows that a filter's value cannot be in, for the short form and SQL files alike.
"""

from collections.abc import Iterable
from contextlib import suppress

from ...errors import StudioError
from ..query import Query
from .database import MEGABYTE, Database, estimated_bytes
from .failures import QueryCancelledError, QueryError
from .relations import Needs, SourceRelation
from .statement import ROW, Read
from .tables import Tables

COPY_FROM_ROWS = 200_000


def prepare(tables: Tables, views: Iterable[tuple[str, Query, frozenset[str]]]) -> None:
    """`views` has each table that a page shows, a query with the columns it needs, and those that inputs filter."""
    reads: dict[str, Read] = {}
    for name, query, filters in views:
        with suppress(StudioError):  # The page meets the same fault, and reports it.
            names = [item for item in tables.read_by(name) if item in tables.queries]
            filters = filters.union(*(found for item in names for found in tables.named(item).filters.values()))
            columns = frozenset(map(str.lower, query.names() | filters))
            needs = Needs(columns, frozenset(map(str.lower, filters)))
            for read in tables.relation(name, {}, columns, run=False).statement(needs).reads:
                if read.filters:
                    version = read.source.version
                    reads[version] = reads[version].joined(read) if version in reads else read
    for read in reads.values():
        if (read.source.rows or 0) >= COPY_FROM_ROWS:
            for key in read.source.columns:
                if key in read.filters:
                    _copy(tables.database, read, key)


def _copy(database: Database, read: Read, key: str) -> None:
    """Copies together take at most half of the database's memory."""
    source, place = read.source, (read.source.version, key)
    if place in database.copies and ((known := database.copies[place]) is None or read.columns <= known.columns.keys()):
        return
    columns = {name: column for name, column in source.columns.items() if name in read.columns | {key}}
    database.copies[place] = None
    room = database.megabytes * MEGABYTE // 2 - sum(copy.bytes for copy in list(database.copies.values()) if copy)
    if estimated_bytes(source.rows or 0, columns) > room:
        return
    needs = Needs(frozenset(column.name.lower() for column in columns.values()))
    table = SourceRelation(source).statement(needs, numbered=True)
    listed = ", ".join([column.sql for column in columns.values()] + [ROW] * source.numbered)
    rows = table.within(f"SELECT {listed} FROM ({table.sql}) ORDER BY {columns[key].sql}")
    try:
        copy = database.store(rows, source.version, columns)
    except QueryCancelledError:
        database.copies.pop(place, None)
    except QueryError:
        pass  # It ran out of time or memory, so queries go on reading the source itself.
    else:
        if copy.bytes <= room and place in database.copies:
            database.copies[place] = copy
