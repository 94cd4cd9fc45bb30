"""SQL with its parameters and the sources that it reads. A value never becomes part of the text."""

import copy
import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..shape import ColumnType

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from duckdb.sqltypes import DuckDBPyType

ROW = '"__design_studio_row"'
"""A hidden column with each row's position. It breaks ties, so that pages never overlap."""

_PARAMETER = re.compile(r"\$(p[0-9a-f]+)")
_INTEGERS = [f"{sign}{size}" for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")]
_TYPES: dict[str, ColumnType] = {
    **dict.fromkeys(_INTEGERS, "integer"),
    **dict.fromkeys(("varchar", "enum", "uuid", "null"), "text"),
    **dict.fromkeys(("float", "double"), "number"),
    "decimal": "decimal",
    "boolean": "boolean",
    "date": "date",
    "interval": "duration",
}


@dataclass(frozen=True)
class Column:
    """`name` is what SQL calls it. That differs from its key only where SQL cannot tell two names apart."""

    name: str
    type: ColumnType
    sql_type: str
    zone: str | None = None
    order: tuple[str, ...] | None = None
    """The categories of a text column that has an order of its own."""

    @classmethod
    def of(cls, name: str, found: "DuckDBPyType", zone: str | None = None) -> "Column":
        kind = found.id.strip('"').lower()
        if kind.startswith("timestamp"):
            return cls(name, "datetime", str(found), (zone or "UTC") if "tz" in kind or "zone" in kind else None)
        values: Any = found.children[0][1] if kind == "enum" else None
        return cls(name, _TYPES.get(kind, "other"), str(found), order=values and tuple(values))

    @property
    def sql(self) -> str:
        return identifier(self.name)

    @property
    def is_plain_text(self) -> bool:
        """With an `order`, it is a category that was merged with text, and so may hold other values too."""
        return self.sql_type == "VARCHAR"

    @property
    def category_type(self) -> str:
        return f"ENUM({', '.join(map(literal, self.order or ()))})"

    @property
    def ranked(self) -> str:
        """What compares in the column's own order. A value that has no place in it is missing."""
        return f"TRY_CAST({self.sql} AS {self.category_type})" if self.order and self.is_plain_text else self.sql

    def ordered(self, values: Iterable[str | None]) -> list[str]:
        """Its categories, and then those of these values that are none of them."""
        return [*(self.order or ()), *sorted({value for value in values if value is not None} - set(self.order or ()))]


class Source(ABC):
    """A table of rows. Its `version` is new whenever its rows may be, and it is all that caches know of it."""

    version: str
    columns: dict[str, Column]
    rows: int | None = None
    """None where counting would mean reading it all."""
    numbered = False
    """Whether `select` also gives `ROW`."""
    streams = False
    """Whether it reads from a connection that serves one statement at a time."""
    remote = False
    """Whether its rows are in a database, which keeps them in no order and is sent what it can compute."""
    library: str | None = None
    """The module that a shipped dashboard needs in order to bind the same."""

    @abstractmethod
    def select(self, cursor: "DuckDBPyConnection", read: "Read") -> str:
        """A SELECT of its rows that this cursor can run. Columns that are not read may be NULL."""

    def delegated(
        self, cursor: "DuckDBPyConnection", statement: "Statement", reads: Mapping[str, "Read"], seconds: float
    ) -> str:
        """The SQL that is left for this cursor, once the `remote` sources have done their part of a statement."""
        return statement.sql

    @property
    def password(self) -> str | None:
        """What opens its database, so that it can be kept out of files."""
        return None

    @property
    def empty(self) -> str:
        """A SELECT with its columns and no row."""
        return self.only((), f"(SELECT 0 AS {ROW}) WHERE false")

    def refreshed(self) -> "Source":
        """Itself, or a successor if its rows are known to have changed."""
        return self

    def narrowed(self, keys: Iterable[str]) -> "Source":
        """The same rows with only these columns."""
        source = copy.copy(self)
        source.columns = {key: self.columns[key] for key in keys}
        source.version = f"{self.version}_{digest(repr(list(source.columns)))}"
        return source

    @property
    def sql(self) -> str:
        return identifier(f"source_{self.version}")

    @property
    def types(self) -> dict[str, ColumnType]:
        return {key: column.type for key, column in self.columns.items()}

    def only(self, keys: Iterable[str], table: str) -> str:
        """A SELECT of all its columns from a table that holds just some of them."""
        held = set(keys)
        listed = [c.sql if key in held else f"NULL::{c.sql_type} AS {c.sql}" for key, c in self.columns.items()]
        return f"SELECT {', '.join(listed + [ROW] * self.numbered)} FROM {table}"


@dataclass(frozen=True)
class Read:
    """How a statement uses a source, which says what must be fetched and which prepared copy can serve."""

    source: Source
    columns: frozenset[str]
    filters: frozenset[str] = frozenset()
    """The columns that it compares with an input."""
    any_order: bool = False
    """Whether it gives the same result however the rows are stored."""
    once: bool = True

    def joined(self, other: "Read") -> "Read":
        any_order = self.any_order and other.any_order
        return Read(self.source, self.columns | other.columns, self.filters | other.filters, any_order, once=False)


@dataclass(frozen=True)
class Statement:
    """Parameters are named after their values and sources after their versions, so equal text means an equal result."""

    sql: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    reads: tuple[Read, ...] = ()
    zone: str | None = None
    """The time zone in which it takes days and hours."""

    def within(self, sql: str, parameters: Mapping[str, Any] | None = None) -> "Statement":
        """A statement that contains this one."""
        return replace(self, sql=sql, parameters={**self.parameters, **(parameters or {})})

    @property
    def values(self) -> dict[str, Any]:
        """The parameters that its text has, since DuckDB refuses any other."""
        used = set(_PARAMETER.findall(self.sql))
        return {name: value for name, value in self.parameters.items() if name in used}

    @property
    def key(self) -> str:
        return f"{self.zone} {self.sql}"


class Parameters(dict[str, Any]):
    def name_of(self, value: Any) -> str:
        self[name := f"p{digest(repr(value))}"] = value
        return name

    def add(self, value: Any) -> str:
        return f"${self.name_of(value)}"


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest()


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """For the few places that take no parameter: a type's categories, a zone and a bound file's path."""
    return "'" + text.replace("'", "''") + "'"
