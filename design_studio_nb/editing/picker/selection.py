"""An element that the person picked in the preview, with what only the browser knows about it."""

from dataclasses import dataclass
from itertools import count
from typing import Annotated, Literal

import turbohtml
from pydantic import BaseModel, Field

from ...core.design import BaseDesign
from ...core.viewports import Viewport, viewport_size
from ...data.data import Data
from ...data.redaction import PLAIN_TAGS, known_origin
from ...errors import ConflictError, InvalidInputError
from ...source.cascade import Rule, page_rules
from ...source.html import Html, children, parse_html
from ...source.styling import Cascade
from ...store.repository import content_hash
from ..element import Element, ElementInfo, element_info

Short = Annotated[str, Field(max_length=500)]
Number = Annotated[int, Field(ge=0)]
Origin = Literal["source", "implied", "script"]
_serials = count(1)


class PickedBox(BaseModel):
    x: float
    y: float
    width: float
    height: float


class Pick(BaseModel):
    """What a frame reports. A mockup can forge it, so it is bounded, and source is always read from the file."""

    file: Annotated[str, Field(max_length=1000)]
    hash: Short
    source: Number
    """The number of the nearest element that is written in the file."""
    below: Annotated[list[Number], Field(max_length=512)] = []
    """Child positions that lead from there to the picked element."""
    tag: Short
    selector: Annotated[str, Field(max_length=2000)]
    text: Short
    box: PickedBox
    styles: Annotated[dict[Short, Short], Field(max_length=80)]
    rules: Annotated[list[Number], Field(max_length=500)] = []
    """Positions, among the page's rules, of those that apply at this viewport."""
    bound: Annotated[str, Field(max_length=1000)] | None = None
    """The binding that it shows, with its column, as in "sales.revenue"."""


@dataclass(frozen=True)
class ElementPlace:
    """Where a frame finds an element: its number in the file, and child positions from there."""

    source: int
    below: list[int]


@dataclass(frozen=True)
class SelectionInfo:
    """For an element made by script, `element` is its nearest ancestor in the source."""

    element: ElementInfo
    origin: Origin
    lost: bool
    hash: str
    source: int
    pick: Pick
    rules: list[Rule]
    revision: str | None
    others: list[ElementPlace]
    serial: int


class Selection(Element):
    """The selected element. For one made by script, the source members describe its nearest source ancestor.

    >>> studio.selection.line, studio.selection.box, studio.selection.styles["color"]
    """

    def __init__(self, design: BaseDesign, pick: Pick, revision: str | None = None) -> None:
        self._site = design.site(revision)
        data = self._site.read(pick.file)
        if data is None or content_hash(data) != pick.hash or pick.source >= len(parse_html(data).elements):
            raise ConflictError("The page changed after that selection. Select the element again.")
        page = parse_html(data)
        node = page.elements[pick.source]
        implied = _implied(node, pick)
        super().__init__(design, pick.file, page, implied or node)
        self.revision = revision
        self.serial = next(_serials)
        self.origin: Origin = "implied" if implied else "script" if pick.below else "source"
        self.as_picked = (page, implied or node)
        self.others: list[Selection] = []
        """What was selected with it, by Shift and click."""
        self.viewport: Viewport = "desktop"
        self.measure(pick)

    def measure(self, pick: Pick) -> None:
        """Take the box, styles and rules from a newer report on the same element."""
        self._pick, self._was_private = pick, self.design.part(Data).private
        rules = page_rules(parse_html(self._site.read(self.file) or b""), self.file, self._site.read)
        self._applied = {rules[index].identity for index in pick.rules if index < len(rules)}

    @property
    def private(self) -> bool:
        """Whether the frame may have shown real rows, so that nothing it says may be passed on."""
        return self._was_private or self.design.part(Data).private

    @property
    def pick(self) -> Pick:
        """The frame's report. With real rows, its words are replaced by ones that come from source and schema."""
        pick = self._pick
        origin = known_origin(pick.bound, self.design.part(Data).schema, self._site) if pick.bound else None
        changes = {"bound": origin.name if origin else None}
        if self.private:
            selector = self.as_picked[1].css_path() + "".join(f" > :nth-child({at + 1})" for at in pick.below)
            tag = pick.tag if pick.tag in PLAIN_TAGS else "element"
            changes |= {"text": origin.stand_in if origin else "", "selector": selector, "tag": tag}
        return pick.model_copy(update=changes)

    @property
    def bound(self) -> str | None:
        """The binding and column that it shows, such as "sales.revenue"."""
        return self.pick.bound

    @property
    def made_by_script(self) -> bool:
        """Whether a script made it. Its source is then that of its nearest ancestor in the file."""
        return self.origin == "script"

    @property
    def box(self) -> PickedBox:
        """Its place in the viewport, in CSS pixels."""
        return self.pick.box

    @property
    def styles(self) -> dict[str, str]:
        """Its main computed styles."""
        return self.pick.styles

    @property
    def selector(self) -> str:
        return self.pick.selector if self.made_by_script else super().selector

    @property
    def text(self) -> str:
        return self.pick.text if self.made_by_script else super().text

    @property
    def rules(self) -> list[Rule]:
        """The rules that applied in the browser, at their current lines."""
        return self._rules_in(self.locate()[0])

    def details(self) -> SelectionInfo:
        # A pick in an old revision is shown on that revision, whatever became of the element since.
        found = self.as_picked if self.revision else self._follow()
        page, node = found or self._found
        file_hash = content_hash(self._site.read(self.file) or b"")
        element, rules = element_info(self.file, page, node), self._rules_in(page)
        others = [other.place() for other in self.others if not other.lost]
        return SelectionInfo(
            element,
            self.origin,
            not found,
            file_hash,
            page.number(node),
            self.pick,
            rules,
            self.revision,
            others,
            self.serial,
        )

    def place(self) -> ElementPlace:
        page, node = self.locate()
        return ElementPlace(page.number(node), self.pick.below if self.made_by_script else [])

    def check_editable(self, own_markup: bool = True) -> None:
        super().check_editable()
        if self.revision:
            raise ConflictError(
                f"That was selected in revision {self.revision}. Go back to the latest and select it again."
            )
        if own_markup and self.made_by_script:
            raise InvalidInputError(
                f"A script made this <{self.pick.tag}>, so no file holds its markup. Change its rule, or ask the agent."
            )

    def set_text(self, text: str, part: int | None = None, *, breaks: bool = False) -> Element:
        if self.bound and self.locate()[1].attr("data-nb-value") is not None:
            raise InvalidInputError(f"That text comes from {self.bound}. Change the data, or its data-nb-format.")
        # The browser's account of the text counts only for the version of the file that it saw.
        if part is None and self.pick.hash == self.design.folder.hash(self.file):
            written, shown = ("".join(value.split()) for value in (self.locate()[1].text, self._pick.text))
            if not written.startswith(shown):
                raise InvalidInputError("A script wrote that text, so no file holds it. Ask the agent to change it.")
        return super().set_text(text, part, breaks=breaks)

    def cascade(self, viewport: Viewport | None = None) -> Cascade:
        if viewport not in (None, self.viewport):
            return super().cascade(viewport)
        page, node = self.locate()
        sheet = page_rules(page, self.file, self._site.read)
        applied = [rule for rule in sheet if rule.identity in self._applied]
        return Cascade(node, sheet, viewport_size(self.viewport), applied)

    def _rules_in(self, page: Html) -> list[Rule]:
        return [rule for rule in page_rules(page, self.file, self._site.read) if rule.identity in self._applied]


def _implied(node: turbohtml.Element, pick: Pick) -> turbohtml.Element | None:
    """The element that the parser supplied at the picked place, such as a tbody that the file leaves out."""
    for position in pick.below:
        if position >= len(inside := children(node)) or inside[position].position:
            return None
        node = inside[position]
    return node if node.position is None and node.tag == pick.tag else None
