"""The queries that a page's elements make. They say what a viewer may reach, and what to answer or prepare ahead.

This mirrors js/src/data/elements.ts, and a test compares the two. A new kind of element must be declared here too.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from turbohtml import Element

from ..source.html import Html, attributes
from .charts import chart_inputs, chart_query, chart_terms
from .markup import BOUND, query_of, references
from .query import CALL

_OUTERMOST = f":is({BOUND}):not([data-nb-rows] *, [data-nb-sample], [data-nb-sample] *)"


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


def views_of(page: Html) -> Iterator[TableView]:
    return (view for _, view in views_by_element(page))


def views_by_element(page: Html) -> Iterator[tuple[Element, TableView]]:
    return ((element, view) for element in page.select(_OUTERMOST) for view in declared_views(element))


def declared_views(element: Element) -> Iterator[TableView]:
    given, query = attributes(element), query_of(element)
    if "data-nb-rows" in given:
        cells = [text[1:] for cell in (element, *element.select(BOUND)) for text in references(cell)]
        yield TableView(given["data-nb-rows"].strip(), query | {"select": list(dict.fromkeys(cells))})
    elif "data-nb-chart" in given:
        code = "\n".join([*chart_terms(given), given.get("data-nb-spec", "")])
        yield TableView(given["data-nb-chart"].strip(), chart_query(given, query), code, ignored=chart_inputs(given))
    elif "data-nb-figure" in given:
        yield TableView(given["data-nb-figure"].strip(), {}, is_figure=True)
    else:
        for text in references(element):
            function, inner = call.groups() if (call := CALL.fullmatch(text)) else (None, text)
            name, _, column = inner.partition(".")
            if not column and function in ("count", "pages"):
                yield TableView(name, query | {"sort": [], "page": 1, "total_only": True})
            elif function:
                where, column = {"where": query["where"]} if "where" in query else {}, column or "value"
                yield TableView(name, where | {"measures": {column: f"{function}({column})"}})
            else:
                yield TableView(name, query | {"limit": 1, "select": [column or "value"]})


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
            return ... if (value := inputs.get(name)) in (None, "", []) else value
        return entries(part) if isinstance(part, dict) else part

    # The keys of `where` and `measures` are names of columns, even if one is called "input".
    by_column = {key: entries(part) for key in ("where", "measures") if isinstance(part := query.get(key), dict)}
    return {key: value for key, part in query.items() if (value := by_column.get(key, fill(part))) is not ...}
