"""The Studio's side of the two-agent flow: requests to the coding agent, and the selection that it may read."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Literal

from ... import settings
from ...agent.chat.chat import Chat
from ...agent.chat.chat_panel import ChatPanel
from ...agent.chat.private_turns import public
from ...agent.chat.turn import Turn
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...editing.picker.picker_panel import PickerPanel
from ...editing.picker.selection import Selection
from ..freeze.freeze_panel import FreezePanel
from .coder import Coder, CoderStatus
from .shared_selection import Delivery, delivery, share

_CHECK_SECONDS = 1.0
_RECALLED_CHARACTERS = 2000


@dataclass(frozen=True)
class CoderChanged(Event):
    status: CoderStatus
    kind: Literal["coder"] = "coder"


@dataclass(frozen=True)
class Delivered(Event):
    delivery: Delivery | None
    kind: Literal["delivery"] = "delivery"


class CoderPanel(SessionPart):
    events = (CoderChanged, Delivered)

    _shared: Selection | None = None
    _superseded = threading.Event()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.part(ChatPanel).start_coder = lambda design, request: design.part(Coder).send(request)

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(settings.updated, lambda names: self.send_state() if "coding_agent" in names else None)
        if self.session.may("write"):
            until_closed.callback(self._share, design, None)
            changed = self.session.changed
            self.session.listen(changed, lambda _: self._share(design, self.session.part(PickerPanel).selection))

    def send_state(self) -> None:
        if self.session.may("send_to_coder"):
            self.session.send(CoderChanged(Coder.status()))

    @operation("connect_coder", "host", via=WIDGET)
    def connect(self, agent: str | None) -> None:
        """Choose the coding agent, or with None have none."""
        Coder.connect(agent)
        self.send_state()

    @operation("send_to_coder", "host", via=WIDGET)
    def send(
        self, request: str, about_selection: bool = False, images: tuple[str, ...] = (), reply_to: str | None = None
    ) -> None:
        """Send a request to the coding agent, with images of the design's. It waits if another turn is running.

        A reply to one of its turns goes to the project of that turn.
        """
        design = self.session.scope.design
        earlier = public(design.part(Chat).find(reply_to)) if reply_to else None
        about_app = earlier and earlier.project and not design.frozen
        if not (about_selection or images or about_app) and self.session.part(FreezePanel).take_approval(request):
            return
        prepared = self.session.part(ChatPanel).prepare(request, about_selection, images)
        if earlier:
            view = _recall(earlier) if earlier.project else f"{prepared.view or ''}\n\n{_recall(earlier)}"
            prepared = replace(prepared, project=earlier.project, view=view)
        design.part(Coder).send(prepared)
        if about_selection:
            self._superseded.set()
            self.session.send(Delivered("delivered"))

    def _share(self, design: BaseDesign, selection: Selection | None) -> None:
        if selection is self._shared:
            return
        self._superseded.set()
        self._shared, self._superseded = selection, threading.Event()
        share(design, selection if selection and selection.design is design else None)
        self.session.send(Delivered("waiting" if selection else None))
        if selection:
            arguments = (design, self._superseded)
            threading.Thread(
                target=self._await_delivery, args=arguments, name="design-studio-pick", daemon=True
            ).start()

    def _await_delivery(self, design: BaseDesign, superseded: threading.Event) -> None:
        while not superseded.wait(_CHECK_SECONDS):
            if (state := delivery(design)) != "waiting":
                self.session.send(Delivered(state))
                return


def _recall(turn: Turn) -> str:
    """The exchange that a reply continues, for an agent that has restarted since or keeps no memory."""
    subject = f" about {turn.element}" if turn.element else ""
    asked, answered = turn.request[:_RECALLED_CHARACTERS], turn.summary[-_RECALLED_CHARACTERS:]
    return f"The person's previous request{subject} was: {asked}" + (f"\nYou answered: {answered}" if answered else "")
