"""Runs one SELECT in a database, within the limits on time and size. Only this module holds credentials."""

import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import Any

import pyarrow as pa

from ...cancellation import cancel_token
from ..sql.database import MEGABYTE
from ..sql.failures import QueryCancelledError, QueryError
from .dialect import POSTGRES, SPARK, Dialect

MAX_FETCHED_ROWS = 1_000_000
MAX_FETCHED_BYTES = 256 * MEGABYTE
_BATCH_ROWS = 2000
_CONNECT_SECONDS = 10

Rows = Generator[Sequence[Any], None, None]


class TooManyRowsError(QueryError):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"The query would fetch more than {MAX_FETCHED_ROWS:,} rows or {MAX_FETCHED_BYTES // MEGABYTE} MB from "
            f"the database, because {reason}. Filter or group it there first, in a subquery."
        )


class DatabaseConnection(ABC):
    dialect: Dialect
    backend: Any
    """The person's Ibis connection. Tables that share it can be joined in the database."""

    def fetch(self, sql: str, values: list[str], schema: pa.Schema, seconds: float, reason: str) -> pa.Table:
        """`reason` says why the rows are needed here, in case they are too many."""
        batches, count, size = [], 0, 0
        with closing(self._rows(f"SELECT * FROM ({sql}) f LIMIT {MAX_FETCHED_ROWS + 1}", values, seconds)) as rows:
            while batch := list(islice(rows, _BATCH_ROWS)):
                batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
                count, size = count + len(batch), size + batches[-1].nbytes
                if count > MAX_FETCHED_ROWS or size > MAX_FETCHED_BYTES:
                    raise TooManyRowsError(reason)
        return pa.Table.from_batches(batches, schema)

    @property
    def password(self) -> str | None:
        return None

    def schema_of(self, table: Any) -> Any:
        return table.schema()

    @abstractmethod
    def _rows(self, sql: str, values: list[str], seconds: float) -> Rows: ...


class PostgresConnection(DatabaseConnection):
    """Each statement has a read-only connection of its own, so that no transaction of the notebook is disturbed."""

    dialect = POSTGRES

    def __init__(self, backend: Any) -> None:
        import psycopg

        self.backend, own = backend, backend.con
        try:
            with own.transaction():
                [(role, path)] = own.execute("SELECT current_user, current_setting('search_path')").fetchall()
        except psycopg.Error:
            raise QueryError("Its connection is closed, or is in a failed transaction. Connect again.") from None
        self._address: dict[str, Any] = {"connect_timeout": _CONNECT_SECONDS, **own.info.get_parameters()}
        self._password: str | None = own.info.password or None
        self._settings = {"role": role, "search_path": path, "TimeZone": "UTC", "DateStyle": "ISO"}
        self._settings |= {"IntervalStyle": "postgres", "extra_float_digits": "1"}

    @property
    def password(self) -> str | None:
        return self._password

    def _rows(self, sql: str, values: list[str], seconds: float) -> Rows:
        import psycopg

        settings = self._settings | {"statement_timeout": str(max(1, round(seconds * 1000)))}
        try:
            with closing(psycopg.connect(password=self._password, **self._address)) as connection:
                connection.read_only = True
                with _stopping(connection.cancel_safe, seconds), psycopg.RawCursor(connection) as cursor:
                    cursor.execute(
                        "SELECT set_config(name, value, true) FROM unnest($1::text[], $2::text[]) s (name, value)",
                        [list(settings), list(settings.values())],
                    )
                    yield from cursor.stream(sql, values)
        except psycopg.errors.QueryCanceled:
            raise _too_slow(seconds) from None
        except psycopg.Error as error:
            # The message of a failed connection names the host and the user.
            if not error.sqlstate:
                raise QueryError("The database cannot be reached, or refused the login. Bind it again.") from None
            raise _refused(error, error.diag.message_primary or "") from None


class SparkConnection(DatabaseConnection):
    dialect = SPARK

    def __init__(self, backend: Any) -> None:
        self.backend = backend

    def schema_of(self, table: Any) -> Any:
        """Ibis does not tell Spark's times with a zone from those without one."""
        import ibis

        own = dict(self.backend._session.sql(self.backend.compile(table)).dtypes)
        zoned = {name: "timestamp('UTC')" for name, kind in own.items() if kind == "timestamp"}
        return ibis.schema(dict(table.schema().items()) | zoned)

    def _rows(self, sql: str, values: list[str], seconds: float) -> Rows:
        session, tag = self.backend._session, f"design-studio-{secrets.token_hex(8)}"
        if session.conf.get("spark.sql.session.timeZone") != "UTC":
            raise QueryError("Spark's session must stay in the time zone UTC, which Ibis sets when it connects.")
        add_tag, remove_tag, cancel = _tagging(session)
        with _stopping(lambda: cancel(tag), seconds):
            try:
                add_tag(tag)
                try:
                    rows = session.sql(sql, {f"p{at}": value for at, value in enumerate(values, 1)}).collect()
                finally:
                    remove_tag(tag)
            except Exception as error:  # Spark's messages can quote the address of a source, with its keys.
                raise _refused(error, getattr(error, "getCondition", str)() or "") from None
        yield from rows


def _tagging(session: Any) -> tuple[Callable[[str], object], ...]:
    """What adds a tag to this thread's jobs, removes it, and cancels the jobs that have it.

    Without Spark Connect, a session knows a tag only in the thread that added it, which is waiting for the job.
    """
    if context := getattr(session, "_sc", None):
        return context.addJobTag, context.removeJobTag, context.cancelJobsWithTag
    return session.addTag, session.removeTag, session.interruptTag


CONNECTIONS: dict[str, Callable[[Any], DatabaseConnection]] = {
    "postgres": PostgresConnection,
    "pyspark": SparkConnection,
}
"""By the name of the Ibis backend."""


@contextmanager
def _stopping(interrupt: Callable[[], object], seconds: float) -> Iterator[None]:
    """Interrupts the work at the time limit or when its caller is cancelled, and then gives that as the error."""
    stop, finished, late = cancel_token.get(), threading.Event(), threading.Event()

    def keep_interrupting() -> None:
        """An interrupt that arrives before the statement has started is lost."""
        while not finished.is_set():
            with suppress(Exception):
                interrupt()
            finished.wait(0.2)

    def time_out() -> None:
        late.set()
        keep_interrupting()

    if stop:
        if stop.done():
            raise QueryCancelledError
        stop.add_done_callback(lambda _: threading.Thread(target=keep_interrupting, daemon=True).start())
    (timer := threading.Timer(seconds, time_out)).start()
    try:
        yield
    except Exception:
        if stop and stop.done():
            raise QueryCancelledError from None
        if late.is_set():
            raise _too_slow(seconds) from None
        raise
    finally:
        finished.set()
        timer.cancel()


def _too_slow(seconds: float) -> QueryError:
    return QueryError(f"The database's query was stopped after {seconds:g} s. Filter it more, or raise query_timeout.")


def _refused(error: Exception, detail: str) -> QueryError:
    return QueryError(f"The query failed in the database ({type(error).__name__}).", detail=detail)
