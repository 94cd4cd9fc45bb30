"""The Studio's side of the two-agent flow: requests to the coding agent, and the selection that it may read."""

import threading
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ... import settings
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...editing.picker.picker_panel import PickerPanel
from ...editing.picker.selection import Selection
from ..freeze.freeze_panel import FreezePanel
from .coder import Coder, CoderStatus
from .shared_selection import Delivery, delivery, share

_CHECK_SECONDS = 1.0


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
    def send(self, request: str, about_selection: bool = False) -> None:
        """Send a request to the coding agent. It waits its turn if another is running."""
        if not about_selection and self.session.part(FreezePanel).take_approval(request):
            return
        element = self.session.part(PickerPanel).current() if about_selection else None
        self.session.scope.design.part(Coder).ask(request, element)
        if element:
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
