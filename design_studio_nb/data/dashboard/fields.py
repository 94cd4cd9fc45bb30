"""The part that each column plays on a dashboard."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import duckdb

from ..shape import NUMERIC, ColumnType
from ..sources.scanned import unique_names
from ..sql.statement import identifier
from . import names
from .facts import ColumnFacts, as_time

Role = Literal["date", "year", "category", "label", "key", "flag", "amount", "detail", "nothing"]
"""A `label` is text with too many values for a filter. A `detail` is only ever shown in the table."""

_OF_EACH_TYPE = 40
_OWN_NAMES = (
    "records",
    "first_day",
    "last_day",
    "earliest",
    "step",
    "grain",
    "incomplete",
    "chosen_year",
    "previous_year",
)
"""What the queries call things of their own."""


@dataclass(frozen=True)
class TableField:
    """`column` is its name in the bound table, and `name` a plain one that is safe in SQL, attributes and inputs."""

    column: str
    name: str
    type: ColumnType
    facts: ColumnFacts

    @cached_property
    def label(self) -> str:
        is_unnamed_time = self.role in ("date", "year") and self.is_named(names.UNNAMED_INDEX)
        label = names.heading(self.role if is_unnamed_time else self.column)
        return label if self.unit in label else f"{label} ({self.unit})"

    @property
    def unit(self) -> str:
        """The sign that its cells are written with, if they are text."""
        return self.facts.amount_format.unit if self.facts.amount_format else ""

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(names.words_of(self.column)))

    @cached_property
    def role(self) -> Role:
        facts = self.facts
        if facts.variety == "none" or (facts.span == "counter" and self.is_named(names.SAVED_INDEX)):
            return "nothing"
        if self.type in ("date", "datetime") or facts.date_format:
            return "detail" if facts.variety == "one" else "year" if facts.span == "years" else "date"
        if self.type in NUMERIC:
            return self._role_of_numbers()
        if self.type == "boolean":
            return "flag"
        if self.type != "text" or facts.long or facts.countless or facts.variety == "one":
            return "detail"
        if facts.variety in ("few", "some") and facts.repeats:
            return "category"
        if self.is_named(names.IDENTIFIER):
            return "key"
        return "label" if facts.variety or self.is_named(names.LABEL) else "category"

    def _role_of_numbers(self) -> Role:
        facts = self.facts
        if self.unit:
            return "amount"
        whole = facts.span not in (None, "fraction") if facts.variety else self.type == "integer"
        groups = whole and facts.variety == "few" and facts.repeats
        if self.is_named(names.IDENTIFIER):
            return "category" if groups else "key"
        is_amount = self.adds_up or self.is_named(names.NOT_ADDITIVE) or self.is_named(names.OUTCOME)
        if self.is_named(names.YEAR) and not is_amount and facts.span != "years":
            return "year" if whole and not facts.variety else "category" if groups else "detail"
        if facts.span == "years" and not is_amount:
            return "detail" if facts.variety == "one" else "year"
        if whole and not is_amount and names.CALENDAR.fullmatch(names.words_of(self.column)):
            return "category" if facts.variety in ("few", "some") else "detail"
        if self.is_named(names.NO_AMOUNT):
            return "detail"
        if is_amount and not (facts.span == "flag" and self.is_named(names.YES_OR_NO)):
            return "amount"
        if facts.span in ("flag", "counter"):
            return "flag" if facts.span == "flag" else "key"
        return "category" if groups else "amount"

    @cached_property
    def adds_up(self) -> bool:
        """Only where the name says so. A mean is never nonsense, and a sum often is."""
        is_named_so = self.is_named(names.TAKINGS) or self.is_named(names.ADDITIVE)
        return is_named_so and not self.is_named(names.NOT_ADDITIVE) and self.unit != "%"

    @property
    def is_percentage(self) -> bool:
        is_fraction = self.facts.span == "fraction" and self.is_named(names.FRACTION) and not self.unit
        return self.role == "flag" or is_fraction

    @property
    def expression(self) -> str:
        """Its SQL in the bound table."""
        sql = quoted(self.column)
        if self.facts.date_format:
            sql = as_time(sql, self.facts.date_format)
        if self.facts.amount_format:
            sql = self.facts.amount_format.as_number(sql)
        if self.role == "year" and self.type not in NUMERIC:
            return f"year({sql})"
        # One missing value makes floats of pandas' integers, which would show as 2,024.
        is_float = self.type == "number" and self.facts.span not in (None, "fraction")
        return f"try_cast({sql} as bigint)" if is_float and self.role in ("year", "category", "key") else sql


def considered(columns: Mapping[str, ColumnType]) -> dict[str, ColumnType]:
    """Of a wide table, the first columns of each type. They are named as in SQL, which ignores case."""
    found: dict[str, ColumnType] = {}
    for name, kind in zip(unique_names(columns, str.lower), columns.values(), strict=True):
        if kind != "other" and list(found.values()).count(kind) < _OF_EACH_TYPE:
            found[name] = kind
    return found


def fields_of(columns: Mapping[str, ColumnType], facts: Mapping[str, ColumnFacts]) -> list[TableField]:
    plain = unique_names(map(_plain, columns), str.lower, taken=_OWN_NAMES)
    known = {column: facts.get(column, ColumnFacts()) for column in columns}
    return [
        TableField(column, name, "number" if known[column].amount_format else kind, known[column])
        for name, (column, kind) in zip(plain, columns.items(), strict=True)
    ]


def quoted(name: str) -> str:
    return name if _is_plain(name) else identifier(name)


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*", name)) and name.lower() not in _keywords()


def _plain(column: str) -> str:
    """Python does not see inputs that start with _, and KPIs end their comparisons with _before."""
    name = column if _is_plain(column) and not column.startswith("_") else names.words_of(column).replace(" ", "_")[:40]
    name = f"{name}_value" if name.lower() in _keywords() or name.lower().endswith("_before") else name
    return name if _is_plain(name) else f"column_{name}".rstrip("_")


@cache
def _keywords() -> frozenset[str]:
    with duckdb.connect() as connection:
        listed = connection.sql("select keyword_name from duckdb_keywords() where keyword_category != 'unreserved'")
        return frozenset(name for (name,) in listed.fetchall())
