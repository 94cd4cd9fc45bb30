"""The handle that a caller gets on a turn."""

import asyncio
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from ...core.design import BaseDesign
from .chat import Chat, TurnInfo
from .turn import Permission, Status, Turn, Usage


class Run:
    """What `design.ask` returns. Wait for it, or `await` it.

    >>> run = design.ask("Make it warmer").wait()
    >>> run.summary, run.files, run.usage.cost
    >>> run.undo()
    """

    def __init__(self, design: BaseDesign, turn: Turn) -> None:
        self.design = design
        """The design that it works on. A request for a new screen moves it to a new one."""
        self.turn = turn
        """The record of the request and of what came of it."""
        self.cancelled = threading.Event()
        self.cancel_token: Future[None] = Future()
        """For slow work within the turn. See `cancellation.py`."""
        self.outcome: Future[Run] = Future()
        self.outcome.set_running_or_notify_cancel()
        self.take_back: Callable[[Sequence[str] | None], None] = lambda _: self.design.part(Chat).undo(turn.id)
        self.bring_back: Callable[[], None] = lambda: self.design.part(Chat).redo(turn.id)
        """What `undo` and `redo` do. A turn in a project replaces them."""

    @property
    def status(self) -> Status:
        return self.turn.status

    @property
    def summary(self) -> str:
        """The agent's closing words, or its question."""
        return self.turn.summary

    @property
    def files(self) -> list[str]:
        """The paths that the turn changed."""
        return [file.path for file in self.turn.files]

    @property
    def usage(self) -> Usage:
        return self.turn.usage

    def wait(self, timeout: float | None = None) -> "Run":
        """Return the run once it is done or cancelled. Raise its error if it failed, or TimeoutError."""
        try:
            return self.outcome.result(timeout)
        except TimeoutError:
            raise TimeoutError(f"The turn is still running after {timeout} s. Wait again, or cancel it.") from None

    def __await__(self) -> Generator[Any, None, "Run"]:
        return asyncio.wrap_future(self.outcome).__await__()

    def cancel(self) -> None:
        """Stop the turn. The files that it finished stay, and `undo` takes them back."""
        self.cancelled.set()
        with suppress(InvalidStateError):  # It was cancelled before.
            self.cancel_token.set_result(None)

    @property
    def permission(self) -> Permission | None:
        """The request that the agent is waiting on, if any."""
        return next((item for item in self.turn.items if isinstance(item, Permission) and item.chosen is None), None)

    def answer(self, choice: str) -> None:
        """Answer `permission` with the id of one of its choices."""
        self.design.part(Chat).answer(self.turn.id, self.permission.id if self.permission else "", choice)

    def undo(self, keep: Sequence[str] | None = None) -> None:
        """Take back this turn alone, keeping later edits. On a conflict it raises and changes nothing.

        In a project, a file that changed while the agent's programs ran may hold your own edits, so it raises and names
        those files. `keep` then lists the ones in which such edits stay, and `keep=[]` takes them all back.
        """
        if self.cancelled.is_set():
            self.outcome.exception()
        self.take_back([keep] if isinstance(keep, str) else keep)

    def redo(self) -> None:
        """Bring back this turn after it was undone, keeping later edits."""
        self.bring_back()

    def info(self) -> TurnInfo:
        return self.design.part(Chat).describe(self.turn)

    def announce(self) -> None:
        """Tell the chat's listeners that the turn has changed."""
        self.design.part(Chat).updated.emit(self.turn)

    def __repr__(self) -> str:
        detail = self.turn.error or self.summary or self.turn.request
        return f"<Run {self.status}{', changed ' + ', '.join(self.files) if self.files else ''}: {detail[:200]}>"
