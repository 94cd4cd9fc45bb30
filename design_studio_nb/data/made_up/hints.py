"""What a design's own queries expect of each column, so that stand-ins can meet it. No real row is ever consulted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..query import tests_of
from ..shape import Schema
from ..usage import DesignUsage
from ..views import TableView, input_of

Place = tuple[str, str]
"""A binding and one of its columns."""

_OWN_KEY = re.compile(r"id|key|code")


@dataclass(frozen=True)
class ColumnTest:
    """A column, or its `year`, against values or an input. `table` is a guess, and may name no binding."""

    table: str
    column: str
    operator: str
    values: tuple[str | None, ...] = ()
    input: str | None = None
    year: bool = False


@dataclass
class Expectations:
    """Each of `filters` lists the comparisons that a row must pass together. A join has its lookup side last."""

    comparisons: list[ColumnTest] = field(default_factory=list)
    filters: list[list[ColumnTest]] = field(default_factory=list)
    joins: list[tuple[Place, Place]] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    times: list[Place] = field(default_factory=list)
    """The columns that are converted to a date or a time."""
    numbers: list[Place] = field(default_factory=list)
    """The columns that are converted to a number."""


@dataclass(frozen=True)
class Hints:
    """For one column. `filters` has, for each filter of the design, the comparisons that concern this column."""

    comparisons: tuple[ColumnTest, ...] = ()
    filters: tuple[tuple[ColumnTest, ...], ...] = ()
    key: str | None = None
    """The name that all the columns which are joined to this one take their values from."""
    unique: bool = False
    years: bool = False
    """Whether times should span more than a year."""
    read_as_time: bool = False
    read_as_number: bool = False
    earlier_roles: int = 0
    """How many columns before it in its table have the same key, as an origin stands before a destination."""


def hints_of(schema: Schema, usage: DesignUsage) -> dict[Place, Hints]:
    found = _expectations(usage)
    columns = [(name, column) for name, shape in schema.items() if shape.kind == "table" for column in shape.columns]

    def places(table: str, column: str) -> list[Place]:
        for name in (column.lower(), found.renamed.get(column.lower())):
            if named := [place for place in columns if place[1].lower() == name]:
                return [place for place in named if place[0].lower() == table.lower()] or named
        return []

    joins = [(a, b) for left, right in found.joins for a in places(*left) for b in places(*right) if a != b]
    joined, unique = _keys(schema, joins + list(_joins_by_name(columns)))
    compared: dict[Place, list[ColumnTest]] = defaultdict(list)
    for item in found.comparisons:
        for place in {other for own in places(item.table, item.column) for other in joined.get(own, {own})}:
            compared[place] += _with_values(item, sorted(usage.choices.get(item.input or "", ())))
    filters: list[dict[Place, list[ColumnTest]]] = []
    for together in found.filters:
        wanted: dict[Place, list[ColumnTest]] = defaultdict(list)
        for item in together:
            for given in _with_values(item, usage.defaults.get(item.input or "")):
                for place in places(item.table, item.column):
                    wanted[place].append(given)
                    for other in joined.get(place, {place}):
                        compared[other].append(given)
        if wanted and wanted not in filters:
            filters.append(wanted)
    times = {place for converted in found.times for place in places(*converted)}
    numbers = {place for converted in found.numbers for place in places(*converted)}
    years = any(re.search("year|quarter", text, re.IGNORECASE) for text in usage.queries.values())
    return {
        place: Hints(
            tuple(dict.fromkeys(compared[place])),
            tuple(tuple(wanted.get(place, ())) for wanted in filters),
            _key_name(joined[place], unique) if place in joined else None,
            place in unique,
            years,
            place in times,
            place in numbers,
            sum(other[0] == place[0] and other in joined.get(place, ()) for other in columns[:position]),
        )
        for position, place in enumerate(columns)
    }


def _key_name(together: set[Place], unique: set[Place]) -> str:
    """The name that says most: that of the table which is looked up, unless it is only "id"."""
    telling = {place for place in together & unique if not _OWN_KEY.fullmatch(place[1].lower())}
    return max(sorted(column for _, column in telling or together), key=len)


def _expectations(usage: DesignUsage) -> Expectations:
    found = Expectations()
    for view in usage.views:
        found.filters.append(together := list(_short_form(view)))
        found.comparisons += together
    for name, text in sorted(usage.queries.items()):
        from ..sql.expectations import expectations_of

        more = expectations_of(name, text)
        found.comparisons += more.comparisons
        found.filters += more.filters
        found.joins += more.joins
        found.times += more.times
        found.numbers += more.numbers
        found.renamed |= more.renamed
    return found


def _short_form(view: TableView) -> Iterator[ColumnTest]:
    where = view.query.get("where")
    for column, test in where.items() if isinstance(where, dict) else ():
        for operator, value in tests_of({"eq": test} if input_of(test) else test).items():
            operator = "eq" if operator == "in" else operator
            items = value if isinstance(value, list) else [value]
            yield from (ColumnTest(view.name, column, operator, input=name) for name in map(input_of, items) if name)
            if fixed := tuple(None if item is None else str(item) for item in items if not input_of(item)):
                yield ColumnTest(view.name, column, operator, fixed)


def _with_values(item: ColumnTest, given: Any) -> list[ColumnTest]:
    """With what is given for its input, if it has one. An empty input compares nothing."""
    if item.input is None:
        return [item]
    values = tuple(str(value) for value in (given if isinstance(given, list) else [given]) if value not in (None, ""))
    return [ColumnTest(item.table, item.column, item.operator, values, year=item.year)] if values else []


def _is_own_key(place: Place) -> bool:
    """Whether it is called as a table's own key is: `stores.id` or `stores.store_id`."""
    stem, _, last = place[1].lower().rpartition("_")
    return bool(_OWN_KEY.fullmatch(last)) and (not stem or _is_plural(place[0], stem))


def _names_its_rows(place: Place) -> bool:
    """An own key, or a column such as `stores.store`."""
    return _is_own_key(place) or _is_plural(place[0], place[1].lower())


def _is_plural(table: str, word: str) -> bool:
    return table.lower() in (word, f"{word}s", f"{word}es", f"{word[:-1]}ies")


def _joins_by_name(columns: list[Place]) -> Iterator[tuple[Place, Place]]:
    for key in filter(_is_own_key, columns):
        for place in columns:
            stem, _, last = place[1].lower().rpartition("_")
            if place[0] != key[0] and _is_plural(key[0], stem) and key[1].lower().endswith(last):
                yield place, key


def _keys(schema: Schema, joins: list[tuple[Place, Place]]) -> tuple[dict[Place, set[Place]], set[Place]]:
    """For each joined column, all that share its values; and those in which no value repeats."""
    joined: dict[Place, set[Place]] = {}
    unique = set()
    for left, right in joins:
        kinds = {schema[table].columns[column] for table, column in (left, right)}
        if len(kinds) == 1 or kinds <= {"integer", "number", "decimal"}:
            together = joined.get(left, {left}) | joined.get(right, {right})
            joined |= dict.fromkeys(together, together)
            unique.add(left if _names_its_rows(left) and not _names_its_rows(right) else right)
    return joined, unique
