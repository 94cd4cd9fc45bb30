"""The process's one DuckDB, which can read the bound files and nothing else outside memory, and writes nothing."""

import secrets
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import pyarrow as pa

from ... import settings
from ...cancellation import cancel_token
from .cache import Cache
from .failures import QueryCancelledError, failure
from .statement import Column, Read, Source, Statement, identifier, literal

MEGABYTE = 1 << 20
DESCRIPTION_BYTES = 4 * MEGABYTE
RESULT_BYTES = 64 * MEGABYTE
SHARED_BYTES = 128 * MEGABYTE
_BATCH_ROWS = 122_880
_CELL_BYTES = {"boolean": 1, "date": 4, "text": 16, "decimal": 16, "duration": 16, "other": 64}
_CONFIGURATION: dict[str, Any] = {
    "python_enable_replacements": False,
    "autoload_known_extensions": False,
    "autoinstall_known_extensions": False,
    "temp_directory": "",  # Rows must not spill to disk.
    "enable_external_file_cache": False,
}

one_stream = threading.RLock()
"""Held while a statement reads a source that `streams`."""
_lock = threading.Lock()
_current: "Database | None" = None


@dataclass(frozen=True)
class Fetched:
    table: pa.Table
    columns: list[Column]


class StoredTable(Source):
    """Rows in DuckDB's own memory. They are dropped once nothing refers to this object."""

    def __init__(self, name: str, version: str, columns: dict[str, Column], rows: int, size: int) -> None:
        self.table, self.version, self.columns, self.rows, self.bytes = name, version, columns, rows, size

    def select(self, cursor: duckdb.DuckDBPyConnection, read: Read) -> str:
        return f"SELECT * FROM {self.table}"


class Database:
    def __init__(self, paths: frozenset[str], megabytes: int) -> None:
        self.paths, self.megabytes = paths, megabytes
        self._connection = duckdb.connect(config=_CONFIGURATION | {"memory_limit": f"{megabytes}MiB"})
        self._connection.execute(
            f"SET allowed_paths = [{', '.join(map(literal, paths))}]; SET GLOBAL parquet_metadata_cache = true;"
            "SET allowed_configs = ['TimeZone', 'max_execution_time', 'enable_progress_bar'];"
            "SET enable_external_access = false; SET lock_configuration = true"
        )
        self.results: Cache[Fetched] = Cache(RESULT_BYTES, lambda found: found.table.nbytes)
        self._descriptions: Cache[list[Column]] = Cache(DESCRIPTION_BYTES, lambda columns: len(repr(columns)))
        self.shared: Cache[StoredTable | None] = Cache(SHARED_BYTES, lambda table: table.bytes if table else 0)
        self.copies: dict[tuple[str, str], StoredTable | None] = {}
        """By a source's version and the column that the copy is sorted by. None while one is made, or if it failed."""
        self._unused_tables: deque[str] = deque()

    @contextmanager
    def cursor(self, seconds: float | None = None) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection for this thread. Its queries end at the time limit, or when the caller is cancelled."""
        stop, seconds = cancel_token.get(), seconds or settings.load().query_timeout
        with self._connection.cursor() as cursor:

            def interrupt(_: object) -> None:
                with suppress(duckdb.Error):  # It has finished.
                    cursor.interrupt()

            try:
                cursor.execute(
                    f"SET max_execution_time = {max(1, round(seconds * 1000))}; SET enable_progress_bar = false"
                )
                if stop:
                    stop.add_done_callback(interrupt)
                    if stop.done():
                        raise QueryCancelledError
                yield cursor
            except (duckdb.Error, pa.ArrowException, OSError) as error:
                if stop and stop.done():
                    raise QueryCancelledError from None
                raise failure(error, seconds, self.megabytes) from None

    def describe(self, statement: Statement) -> list[Column]:
        """The columns that a statement gives. No row is read."""

        def run() -> list[Column]:
            with self.cursor() as cursor:
                tables = {read.source.sql: read.source.empty for read in statement.reads}
                return _columns(cursor.sql(with_tables(tables, statement.sql), params=statement.values), statement)

        return self._descriptions.get(statement.key, run)

    def fetch(self, statement: Statement, seconds: float | None = None, cached: bool = True) -> Fetched:
        def run() -> Fetched:
            with self._running(statement, seconds) as (cursor, whole):
                found = cursor.sql(whole.sql, params=whole.values)
                return Fetched(found.to_arrow_table(), _columns(found, statement))

        self.tidy()
        return self.results.get(statement.key, run) if cached else run()

    @contextmanager
    def batches(self, statement: Statement, seconds: float) -> Iterator[pa.RecordBatchReader]:
        """A statement's rows a part at a time, for those that may not fit in memory."""
        with self._running(statement, seconds) as (cursor, whole):
            yield cursor.sql(whole.sql, params=whole.values).to_arrow_reader(_BATCH_ROWS)

    def store(
        self, statement: Statement, version: str, columns: dict[str, Column], seconds: float | None = None
    ) -> StoredTable:
        """Keep a statement's rows, in their order, as a table with these columns."""
        name = identifier(f"table_{secrets.token_hex(8)}")
        texts = [column.sql for column in columns.values() if column.sql_type == "VARCHAR"]
        with self._running(statement, seconds) as (cursor, whole):
            [(rows,)] = cursor.execute(f"CREATE TABLE {name} AS {whole.sql}", whole.values).fetchall()
            table = StoredTable(name, version, columns, rows, estimated_bytes(rows, columns))
            # A finalizer can run in the middle of anything, so it only takes a note.
            weakref.finalize(table, self._unused_tables.append, name)
            if texts:
                lengths = " + ".join(f"coalesce(sum(strlen({text})) FILTER (strlen({text}) > 12), 0)" for text in texts)
                table.bytes += cursor.execute(f"SELECT {lengths} FROM {name}").fetchall()[0][0]
        return table

    def forget(self, version: str) -> None:
        """Let go of what was made from a source that is no longer bound."""
        self.results.forget(version)
        self.shared.forget(version)
        self._descriptions.forget(version)
        for key in [key for key in list(self.copies) if key[0] == version]:
            self.copies.pop(key, None)
        self.tidy()

    def tidy(self) -> None:
        with suppress(IndexError):
            while name := self._unused_tables.pop():
                with self._connection.cursor() as cursor:
                    cursor.execute(f"DROP TABLE {name}")

    def copy_for(self, read: Read) -> StoredTable | None:
        """A prepared copy in which the rows that pass one of the filters lie together."""
        found = (self.copies.get((read.source.version, column)) for column in sorted(read.filters))
        return next((copy for copy in found if copy and read.any_order and read.columns <= copy.columns.keys()), None)

    @contextmanager
    def _running(
        self, statement: Statement, seconds: float | None
    ) -> Iterator[tuple[duckdb.DuckDBPyConnection, Statement]]:
        """A cursor that has the statement's sources, and the whole statement to run on it."""
        reads: dict[str, Read] = {}
        for read in statement.reads:
            reads[read.source.sql] = known.joined(read) if (known := reads.get(read.source.sql)) else read
        streams = sum(read.source.streams for read in reads.values())
        copies = {name: self.copy_for(read) for name, read in reads.items()}
        with one_stream if streams else nullcontext(), self.cursor(seconds) as cursor:
            if statement.zone:
                cursor.execute(f"SET TimeZone = {literal(sql_zone(statement.zone))}")
            tables = {
                name: read.source.only(copy.columns, copy.table)
                if (copy := copies[name])
                else read.source.select(cursor, replace(read, once=read.once and streams < 2))
                for name, read in reads.items()
            }
            sql = statement.sql
            if remote := next((read.source for read in reads.values() if read.source.remote), None):
                sql = remote.delegated(cursor, statement, reads, seconds or settings.load().query_timeout)
            yield cursor, statement.within(with_tables(tables, sql))


def database(paths: Iterable[str] = ()) -> Database:
    """A locked database cannot be given another file or limit, so it is then replaced by one that has them."""
    global _current
    megabytes = settings.load().query_memory
    with _lock:
        allowed = frozenset(paths) | (_current.paths if _current else frozenset())
        if _current is None or (allowed, megabytes) != (_current.paths, _current.megabytes):
            _current = Database(allowed, megabytes)
        return _current


def estimated_bytes(rows: int, columns: dict[str, Column]) -> int:
    """What a stored table takes, with its row numbers and without text that is longer than 12 bytes."""
    return rows * (8 + sum(_CELL_BYTES.get(column.type, 8) for column in columns.values()))


def sql_zone(zone: str) -> str:
    """DuckDB's name for one of Arrow's time zones."""
    return f"GMT{zone}" if zone[0] in "+-" else zone


def with_tables(tables: dict[str, str], sql: str) -> str:
    """A SELECT in which these names stand for these other SELECTs."""
    listed = ", ".join(f"{name} AS NOT MATERIALIZED ({select})" for name, select in tables.items())
    return f"WITH {listed} SELECT * FROM ({sql})" if tables else sql


def _columns(found: duckdb.DuckDBPyRelation, statement: Statement) -> list[Column]:
    return [Column.of(name, kind, statement.zone) for name, kind in zip(found.columns, found.types, strict=True)]
