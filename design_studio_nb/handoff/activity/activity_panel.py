"""Streams a design's activity to the views, once one has asked for it."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...core.session.throttle import Throttle
from .activity import Activity, ActivityEvent


@dataclass(frozen=True)
class ActivityChanged(Event):
    """Items that are new or have changed."""

    design: str
    items: list[ActivityEvent]
    kind: Literal["activity"] = "activity"


class ActivityPanel(SessionPart):
    events = (ActivityChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._throttle = Throttle(self._send)
        self._wanted, self._afresh, self._version = False, True, 0

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self._wanted = False
        if self.session.may("follow_activity"):
            self.session.listen(design.part(Activity).changed, self._poke)

    def send_state(self) -> None:
        self._afresh = True
        self._poke(None)

    @operation("follow_activity", "edit", via=WIDGET)
    def follow(self) -> None:
        """Send the log so far, and from now on what is added. Only a host gets commands and the project's files."""
        self._wanted = True
        self.send_state()

    def _poke(self, _: None) -> None:
        if self._wanted:
            self._throttle.poke()

    def _send(self) -> None:
        if (design := self.session.design) is None:
            return
        if self._afresh:
            self._afresh, self._version = False, 0
        items, self._version = design.part(Activity).since(self._version)
        if not self.session.may("terminal_open"):
            items = [item for item in items if item.source != "command" and not item.in_project]
        self.session.send(ActivityChanged(design.id, items))
