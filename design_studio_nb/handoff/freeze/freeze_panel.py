"""The freeze banner's state, and approvals typed in the chat."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...agent.chat.chat_panel import ChatPanel
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ..project.targets import confirmed_target, recent_targets
from .approval import approval_in
from .freeze import Frozen, Handoff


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
    events = (FreezeChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sent: Frozen | None = None
        session.part(ChatPanel).takes_approval = self.take_approval

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(design.part(Handoff).changed, lambda _: self._follow())
        self.session.listen(design.folder.history_changed, lambda _: self._follow())
        self.session.listen(design.watcher.side_file_changed, lambda _: self._follow())

    def send_state(self) -> None:
        with self.session.lock:
            self._sent = self._state()
            self.session.send(FreezeChanged(self._sent))

    @operation("target_choices", "host", via=WIDGET)
    def target_choices(self) -> TargetChoices:
        """The projects to offer as the target."""
        confirmed = confirmed_target(self.session.scope.design)
        return TargetChoices(str(self.session.workspace.path), str(confirmed) if confirmed else None, recent_targets())

    def take_approval(self, message: str) -> bool:
        """If a message only approves the design, freeze it on a worker, within this session's access."""
        scope, operations = self.session.scope, self.session.workspace.operations()
        if (approval := approval_in(message)) is None or (approval == "freeze" and scope.design.frozen):
            return False

        def carry_out() -> None:
            with self.session.reporting():
                operations["freeze"].call(scope, {})
                if approval == "implement":
                    operations["implement"].call(scope, {})

        threading.Thread(target=carry_out, name="design-studio-freeze", daemon=True).start()
        return True

    def _state(self) -> Frozen | None:
        design = self.session.design
        return design.part(Handoff).state if design and self.session.may("freeze") else None

    def _follow(self) -> None:
        if self._state() != self._sent:
            self.session.refresh()
            self.send_state()
