"""One element of a page, tied to its place in the source."""

from collections.abc import Mapping
from dataclasses import dataclass

import turbohtml

from ..core.assets.assets import Assets
from ..core.design import BaseDesign
from ..core.viewports import Viewport, viewport_size
from ..errors import ConflictError, InvalidInputError
from ..source import markup
from ..source.cascade import Rule, matches, page_rules
from ..source.follow import follow
from ..source.html import Html, attributes, describe, parse_html
from ..source.styling import Cascade
from ..store.repository import content_hash
from ..store.steps import step
from . import placing
from .style_change import StyleChange, StyleScope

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

    def __init__(self, design: BaseDesign, file: str, page: Html, node: turbohtml.Element) -> None:
        self.design = design
        self.file = file
        """The path of its page's file in the design."""
        self._found = (page, node)

    def locate(self) -> tuple[Html, turbohtml.Element]:
        """The page as it is now, and the element in it."""
        if found := self._follow():
            return found
        raise ConflictError(f"The element {describe(self._found[1])} is no longer in {self.file}. Select it again.")

    @property
    def lost(self) -> bool:
        """Whether an edit has removed it."""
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

    def set_text(self, text: str, part: int | None = None, *, breaks: bool = False) -> "Element":
        """Replace its text. Beside child elements, `part` says which of its own runs of text, from 0.

        With `breaks`, each line feed is written as a <br>.

        >>> design.element("h1").set_text("Fish & chips")
        """
        _require_text(text, "The text")
        return self._splice("Edited the text of", lambda page, node: markup.set_text(page, node, text, part, breaks))

    def set_attribute(self, name: str, value: str | None) -> "Element":
        """Set an attribute, or with None remove it."""
        _require_text("" if value is None else value, f"The value of {name}")
        return self._splice(f"Set {name} of", lambda page, node: markup.set_attribute(page, node, name, value))

    def set_style(
        self,
        styles: Mapping[str, str | float | None] | None = None,
        /,
        *,
        scope: StyleScope = "element",
        rule: Rule | str | None = None,
        viewport: Viewport | None = None,
        important: bool = False,
        **named: str | float | None,
    ) -> "Element":
        """Set CSS properties so that they win the cascade at a viewport. None removes one.

        `scope` is "element" for its style attribute, "rule" for one of its rules (`rule`, or its selector, says
        which), or "token" for the token that gives the property its value.

        >>> h1.set_style(color="red", font_size="2rem")
        >>> h1.set_style(color="#0a7", scope="token")
        """
        wanted = {**(styles or {}), **{_property(name): value for name, value in named.items()}}
        with self.design.folder.writing():
            self.check_editable(own_markup=scope == "element")
            StyleChange(self, viewport, important).apply(wanted, scope, rule)
        return self

    def place_icon(self, name: str) -> None:
        """Swap it for a Lucide icon if it is an icon, or else put one at its start.

        >>> design.element("a.button").place_icon("arrow-right")
        """
        _require_text(name, "The icon's name")
        with self.design.folder.writing():
            self._splice(f"Placed the icon {name} at", placing.icon_edit(self, name))

    def place_image(self, path: str) -> None:
        """Show an asset in place of its image or background picture, cropped to the same box, or else add it there.

        >>> design.element(".hero img").place_image("assets/images/harbour.jpg")
        """
        with self.design.folder.writing(), step():
            asset, slot = placing.image_asset(self, path), placing.slot_path(self)
            if background := placing.new_background(self, asset):
                self.set_style(background)
            else:
                self._splice("Placed an image at", placing.image_edit(self, asset))
            if slot and slot in self.design.files() and not self.design.part(Assets).uses(slot):
                self.design.save({slot: None}, "Filled a photo slot")

    def remove(self) -> None:
        """Delete it, with all that it holds."""
        self._splice("Deleted", markup.remove)

    def duplicate(self) -> "Element":
        """Put a copy after it, without its ids, and return the copy."""
        with self.design.folder.writing():
            page, node = self._splice("Duplicated", markup.duplicate).locate()
        copy = next(item for item in node.next_siblings if isinstance(item, turbohtml.Element))
        return Element(self.design, self.file, page, copy)

    def move(self, by: int) -> "Element":
        """Move it among its siblings: -1 is one place earlier, and 1 one place later."""
        return self._splice("Moved", lambda page, node: markup.move(page, node, by))

    def check_editable(self, own_markup: bool = True) -> None:
        """Raise if it cannot be edited by hand."""
        self.locate()

    def cascade(self, viewport: Viewport | None = None) -> Cascade:
        """The rules that apply to it at a viewport, and which of them wins."""
        page, node = self.locate()
        sheet = page_rules(page, self.file, self.design.site().read)
        return Cascade(node, sheet, viewport_size(viewport or "desktop"))

    def _splice(self, verb: str, edit: markup.Edit) -> "Element":
        with self.design.folder.writing():
            self.check_editable()
            page, node = self.locate()
            read = content_hash(page.file.encode(page.text))
            self.design.save({self.file: edit(page, node)}, f"{verb} {describe(node)}", {self.file: read})
            self._follow()
        return self

    def info(self) -> ElementInfo:
        return element_info(self.file, *self.locate())

    def _follow(self) -> tuple[Html, turbohtml.Element] | None:
        page, node = self._found
        if (data := self.design.folder.read(self.file)) is None:
            return None
        if (current := parse_html(data)).file != page.file:
            if (moved := follow(node, page, current)) is None:
                return None
            self._found = (current, moved)
        return self._found

    def __repr__(self) -> str:
        place = "lost" if self.lost else f"{self.file}:{self.line}"
        return f"<{type(self).__name__} {describe(self._found[1])} {place}>"


def element_info(file: str, page: Html, node: turbohtml.Element) -> ElementInfo:
    start, end = page.outer(node)
    text, source = _collapsed(node.text)[:SHOWN_CHARACTERS], page.text[start : min(end, start + SHOWN_CHARACTERS)]
    return ElementInfo(file, page.lines.line(start), start, end, describe(node), node.css_path(), text, source)


def _property(keyword: str) -> str:
    return keyword if keyword.startswith("--") else keyword.replace("_", "-")


def _require_text(value: object, what: str) -> None:
    if not isinstance(value, str):
        raise InvalidInputError(f"{what} must be a string, not {type(value).__name__}.")


def _collapsed(text: str) -> str:
    return " ".join(text.split())
