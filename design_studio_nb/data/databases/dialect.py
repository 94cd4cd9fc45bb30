"""The few ways in which the SQL that is sent to PostgreSQL and to Spark differs."""

from dataclasses import dataclass
from typing import Literal

import pyarrow as pa

Kind = Literal["integer", "number", "decimal", "text", "boolean", "date", "timestamp", "instant", "duration", "null"]
"""An `instant` has a time zone, and a `timestamp` has none."""

DUCKDB_TYPES: dict[Kind, str] = {
    "integer": "BIGINT",
    "number": "DOUBLE",
    "text": "VARCHAR",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMP WITH TIME ZONE",
    "duration": "INTERVAL",
}
ARROW_TYPES: dict[Kind, pa.DataType] = {"integer": pa.int64(), "number": pa.float64(), "boolean": pa.bool_()}
"""Every other kind travels as text, which DuckDB reads back without loss."""


@dataclass(frozen=True)
class Value:
    """An expression in the database's own SQL. `places` are those of a decimal."""

    sql: str
    kind: Kind
    places: int = 0


@dataclass(frozen=True)
class Dialect:
    quote: str
    types: dict[Kind, str]
    placeholder: str
    by_bytes: str
    """Makes text sort by its bytes, as it does in DuckDB."""
    exact_places: int
    """Up to how many places its decimal arithmetic never rounds."""
    in_zone: str
    """The time on a zone's clock at an instant."""
    decimals_hold_nan: bool

    def identifier(self, name: str) -> str:
        return self.quote + name.replace(self.quote, self.quote * 2) + self.quote

    def cast(self, sql: str, kind: Kind, places: int = 0) -> Value:
        name = f"DECIMAL(38, {places})" if kind == "decimal" else self.types[kind]
        return Value(f"CAST({sql} AS {name})", kind, places)

    def ordered(self, value: Value) -> str:
        return f"({value.sql}{self.by_bytes})" if value.kind == "text" else value.sql

    def fetched(self, value: Value) -> str:
        """As one of `ARROW_TYPES`, or as text. An instant is given on the clock of UTC."""
        sql = self.cast(value.sql, "timestamp").sql if value.kind == "instant" else value.sql
        return self.cast(sql, value.kind if value.kind in ARROW_TYPES else "text").sql


POSTGRES = Dialect(
    quote='"',
    types=DUCKDB_TYPES | {"number": "DOUBLE PRECISION", "text": "TEXT"},
    placeholder="${}",
    by_bytes=' COLLATE "C"',
    exact_places=38,
    in_zone="timezone({zone}, {instant})",
    decimals_hold_nan=True,
)
SPARK = Dialect(
    quote="`",
    types=DUCKDB_TYPES | {"text": "STRING", "timestamp": "TIMESTAMP_NTZ", "instant": "TIMESTAMP"},
    placeholder=":p{}",
    by_bytes="",
    exact_places=6,
    in_zone="CAST(from_utc_timestamp({instant}, {zone}) AS TIMESTAMP_NTZ)",
    decimals_hold_nan=False,
)
