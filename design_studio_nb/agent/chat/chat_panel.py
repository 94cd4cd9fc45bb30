"""The Studio's chat: requests to the design agent, and its progress on the way back."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Literal

from ... import settings
from ...core.design import BaseDesign
from ...core.naming import title_from_request
from ...core.operations.declaration import WIDGET, operation
from ...core.requests import check_request
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...core.viewports import Viewport, viewport_size
from ...data.variables.variables_panel import VariablesPanel
from ...editing.edit_request import EditRequest
from ...editing.picker.picker_panel import PickerPanel
from ...errors import AccessError
from ...reports.reports_panel import ReportsPanel
from ...store.paths import is_public
from ..deck.deck import Deck
from ..designer.design_agent import DesignAgent, apply_edit_request
from ..models.models import Models, ModelStatus
from .attachments import design_images, named_images
from .chat import Chat, Draft, TurnInfo, VisibleChat
from .new_request import new_request
from .request import Request
from .run import Run
from .turn import Turn
from .worker import start_turn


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
        self.start_coder: Callable[[BaseDesign, Request], object] | None = None
        """Sends a request to the coding agent. The coder panel sets it."""
        self._draft = Draft("", "")
        self._holding: list[BaseDesign] = []
        session.listen_always(settings.updated, self._send_held)

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        if self.session.may("turns"):
            self.session.listen(design.part(Chat).updated, self._send_turn)
            self.session.listen(design.part(Chat).removed, lambda _: self.send_state())
            self.session.listen(design.part(Chat).drafted, self._send_draft)
            self.session.listen(design.part(Chat).moved, lambda new: self.session.open(new.slug))
            self.session.listen(design.part(Chat).shown, lambda view: self._show(*view))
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
        """Send a request to the design agent, with images of the design's.

        It waits if another turn is running, and is held if no model is connected.
        """
        session, design = self.session, self.session.scope.design
        if not (about_selection or images) and self.takes_approval(request):
            return
        prepared = self.prepare(request, about_selection, images)
        if session.workspace.part(Models).status().connected:
            start_turn(DesignAgent(design, prepared), queue=True)
        else:
            design.part(Chat).hold(replace(prepared, agent="designer") if about_selection else prepared)
            self._holding.append(design)
        if session.revision:
            session.show_revision(None)

    def prepare(self, text: str, about_selection: bool, images: tuple[str, ...]) -> Request:
        """A request about what this Studio shows now."""
        design = self.session.scope.design
        element = self.session.part(PickerPanel).current() if about_selection else None
        cells = None if about_selection else self.session.part(ReportsPanel).added
        attached = [*(cells.picture_bytes() if cells else ()), *design_images(design, images)]
        request = new_request(design, text, element, attached, self.looking_at())
        self.session.part(VariablesPanel).bind_mentioned(text)
        if cells is None:
            return request
        self.session.part(ReportsPanel).remove()
        return replace(request, cells=cells.text, cells_label=cells.label)

    @operation("resend", "edit", via=WIDGET)
    def resend(self, turn: str) -> None:
        """Send the request of a held or failed turn as it was made: with its element and images, to its agent."""
        self._resend(self.session.scope.design, turn)

    def looking_at(self) -> str | None:
        page, width = self.session.page, viewport_size(self.session.viewport)[0]
        return f"The person is looking at {page.path}, {width} px wide." if page else None

    @operation("describe", "edit", via=WIDGET)
    def describe(self, request: str, by_coder: bool = False) -> None:
        """Start a new design from a description, and open it."""
        self.session.part(VariablesPanel).to_bind(request, None)  # A variable that has gone must leave no empty design.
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

    def _resend(self, design: BaseDesign, turn: str) -> None:
        def start(request: Request) -> object:
            if not self._is_for_coder(request):
                return start_turn(DesignAgent(design, request), queue=True)
            if not (self.start_coder and self.session.may("send_to_coder")):
                raise AccessError("That request is for the coding agent, which only the notebook's host may ask.")
            return self.start_coder(design, request)

        design.part(Chat).resend(turn, start)

    def _is_for_coder(self, request: Request) -> bool:
        if request.agent:
            return request.agent == "coder"
        return bool(settings.load().coding_agent) and not self.session.workspace.part(Models).status().connected

    def _send_held(self, changed: Collection[str]) -> None:
        """Once an agent is connected, send what is held in the open design and what this Studio held in others."""
        if not ({"model", "coding_agent"} & set(changed) and self.session.may("send")):
            return
        connected = self.session.workspace.part(Models).status().connected
        for design in dict.fromkeys(filter(None, [*self._holding, self.session.design])):
            chat = design.part(Chat)
            for turn in chat.held():
                if (request := chat.stored.request(turn)) and (connected or self._is_for_coder(request)):
                    with self.session.reporting():
                        self._resend(design, turn.id)

    def _show(self, page: str | None, viewport: Viewport | None) -> None:
        if page:
            self.session.show_page(page)
        if viewport:
            self.session.set_viewport(viewport)

    def _send_turn(self, turn: Turn) -> None:
        if not turn.in_project or self.session.scope.access == "host":
            chat = self.session.scope.design.part(Chat)
            self.session.send(TurnChanged(chat.describe(chat.stored.whole(turn))))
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
