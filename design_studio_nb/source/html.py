"""An HTML file parsed as a browser parses it, with each element's place in the text."""

from functools import cached_property, lru_cache

import turbohtml
from turbohtml import Element, Node, SourceSpan

from ..errors import InvalidInputError
from .text import Lines, Text

VOID = frozenset(["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"])


class Html:
    """Elements are numbered in document order. Offsets count code points of `text`."""

    def __init__(self, file: Text) -> None:
        self.file = file
        self.text = file.value
        self.document = turbohtml.parse(
            self.text, source_locations=True, scripting=True, allow_declarative_shadow_roots=False
        )

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    @cached_property
    def elements(self) -> list[Element]:
        return list(self.document.iter_elements())

    @cached_property
    def _numbers(self) -> dict[Element, int]:
        return {element: number for number, element in enumerate(self.elements)}

    def number(self, element: Element) -> int:
        return self._numbers[element]

    def select(self, selector: str) -> list[Element]:
        try:
            return self.document.select(selector)
        except ValueError as error:
            raise InvalidInputError(f"{selector!r} is not a valid CSS selector: {error}") from error

    def range(self, span: SourceSpan) -> tuple[int, int]:
        """A parser's span as offsets. Its own offsets count a CRLF once, so lines and columns are used."""
        return self.lines.offset(span.start_line, span.start_col), self.lines.offset(span.end_line, span.end_col)

    def start_tag(self, element: Element) -> tuple[int, int] | None:
        """None for an element that the parser implied, such as a missing tbody."""
        location = element.source_location
        return self.range(location.start_tag) if location else None

    def inner(self, element: Element) -> tuple[int, int]:
        """What stands between an element's tags."""
        start, end = self.outer(element)
        location = element.source_location
        if location is None:
            return start, end
        return self.range(location.start_tag)[1], self.range(location.end_tag)[0] if location.end_tag else end

    def outer(self, element: Element) -> tuple[int, int]:
        """An element with its tags. Without an end tag it runs to the end of its last content."""
        location = element.source_location
        if location and location.end_tag:
            return self.range(location.start_tag)[0], self.range(location.end_tag)[1]
        tags = [tag for inside in element.iter_elements(include_self=True) for tag in self._tags(inside)]
        if not tags:
            return 0, 0
        start, end = min(tags)[0], max(tags)[1]
        if len(element):
            end = self._content_end(element, end)
        return start, end

    def _tags(self, element: Element) -> list[tuple[int, int]]:
        location = element.source_location
        return [self.range(span) for span in (location.start_tag, location.end_tag) if span] if location else []

    def _content_end(self, element: Element, last_tag: int) -> int:
        """Text nodes have no position, so text after the last tag runs up to the next tag token."""
        last: Node = element
        while len(last) and not ((location := last.source_location) and location.end_tag):
            last = last[len(last) - 1]
        if isinstance(last, Element):
            return last_tag
        rest = self.text[last_tag:]
        for token in turbohtml.tokenize(rest):
            if token.type in (turbohtml.TokenType.START_TAG, turbohtml.TokenType.END_TAG):
                rest = rest[: _offset_in(rest, token.line, token.col)]
                break
        return last_tag + len(rest.rstrip(" \t\r\n\f"))


def _offset_in(text: str, line: int, column: int) -> int:
    return column if line == 1 else Lines(text).offset(line, column)


@lru_cache(maxsize=16)
def parse_html(data: bytes) -> Html:
    """Parse a file. The result is shared, so its tree must not be changed."""
    return Html(Text.decode(data))


def children(node: Node) -> list[Element]:
    return [child for child in node.children if isinstance(child, Element)]


def attributes(element: Element) -> dict[str, str]:
    return {name: element.attr(name) or "" for name in element.attrs}


def describe(element: Element) -> str:
    """A short name such as `a#home.nav-link`."""
    name = element.tag + (f"#{element.attr('id')}" if element.attr("id") else "")
    return name + "".join(f".{item}" for item in (element.attr("class") or "").split()[:2])
