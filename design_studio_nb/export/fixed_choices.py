"""A snapshot's dropdowns cannot be opened, so it holds only their choices. One client's file names no other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from turbohtml import Element

from ..data.markup import closest
from ..data.usage import option_text
from ..data.views import filled, views_by_element
from ..data.wire import Result
from ..source.html import Html
from .export_data import ExportData

_DROPDOWNS = "[data-nb-select], select[data-nb-input]:not([multiple], [size]) option[data-nb-rows]"


def drop_other_choices(data: ExportData, pages: Mapping[str, Html]) -> None:
    """An answer that another element or a script may show too stays whole."""
    values = data.usage.defaults | data.chosen.values
    views = [
        (element, view.name, _columns_of(filled(view.query, values)))
        for page in pages.values()
        for element, view in views_by_element(page)
    ]
    for key, (asked, answer) in data.answered.items():
        askers = [element for element, *asks in views if asks == [asked.name, _columns_of(asked.query)]]
        is_options = askers and all(element.matches(_DROPDOWNS) for element in askers)
        if is_options and isinstance(answer, Result) and not data.usage.is_scripted(asked.name):
            shown = [row for element in askers for row in _shown_rows(element, answer.rows, values)]
            rows = [row for row in answer.rows if row in shown]
            data.answered[key] = asked, replace(answer, rows=rows, total=len(rows), orders={})


def _columns_of(query: Mapping[str, Any]) -> list[object]:
    """What tells an element's query from others, whatever its filters are."""
    return [query.get(part) or None for part in ("group", "measures", "select")]


def _shown_rows(element: Element, rows: list[list[Any]], values: Mapping[str, Any]) -> list[list[Any]]:
    control = closest(element, "data-nb-input") or element
    value = values.get(control.attr("data-nb-input") or "")
    if value in (None, "", []):
        present = [row for row in rows if row != [None]]
        return {"first": present[:1], "last": present[-1:]}.get(control.attr("data-nb-default") or "", [])
    chosen = set(map(option_text, value if isinstance(value, list) else [value]))
    return [row for row in rows if chosen & set(map(option_text, row))]
