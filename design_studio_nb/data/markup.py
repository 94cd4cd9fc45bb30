"""What a page's source says about data: the columns that it uses, its inputs, and figures that were typed in."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal
from urllib.parse import parse_qsl

from turbohtml import Element

from ..source.html import Html, attributes, parse_html
from ..source.markup import text_nodes
from ..source.references import resolve
from .charts import chart_inputs, chart_query, chart_terms
from .query import CALL, FUNCTIONS, argument_of

PARTS = ("data-nb-kpi", "data-nb-table", "data-nb-select", "data-nb-dates", "data-nb-range")
"""The elements that bring their own content. views.py has their queries."""
BOUND = ", ".join(
    f"[{name}]" for name in ("data-nb-value", "data-nb-rows", "data-nb-chart", "data-nb-figure", "data-nb-set", *PARTS)
)
_NOT_DATA = (
    "[data-nb-value], [data-nb-chart], [data-nb-figure], [data-nb-sample], [data-nb-static], "
    "head, script, style, template, svg, option, button, label, time, code, pre, kbd"
)
_SCRIPTED = re.compile(rb"notebook\.(query|subscribe|chart)\(")
_YEAR = r"(?:19|20)\d\d\b"
_AMOUNT = re.compile(rf"[$€£¥₹]\s?\d[\d,.]*|\d[\d,.]*\s?[%€]|\b\d+(?:[,.]\d+)+\b|\b(?!{_YEAR})\d{{3,}}\b")
_ONLY_A_NUMBER = re.compile(rf"(?!{_YEAR}$)[-+−]?\d+\s?[kKMB]?")


@dataclass(frozen=True)
class Control:
    """An input that a page declares, with the value that it starts with."""

    kind: Literal["text", "number", "boolean", "list"]
    default: Any
    charted: bool = False
    """Whether a chart sets it, perhaps to a list of categories, in which None is the missing one."""
    field_type: str = ""
    """The `type` of a text field, such as "date"."""


def reads_data(read: Callable[[str], bytes | None], path: str) -> bool:
    """Whether a page uses the page API, in its markup or in a script that it names."""
    page = parse_html(source := read(path) or b"")
    codes = (source, *map(read, script_files(page, path)))
    return bool(page.select(BOUND)) or any(_SCRIPTED.search(code or b"") for code in codes)


def script_files(page: Html, path: str) -> Iterator[str]:
    """The design's scripts that a page names."""
    return filter(None, (resolve(script.attr("src") or "", path) for script in page.select("script[src]")))


def uses(page: Html) -> Iterator[tuple[Element, str, set[str]]]:
    """Each bound element, with a binding that it reads and the columns that it names of it."""
    for element in page.select(BOUND):
        given = attributes(element)
        row = closest(element, "data-nb-rows")
        query = chart_query(given, query_of(element)) if "data-nb-chart" in given else query_of(element)
        queried = _query_columns(query)
        for attribute in ("data-nb-rows", "data-nb-chart", "data-nb-figure"):
            if attribute in given:
                encoded = set(chart_terms(given))
                encoded |= set(re.findall(r'"field"\s*:\s*"([^"]*)"', given.get("data-nb-spec", "")))
                yield element, given[attribute].strip(), queried | (encoded - _measures(element).keys())
        if "data-nb-table" in given:
            yield (
                element,
                given["data-nb-table"].strip(),
                queried | (set(table_columns(element)) - _measures(element).keys()),
            )
        if linked := set(linked_columns(element)) - _measures(element).keys():
            yield element, given.get("data-nb-table", given.get("data-nb-rows", "")).strip(), linked
        if (trend := given.get("data-nb-trend", "").strip()) and (CALL.fullmatch(trend) or "." not in trend):
            yield element, argument_of(given.get("data-nb-kpi", "").strip()).partition(".")[0], {argument_of(trend)}
            trend = ""
        named = [given.get(key, "").strip() for key in (*PARTS, "data-nb-compare") if key != "data-nb-table"]
        for text in filter(None, [*references(element), *named, trend]):
            call = CALL.fullmatch(text)
            inner = call[2] if call and call[1] in (*FUNCTIONS, "pages") else text
            name, _, column = inner.partition(".")
            if name:
                yield element, name, queried | {column or "value"}
            elif row is not None:
                measure = CALL.fullmatch(str(_measures(row).get(column, "")))
                yield element, (row.attr("data-nb-rows") or "").strip(), {measure[2] if measure else column}


def references(element: Element) -> list[str]:
    """What an element shows or sets, such as ".price" or "sum(sales.price)"."""
    settings = [part.partition(":")[2] for part in (element.attr("data-nb-set") or "").split(";")]
    return list(filter(None, map(str.strip, [*settings, element.attr("data-nb-value") or ""])))


def table_columns(table: Element) -> list[str]:
    return list(dict.fromkeys(item.attr("data-nb-column") or "" for item in table.select("[data-nb-column]")))


def linked_columns(element: Element) -> list[str]:
    """The columns that a row hands to the page that it links to."""
    return [value[1:] for _, value in _link_parameters(element) if value.startswith(".")]


def linked_inputs(page: Html) -> list[str]:
    return [name for element in page.select("[data-nb-link]") for name, _ in _link_parameters(element)]


def _link_parameters(element: Element) -> list[tuple[str, str]]:
    return parse_qsl((element.attr("data-nb-link") or "").strip().partition("?")[2], keep_blank_values=True)


def controls(page: Html) -> dict[str, Control]:
    found: dict[str, Control] = {}
    fields = page.select("[data-nb-input]:not(output)")
    for element in fields:
        given = attributes(element)
        name, kind, value = given["data-nb-input"], given.get("type", "").lower(), given.get("value", "")
        if "data-nb-step" in given:
            found.setdefault(name, Control("number", 1))
        elif "data-nb-select" in given:
            usual = given.get("data-nb-default", "")
            found[name] = Control("list", [] if usual in ("", "first", "last") else [usual])
        elif "data-nb-dates" in given or "data-nb-range" in given:
            end = Control("text", "", field_type="date") if "data-nb-dates" in given else Control("number", None)
            found |= {f"{name}_from": end, f"{name}_to": end}
        elif kind == "checkbox":
            found[name] = _checkboxes(element, [field for field in fields if field.attr("data-nb-input") == name])
        elif kind in ("number", "range"):
            found[name] = Control("number", _slider(given) if kind == "range" else as_number(value))
        elif element.tag == "select":
            options = [option for option in element.select("option") if option.attr("data-nb-rows") is None]
            chosen = [_option(option) for option in options if "selected" in option.attrs]
            first = next(iter([*chosen, *map(_option, options)]), "")
            found[name] = Control("list", chosen) if "multiple" in given else Control("text", first)
        elif kind == "radio" or element.tag == "button":
            chosen_now = "checked" in given or given.get("aria-pressed") == "true"
            found[name] = Control("text", value) if chosen_now else found.get(name, Control("text", ""))
        else:
            found[name] = Control("text", element.text if element.tag == "textarea" else value, field_type=kind)
    for element in page.select("[data-nb-filter], [data-nb-brush]"):
        for name in chart_inputs(attributes(element)):
            found[name] = replace(found.get(name, Control("text", "")), charted=True)
    return found


def fixed_choices(page: Html) -> list[tuple[str, str]]:
    """Each option that is written in the markup, with the name of its input."""
    return [
        (element.attr("data-nb-input") or "", _option(option))
        for element in page.select("select[data-nb-input]")
        for option in element.select("option:not([data-nb-rows], [data-nb-sample])")
    ]


def _checkboxes(box: Element, sharing: list[Element]) -> Control:
    """Checkboxes that share an input choose a list of their values. One on its own is true or false."""
    if closest(box, "data-nb-rows") is None and not ("value" in box.attrs and len(sharing) > 1):
        return Control("boolean", "checked" in box.attrs)
    written = [item for item in sharing if closest(item, "data-nb-rows") is None]
    return Control("list", [item.attr("value") or "" for item in written if "checked" in item.attrs])


def as_number(value: object) -> int | float | None:
    try:
        number = float(str(value))
        return int(number) if number == int(number) else number
    except (ValueError, OverflowError):
        return None


def typed_figures(page: Html) -> Iterator[tuple[Element, str]]:
    """Numbers in the text of a data-bound page that no binding supplies."""
    exempt = {inner for element in page.select(_NOT_DATA) for inner in element.iter_elements(include_self=True)}
    for element in page.elements:
        for run in () if element in exempt else text_nodes(element):
            if found := _AMOUNT.search(run.data) or _ONLY_A_NUMBER.fullmatch(run.data.strip()):
                yield element, found[0]
                break


def _slider(given: Mapping[str, str]) -> int | float | None:
    """A slider is never empty: without a value, it stands on the step that is nearest to its middle."""
    if (value := as_number(given.get("value"))) is not None:
        return value
    low, high, step = (
        Decimal(str(usual if (number := as_number(given.get(name))) is None else number))
        for name, usual in (("min", 0), ("max", 100), ("step", 1))
    )
    span, step = max(high - low, Decimal(0)), step if step > 0 else Decimal(1)
    if given.get("step", "").lower() == "any":
        return as_number(low + span / 2)
    return as_number(low + step * min(math.floor(span / step / 2 + Decimal("0.5")), math.floor(span / step)))


def _option(option: Element) -> str:
    return (option.attr("value") or "") if "value" in option.attrs else " ".join(option.text.split())


def closest(element: Element, attribute: str) -> Element | None:
    line = (item for item in (element, *element.ancestors) if isinstance(item, Element))
    return next((item for item in line if attribute in item.attrs), None)


def query_of(element: Element) -> dict[str, Any]:
    try:
        query = json.loads(element.attr("data-nb-query") or "{}")
    except ValueError:  # The page reports it.
        return {}
    return query if isinstance(query, dict) else {}


def _measures(element: Element) -> dict[str, Any]:
    measures = query_of(element).get("measures")
    return measures if isinstance(measures, dict) else {}


def _query_columns(query: Mapping[str, Any]) -> set[str]:
    measures, names = found if isinstance(found := query.get("measures"), dict) else {}, set()
    for part in (*(query.get(key) for key in ("where", "group", "select", "sort")), list(measures.values())):
        for item in map(str, part if isinstance(part, list | dict) else ()):
            names |= {item, item.removeprefix("-"), argument_of(item)}
    return names
