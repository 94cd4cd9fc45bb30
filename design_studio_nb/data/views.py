"""The queries that a page's elements make. They say what a viewer may reach, and what to answer or prepare ahead.

This mirrors the elements in js/src/data/, and a test compares the two. A new kind of element must be declared here too.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from turbohtml import Element

from ..source.html import Html, attributes
from .charts import chart_inputs, chart_query, chart_terms
from .markup import BOUND, closest, linked_columns, query_of, references, table_columns
from .query import CALL

PAGE_SIZE = 10
MAX_OPTIONS = 5000
_SHOWN = f":is({BOUND}):not([data-nb-sample], [data-nb-sample] *)"
_ROW_INPUT = re.compile(r'"input"\s*:\s*"\.((?:[^"\\]|\\.)*)"')


@dataclass(frozen=True)
class TableView:
    """A short-form query as it is written, with `{"input": name}` in the place of values."""

    name: str
    query: dict[str, Any]
    code: str = ""
    """A chart's specification or a script. Without a `select`, the view shows the columns that this names."""
    is_figure: bool = False
    ignored: Sequence[str] = ()
    """The inputs that count as empty for it."""
    is_nested: bool = False
    """It is asked once for each row around it, whose columns it has as the inputs ".name"."""
    is_comparison: bool = False
    """It gives what a KPI is compared with, which may rightly be nothing."""
    default_of: str | None = None
    """An input that gets its default from this view's answer. While it is empty, the page's other views wait."""


def views_of(page: Html) -> Iterator[TableView]:
    for element, view in views_by_element(page):
        yield view
        if "data-nb-table" in attributes(element):
            yield from _bar_scales(element, view)


def views_by_element(page: Html) -> Iterator[tuple[Element, TableView]]:
    for element in page.select(_SHOWN):
        yield from ((element, view) for view in views_at(element))


def views_at(element: Element) -> list[TableView]:
    return [replace(view, is_nested=_row_around(element) is not None) for view in declared_views(element)]


def _row_around(element: Element) -> Element | None:
    return closest(element.parent, "data-nb-rows") if isinstance(element.parent, Element) else None


def declared_views(element: Element) -> Iterator[TableView]:
    given, query = attributes(element), query_of(element)
    if "data-nb-rows" in given:
        yield TableView(given["data-nb-rows"].strip(), query | {"select": _row_columns(element)})
    elif "data-nb-kpi" in given:
        yield from _kpi(given, query)
    elif "data-nb-table" in given:
        yield TableView(given["data-nb-table"].strip(), _table_query(element, query))
    elif "data-nb-select" in given:
        name, _, column = given["data-nb-select"].strip().partition(".")
        options = query | {"group": [column or "value"], "limit": query.get("limit", MAX_OPTIONS)}
        from_data = given.get("data-nb-default") in ("first", "last")
        yield TableView(name, options, default_of=given.get("data-nb-input") if from_data else None)
    elif bounded := given.get("data-nb-dates", given.get("data-nb-range")):
        name, _, column = bounded.strip().partition(".")
        bounds = {"low": f"min({column or 'value'})", "high": f"max({column or 'value'})"}
        from_data = "data-nb-dates" in given and bool(given.get("data-nb-default"))
        end = f"{given.get('data-nb-input')}_to" if from_data else None
        yield TableView(name, _where(query) | {"measures": bounds}, default_of=end)
    elif "data-nb-chart" in given:
        code = "\n".join([*chart_terms(given), given.get("data-nb-spec", "")])
        yield TableView(given["data-nb-chart"].strip(), chart_query(given, query), code, ignored=chart_inputs(given))
    elif "data-nb-figure" in given:
        yield TableView(given["data-nb-figure"].strip(), {}, is_figure=True)
    else:
        yield from (_value(text, query) for text in references(element) if not text.startswith("."))


def _where(query: dict[str, Any]) -> dict[str, Any]:
    return {"where": query["where"]} if "where" in query else {}


def _parse(reference: str) -> tuple[str | None, str, str]:
    """The function, the table and the column of a reference such as "sum(sales.price)"."""
    function, inner = call.groups() if (call := CALL.fullmatch(reference.strip())) else (None, reference.strip())
    name, _, column = inner.partition(".")
    return function, name, column


def _value(reference: str, query: dict[str, Any]) -> TableView:
    function, name, column = _parse(reference)
    if not column and function in ("count", "pages"):
        return TableView(name, query | {"sort": [], "page": 1, "total_only": True})
    column = column or "value"
    if function:
        return TableView(name, _where(query) | {"measures": {column: f"{function}({column})"}})
    return TableView(name, query | {"limit": 1, "select": [column]})


def _row_columns(row: Element) -> list[str]:
    """Those that it shows, those of its link, and those that the elements nested in it take."""
    cells = [cell for cell in (row, *row.select(BOUND)) if closest(cell, "data-nb-rows") == row]
    shown = [text[1:] for cell in cells for text in references(cell) if text.startswith(".")]
    nested = [json.dumps(query_of(item)) for item in row.select("[data-nb-query]") if _row_around(item) == row]
    taken = [json.loads(f'"{column}"') for text in nested for column in _ROW_INPUT.findall(text)]
    return list(dict.fromkeys([*shown, *linked_columns(row), *taken]))


def _kpi(given: Mapping[str, str], query: dict[str, Any]) -> Iterator[TableView]:
    function, name, column = _parse(given["data-nb-kpi"])
    yield _value(given["data-nb-kpi"], query)
    if compared := given.get("data-nb-compare"):
        yield replace(_value(compared, query if _parse(compared)[1] == name else {}), is_comparison=True)
    trend = given.get("data-nb-trend", "").strip()
    if "." in trend and not CALL.fullmatch(trend):
        yield TableView(trend.partition(".")[0], {"select": [trend.partition(".")[2]]})
    elif trend and function:
        yield TableView(name, _where(query) | {"group": [trend], "measures": {"_trend": f"{function}({column})"}})


def _table_query(table: Element, query: dict[str, Any]) -> dict[str, Any]:
    """The three inputs stand for the table's own controls."""
    columns, sort, measures = table_columns(table), query.get("sort"), query.get("measures")
    searched = [column for column in columns if not (isinstance(measures, dict) and column in measures)]
    return query | {
        "select": list(dict.fromkeys([*columns, *linked_columns(table)])),
        "sort": [{"input": "_sort"}, *(sort if isinstance(sort, list) else ())],
        "search": {"text": {"input": "_search"}, "columns": searched},
        "limit": query.get("limit", PAGE_SIZE),
        "page": {"input": "_page"},
    }


def _bar_scales(table: Element, view: TableView) -> Iterator[TableView]:
    """The least and the greatest value of each column that has bars."""
    for heading in table.select("[data-nb-column][data-nb-bar]"):
        column = heading.attr("data-nb-column")
        for key in (column, f"-{column}"):
            yield replace(view, query=view.query | {"select": [column], "sort": [key], "limit": 1, "page": 1})


def input_of(part: Any) -> str | None:
    """The name in `{"input": name}`."""
    return str(part["input"]) if isinstance(part, dict) and "input" in part else None


def has_input(part: Any) -> bool:
    inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    return input_of(part) is not None or any(map(has_input, inner))


def filled(query: Mapping[str, Any], inputs: Mapping[str, Any]) -> dict[str, Any]:
    """With each input's value in its place. What an empty input stands for is left out."""

    def entries(part: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, item in part.items() if (value := fill(item)) is not ...}

    def fill(part: Any) -> Any:
        if isinstance(part, list):
            items = [item for item in map(fill, part) if item is not ...]
            return ... if part and not items else items
        if name := input_of(part):
            return ... if (value := inputs.get(name)) in (None, "", []) or value is False else value
        return entries(part) if isinstance(part, dict) else part

    # The keys of `where` and `measures` are names of columns, even if one is called "input".
    by_column = {key: entries(part) for key in ("where", "measures") if isinstance(part := query.get(key), dict)}
    made = {key: value for key, part in query.items() if (value := by_column.get(key, fill(part))) is not ...}
    if isinstance(made.get("search"), dict) and not made["search"].get("text"):
        del made["search"]
    return made
