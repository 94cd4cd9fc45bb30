"""Several directions at once: each is a fork with a turn of its own, which the turn that asked for them waits for."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass

from ...core.design import BaseDesign
from ...core.designs.alternatives import Alternatives
from ...core.requests import check_request
from ...data.data import Data
from ...errors import AgentError, ConflictError
from ..chat.request import Request
from ..chat.run import Run

_CANCEL_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class Direction:
    """`plan` gives the layout, type, colour and mood."""

    title: str
    plan: str


class Directions:
    """`start` begins a turn on a fork."""

    def __init__(self, run: Run, request: Request, start: Callable[[BaseDesign, Request], Run]) -> None:
        self._run, self._request, self._start = run, request, start
        self._started: dict[str, Run] = {}

    def start(self, directions: Sequence[Direction], revision: str | None) -> None:
        if self._started:
            raise ConflictError("This turn has already started its directions. End it, and let the person choose.")
        design = self._run.design
        requests = [self._request_for(direction, directions) for direction in directions]
        forks = design.part(Alternatives).fork_each([direction.title for direction in directions], revision)
        for fork, request in zip(forks, requests, strict=True):
            fork.part(Data).inherit(design.part(Data))
            self._started[fork.title] = self._start(fork, request)
            self._run.turn.directions.append(fork.slug)
        self._run.announce()

    def wait(self) -> None:
        """Return once all have ended, and note those that did not finish. Cancelling the turn cancels them."""
        while wait([run.outcome for run in self._started.values()], _CANCEL_CHECK_SECONDS).not_done:
            if self._run.cancelled.is_set():
                for run in self._started.values():
                    run.cancel()
        for title, run in self._started.items():
            if run.status != "done":
                reason = run.turn.error or "It was cancelled."
                self._run.turn.note_once(f"“{title}” was not finished. {reason}", warning=True)

    def require_a_result(self) -> None:
        if self._started and all(run.status == "failed" for run in self._started.values()):
            raise AgentError("None of the directions was finished. Open one to try it again.")

    def _request_for(self, direction: Direction, among: Sequence[Direction]) -> Request:
        asked = self._request
        context = [
            f"The person asked: {asked.text}",
            asked.view,
            f"They had picked this element: {asked.element.label}" if asked.element else None,
            "Other designers are building these directions, so yours must differ from them:",
            *(f"- {other.title}: {other.plan}" for other in among if other is not direction),
            "The open design is the fork for the one direction below. Build it here, and keep the title.",
        ]
        text = check_request(f"{direction.title}: {direction.plan}")
        if permits := self._run.turn.permits:  # The plan may quote shared data, and history would keep it as a label.
            text, context = check_request(direction.title), [*context, text]
        view = "\n".join(filter(None, context))
        return Request(text, pictures=asked.pictures, view=view, is_direction=True, permits=permits)
