"""What a chart's attributes ask of its table. This mirrors js/src/data/chartQuery.ts, and a test compares the two."""

import re
from collections.abc import Mapping
from typing import Any

from .query import CALL, FUNCTIONS, GROUPINGS, PERCENTILES

_MEASURE = re.compile(rf"(?:(.+?):\s*)?((?:{'|'.join(FUNCTIONS)})\(.*\))", re.DOTALL)
_NUMBER = re.compile(r"-?\d*\.?\d+")


def chart_query(given: Mapping[str, str], query: Mapping[str, Any]) -> dict[str, Any]:
    """A chart that names a measure is grouped by its other columns, unless its own query says what to give."""
    mark, terms = given.get("data-nb-mark", "bar"), chart_terms(given)
    group = [term for term in terms if not _MEASURE.fullmatch(term)]
    measures = {found[1] or found[2]: found[2] for found in map(_MEASURE.fullmatch, terms) if found}
    x, y = given.get("data-nb-x"), given.get("data-nb-y")
    if any(key in query for key in ("group", "measures", "select")):
        group, measures = [], {}
    elif mark == "box":
        group, measures = [term for term in group if term != y], {name: f"{name}({y})" for name in PERCENTILES}
    elif not measures and _counts_rows(mark, given):
        measures = {"count()": "count()"}
    if not measures:
        return {"select": [] if "data-nb-spec" in given or mark == "box" else terms, **query}
    if mark == "histogram":
        group = [f"bin({term})" if term == x and not _is_grouping(term) else term for term in group]
    return {"group": group, "measures": measures, **query}


def chart_terms(given: Mapping[str, str]) -> list[str]:
    """The columns, periods and measures that it shows."""
    series = given.get("data-nb-y", "").split(";")
    reference = given.get("data-nb-reference", "").rpartition(":")[2].strip()
    terms = [
        given.get("data-nb-x"),
        *(map(str.strip, series) if len(series) > 1 else series),
        *(given.get(f"data-nb-{key}") for key in ("color", "size", "label", "incomplete")),
        None if _NUMBER.fullmatch(reference) else reference,
    ]
    return list(dict.fromkeys(filter(None, terms)))


def chart_inputs(given: Mapping[str, str]) -> list[str]:
    """The inputs that a click or a brush sets. The chart itself is drawn as if they were empty."""
    return f"{given.get('data-nb-filter', '')} {given.get('data-nb-brush', '')}".split()


def _counts_rows(mark: str, given: Mapping[str, str]) -> bool:
    if "data-nb-spec" in given and mark in ("bar", "line", "area", "donut"):
        return False
    if mark in ("heatmap", "map"):
        return "data-nb-color" not in given and (mark == "heatmap" or "data-nb-y" not in given)
    return mark != "point" and "data-nb-y" not in given


def _is_grouping(term: str) -> bool:
    return bool((call := CALL.fullmatch(term)) and call[1] in GROUPINGS)
