"""What all sources share: columns whose values mean the same in SQL, whichever library or file they come from."""

import secrets
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pyarrow as pa
from duckdb import DuckDBPyConnection
from duckdb.sqltypes import DuckDBPyType

from ...errors import InvalidInputError
from ..shape import ColumnType
from ..sql.database import database
from ..sql.failures import QueryError
from ..sql.statement import ROW, Column, Read, Source, identifier, literal
from ..wire import time_zone

MAX_COLUMNS = 500
DECIMAL_DIGITS = 38
_SUM_DIGITS = 9
_KEPT_PLACES = 18
_SQL_TYPES: dict[ColumnType, str] = {
    "integer": "BIGINT",
    "number": "DOUBLE",
    "decimal": "DECIMAL(18, 2)",
    "boolean": "BOOLEAN",
    "date": "DATE",
    "datetime": "TIMESTAMP",
    "duration": "INTERVAL",
}
_MICROSECONDS = {"s": "* 1000000", "ms": "* 1000", "us": "", "ns": "// 1000"}


@dataclass(frozen=True)
class Binding:
    """The name that something is being bound to, and the types that its columns had before."""

    name: str
    known: Mapping[str, ColumnType] = field(default_factory=dict)


class ScannedSource(Source):
    """A subclass says how DuckDB scans its raw rows, and then calls `_describe`."""

    _row: str | None = None
    """The expression that numbers the rows of the scan."""

    @abstractmethod
    def _scan(self, cursor: DuckDBPyConnection, read: Read | None) -> str:
        """What follows FROM. Without `read`, only its types are wanted."""

    def _has_nanoseconds(self, sql: str) -> bool:
        """Whether a column of zoned times may have a digit below the microsecond."""
        return True

    def select(self, cursor: DuckDBPyConnection, read: Read) -> str:
        listed = [
            f"{self._expressions[key] if key in read.columns else f'NULL::{column.sql_type}'} AS {column.sql}"
            for key, column in self.columns.items()
        ]
        return f"SELECT {', '.join(listed + [f'{self._row} AS {ROW}'] * self.numbered)} FROM {self._scan(cursor, read)}"

    def _describe(
        self,
        binding: Binding,
        schema: pa.Schema | None = None,
        orders: Mapping[str, Sequence[str]] | None = None,
        blank: Collection[str] = (),
        paths: Iterable[str] = (),
    ) -> None:
        """`schema` has the names, zones and units that DuckDB loses. `blank` columns hold no value at all."""
        self.version, self.numbered = secrets.token_hex(8), self._row is not None
        try:
            with database(paths).cursor() as cursor:
                scan = self._scan(cursor, None)
                raw = cursor.sql(f"SELECT * FROM {scan}")
                keys = schema.names if schema is not None else raw.columns
                check_names(keys, binding.name)
                self._raw_names = dict(zip(keys, raw.columns, strict=False))
                self._expressions, zones = {}, {}
                for position, key in enumerate(keys):
                    given = schema.types[position] if schema is not None else pa.null()
                    sql, kind = identifier(raw.columns[position]), raw.types[position]
                    zones[key] = _checked_zone(getattr(given, "tz", None), f"{binding.name}.{key}")
                    self._expressions[key] = _expression(sql, kind, given, (orders or {}).get(key))
                    # It is the usual unit of pandas 2, and DuckDB has little arithmetic for it.
                    if str(kind) == "TIMESTAMPTZ_NS" and not self._has_nanoseconds(sql):
                        self._expressions[key] = f"{sql}::TIMESTAMPTZ"
                    # With no value to go by, a library gives a column any type. It keeps the one that it had.
                    was = binding.known.get(key)
                    if was and (key in blank or _is_null(kind)) and was != Column.of(key, kind).type:
                        self._expressions[key] = f"NULL::{_SQL_TYPES.get(was, 'VARCHAR')}"
                types = cursor.sql(f"SELECT {', '.join(self._expressions.values())} FROM {scan}").types
        except QueryError as error:
            raise InvalidInputError(f"{binding.name} cannot be read as a table. {error.detail or error}") from None
        names = unique_names(keys, str.lower)
        self.columns = {key: Column.of(names[at], types[at], zones[key]) for at, key in enumerate(keys)}


def check_names(names: Sequence[str], owner: str) -> None:
    if not 0 < len(names) <= MAX_COLUMNS:
        raise InvalidInputError(f"{owner} has {len(names):,} columns. Bind from 1 to {MAX_COLUMNS}.")
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise InvalidInputError(f"{owner} has more than one column named {repeated[0]!r}. Rename or drop one.")


def unique_names(names: Iterable[str], same: Callable[[str], str] = str, taken: Iterable[str] = ()) -> list[str]:
    """The second "day" becomes "day_2"."""
    used, found = set(map(same, taken)), []
    for name in names:
        base = name.replace("\0", "") or "column"
        free, number = base, 1
        while same(free) in used:
            free = f"{base}_{(number := number + 1)}"
        used.add(same(free))
        found.append(free)
    return found


def summable_places(whole_digits: int, places: int) -> int:
    """How many decimal places leave room for a sum. A quotient has 28, with which a few billions would overflow."""
    return min(places, max(_KEPT_PLACES, DECIMAL_DIGITS - whole_digits - _SUM_DIGITS), DECIMAL_DIGITS - whole_digits)


def _is_null(kind: DuckDBPyType) -> bool:
    return str(kind) == '"NULL"'


def _expression(sql: str, kind: DuckDBPyType, given: pa.DataType, order: Sequence[str] | None) -> str:
    if order:
        return f"{sql}::ENUM({', '.join(map(literal, order))})"
    if kind.id in ("float", "double"):
        # NaN is a missing value, as in pandas. A 32-bit 0.1 is 0.1, and not 0.10000000149.
        return f"nullif({sql}{'::VARCHAR::DOUBLE' * (kind.id == 'float')}, 'NaN'::DOUBLE)"
    if kind.id == "decimal":
        digits, places = (int(str(value)) for _, value in kind.children)
        kept = summable_places(digits - places, places)
        return sql if kept == places else f"{sql}::DECIMAL({DECIMAL_DIGITS}, {kept})"
    if pa.types.is_duration(given) and kind.id == "bigint":  # Parquet has no durations.
        return f"to_microseconds({sql} {_MICROSECONDS[given.unit]})"
    if kind.id in ("timestamp_s", "timestamp_ms"):
        return f"{sql}::TIMESTAMP"
    return f"{sql}::VARCHAR" if kind.id == "uuid" or _is_null(kind) else sql


def _checked_zone(zone: str | None, owner: str) -> str | None:
    try:
        return zone if zone and time_zone(zone) else None
    except (KeyError, ValueError):
        raise InvalidInputError(
            f"{owner} is in the unknown time zone {zone!r}. Convert it to one such as 'Europe/Oslo'."
        ) from None
