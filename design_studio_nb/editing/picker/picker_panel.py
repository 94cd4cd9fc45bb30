"""The Studio's selection."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...errors import ConflictError, NotFoundError
from ...source.cascade import page_rules
from ...source.html import parse_html
from .selection import Pick, Selection, SelectionInfo


@dataclass(frozen=True)
class Selected(Event):
    selection: SelectionInfo | None
    kind: Literal["selection"] = "selection"


@dataclass(frozen=True)
class RuleTest:
    """What a frame needs to tell whether a rule applies."""

    selector: str
    conditions: tuple[str, ...]


class PickerPanel(SessionPart):
    events = (Selected,)

    selection: Selection | None = None
    _previous: Selection | None = None

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(design.folder.history_changed, lambda _: self._follow())

    def shown(self) -> None:
        session, chosen = self.session, self.selection
        showing = (session.design, session.page and session.page.path, session.revision)
        if chosen and (chosen.design, chosen.file, chosen.revision) != showing:
            self.select(None)

    def send_state(self) -> None:
        self.session.send(Selected(self.selection.details() if self.selection else None))

    def current(self, serial: int | None = None) -> Selection:
        """The selection. With a serial, that one: a click on the next element is also what ends typing in a field."""
        chosen = self._previous if self._previous and serial == self._previous.serial else self.selection
        if chosen is None or chosen.design is not self.session.design or serial not in (None, chosen.serial):
            raise ConflictError("That element is not selected any more. Select the element again.")
        return chosen

    @operation("rule_tests", "view", via=WIDGET)
    def rule_tests(self, file: str) -> list[RuleTest]:
        """The selectors and conditions of a page's rules, in order."""
        site = self.session.scope.design.site(self.session.revision)
        if (data := site.read(file)) is None:
            raise NotFoundError(f"The design has no page {file}.")
        return [RuleTest(rule.selector, rule.conditions) for rule in page_rules(parse_html(data), file, site.read)]

    @operation("select", "view", via=WIDGET)
    def select(self, pick: Pick | None, add: bool = False) -> None:
        """Select what a frame reported, or with None nothing. An element of a page that has since changed is refused.

        With `add`, it joins the selection, or leaves it if it was part of it.
        """
        chosen = Selection(self.session.scope.design, pick, self.session.revision) if pick else None
        if chosen and add and self.selection:
            held = [item for item in (*self.selection.others, self.selection) if not item.lost]
            rest = [item for item in held if item.place() != chosen.place()]
            chosen = rest.pop() if rest and len(rest) < len(held) else chosen
            for item in rest:
                item.others = []
            chosen.others = rest
        if chosen:
            chosen.viewport = self.session.viewport
        self._previous, self.selection = self.selection or self._previous, chosen
        self.send_state()
        self.session.changed.emit(None)

    @operation("measure", "view", via=WIDGET)
    def measure(self, pick: Pick) -> None:
        """Update what the browser knows of the selection, after an edit or at another viewport."""
        if self.selection:
            self.selection.viewport = self.session.viewport
            self.selection.measure(pick)
            self.send_state()

    def _follow(self) -> None:
        if self.selection:
            self.send_state()
