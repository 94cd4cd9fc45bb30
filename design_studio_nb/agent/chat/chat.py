"""A design's conversation with its agent: stored turns, the one running, and those queued behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Annotated

from filelock import FileLock, Timeout
from pydantic import Field

from ...core.operations.table import WIDGET, Operations, Scope, operation
from ...disk import disk_errors
from ...editing.element import Element
from ...errors import ConflictError, NotFoundError
from ...signals import Signal
from ...store import rewind
from ...store.folder import Folder
from . import permissions
from .attachments import Image
from .storage import ChatStorage
from .turn import ChangedFile, Permission, Turn

if TYPE_CHECKING:
    from ...design import Design
    from .run import Run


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
        before = folder.journal.before(entry)
        for path, (old, new) in folder.repository.changes(before.tree if before else None, entry.tree).items():
            files[path] = ChangedFile(path, files[path].before if path in files else old, new)
    return [file for _, file in sorted(files.items()) if file.before != file.after]


class Chat(Operations):
    """
    >>> [item.turn.request for item in design.chat.turns()]
    ['Make it warmer']
    """

    def __init__(self, design: "Design") -> None:
        self.design = design
        self.stored = ChatStorage(design.workspace.shelf.private / "chats" / design.id)
        self.runs: list[Run] = []
        """Those of this process that are running or queued, oldest first."""
        self.updated: Signal[Turn] = Signal()
        self.drafted: Signal[Draft] = Signal()
        self.moved: Signal[Design] = Signal()
        """The running turn started another design, and continues there."""

    @classmethod
    def of(cls, scope: Scope) -> "Chat":
        return scope.design.chat

    def claim(self) -> FileLock | None:
        """Take the lock that lets one turn at a time run on this design, in any process. None if it is held."""
        lock = FileLock(
            self.design.workspace.shelf.private / "locks" / f"turn-{self.design.id}.lock", thread_local=False
        )
        with disk_errors("start a turn"):
            try:
                lock.acquire(blocking=False)
            except Timeout:
                return None
        return lock

    def ask(
        self,
        request: str,
        element: Element | None = None,
        *,
        queue: bool = False,
        view: str | None = None,
        images: Sequence[Image] = (),
    ) -> "Run":
        """Start a turn. While another runs, wait for it if `queue`, else raise. `view` says what the person sees."""
        from .run import Run

        return Run(self.design, request, element, queue=queue, view=view, images=images)

    @operation("apply_edit_request", "edit", writes=True, via=WIDGET)
    def apply_edit_request(self) -> "Run":
        """Have the agent apply the requests parked in EDIT_REQUEST.md. They are cleared once it has."""
        from .run import Run

        if (parked := self.design.edit_request.read()) is None:
            raise NotFoundError("No request is parked. Pick an element and choose Save for later.")
        return Run(self.design, "Apply the saved edit requests.", None, queue=True, parked=parked)

    def turns(self, limit: int = 30, before: str | None = None, in_project: bool = True) -> list[TurnInfo]:
        """The latest turns, oldest first. `before` is a turn's id. `in_project` includes those in the target."""
        stored = (turn for turn in self.stored.turns(before) if in_project or not turn.in_project)
        turns = {turn.id: self._settled(turn) for turn in islice(stored, limit)}
        live = [run.turn for run in list(self.runs) if before is None]
        turns |= {turn.id: turn for turn in live if in_project or not turn.in_project}
        return [self.describe(turn) for _, turn in sorted(turns.items())]

    def describe(self, turn: Turn) -> TurnInfo:
        folder = self.design.folder
        now = folder.listing(folder.journal.head())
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
        if next(self.stored.turns(), turn).id == turn.id:
            if (lock := self.claim()) is None:
                return turn
            lock.release()
        error = "The kernel stopped during this turn. The files that it finished are kept."
        return replace(turn, status="failed", error=error, files=self.touched(turn))


class VisibleChat(Operations):
    """The chat as one caller may see it. A turn in the target holds its code and commands, which are for a host."""

    def __init__(self, chat: Chat, host: bool) -> None:
        self._chat, self._host = chat, host

    @classmethod
    def of(cls, scope: Scope) -> "VisibleChat":
        return cls(scope.design.chat, scope.access == "host")

    @operation("turns", "edit")
    def turns(self, limit: Annotated[int, Field(ge=1, le=200)] = 30, before: str | None = None) -> list[TurnInfo]:
        """List the latest turns of the chat, oldest first. `before` is a turn's id."""
        return self._chat.turns(limit, before, self._host)
