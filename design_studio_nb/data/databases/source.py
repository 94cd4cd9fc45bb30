"""A bound Ibis table. Ibis gives its columns, its SQL and its connection, and none of its rows is kept here."""

import copy
import secrets
import time
from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from ...errors import InvalidInputError
from ..sources.in_memory import MemorySource
from ..sources.scanned import Binding, check_names, unique_names
from ..sql.failures import QueryError
from ..sql.statement import Column, Read, Source, Statement
from . import connections
from .dialect import DUCKDB_TYPES, POSTGRES, Dialect, Kind, Value
from .pushdown import Pushdown
from .remote_rows import RemoteTable

FRESH_SECONDS = 60
"""How long answers are reused, since a database does not say when its rows change."""
_UNSTATED_PLACES = 18


class DatabaseSource(Source):
    library = "ibis"
    remote = True

    def __init__(self, table: Any, binding: Binding) -> None:
        backend = table.get_backend()
        connection = connections.CONNECTIONS[backend.name](backend)
        schema = connection.schema_of(table)
        check_names(schema.names, binding.name)
        self.columns, values = {}, {}
        for key, name in zip(schema.names, unique_names(schema.names, str.lower), strict=True):
            value = values[key] = _value(key, schema[key], connection.dialect)
            sql_type = f"DECIMAL(38, {value.places})" if value.kind == "decimal" else DUCKDB_TYPES[value.kind]
            shown: Any = "datetime" if value.kind in ("timestamp", "instant") else value.kind
            self.columns[key] = Column(name, shown, sql_type, "UTC" if value.kind == "instant" else None)
        self._table = RemoteTable(connection, str(backend.compile(table)), values)
        self._renew()
        self._table.try_reading()

    def select(self, cursor: DuckDBPyConnection, read: Read) -> str:
        """No row, since `delegated` has replaced every use of it."""
        return self.empty

    def delegated(
        self, cursor: DuckDBPyConnection, statement: Statement, reads: Mapping[str, Read], seconds: float
    ) -> str:
        tables = {name: read.source._table for name, read in reads.items() if isinstance(read.source, DatabaseSource)}
        return Pushdown(cursor, statement, reads, tables, seconds).local_sql()

    def refreshed(self) -> Source:
        if time.monotonic() - self._since < FRESH_SECONDS:
            return self
        (successor := copy.copy(self))._renew()
        return successor

    @property
    def password(self) -> str | None:
        return self._table.connection.password

    def _renew(self) -> None:
        self.version, self._since = secrets.token_hex(8), time.monotonic()


def ibis_source(table: Any, binding: Binding) -> Source:
    """No translation is tested for the other backends, so their rows are fetched once, as they are bound."""
    try:
        if table.get_backend().name in connections.CONNECTIONS:
            return DatabaseSource(table, binding)
        rows = table.limit(connections.MAX_FETCHED_ROWS + 1).to_pyarrow()
    except QueryError as error:
        raise InvalidInputError(f"{binding.name} cannot be read. {error.in_full()}") from None
    except InvalidInputError:
        raise
    except Exception as error:  # Each driver has errors of its own, which may quote its address.
        raise InvalidInputError(
            f"{binding.name} cannot be read ({type(error).__name__}). Run its head().execute() for the details."
        ) from None
    if len(rows) > connections.MAX_FETCHED_ROWS:
        raise InvalidInputError(
            f"{binding.name} has more than {connections.MAX_FETCHED_ROWS:,} rows, and queries are sent only to "
            "PostgreSQL and Spark. Filter or group it in Ibis, or fetch it all with to_pyarrow()."
        )
    return MemorySource(rows, binding, library="ibis")


def _value(name: str, given: Any, dialect: Dialect) -> Value:
    """The column with the meaning that it has in every source. A type that the two engines do not share is text."""
    sql = dialect.identifier(name)
    if given.is_floating():  # A 32-bit 0.1 is 0.1, and not 0.10000000149.
        number = sql if given.is_float64() else dialect.cast(dialect.cast(sql, "text").sql, "number").sql
        return Value(f"NULLIF({number}, {dialect.cast(repr('NaN'), 'number').sql})", "number")
    if given.is_decimal():
        sql = f"NULLIF({sql}, 'NaN')" if dialect.decimals_hold_nan else sql
        if given.precision and given.precision <= 38 and given.scale <= _UNSTATED_PLACES:
            return Value(sql, "decimal", given.scale)
        return dialect.cast(
            sql, "decimal", min(given.scale or 0, _UNSTATED_PLACES) if given.precision else _UNSTATED_PLACES
        )
    kinds: dict[Kind, bool] = {
        "boolean": given.is_boolean(),
        "integer": given.is_integer(),
        "date": given.is_date(),
        "instant": given.is_timestamp() and given.timezone is not None,
        "timestamp": given.is_timestamp(),
        "duration": given.is_interval() and dialect is POSTGRES,
    }
    return next((Value(sql, kind) for kind, fits in kinds.items() if fits), dialect.cast(sql, "text"))
