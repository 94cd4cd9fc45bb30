"""Works out every query that a design's pages can make, where their inputs have few values."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from turbohtml import Element

from ..data.markup import controls
from ..data.page_data import PageQuery
from ..data.usage import option_text
from ..data.views import TableView, declared_views, filled, input_of
from ..data.wire import Result, encode
from ..source.html import Html, attributes
from .export_data import ExportData

MAX_QUERIES = 1000
MAX_CELLS = 200_000
_SCRIPTED = re.compile(r"\bnotebook\b|data-nb-|dataset\.nb")
_FORESEEN = re.compile(
    "data-nb-(value|rows|figure|set|query|format|input|step|action|when|sample|static|select|default"
    "|kpi|compare|trend|good|versus|chart|mark|x|y|color|size|label|reference|incomplete|map|spec)"
)
"""An element with any other attribute of the page API may ask for more than its view says, and so needs the engine."""


class _CannotForeseeError(Exception):
    pass


def answer_everything(data: ExportData, pages: Mapping[str, Html]) -> bool:
    """Have `data` answer all that the pages can ask. False, with no answer kept, if that is unknown or too much."""
    try:
        _Foresight(data, pages).answer_all()
    except _CannotForeseeError:
        data.answered.clear()
        return False
    return True


def answer_first_queries(data: ExportData, pages: Mapping[str, Html]) -> None:
    """With these, a page shows its figures while the engine starts."""
    for path in pages:
        for asked in data.first_queries(path, data.catalogue(), at_once=True):
            data.answer(asked.model_copy(update={"query": _as_sent(asked.query)}))


class _Foresight:
    def __init__(self, data: ExportData, pages: Mapping[str, Html]) -> None:
        self._data, self._pages = data, list(pages.values())
        self._offers = data.catalogue().bindings
        self._values: dict[str, list[Any]] = {}

    def answer_all(self) -> None:
        used = {key for page in self._pages for element in page.elements for key in attributes(element)}
        if _SCRIPTED.search(self._data.usage.code) or any(
            key.startswith("data-nb-") and not _FORESEEN.fullmatch(key) for key in used
        ):
            raise _CannotForeseeError
        views = [view for view in self._data.usage.views if not view.is_figure and view.name in self._offers]
        if any(view.is_nested for view in views):
            raise _CannotForeseeError
        choices = [self._choices(view) for view in views]
        if sum(math.prod(map(len, chosen.values())) for chosen in choices) > MAX_QUERIES:
            raise _CannotForeseeError
        cells = 0
        for view, chosen in zip(views, choices, strict=True):
            for values in product(*chosen.values()):
                for result in self._all_pages(view, dict(zip(chosen, values, strict=True))):
                    cells += len(result.rows) * len(result.columns)
                    if cells > MAX_CELLS or len(self._data.answered) > MAX_QUERIES:
                        raise _CannotForeseeError

    def _all_pages(self, view: TableView, values: dict[str, Any]) -> Iterator[Result]:
        pager = input_of(view.query.get("page"))
        page = pages = 1
        while page <= pages:
            result = self._answer(view, values | ({pager: page} if pager else {}))
            if not isinstance(result, Result):
                return
            page, pages = page + 1, result.pages if pager else 1
            if pages > MAX_QUERIES:
                raise _CannotForeseeError
            yield result

    def _answer(self, view: TableView, values: dict[str, Any]) -> Result | dict[str, Any]:
        inputs = filled({name: {"input": name} for name in self._offers[view.name].inputs}, values)
        query = _as_sent(filled(view.query, values))
        return self._data.answer(PageQuery(id="", name=view.name, query=query, inputs=inputs))

    def _inputs_of(self, view: TableView) -> list[str]:
        """Without its pager, whose values depend on the others."""
        parts = [part for key, part in view.query.items() if key != "page"]
        return list(dict.fromkeys([*self._offers[view.name].inputs, *_inputs_in(parts)]))

    def _choices(self, view: TableView) -> dict[str, list[Any]]:
        return {name: self._values_of(name) for name in self._inputs_of(view)}

    def _values_of(self, name: str) -> list[Any]:
        if name not in self._values:
            chosen = self._data.chosen
            values = [chosen.values[name]] if name in chosen.values else []
            for page in () if name in chosen.fixed else self._pages:
                fields = [field for field in page.select("[data-nb-input]") if field.attr("data-nb-input") == name]
                values += [value for field in fields for value in self._offered(field, len(fields))]
                values += [controls(page)[name].default] if fields else []
            # A page that has no control for it leaves it empty.
            self._values[name] = list({json.dumps(value): value for value in [*values, ""]}.values())
        return self._values[name]

    def _offered(self, field: Element, count: int) -> list[Any]:
        given = attributes(field)
        kind = given.get("type", "").lower()
        if "data-nb-step" in given or "multiple" in given or "data-nb-set" in given:
            raise _CannotForeseeError
        if field.tag == "output":
            return []
        if "data-nb-select" in given:
            return [[cell if cell is None else option_text(cell)] for cell in self._cells(field)]
        if kind == "checkbox" and count == 1 and "value" not in given:
            return [True, False]
        if kind in ("radio", "button") or field.tag == "button":
            return [given.get("value", "on" * (kind == "radio"))]
        if field.tag != "select" or field.select("[data-nb-set], :not(option)[data-nb-rows]"):
            raise _CannotForeseeError
        return [value for option in field.select("option") for value in self._options(option)]

    def _options(self, option: Element) -> list[str]:
        given = attributes(option)
        if "data-nb-rows" not in given and "data-nb-value" not in given:
            return [given.get("value", " ".join(option.text.split()))]
        if "data-nb-value" not in given:
            raise _CannotForeseeError
        return [option_text(cell) for cell in self._cells(option) if cell is not None]

    def _cells(self, element: Element) -> list[Any]:
        """The choices that an element takes from the data."""
        view = next(declared_views(element), None)
        if view is None or view.name not in self._offers or self._inputs_of(view):
            raise _CannotForeseeError
        result = self._answer(view, {})
        # JavaScript and Python write a fraction in different ways.
        if not isinstance(result, Result) or "number" in result.columns.values():
            raise _CannotForeseeError
        return [cell for row in result.rows for cell in row]


def _inputs_in(part: Any) -> Iterator[str]:
    if isinstance(part, dict) and isinstance(part.get("input"), str):
        yield part["input"]
    for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from _inputs_in(inner)


def _as_sent(query: dict[str, Any]) -> dict[str, Any]:
    """A page sends a long integer as text, and the `limit` or `page` that a field holds as a number."""
    sent: dict[str, Any] = json.loads(json.dumps(query), parse_int=lambda digits: encode(digits, "integer"))
    return sent | {key: int(sent[key]) for key in ("limit", "page") if str(sent.get(key)).isdecimal()}
