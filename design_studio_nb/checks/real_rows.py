"""Runs a design's queries on the real rows.

These findings are for the person alone: even "empty or not" would let a model work out a value in twenty queries. So
they are no part of `check.py`, which the agent, repair rounds, workflows, MCP and the command line use.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..cancellation import cancel_token
from ..core.pages.pages import find_page
from ..core.version import Version
from ..data.data import Data
from ..data.markup import controls, fixed_choices
from ..data.page_data import PageData, PageQuery, query_for
from ..data.query_files import query_path
from ..data.views import TableView, views_by_element
from ..data.wire import Result
from ..errors import UnavailableError
from ..source.html import describe, parse_html
from .findings import Finding

MOST_CHOICES = 12
"""How many of a page's other choices each query is tried with."""


def real_row_findings(version: Version, pages: Iterable[str] | None = None) -> list[Finding]:
    """No message holds a cell, so that the person can send one on."""
    data = version.design.part(Data)
    if not (bound := data.current()):
        return []
    trials = _Trials(PageData(version.site, data.schema, bound), PageData(version.site, data.schema))
    manifest, found = version.manifest, []
    paths = [page.path for page in manifest.pages] if pages is None else [find_page(manifest, p).path for p in pages]
    for path in paths:
        page = parse_html(version.site.read(path) or b"")
        start = {name: control.default for name, control in controls(page).items()}
        for element, view in views_by_element(page):
            if not (view.is_figure or view.is_nested) and (fault := trials.fault(view, start, fixed_choices(page))):
                line = page.lines.line(page.outer(element)[0])
                found.append(Finding(*fault, path, line, path, element=describe(element)))
    usage = trials.real.usage
    for name in filter(usage.is_scripted, usage.queries if paths else ()):
        if fault := trials.fault(TableView(name, {"limit": 1}), usage.defaults, []):
            found.append(Finding(*fault, query_path(name), 1, paths[0]))
    return list(dict.fromkeys(found))


class _Trials:
    def __init__(self, real: PageData, stand_ins: PageData) -> None:
        self.real, self._stand_ins = real, stand_ins
        self._offers = real.catalogue().bindings

    def fault(
        self, view: TableView, start: Mapping[str, Any], choices: list[tuple[str, str]]
    ) -> tuple[str, str] | None:
        """The rule and the message of the first fault, with the inputs that a page starts with or with one changed."""
        if not ((offer := self._offers.get(view.name)) and offer.real):
            return None
        for changed, query in self._queries(view, start, choices):
            answer = _answer(self.real, query)
            if isinstance(answer, str):
                # What fails on stand-ins too is no secret, and the page's own check reports it.
                if not isinstance(_answer(self._stand_ins, query), str):
                    return "real-rows-error", answer + changed
            elif not changed and _is_empty(answer, view):
                return (
                    "real-rows-empty",
                    f"This query of {view.name} finds nothing with the inputs that the page starts with.",
                )
        return None

    def _queries(
        self, view: TableView, start: Mapping[str, Any], choices: list[tuple[str, str]]
    ) -> Iterator[tuple[str, PageQuery]]:
        seen: list[PageQuery] = []
        for change in [{}, *({name: value} for name, value in choices)]:
            query = query_for(view, self._offers[view.name], {**start, **change})
            if query not in seen and len(seen) <= MOST_CHOICES:
                seen.append(query)
                yield (
                    "".join(f" It happens when {key} is {value or 'empty'}." for key, value in change.items()),
                    query,
                )


def _answer(data: PageData, query: PageQuery) -> Result | str:
    answer = data.answer(query)
    if (stop := cancel_token.get()) and stop.done():
        raise UnavailableError("It was cancelled.")
    if isinstance(answer, Result):
        return answer
    return answer.get("error") or Result(answer["columns"], answer["rows"], answer["total"])


def _is_empty(result: Result, view: TableView) -> bool:
    """A count of zero is an answer like any other."""
    return (
        not (view.query.get("total_only") or view.is_comparison)
        and all(cell is None for row in result.rows for cell in row)
        and (bool(result.columns) or not result.total)
    )
