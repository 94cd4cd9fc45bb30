"""Rows that are still in a database: a FROM and a WHERE in its own SQL, with the names that DuckDB's query uses."""

from dataclasses import dataclass

import pyarrow as pa

from ..sql.syntax import Node
from .connections import DatabaseConnection
from .dialect import Value

_TRIAL_SECONDS = 30


class UntranslatableError(Exception):
    """Its message names the part of a query that the database might not compute as DuckDB does."""


@dataclass(frozen=True)
class RemoteTable:
    connection: DatabaseConnection
    sql: str
    values: dict[str, Value]

    def try_reading(self) -> None:
        """Fails at once for a table that a second connection cannot see, such as a temporary one."""
        listed = ", ".join(f"{value.sql} AS c{at}" for at, value in enumerate(self.values.values()))
        sql = f"SELECT {listed} FROM ({self.sql}) t LIMIT 0"
        self.connection.fetch(sql, [], pa.schema([]), _TRIAL_SECONDS, "")


@dataclass(frozen=True)
class RemoteColumn:
    """`value` is None if the statement never reads it. After a join with USING, only `table.name` finds the second."""

    table: str
    name: str
    sql_type: str
    value: Value | None
    qualified_only: bool = False


@dataclass(frozen=True)
class RemoteRows:
    connection: DatabaseConnection
    source: str
    columns: tuple[RemoteColumn, ...]
    tests: tuple[str, ...] = ()

    @property
    def sql(self) -> str:
        return f"FROM {self.source}" + (f" WHERE {' AND '.join(self.tests)}" if self.tests else "")

    def column(self, reference: Node) -> RemoteColumn | None:
        *table, name = map(str.lower, reference["column_names"])
        found = [
            column
            for column in self.columns
            if column.name.lower() == name and (table == [column.table.lower()] if table else not column.qualified_only)
        ]
        return found[0] if len(found) == 1 else None
