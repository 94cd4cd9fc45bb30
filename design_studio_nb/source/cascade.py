"""The style rules that a page loads, in cascade order, each with its file and line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from turbohtml import Element

from ..errors import InvalidInputError
from .declarations import Declaration, rule_declarations
from .html import Html
from .outline import outline
from .references import resolve
from .text import Lines, Text

Reader = Callable[[str], bytes | None]
_SHEETS = (
    "style, link[rel~=stylesheet i][href]:not([rel~=alternate i], [disabled]), "
    "link[rel~=preload i][href][onload*=stylesheet]"
)


@dataclass(frozen=True)
class Rule:
    """One CSS rule as it stands in a file. `conditions` are its enclosing at-rules, such as a media query."""

    file: str
    line: int
    start: int
    end: int
    selector: str
    conditions: tuple[str, ...]
    text: str

    @property
    def identity(self) -> tuple[str, str, tuple[str, ...]]:
        """What stays the same when its lines move or its declarations change."""
        return self.file, self.selector, self.conditions


def page_rules(page: Html, file: str, read: Reader) -> list[Rule]:
    """Rules from style elements, linked sheets and their imports. Outside sheets have no source to show."""
    rules: list[Rule] = []
    for element in page.select(_SHEETS):
        # A sheet that must not hold up the page is loaded for print or preloaded, and switched on by its handler.
        conditions = () if "media" in (element.attr("onload") or "") else _media(element.attr("media") or "")
        if element.tag == "style":
            rules += _sheet(file, page.text, *page.inner(element), conditions, read, {file})
        else:
            rules += _linked(element.attr("href") or "", file, conditions, read, {file})
    return rules


def matches(element: Element, rule: Rule) -> bool:
    try:
        return element.matches(f":is({rule.selector})")  # :is skips the pseudo-elements in a list.
    except ValueError:  # A selector that the parser does not know, such as a vendor's, matches nothing.
        return False


def declared(rule: Rule) -> list[Declaration]:
    """Offsets count from the start of the rule. The result is shared and must not be changed."""
    return _declared(rule.text)


@lru_cache(maxsize=8192)
def _declared(rule: str) -> list[Declaration]:
    """A site's pages share their sheets, so the same rule is asked for many times."""
    return rule_declarations(rule)


def _media(query: str) -> tuple[str, ...]:
    return (f"@media {query}",) if query.strip() else ()


def _linked(address: str, file: str, conditions: tuple[str, ...], read: Reader, above: set[str]) -> Iterator[Rule]:
    path = resolve(address, file)
    if path and path not in above and (data := read(path)) is not None:
        text = Text.decode(data).value
        yield from _sheet(path, text, 0, len(text), conditions, read, above | {path})


def _sheet(
    file: str, text: str, start: int, end: int, conditions: tuple[str, ...], read: Reader, above: set[str]
) -> Iterator[Rule]:
    try:
        imports, rules = outline(text[start:end]).imports, _own_rules(file, text, start, end, conditions)
    except InvalidInputError as error:
        raise InvalidInputError(f"{f'A style element of {file}' if start else file} cannot be read. {error}") from None
    for address, media in imports:
        yield from _linked(address, file, conditions + _media(media), read, above)
    yield from rules


@lru_cache(maxsize=32)
def _own_rules(file: str, text: str, start: int, end: int, conditions: tuple[str, ...]) -> list[Rule]:
    lines = Lines(text)
    return [
        Rule(file, lines.line(first), first, last, rule.selector, conditions + rule.conditions, text[first:last])
        for rule in outline(text[start:end]).rules
        for first, last in [(start + rule.start, start + rule.end)]
    ]
