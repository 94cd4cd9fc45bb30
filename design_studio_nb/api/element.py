"""One element of a page, tied to its place in the source."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import turbohtml

from ..errors import ConflictError
from ..source.cascade import Rule, matches, page_rules
from ..source.follow import follow
from ..source.html import Html, attributes, describe, parse_html

if TYPE_CHECKING:
    from .design import Design

SHOWN_CHARACTERS = 2000


@dataclass(frozen=True)
class ElementInfo:
    """`start` and `end` count code points of the file. `html` and `text` are cut to a readable length."""

    file: str
    line: int
    start: int
    end: int
    name: str
    selector: str
    text: str
    html: str


class Element:
    """It follows its element through edits. Once that is gone, `lost` is true and using it raises ConflictError.

    >>> h1 = design.element("main h1")
    >>> h1.file, h1.line, h1.text
    ('html/index.html', 13, 'Shop')
    """

    def __init__(self, design: "Design", file: str, page: Html, node: turbohtml.Element) -> None:
        self.design = design
        self.file = file
        self._found = (page, node)

    def locate(self) -> tuple[Html, turbohtml.Element]:
        """The page as it is now, and the element in it."""
        if found := self._follow():
            return found
        raise ConflictError(f"The element {describe(self._found[1])} is no longer in {self.file}. Pick it again.")

    @property
    def lost(self) -> bool:
        return self._follow() is None

    @property
    def tag(self) -> str:
        return self.locate()[1].tag

    @property
    def range(self) -> tuple[int, int]:
        """Where `html` stands in the text that `design.read(file)` gives."""
        page, node = self.locate()
        return page.outer(node)

    @property
    def line(self) -> int:
        page, node = self.locate()
        return page.lines.line(page.outer(node)[0])

    @property
    def html(self) -> str:
        """The element exactly as it is written."""
        page, node = self.locate()
        return page.text[slice(*page.outer(node))]

    @property
    def text(self) -> str:
        return _collapsed(self.locate()[1].text)

    @property
    def attributes(self) -> dict[str, str]:
        return attributes(self.locate()[1])

    @property
    def selector(self) -> str:
        return self.locate()[1].css_path()

    @property
    def rules(self) -> list[Rule]:
        """The CSS rules whose selectors match, in source order, each with its file, line and conditions."""
        page, node = self.locate()
        return [rule for rule in page_rules(page, self.file, self.design.site().read) if matches(node, rule)]

    def info(self) -> ElementInfo:
        return element_info(self.file, *self.locate())

    def _follow(self) -> tuple[Html, turbohtml.Element] | None:
        page, node = self._found
        if (data := self.design.folder.read(self.file)) is None:
            return None
        if (current := parse_html(data)).text != page.text:
            if (moved := follow(node, page, current)) is None:
                return None
            self._found = (current, moved)
        return self._found

    def __repr__(self) -> str:
        place = "lost" if self.lost else f"{self.file}:{self.line}"
        return f"<{type(self).__name__} {describe(self._found[1])} {place}>"


def element_info(file: str, page: Html, node: turbohtml.Element) -> ElementInfo:
    start, end = page.outer(node)
    text, markup = _collapsed(node.text)[:SHOWN_CHARACTERS], page.text[start : min(end, start + SHOWN_CHARACTERS)]
    return ElementInfo(file, page.lines.line(start), start, end, describe(node), node.css_path(), text, markup)


def _collapsed(text: str) -> str:
    return " ".join(text.split())
