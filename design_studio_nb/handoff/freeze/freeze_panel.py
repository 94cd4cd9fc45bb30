"""The freeze banner's state, and approvals typed in the chat."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...core.operations.table import WIDGET, find, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...design import Design
from ..project.targets import confirmed_target, recent_targets
from .approval import approval_in
from .freeze import Frozen


@dataclass(frozen=True)
class FreezeChanged(Event):
    frozen: Frozen | None
    kind: Literal["freeze"] = "freeze"


@dataclass(frozen=True)
class TargetChoices:
    project: str
    confirmed: str | None
    recent: list[str]


class FreezePanel(SessionPart):
    _sent: Frozen | None = None

    def opened(self, design: Design, until_closed: ExitStack) -> None:
        self.session.listen(design.handoff.changed, lambda _: self._follow())
        self.session.listen(design.folder.history_changed, lambda _: self._follow())
        self.session.listen(design.watcher.side_file_changed, lambda _: self._follow())

    def send_state(self) -> None:
        self._sent = self._state()
        self.session.send(FreezeChanged(self._sent))

    @operation("target_choices", "host", via=WIDGET)
    def target_choices(self) -> TargetChoices:
        """The projects to offer as the target."""
        confirmed = confirmed_target(self.session.scope.design)
        return TargetChoices(str(self.session.workspace.path), str(confirmed) if confirmed else None, recent_targets())

    def take_approval(self, message: str) -> bool:
        """If a message only approves the design, freeze it on a worker, within this session's access."""
        if (approval := approval_in(message)) is None:
            return False
        scope = self.session.scope

        def carry_out() -> None:
            with self.session.reporting():
                find("freeze").call(scope, {})
                if approval == "implement":
                    find("implement").call(scope, {})

        threading.Thread(target=carry_out, name="design-studio-freeze", daemon=True).start()
        return True

    def _state(self) -> Frozen | None:
        design = self.session.design
        return design.handoff.state if design and self.session.may("freeze") else None

    def _follow(self) -> None:
        if self._state() != self._sent:
            self.session.refresh()
            self.send_state()
