"""A design's conversation with its agent: stored turns, the one running, and those queued behind it."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

from pydantic import Field

from ...checks.capture import as_base64
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.operations.operation import Scope
from ...core.viewports import Viewport
from ...data.data import Data
from ...data.sharing.permits import Permit
from ...editing.comments.pins import CommentState, Pins
from ...errors import ConflictError, NotFoundError
from ...signals import Signal
from ...store import rewind
from ...store.folder import Folder
from ...store.journal import Entry
from ..models.vision import media_type
from . import permissions, relay
from .private_turns import GuardedChatStorage, public
from .queue import TurnQueue
from .request import Request
from .turn import ChangedFile, Permission, Turn
from .undone import is_undone

_RECENT_TURNS = 30


@dataclass(frozen=True)
class TurnInfo:
    turn: Turn
    undone: bool


@dataclass(frozen=True)
class Draft:
    """As much of a file as the agent has written. It is shown, never stored. None ends it."""

    path: str
    text: str | None


def touched(folder: Folder, key: str, after_step: int) -> list[ChangedFile]:
    return changed_by(folder, rewind.steps_with_key(folder, key, after_step))


def changed_by(folder: Folder, steps: list[Entry]) -> list[ChangedFile]:
    """What some steps, given newest first, changed together."""
    files: dict[str, ChangedFile] = {}
    for entry in reversed(steps):
        before = folder.before(entry)
        for path, (old, new) in folder.diff(before.tree if before else None, entry.tree).items():
            files[path] = ChangedFile(path, files[path].before if path in files else old, new)
    return [file for _, file in sorted(files.items()) if file.before != file.after]


class Chat:
    """
    >>> [item.turn.request for item in design.chat.turns()]
    ['Make it warmer']
    """

    def __init__(self, design: BaseDesign) -> None:
        self.design = design
        self.stored = GuardedChatStorage(design.private_path("chats"))
        self.queue = TurnQueue(design.private_path("turn_lock"))
        self.runs = self.queue.runs
        self.updated: Signal[Turn] = Signal()
        self.drafted: Signal[Draft] = Signal()
        self.moved: Signal[BaseDesign] = Signal()
        """The running turn started another design, and continues there."""
        self.shown: Signal[tuple[str | None, Viewport | None]] = Signal()
        """The running turn wants a page, a viewport or both in the preview."""
        self.removed: Signal[None] = Signal()
        """A turn that never began was discarded, or was replaced by the one that sends its request."""
        self.touched_in_project: Callable[[Turn], list[ChangedFile]] = lambda turn: turn.files
        """What a turn that was cut short had changed in its project. `ProjectVisits` sets it."""
        self._pins = design.part(Pins)
        self._pins.state_of = self._comment_state
        self.updated.connect(self._tell_pins)

    def turns(self, limit: int = 30, before: str | None = None, in_project: bool = True) -> list[TurnInfo]:
        """The latest turns, oldest first. `before` is a turn's id. `in_project` includes those in the target."""
        stored = (turn for turn in self.with_sight().turns(before) if in_project or not turn.in_project)
        turns = {turn.id: self._settled(turn) for turn in islice(stored, limit)}
        live = [run.turn for run in list(self.runs) if before is None]
        turns |= {turn.id: turn for turn in live if in_project or not turn.in_project}
        return [self.describe(turn) for _, turn in sorted(turns.items())]

    def with_sight(self, permits: frozenset[Permit] | None = None) -> GuardedChatStorage:
        """The stored chat, with the private turns whole that these permits cover. They default to those in force."""
        permits = self.design.part(Data).permits if permits is None else permits
        return GuardedChatStorage(self.stored.folder, {permit.id for permit in permits})

    def describe(self, turn: Turn) -> TurnInfo:
        return TurnInfo(turn, is_undone(self.design.folder, turn))

    def running(self) -> Turn | None:
        """The turn that is running, in this process or another. Later ones may be stored already."""
        recent = map(self._settled, islice(self.stored.begun(), _RECENT_TURNS))
        return next((turn for turn in recent if turn.status == "running"), None)

    def hold(self, request: Request) -> None:
        """Keep a request until an agent is connected."""
        self.design.folder.require_writable()
        self.stored.add(turn := replace(request.new_turn(), status="held"), request)
        self.updated.emit(turn)

    def held(self) -> list[Turn]:
        """Oldest first."""
        return [turn for turn in self.stored.turns() if turn.status == "held"][::-1]

    def resend(self, turn_id: str, start: Callable[[Request], object]) -> None:
        """Have `start` send the request of a held or failed turn. That happens once, whichever process asks."""
        with ExitStack() as claimed:
            if claim := self.stored.claim(self.find(turn_id)):
                claimed.callback(self.stored.release, claim)
            turn = self._stored(turn_id)
            if not claim or turn.retried or self._settled(turn, claimed=True).status not in ("held", "failed"):
                raise ConflictError("That request has already been sent.")
            start(self._request_of(turn))
            if turn.status in ("held", "queued"):
                self._remove(turn)
                return
            self.stored.save(turn := replace(self._settled(turn), retried=True))
            self.stored.forget_request(turn)
        self.updated.emit(turn)

    @operation("cancel_turn", "edit", via=WIDGET)
    def cancel(self, turn: str) -> None:
        """Stop a running or queued turn, or discard a held one. Files that it finished stay, and can be undone."""
        run = next((run for run in list(self.runs) if run.turn.id == turn), None)
        if run:
            run.cancel()
        elif (found := self.find(turn)).status == "held":
            self._remove(found)
        elif found.status in ("running", "queued"):
            relay.send_cancel(found)

    @operation("answer", "host", via=WIDGET)
    def answer(self, turn: str, permission: str, choice: str) -> None:
        """Answer a permission request of a running turn."""
        found = self.find(turn)
        asked = next((item for item in found.items if isinstance(item, Permission) and item.id == permission), None)
        if asked is None:
            raise NotFoundError("That turn did not ask for this permission.")
        if asked.chosen is None and all(run.turn is not found for run in list(self.runs)):
            permissions.check_choice(asked, choice)
            relay.send_answer(found, permission, choice)
            return
        permissions.answer(permission, choice)
        self.updated.emit(found)

    @operation("undo_turn", "edit", writes=True)
    def undo(self, turn: str) -> None:
        """Take back one turn and keep later edits. If they touch the same lines, nothing changes."""
        found, steps = self._steps_of(turn, "undo")
        rewind.revert(self.design.folder, steps, f"Undid the turn “{found.request[:60]}”")
        self.stored.save(found := replace(found, reverted=True))
        self.updated.emit(found)

    @operation("redo_turn", "edit", writes=True)
    def redo(self, turn: str) -> None:
        """Bring back a turn that was undone, and keep later edits. If they touch the same lines, nothing changes."""
        found, steps = self._steps_of(turn, "redo")
        rewind.reapply(self.design.folder, steps, f"Redid the turn “{found.request[:60]}”")
        self.updated.emit(found)

    def touched(self, turn: Turn) -> list[ChangedFile]:
        """What a turn changed, according to history."""
        return turn.files if turn.in_project else touched(self.design.folder, turn.id, turn.after_step)

    def find(self, turn_id: str) -> Turn:
        live = next((run.turn for run in list(self.runs) if run.turn.id == turn_id), None)
        return live or self._settled(self._stored(turn_id))

    def _stored(self, turn_id: str) -> Turn:
        turn = next(self.stored.turns(before=f"{turn_id}~"), None)
        if turn is None or turn.id != turn_id:
            raise NotFoundError(f"The chat of {self.design.slug} has no turn {turn_id!r}.")
        return turn

    def _remove(self, turn: Turn) -> None:
        self.stored.forget(turn)
        self.removed.emit(None)

    def _steps_of(self, turn_id: str, verb: str) -> tuple[Turn, list[Entry]]:
        turn = self.find(turn_id)
        if turn.status in ("running", "queued"):
            raise ConflictError(f"That turn is still running. Cancel it or wait, then {verb} it.")
        if turn.in_project:
            raise ConflictError("That turn changed the project, not the design. Undo it under Changes.")
        if not (steps := rewind.steps_with_key(self.design.folder, turn.id, turn.after_step)):
            raise ConflictError(f"There is nothing to {verb}: that turn changed no file.")
        return turn, steps

    def _request_of(self, turn: Turn) -> Request:
        """Raise unless the request can still be sent as it was meant."""
        if (request := self.stored.request(turn)) is None:
            if turn.element or turn.images or turn.in_project:
                raise NotFoundError(
                    "Only the text of that request was kept, and not what it was about. Make the request again."
                )
            return Request(turn.request, agent="coder" if turn.by_coder else "designer")
        if request.element:
            request.element.quote(self.design)
        if request.comments:
            waiting = {pin.id for pin in self._pins.load() if pin.turn == turn.id and not pin.resolved}
            if not waiting.issuperset(request.comments):
                raise ConflictError("Some of those comments were sent or resolved since. Send the rest from Comments.")
        return request

    def _comment_state(self, turn_id: str) -> CommentState:
        try:
            turn = self.find(turn_id)
        except NotFoundError:
            return "open"
        if turn.status in ("queued", "running"):
            return "working"
        if turn.status != "done" or is_undone(self.design.folder, turn):
            return "open"
        return "handled" if turn.files else "answered"

    def _tell_pins(self, turn: Turn) -> None:
        if turn.status != "running":
            self._pins.changed.emit(None)

    def _settled(self, turn: Turn, claimed: bool = False) -> Turn:
        """A stored turn that says it is queued or running, while nobody holds its lock, died with its kernel."""
        if turn.status not in ("queued", "running") or any(run.turn.id == turn.id for run in list(self.runs)):
            return turn
        if turn.status == "queued":
            if claim := None if claimed else self.stored.claim(turn):
                self.stored.release(claim)
            error = "The kernel stopped before this request was sent."
            return replace(turn, status="failed", error=error, kernel_stopped=True) if claim or claimed else turn
        latest = next((other for other in self.stored.turns() if other.status == "running"), turn)
        running_here = any(run.status == "running" for run in list(self.runs))
        if latest.id == turn.id and not running_here and self.queue.is_busy():
            return turn
        error = "The kernel stopped during this turn. The files that it finished are kept."
        files = self.touched_in_project(turn) if turn.in_project else self.touched(turn)
        turn.end_items()
        return replace(turn, status="failed", error=error, kernel_stopped=True, files=files, thinking=False)


class VisibleChat:
    """The chat as one caller may see it. A turn in the target holds its code and commands, which are for a host.

    A turn that saw shared data is whole only in a Studio, since a model may be what runs the command line.
    """

    def __init__(self, scope: Scope) -> None:
        self._chat, self._host = scope.design.part(Chat), scope.access == "host"
        self._shown = self._chat.stored.whole if scope.interface == "widget" else public

    @operation("turns", "edit")
    def turns(self, limit: Annotated[int, Field(ge=1, le=200)] = 30, before: str | None = None) -> list[TurnInfo]:
        """List the latest turns of the chat, oldest first. `before` is a turn's id."""
        return [replace(item, turn=self._shown(item.turn)) for item in self._chat.turns(limit, before, self._host)]

    @operation("sent_picture", "edit", via=WIDGET)
    def sent_picture(self, turn: str, number: int) -> str:
        """An image with real rows that a turn sent to a model, as a data address."""
        picture = self._chat.stored.picture(self._chat.find(turn), number)
        return f"data:{media_type(picture)};base64,{as_base64(picture)}"
