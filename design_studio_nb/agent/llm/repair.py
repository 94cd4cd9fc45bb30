"""Repair rounds: what a turn measurably broke goes back to the agent, a bounded number of times."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic_ai import RunCancelled, RunTimedOut

from ...checks.findings import Finding
from ...errors import StudioError
from ..chat.turn import NoteItem
from .failures import explain
from .progress import REPORT_SECONDS

if TYPE_CHECKING:
    from .loop import LoopInput

QUOTED = 40

T = TypeVar("T")


class FindingsReporter:
    """Adds a turn's new findings to its captures, so that the agent fixes them along with what it sees."""

    def __init__(self, new_findings: Callable[[], list[str]] | None, cancelled: threading.Event) -> None:
        self._new_findings, self._cancelled = new_findings, cancelled
        self._told: list[str] = []

    async def news(self) -> str:
        if self._new_findings is None:
            return ""
        try:
            found = await unless_cancelled(self._new_findings, self._cancelled) or []
        except StudioError as error:
            return f"\nThe checks could not run. {error}"
        told, self._told = self._told, found
        if not found:
            return "\nThe checks find no new fault."
        if found == told:
            return "\nThe faults listed before remain."
        return f"\nYour changes introduced these faults. Fix their causes, and hide no content:\n{_quoted(found)}"


async def repair(
    job: "LoopInput", new_findings: Callable[[], list[str]], say: Callable[[str], Awaitable[None]]
) -> None:
    """The request itself is done, so nothing that goes wrong here fails the turn. It is noted instead."""

    def note(text: str, warning: bool = False, repairs: bool = False) -> None:
        job.turn.items.append(NoteItem(text, warning, repairs))
        job.progress.changed()

    previous: list[str] = []
    for rounds_left in range(job.settings.repair_rounds, -1, -1):
        try:
            found = await unless_cancelled(new_findings, job.cancelled)
        except StudioError as error:
            return note(f"The result was not checked. {error}", warning=True)
        if found is None:
            return None
        if not found:
            return note("The checks find nothing new now.") if previous else None
        count = "1 new finding" if len(found) == 1 else f"{len(found)} new findings"
        if not rounds_left or found == previous:
            return note(f"This turn leaves {count}. See Checks.", warning=True)
        note(f"The checks sent {count} back to the agent.", repairs=True)
        try:
            await say(
                f"Automatic checks found faults that your changes introduced:\n{_quoted(found)}\n"
                "Fix them and keep what was asked for. Leave one that the person asked for in so many words. "
                "Then say in one sentence what you fixed or left."
            )
        except Exception as error:
            if isinstance(error, RunCancelled) and not isinstance(error, RunTimedOut):
                raise
            return note(f"The repair stopped. See Checks. {explain(error, job.connection)}", warning=True)
        previous = found
    return None


def listed(findings: list[dict[str, Any]]) -> str:
    """The result of the `check` tool, as lines."""
    return _quoted([str(Finding(**finding)) for finding in findings]) or "No findings."


def _quoted(lines: list[str]) -> str:
    return "\n".join([*lines[:QUOTED], *([f"and {len(lines) - QUOTED} more"] if len(lines) > QUOTED else [])])


async def unless_cancelled(read: Callable[[], T], cancelled: threading.Event) -> T | None:
    # The work only reads, so a cancelled turn need not wait for it, as it would for the loop's own workers.
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(read())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, name="design-studio-check", daemon=True).start()
    while not (outcome.done() or cancelled.is_set()):
        await asyncio.sleep(REPORT_SECONDS)
    return outcome.result() if outcome.done() else None
