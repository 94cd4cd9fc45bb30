"""What a viewer may ask: only what tells them nothing that the design would not show them with some inputs."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ..errors import AccessError, StudioError
from .query import Query, argument_of, tests_of
from .usage import DesignUsage, has_word
from .views import TableView, has_input, input_of

if TYPE_CHECKING:
    from .sql.tables import Tables


@dataclass(frozen=True)
class OpenTable:
    """Columns of which a viewer can read every row, because a script queries them or markup lists them."""

    name: str
    columns: list[str]
    reason: Literal["script", "markup"]


@dataclass(frozen=True)
class ColumnsByOrigin:
    """Columns of a binding, or if they are `computed`, of the named queries that read these bindings."""

    bindings: list[str]
    computed: bool
    columns: list[str]


def visible_columns(usage: DesignUsage, name: str, asked: Query) -> Callable[[str], bool]:
    """Which columns a viewer gets if the query selects none. It raises if the design does not show this."""
    shown = [_Shown(view, usage.choices) for view in usage.views_of(name)]
    # Two views of the same rows must not be joined into one, so a single view has to cover the query.
    if covering := [view for view in shown if view.covers(asked)]:
        return max(covering, key=lambda view: view.gives_unselected).shows
    raise AccessError(
        f"The design does not show this query of {name}, so its viewers cannot run it. "
        "Write it in the markup, or name the table and its columns in the script."
    )


def open_tables(usage: DesignUsage, tables: "Tables") -> list[OpenTable]:
    found = []
    for name in [*(name for name, item in tables.bound.items() if item.source), *tables.queries]:
        with suppress(StudioError):  # A broken query gives a viewer nothing.
            if name in tables.queries:
                tables.read_by(name)
                columns = list(tables.relation(name, {}, run=False).columns)
            else:
                columns = list(tables.bound[name].shape.all_columns)
            scripted = [column for column in columns if usage.is_scripted(name) and has_word(usage.code, column)]
            views = [_Shown(view, usage.choices) for view in usage.views if view.name == name]
            listed = [column for column in columns if any(view.lists(column) for view in views)]
            found += [OpenTable(name, scripted, "script")] * bool(scripted)
            found += [OpenTable(name, listed, "markup")] * bool(listed)
    return found


def by_origin(listed: Iterable[tuple[str, Iterable[str]]], tables: "Tables") -> list[ColumnsByOrigin]:
    """Groups tables' columns by the bindings behind them, since those are the names that the person knows."""
    known = [*tables.bound, *tables.queries]
    found: dict[tuple[bool, tuple[str, ...]], dict[str, None]] = {}
    for written, columns in listed:  # SQL ignores the case of names.
        name = written if written in known else next(name for name in known if name.lower() == written)
        if bindings := tuple(sorted(table for table in tables.read_by(name) if table in tables.bound)):
            found.setdefault((name in tables.queries, bindings), {}).update(dict.fromkeys(columns))
    return [ColumnsByOrigin(list(names), computed, list(found[computed, names])) for computed, names in sorted(found)]


class _Shown:
    """One view, as a test of queries. Its markup may be malformed, and then covers less."""

    def __init__(self, view: TableView, choices: Mapping[str, set[str]]) -> None:
        self._query, self._code, self._choices = view.query, view.code, choices
        self._grouped = bool(view.query.get("group") or view.query.get("measures"))
        self._counts = bool(view.query.get("total_only"))
        self.gives_unselected = 0 if view.query.get("select") else len(view.code)
        """Ranks the views that could serve a query with no `select`: a script's first, and then a chart's."""
        limit = view.query.get("limit")
        self._has_all_rows = limit is None or has_input(limit) or has_input(view.query.get("page")) or self._counts

    def shows(self, column: str) -> bool:
        selected = self._offered("select")
        return not self._counts and (column in selected if selected else has_word(self._code, column))

    def lists(self, column: str) -> bool:
        return self._has_all_rows and not self._grouped and self.shows(column)

    def covers(self, asked: Query) -> bool:
        free = self._is_free
        tests = {
            (column, operator): value
            for column, test in asked.where.items()
            for operator, value in tests_of(test).items()
        }
        written = dict(self._tests())
        for place, value in written.items():
            if not has_input(value) and (place not in tests or _plain(tests[place]) != _plain(value)):
                return False
        if not all(free(column) or (column, op) in written or (column, "any") in written for column, op in tests):
            return False
        searched = self._query.get("search")
        searchable = searched.get("columns", ()) if isinstance(searched, dict) else ()
        if asked.search and not all(free(column) or column in searchable for column in asked.search.columns):
            return False
        is_fixed = isinstance(searched, dict) and searched.get("text") and not has_input(searched)
        if is_fixed and (not asked.search or asked.search.model_dump() != searched):
            return False
        if asked.total_only and not (asked.group or asked.measures):
            return not self._grouped
        return (self._covers_groups(asked) or self._covers_rows(asked)) and self._covers_page(asked)

    def _is_free(self, column: str) -> bool:
        """Whether the view gives the column in all its rows, so that a viewer could filter on it by hand."""
        return self._has_all_rows and not self._counts and (column in self._offered("group") or self.lists(column))

    def _covers_groups(self, asked: Query) -> bool:
        if not (asked.group or asked.measures) or (self._counts and not asked.total_only):
            return False
        if not self._grouped:
            used = [*asked.group, *(text for text in asked.measures.values() if text != "count()")]
            return self._has_all_rows and all(self.shows(text) or self.shows(argument_of(text)) for text in used)
        fixed = {text for text in self._parts("group") if isinstance(text, str)}
        return fixed <= set(asked.group) <= self._offered("group") and set(asked.measures.values()) <= self._offered(
            "measures"
        )

    def _covers_rows(self, asked: Query) -> bool:
        if asked.group or asked.measures or self._grouped or self._counts:
            return False
        keys = self._offered("sort")
        return all(map(self.shows, asked.select)) and all(
            key in keys or self.shows(key) or self.shows(key.removeprefix("-")) for key in asked.sort
        )

    def _covers_page(self, asked: Query) -> bool:
        """A view of the top ten gives those ten, and no others."""
        if self._has_all_rows or asked.total_only:
            return True
        limit, sort = self._query["limit"], self._query.get("sort", [])
        fixed = [key for key in self._parts("sort") if isinstance(key, str)]
        same_order = [key for key in asked.sort if key in fixed] == fixed if has_input(sort) else asked.sort == sort
        measures = self._query.get("measures", {})
        same_measures = has_input(measures) or asked.measures == measures
        return same_order and same_measures and (asked.limit, asked.page) == (limit, self._query.get("page", 1))

    def _tests(self) -> Iterator[tuple[tuple[str, str], Any]]:
        """An input that stands for a column's whole test can hold any operator."""
        where = self._query.get("where")
        for column, test in where.items() if isinstance(where, dict) else ():
            for operator, value in ({"any": test} if input_of(test) else tests_of(test)).items():
                yield (column, operator), value

    def _parts(self, key: str) -> list[Any]:
        part = self._query.get(key, [])
        by_name = key == "measures" and isinstance(part, dict)
        return list(part.values()) if by_name else part if isinstance(part, list) else [part]

    def _offered(self, key: str) -> set[str]:
        """The texts in one part of the query. An input there stands for the values that its controls offer."""
        parts = self._parts(key)
        chosen = (self._choices.get(input_of(part) or "", ()) for part in parts)
        return {part for part in parts if isinstance(part, str)}.union(*chosen)


def _plain(value: Any) -> Any:
    """A page sends a long integer as text, and 2.0 as 2."""
    if isinstance(value, list):
        return list(map(_plain, value))
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    return value if value is None or isinstance(value, str) else json.dumps(value)
