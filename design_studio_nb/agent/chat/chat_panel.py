"""The Studio's chat: requests to the design agent, and its progress on the way back."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ... import settings
from ...core.naming import title_from_request
from ...core.operations.table import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.viewports import viewport_size
from ...design import Design
from ...editing.edit_request import check_request
from ...editing.picker.picker_panel import PickerPanel
from ...handoff.freeze.freeze_panel import FreezePanel
from ...store.paths import is_public
from ..models.models import ModelStatus
from ..models.providers import configured
from .attachments import design_images
from .chat import Draft, TurnInfo, VisibleChat
from .turn import Turn


@dataclass(frozen=True)
class ChatLoaded(Event):
    turns: list[TurnInfo]
    model: ModelStatus
    kind: Literal["chat"] = "chat"


@dataclass(frozen=True)
class TurnChanged(Event):
    item: TurnInfo
    kind: Literal["turn"] = "turn"


@dataclass(frozen=True)
class Drafted(Event):
    """More of a page that the agent is writing, from `offset` on. `text` is None once it is saved or given up."""

    path: str
    offset: int
    text: str | None
    kind: Literal["draft"] = "draft"


@dataclass(frozen=True)
class Parked(Event):
    text: str | None
    kind: Literal["parked"] = "parked"


class ChatPanel(SessionPart):
    _draft = Draft("", "")

    def opened(self, design: Design, until_closed: ExitStack) -> None:
        if self.session.may("turns"):
            self.session.listen(design.chat.updated, self._send_turn)
            self.session.listen(design.chat.drafted, self._send_draft)
            self.session.listen(design.chat.moved, lambda new: self.session.open(new.slug))
            self.session.listen(design.edit_request.changed, lambda _: self._send_parked())
            self.session.listen(design.watcher.side_file_changed, lambda _: self._send_parked())

    def send_state(self) -> None:
        if self.session.may("turns"):
            design, self._draft = self.session.design, Draft("", "")
            turns = VisibleChat.of(self.session.scope).turns() if design else []
            self.session.send(ChatLoaded(turns, self.session.workspace.models.status()))
            self._send_parked()

    @operation("send", "edit", writes=True, via=WIDGET)
    def send(self, request: str, about_selection: bool = False, images: tuple[str, ...] = ()) -> None:
        """Send a request to the design agent, with images of the design's. It waits if another turn is running."""
        session = self.session
        if not (about_selection or images) and session.part(FreezePanel).take_approval(request):
            return
        element = session.part(PickerPanel).current() if about_selection else None
        design = session.scope.design
        design.chat.ask(request, element, queue=True, view=self.looking_at(), images=design_images(design, images))
        if session.revision:
            session.show_revision(None)

    def looking_at(self) -> str | None:
        page, width = self.session.page, viewport_size(self.session.viewport)[0]
        return f"The person is looking at {page.path}, {width} px wide." if page else None

    @operation("describe", "edit", via=WIDGET)
    def describe(self, request: str, by_coder: bool = False) -> None:
        """Start a new design from a description, and open it."""
        if not by_coder:
            configured(settings.load())
        brief = self.session.workspace.deck.rewrite(check_request(request))
        self.session.open(self.session.workspace.create_titled(title_from_request(brief), brief).slug)
        self.session.call("send_to_coder" if by_coder else "send", {"request": request})

    @operation("park", "edit", writes=True, via=WIDGET)
    def park(self, request: str) -> None:
        """Save a request about the selection in EDIT_REQUEST.md."""
        self.session.scope.design.edit_request.save(request, self.session.part(PickerPanel).current())

    def _send_turn(self, turn: Turn) -> None:
        if not turn.in_project or self.session.scope.access == "host":
            self.session.send(TurnChanged(self.session.scope.design.chat.describe(turn)))
        if turn.status != "running":
            self.session.refresh()

    def _send_draft(self, draft: Draft) -> None:
        sent, self._draft = self._draft, draft
        if is_public(draft.path):
            continues = draft.text and sent.text and sent.path == draft.path and draft.text.startswith(sent.text)
            offset = len(sent.text or "") if continues else 0
            self.session.send(Drafted(draft.path, offset, None if draft.text is None else draft.text[offset:]))

    def _send_parked(self) -> None:
        self.session.send(Parked(self.session.design.edit_request.read() if self.session.design else None))
