"""A design's conversation with its agent: stored turns, the one running, and those queued behind it."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Annotated

from pydantic import Field

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.operations.operation import Scope
from ...errors import ConflictError, NotFoundError
from ...signals import Signal
from ...store import rewind
from ...store.folder import Folder
from . import permissions
from .queue import TurnQueue
from .storage import ChatStorage
from .turn import ChangedFile, Permission, Turn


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
    files: dict[str, ChangedFile] = {}
    for entry in reversed(rewind.steps_with_key(folder, key, after_step)):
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
        self.stored = ChatStorage(design.private_path("chats"))
        self.queue = TurnQueue(design.private_path("turn_lock"))
        self.runs = self.queue.runs
        self.updated: Signal[Turn] = Signal()
        self.drafted: Signal[Draft] = Signal()
        self.moved: Signal[BaseDesign] = Signal()
        """The running turn started another design, and continues there."""

    def turns(self, limit: int = 30, before: str | None = None, in_project: bool = True) -> list[TurnInfo]:
        """The latest turns, oldest first. `before` is a turn's id. `in_project` includes those in the target."""
        stored = (turn for turn in self.stored.turns(before) if in_project or not turn.in_project)
        turns = {turn.id: self._settled(turn) for turn in islice(stored, limit)}
        live = [run.turn for run in list(self.runs) if before is None]
        turns |= {turn.id: turn for turn in live if in_project or not turn.in_project}
        return [self.describe(turn) for _, turn in sorted(turns.items())]

    def describe(self, turn: Turn) -> TurnInfo:
        folder = self.design.folder
        now = folder.listing(folder.head())
        as_before = all(now.get(file.path) == file.before for file in turn.files)
        as_after = all(now.get(file.path) == file.after for file in turn.files)
        return TurnInfo(
            turn, bool(turn.files) and not turn.in_project and (as_before or (turn.reverted and not as_after))
        )

    @operation("cancel_turn", "edit", via=WIDGET)
    def cancel(self, turn: str) -> None:
        """Stop a running or queued turn. Files that it finished stay, and can be undone."""
        run = next((run for run in list(self.runs) if run.turn.id == turn), None)
        if run:
            run.cancel()
        elif self._find(turn).status == "running":
            raise ConflictError("That turn runs in another kernel. Cancel it there.")

    @operation("answer", "host", via=WIDGET)
    def answer(self, turn: str, permission: str, choice: str) -> None:
        """Answer a permission request of a running turn."""
        found = self._find(turn)
        if not any(isinstance(item, Permission) and item.id == permission for item in found.items):
            raise NotFoundError("That turn made no such request.")
        permissions.answer(permission, choice)
        self.updated.emit(found)

    @operation("undo_turn", "edit", writes=True)
    def undo(self, turn: str) -> None:
        """Take back one turn and keep later edits. If they touch the same lines, nothing changes."""
        found = self._find(turn)
        if found.status in ("running", "queued"):
            raise ConflictError("That turn is still running. Cancel it or wait, then undo it.")
        if found.in_project:
            raise ConflictError("That turn changed the project, not the design. Undo it under Changes.")
        steps = rewind.steps_with_key(self.design.folder, found.id, found.after_step)
        if not steps:
            raise ConflictError("There is nothing to undo: that turn changed no file.")
        rewind.revert(self.design.folder, steps, f"Undid the turn “{found.request[:60]}”")
        self.stored.save(found := replace(found, reverted=True))
        self.updated.emit(found)

    def touched(self, turn: Turn) -> list[ChangedFile]:
        """What a turn changed, according to history."""
        return turn.files if turn.in_project else touched(self.design.folder, turn.id, turn.after_step)

    def _find(self, turn_id: str) -> Turn:
        live = (run.turn for run in list(self.runs))
        for turn in (*live, *islice(self.stored.turns(before=f"{turn_id}~"), 1)):
            if turn.id == turn_id:
                return self._settled(turn)
        raise NotFoundError(f"The chat of {self.design.slug} has no turn {turn_id!r}.")

    def _settled(self, turn: Turn) -> Turn:
        """A stored turn that says it is running, while nobody holds the lock, died with its kernel."""
        if turn.status != "running" or any(run.turn.id == turn.id for run in list(self.runs)):
            return turn
        if next(self.stored.turns(), turn).id == turn.id and self.queue.is_busy():
            return turn
        error = "The kernel stopped during this turn. The files that it finished are kept."
        return replace(turn, status="failed", error=error, files=self.touched(turn))


class VisibleChat:
    """The chat as one caller may see it. A turn in the target holds its code and commands, which are for a host."""

    def __init__(self, scope: Scope) -> None:
        self._chat, self._host = scope.design.part(Chat), scope.access == "host"

    @operation("turns", "edit")
    def turns(self, limit: Annotated[int, Field(ge=1, le=200)] = 30, before: str | None = None) -> list[TurnInfo]:
        """List the latest turns of the chat, oldest first. `before` is a turn's id."""
        return self._chat.turns(limit, before, self._host)
