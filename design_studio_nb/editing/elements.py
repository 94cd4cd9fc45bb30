"""Finds the elements of a page by CSS selector."""

from ..core.design import BaseDesign
from ..core.operations.declaration import operation
from ..errors import InvalidInputError, NotFoundError
from ..source.html import describe, parse_html
from .element import Element


class Elements:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("elements", "view")
    def all(self, selector: str, page: str | None = None) -> list[Element]:
        """Find every element of a page that a CSS selector matches."""
        file = self._design.pages[page].path
        parsed = parse_html(self._design.read_bytes(file))
        return [Element(self._design, file, parsed, node) for node in parsed.select(selector)]

    def one(self, selector: str, page: str | None = None) -> Element:
        """The one element that a CSS selector matches. More or fewer is an error that lists them."""
        found = self.all(selector, page)
        if not found:
            raise NotFoundError(f"Nothing in {self._design.pages[page].path} matches {selector!r}.")
        if len(found) > 1:
            listed = "; ".join(f"line {e.line}: {describe(e.locate()[1])} {e.text[:30]!r}" for e in found[:10])
            raise InvalidInputError(f"{selector!r} matches {len(found)} elements ({listed}). Narrow it to one.")
        return found[0]

    def resolve(self, element: Element | str | None) -> Element | None:
        """An element that a caller gave as itself or by a selector."""
        return self.one(element) if isinstance(element, str) else element
