"""What a whole design asks of its data, read from its pages, scripts and named queries."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from ..core.preview.site import Site
from ..errors import InvalidInputError
from ..source.html import Html, attributes, parse_html
from ..source.text import Text
from ..store.adopt import PAGE_SUFFIXES
from .charts import chart_terms
from .markup import Control, controls, linked_inputs, script_files
from .query_files import read_queries
from .views import TableView, views_of

_CALL = re.compile(r"""\bnotebook\s*\??\.\s*(?:query|subscribe)\s*\(\s*(?:(["'`])(\w+)\1\s*[,)])?""")
_OTHER_USE = re.compile(
    r"data-nb-(?:rows|value|chart|set|kpi|table|select|dates|range)\b"
    r"|=\s*(?:window\.)?notebook\b(?!\s*\??\.)"
)
_LIBRARY_BYTES = 200_000


@dataclass
class DesignUsage:
    views: list[TableView] = field(default_factory=list)
    """Those of its markup."""
    choices: dict[str, set[str]] = field(default_factory=dict)
    """Each declared input, with the values that its markup offers."""
    scripts: list[str] = field(default_factory=list)
    """Its own code, without libraries."""
    queries: dict[str, str] = field(default_factory=dict)
    controls: dict[str, Control] = field(default_factory=dict)
    """Where several pages declare an input, the first one counts, beginning with the home page."""

    @property
    def inputs(self) -> dict[str, Control]:
        """Also those that only a link sets."""
        return {name: self.controls.get(name, Control("list", [])) for name in self.choices}

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: control.default for name, control in self.inputs.items()}

    @cached_property
    def code(self) -> str:
        return "\n".join(self.scripts)

    def is_scripted(self, name: str) -> bool:
        """Whether a script may query a table. One that computes a table's name may query any that it has in quotes."""
        named = {call[2] for call in _CALL.finditer(self.code)}
        computed = None in named or _OTHER_USE.search(self.code)
        return name in named or bool(computed and re.search(rf"""["'`(]{re.escape(name)}["'`.)]""", self.code))

    def views_of(self, name: str) -> Iterator[TableView]:
        yield from (view for view in self.views if view.name == name and not view.is_figure)
        if self.is_scripted(name):
            yield TableView(name, {}, self.code)

    def has_input(self, name: str) -> bool:
        return name in self.choices or has_word(self.code, name)

    def shows_figure(self, name: str) -> bool:
        return any(view.is_figure and view.name == name for view in self.views) or (
            "data-nb-figure" in self.code and has_word(self.code, name)
        )

    def names_column(self, name: str, column: str) -> bool:
        """Whether a column's name stands in something that reads this table."""
        texts = [text for view in self.views_of(name) for text in (*_texts(view.query), view.code)]
        sql = [text.lower() for text in self.queries.values() if has_word(text.lower(), name.lower())]
        return any(has_word(text, column) for text in texts) or any(has_word(text, column.lower()) for text in sql)


def has_word(text: str, word: str) -> bool:
    return bool(word) and word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) is not None


def usage_of(site: Site) -> DesignUsage:
    return _of_snapshot(site) if site.snapshot else _read(site)


def usage_of_page(site: Site, path: str) -> DesignUsage:
    """That of one page and the scripts that it names."""
    return _read(site, [path, *script_files(parse_html(site.read(path) or b""), path)])


def _read(site: Site, paths: list[str] | None = None) -> DesignUsage:
    usage = DesignUsage(queries=read_queries(site))
    for path in sorted(paths or site.paths(), key=lambda path: path not in ("index.html", "html/index.html")):
        if path.lower().endswith(PAGE_SUFFIXES):
            page = _of_page(site.read(path) or b"")
            usage.views += page.views
            usage.scripts += page.scripts
            usage.controls = page.controls | usage.controls
            for name, values in page.choices.items():
                usage.choices.setdefault(name, set()).update(values)
        elif path.lower().endswith((".js", ".mjs")):
            code = Text.decode(site.read(path) or b"").value
            is_library = ".min." in path.lower() or len(code) > _LIBRARY_BYTES
            usage.scripts += [code] * (not is_library or bool(_CALL.search(code)))
    return usage


_of_snapshot = lru_cache(maxsize=8)(_read)


@lru_cache(maxsize=64)
def _of_page(source: bytes) -> DesignUsage:
    page = parse_html(source)
    declared = controls(page)
    choices: dict[str, set[str]] = {name: set() for name in (*declared, *linked_inputs(page))}
    for element in page.select("[data-nb-input]:not([data-nb-dates], [data-nb-range], [data-nb-select])"):
        offered = (item.attr("value") or item.text.strip() for item in (element, *element.select("option")))
        choices.setdefault(element.attr("data-nb-input") or "", set()).update(offered)
    handlers = [code for item in page.elements for key, code in attributes(item).items() if key.startswith("on")]
    scripts = [script.text for script in page.select("script:not([src])")]
    # A script's rows reach `notebook.chart` whole, and the element's attributes name their columns.
    for chart in map(attributes, page.select(":is([data-nb-x], [data-nb-y], [data-nb-spec]):not([data-nb-chart])")):
        scripts.append("\n".join([*chart_terms(chart), chart.get("data-nb-spec", "")]))
    return DesignUsage(list(views_of(page)), choices, scripts + handlers, controls=declared)


def _texts(part: object) -> Iterator[str]:
    """The names in a query: the keys of its `where`, and every text in its other parts."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict):
        for key, item in part.items():
            yield from item if key == "where" and isinstance(item, dict) else _texts(item)
    elif isinstance(part, list):
        for item in part:
            yield from _texts(item)


def pages_of(site: Site) -> dict[str, Html]:
    return {path: parse_html(site.read(path) or b"") for path in site.paths() if path.lower().endswith(PAGE_SUFFIXES)}


def checked_inputs(site: Site, asked: Mapping[str, Any]) -> dict[str, Any]:
    """Each value as its control would hold it, so that the control shows the choice."""
    if not isinstance(asked, Mapping):
        raise InvalidInputError('inputs takes a dict, such as {"year": [2026]}.')
    usage = usage_of(site)
    declared = {name: control for page in pages_of(site).values() for name, control in controls(page).items()}
    for name in asked:
        if not (isinstance(name, str) and usage.has_input(name)):
            known = ", ".join(usage.choices) or "none"
            raise InvalidInputError(f"The design has no input {str(name)[:80]!r}. Its inputs are: {known}.")
    return {name: _as_held(name, value, declared.get(name)) for name, value in asked.items()}


def _as_held(name: str, value: Any, control: Control | None) -> Any:
    try:
        value = to_jsonable_python(value, fallback=lambda given: given.tolist())  # NumPy's and pandas' values
    except (AttributeError, PydanticSerializationError):
        raise InvalidInputError(f"The input {name} takes a value or a list of values.") from None
    if control is None or control.kind not in ("text", "list"):
        return value
    items = value if isinstance(value, list) else [] if value is None else [value]
    texts = [item if item is None else option_text(item) for item in items]
    if control.kind == "list" or (control.charted and isinstance(value, list)):
        return texts
    if len(texts) > 1:
        raise InvalidInputError(f"The input {name} holds one value, and {len(texts)} were given.")
    return texts[0] if texts else ""


def option_text(cell: Any) -> str:
    """A cell as a page's option holds it."""
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
