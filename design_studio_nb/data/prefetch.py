"""The queries that a page will start with, so that their answers can travel with it.

This foresees js/src/data/elements.ts, and a test compares the two. A wrong guess only goes unused.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from turbohtml import Element

from ..source.html import Html, attributes
from .bound import Offer
from .markup import BOUND, controls, query_of, references
from .query import CALL

_OUTERMOST = f":is({BOUND}):not([data-nb-rows] *, [data-nb-sample], [data-nb-sample] *)"


def first_queries(page: Html, offers: Mapping[str, Offer], inputs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    values = {name: control.default for name, control in controls(page).items()} | dict(inputs)
    for element in page.select(_OUTERMOST):
        for name, query in _declared(element, offers):
            yield name, _filled(query, values)


def _declared(element: Element, offers: Mapping[str, Offer]) -> Iterator[tuple[str, dict[str, Any]]]:
    given, query = attributes(element), query_of(element)
    if "data-nb-rows" in given:
        cells = [text[1:] for cell in (element, *element.select(BOUND)) for text in references(cell)]
        yield given["data-nb-rows"].strip(), query | {"select": list(dict.fromkeys(cells))}
    elif "data-nb-chart" in given:
        encoded = [given[key] for key in ("data-nb-x", "data-nb-y", "data-nb-color") if key in given]
        select = [] if "data-nb-spec" in given else list(dict.fromkeys(encoded))
        yield given["data-nb-chart"].strip(), {"select": select} | query
    else:
        for text in references(element):
            function, inner = call.groups() if (call := CALL.fullmatch(text)) else (None, text)
            name, _, column = inner.partition(".")
            if not column and function in ("count", "pages") and name in offers:
                first = [] if {"group", "measures"} & query.keys() else list(offers[name].shape.columns)[:1]
                yield name, {"limit": 1} | query | {"sort": [], "page": 1, "select": first}
            elif column and function:
                where = {"where": query["where"]} if "where" in query else {}
                yield name, where | {"measures": {column: f"{function}({column})"}}
            elif column:
                yield name, query | {"limit": 1, "select": [column]}


def _filled(part: Any, inputs: Mapping[str, Any]) -> Any:
    """With each input's value in its place. What an empty input stands for is left out."""
    if isinstance(part, list):
        return [item for item in (_filled(item, inputs) for item in part) if item is not ...]
    if not isinstance(part, dict):
        return part
    if "input" in part:
        return ... if (value := inputs.get(str(part["input"]))) in (None, "", []) else value
    return {key: value for key, item in part.items() if (value := _filled(item, inputs)) is not ...}
