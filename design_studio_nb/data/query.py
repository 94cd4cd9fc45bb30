"""The short form of a query, and its check against a table's columns. sql/short_form.py translates it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..errors import InvalidInputError
from ..validation import describe_faults
from .shape import NUMERIC, ColumnType, type_of
from .wire import parse_duration

MAX_ROWS = 5000
MAX_CHOICES = 1000
OPERATORS = ("eq", "ne", "lt", "le", "gt", "ge", "in", "contains")
PERCENTILES = {"p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95}
FUNCTIONS = ("sum", "mean", "min", "max", "count", "distinct", *PERCENTILES)
PERIODS = ("year", "month", "day", "hour")
GROUPINGS = (*PERIODS, "bin")
_BIN = re.compile(r"bin\((.*?)(?:,\s*(\d*\.?\d+))?\)", re.DOTALL)
CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)

Columns = Mapping[str, ColumnType]


class TextSearch(BaseModel):
    """Keeps the rows in which any of these columns holds the text, whatever its case."""

    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = ""
    columns: Annotated[list[str], Field(min_length=1, max_length=500)]


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    where: Annotated[dict[str, Any], Field(max_length=50)] = {}
    group: Annotated[list[str], Field(max_length=8)] = []
    measures: Annotated[dict[str, str], Field(max_length=50)] = {}
    select: Annotated[list[str], Field(max_length=500)] = []
    sort: Annotated[list[str], Field(max_length=8)] = []
    limit: Annotated[int, Field(ge=1, le=MAX_ROWS)] | None = None
    page: Annotated[int, Field(ge=1)] = 1
    search: TextSearch | None = None
    total_only: bool = False
    """Gives `total` and `pages`, and no rows."""

    @classmethod
    def of(cls, given: object, name: str) -> "Query":
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InvalidInputError(
                f"The query of {name} is malformed ({describe_faults(error)}). "
                f"Its keys are {', '.join(cls.model_fields)}."
            ) from None

    def names(self) -> set[str]:
        """Whatever in it may be a column's name."""
        searched = self.search.columns if self.search else []
        texts = [*self.where, *self.group, *self.measures.values(), *self.select, *self.sort, *searched]
        return {name for text in texts for name in (text, text.removeprefix("-"), argument_of(text))}


@dataclass(frozen=True)
class Days:
    """A day or a month in a filter. `after` is the first day that is not in it, or None after the year 9999."""

    first: date
    after: date | None


@dataclass(frozen=True)
class Bins:
    """Equal ranges of a column. Without a `width`, about thirty of a round width cover the filtered rows."""

    column: str
    width: float | None
    type: ColumnType

    @property
    def end(self) -> str:
        """The result's column for the first value after each range."""
        return f"{self.column}_end"


@dataclass(frozen=True)
class Plan:
    """A query that fits its table. `columns` are those of its result, in order."""

    conditions: list[tuple[str, str, Any]]
    groups: dict[str, str | None]
    measures: dict[str, tuple[str, str | None]]
    sort: dict[str, bool]
    """Whether each key descends."""
    columns: dict[str, ColumnType]
    limit: int | None
    page: int
    search: tuple[str, list[str]] | None
    bins: Bins | None = None

    @property
    def grouped(self) -> bool:
        return bool(self.groups or self.measures)

    @property
    def reads(self) -> frozenset[str]:
        """The table's columns that it needs."""
        measured = [column for _, column in self.measures.values() if column is not None]
        made = [*self.groups, *measured] if self.grouped else [*self.columns, *self.sort]
        return frozenset([*made, *(test[0] for test in self.conditions), *(self.search[1] if self.search else ())])


def argument_of(text: str) -> str:
    """The column in "sum(price)" or "month(day)". Any other text is its own."""
    if binned := _BIN.fullmatch(text):
        return binned[1]
    return call[2] if (call := CALL.fullmatch(text)) else text


def tests_of(test: object) -> dict[str, Any]:
    """A column's tests by operator. A list is short for `in`, and any other value for `eq`."""
    return test if isinstance(test, dict) else {"in" if isinstance(test, list) else "eq": test}


def plan(query: Query, columns: Columns, name: str, visible: Callable[[str], bool] | None = None) -> Plan:
    """Without `select`, it gives all the columns that are `visible`."""
    conditions = [found for column, test in query.where.items() for found in _conditions(column, test, columns, name)]
    groups = dict(_group(text, columns, name) for text in query.group)
    bins = _bins(query.group, columns, name)
    measures = {alias: _measure(text, columns, name) for alias, text in query.measures.items()}
    if len(groups) < len(query.group) or groups.keys() & measures.keys():
        raise InvalidInputError(f"The query of {name} uses one name twice among its groups and measures. Rename one.")
    made: dict[str, ColumnType] = {
        column: columns[column] if period is None else "datetime" if period == "hour" else "date"
        for column, period in groups.items()
    }
    made |= dict.fromkeys((bins.column, bins.end), bins.type) if bins else {}
    made |= {alias: _measure_type(function, column, columns) for alias, (function, column) in measures.items()}
    offered, owner = (made, f"The grouped {name}") if made else (dict(columns), name)
    sort: dict[str, bool] = {}
    for key in query.sort:
        descending = key not in offered and key.startswith("-")
        _comparable(key[descending:], offered, owner)
        sort.setdefault(key[descending:], descending)
    selected = {column: type_of(column, offered, owner) for column in query.select}
    selected = selected or {key: kind for key, kind in offered.items() if made or visible is None or visible(key)}
    search = None
    if query.search:
        for column in query.search.columns:
            type_of(column, columns, name)
        text = query.search.text.encode(errors="replace").decode()
        search = (text, query.search.columns) if text else None
    return Plan(conditions, groups, measures, sort, selected, query.limit, query.page, search, bins)


def _comparable(column: str, columns: Columns, name: str) -> ColumnType:
    if (kind := type_of(column, columns, name)) == "other":
        raise InvalidInputError(f"{name}.{column} can only be shown. Convert it to text, numbers or dates to query it.")
    return kind


def _conditions(column: str, test: object, columns: Columns, name: str) -> Iterator[tuple[str, str, Any]]:
    kind = _comparable(column, columns, name)
    for operator, value in tests_of(test).items():
        if operator not in OPERATORS:
            raise InvalidInputError(f"{str(operator)[:40]!r} is no comparison. Use one of {', '.join(OPERATORS)}.")
        if operator == "contains" and kind != "text":
            raise InvalidInputError(f"contains needs text, and {name}.{column} is {kind}. Use eq or a range.")
        if operator == "in" and not (isinstance(value, list) and len(value) <= MAX_CHOICES):
            raise InvalidInputError(f"in needs a list of at most {MAX_CHOICES:,} values.")
        try:
            if operator == "in":
                value = [None if item is None else filter_value(item, kind) for item in value]
            elif value is not None or operator not in ("eq", "ne"):
                value = filter_value(value, kind)
        except (ValueError, ArithmeticError):
            raise InvalidInputError(
                f"{name}.{column} is {kind}, and the value for {operator} is not. Dates are written as 2026-03-28."
            ) from None
        yield column, operator, value


def filter_value(value: object, kind: ColumnType) -> Any:
    """Text is accepted for every type, since that is what a page's fields hold, and how long integers travel."""
    if not isinstance(value, str | int | float | Decimal | date | timedelta):
        raise ValueError
    text = str(value)
    text.encode()  # A lone surrogate is no text.
    if kind == "text":
        return text
    if kind == "boolean":
        return bool(["false", "true", "0", "1"].index(text.lower()) % 2)
    if kind == "duration":
        return value if isinstance(value, timedelta) else parse_duration(text)
    if kind in ("date", "datetime"):
        if is_month := len(text) == len("2026-03"):
            text += "-01"
        if kind == "datetime" and len(text) > len("2026-03-28"):
            return datetime.fromisoformat(text)
        first = date.fromisoformat(text)
        try:
            return Days(first, (first + timedelta(31)).replace(day=1) if is_month else first + timedelta(1))
        except OverflowError:
            return Days(first, None)
    if not (number := Decimal(text)).is_finite():
        raise ValueError
    if kind == "integer" and number.adjusted() < 20 and number == int(number):
        return int(number)
    return number if kind == "decimal" else float(number)


def _group(text: str, columns: Columns, name: str) -> tuple[str, str | None]:
    call = None if text in columns else CALL.fullmatch(text)
    if call and call[1] == "bin":
        return argument_of(text), "bin"
    if call is None or call[1] not in PERIODS:
        _comparable(text, columns, name)
        return text, None
    if (kind := type_of(call[2], columns, name)) != "datetime" and (kind != "date" or call[1] == "hour"):
        raise InvalidInputError(f"{name}.{call[2]} is {kind}, which has no {call[1]}. Group by the column itself.")
    return call[2], call[1]


def _bins(group: list[str], columns: Columns, name: str) -> Bins | None:
    found = [binned for text in group if text not in columns and (binned := _BIN.fullmatch(text))]
    if not found:
        return None
    column, width = found[0][1], float(found[0][2]) if found[0][2] else None
    if (kind := type_of(column, columns, name)) not in NUMERIC:
        raise InvalidInputError(f"bin needs numbers, and {name}.{column} is {kind}. Group by the column itself.")
    if len(found) > 1 or width == 0:
        raise InvalidInputError("A query can have one bin(), and its width must be above zero.")
    return Bins(column, width, "integer" if kind == "integer" and (width or 1.0).is_integer() else "number")


def _measure(text: str, columns: Columns, name: str) -> tuple[str, str | None]:
    if (call := CALL.fullmatch(text)) is None or call[1] not in FUNCTIONS:
        raise InvalidInputError(f"{text[:80]!r} is no measure. Write one of {', '.join(FUNCTIONS)}, as in sum(price).")
    if text == "count()":
        return "count", None
    kind = _comparable(call[2], columns, name)
    if call[1] in ("sum", "mean") and kind not in (*NUMERIC, "boolean", "duration"):
        raise InvalidInputError(f"{call[1]} needs numbers, and {name}.{call[2]} is {kind}. Use count or distinct.")
    if call[1] in PERCENTILES and kind not in NUMERIC:
        raise InvalidInputError(f"{call[1]} needs numbers, and {name}.{call[2]} is {kind}. Use min or max.")
    return call[1], call[2]


def _measure_type(function: str, column: str | None, columns: Columns) -> ColumnType:
    if column is None or function in ("count", "distinct") or (function == "sum" and columns[column] == "boolean"):
        return "integer"
    return "number" if function in ("mean", *PERCENTILES) and columns[column] != "duration" else columns[column]
