"""The Studio's chat: requests to the design agent, and its progress on the way back."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ... import settings
from ...core.design import BaseDesign
from ...core.naming import title_from_request
from ...core.operations.declaration import WIDGET, operation
from ...core.requests import check_request
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...core.viewports import viewport_size
from ...editing.edit_request import EditRequest
from ...editing.picker.picker_panel import PickerPanel
from ...store.paths import is_public
from ..deck.deck import Deck
from ..designer.design_agent import apply_edit_request, ask
from ..models.models import Models, ModelStatus
from ..models.providers import configured
from .attachments import design_images, named_images
from .chat import Chat, Draft, TurnInfo, VisibleChat
from .run import Run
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
    events = (ChatLoaded, TurnChanged, Drafted, Parked)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.takes_approval: Callable[[str], bool] = lambda _: False
        """Says whether a message only approves the design, and if so acts on it. The freeze panel sets it."""
        self._draft = Draft("", "")

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        if self.session.may("turns"):
            self.session.listen(design.part(Chat).updated, self._send_turn)
            self.session.listen(design.part(Chat).drafted, self._send_draft)
            self.session.listen(design.part(Chat).moved, lambda new: self.session.open(new.slug))
            self.session.listen(design.part(EditRequest).changed, lambda _: self._send_parked())
            self.session.listen(design.watcher.side_file_changed, lambda _: self._send_parked())

    def send_state(self) -> None:
        if self.session.may("turns"):
            design, self._draft = self.session.design, Draft("", "")
            turns = VisibleChat(self.session.scope).turns() if design else []
            self.session.send(ChatLoaded(turns, self.session.workspace.part(Models).status()))
            self._send_parked()

    @operation("send", "edit", writes=True, via=WIDGET)
    def send(self, request: str, about_selection: bool = False, images: tuple[str, ...] = ()) -> None:
        """Send a request to the design agent, with images of the design's. It waits if another turn is running."""
        session = self.session
        if not (about_selection or images) and self.takes_approval(request):
            return
        element = session.part(PickerPanel).current() if about_selection else None
        design = session.scope.design
        ask(design, request, element, queue=True, view=self.looking_at(), images=design_images(design, images))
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
        brief = self.session.workspace.part(Deck).rewrite(check_request(request))
        self.session.open(self.session.workspace.create_titled(title_from_request(brief), brief).slug)
        self.session.call("send_to_coder" if by_coder else "send", {"request": request})

    @operation("park", "edit", writes=True, via=WIDGET)
    def park(self, request: str) -> None:
        """Save a request about the selection in EDIT_REQUEST.md."""
        self.session.scope.design.part(EditRequest).save(request, self.session.part(PickerPanel).current())

    @operation("named_images", "edit", via=WIDGET)
    def named_images(self, request: str) -> list[str]:
        """The design's images that a request names, and that would be sent with it."""
        return named_images(self.session.scope.design, request)

    @operation("apply_edit_request", "edit", writes=True, via=WIDGET)
    def apply_edit_request(self) -> Run:
        """Have the agent apply the requests parked in EDIT_REQUEST.md. They are cleared once it has."""
        return apply_edit_request(self.session.scope.design)

    def _send_turn(self, turn: Turn) -> None:
        if not turn.in_project or self.session.scope.access == "host":
            self.session.send(TurnChanged(self.session.scope.design.part(Chat).describe(turn)))
        if turn.status != "running":
            self.session.refresh()

    def _send_draft(self, draft: Draft) -> None:
        sent, self._draft = self._draft, draft
        if is_public(draft.path):
            continues = draft.text and sent.text and sent.path == draft.path and draft.text.startswith(sent.text)
            offset = len(sent.text or "") if continues else 0
            self.session.send(Drafted(draft.path, offset, None if draft.text is None else draft.text[offset:]))

    def _send_parked(self) -> None:
        self.session.send(Parked(self.session.design.part(EditRequest).read() if self.session.design else None))
