"""One turn of the design agent, running on a thread of its own."""

import asyncio
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from ... import settings
from ...core.operations.table import AGENT, Operation, Operations, Scope, operation
from ...editing.edit_request import check_request
from ...editing.element import Element
from ...editing.picker.quoting import element_label
from ...errors import AgentError, ConflictError, InvalidInputError, StudioError
from ...store.adopt import PAGE_SUFFIXES
from ...store.steps import step
from ..designer.briefing import briefing, is_blank
from ..designer.prompt import agent_operations, last_memory, prompt_builder_for, user_prompt
from ..designer.repairs import new_findings
from ..file_tools import FileTools
from ..models.providers import configured
from ..tools import AgentTool
from ..usage.meter import Meter
from .attachments import Image, pictures
from .chat import Draft, TurnInfo
from .storage import Clock, Memory
from .turn import Permission, Status, ToolUse, Turn, Usage

if TYPE_CHECKING:
    from ...design import Design

_QUEUE_SECONDS = 0.1


class Run(Operations):
    """What `design.ask` returns. Wait for it, or `await` it.

    >>> run = design.ask("Make it warmer").wait()
    >>> run.summary, run.files, run.usage.cost
    >>> run.undo()
    """

    def __init__(
        self,
        design: "Design",
        request: str,
        element: Element | None,
        *,
        queue: bool,
        view: str | None = None,
        parked: str | None = None,
        images: Sequence[Image] = (),
    ) -> None:
        if element and element.design is not design:
            raise InvalidInputError(f"That element belongs to {element.design.slug}, not to {design.slug}.")
        self.design = design
        """The design that it works on. A request for a new screen moves it to a new one."""
        self.turn = Turn(
            design.workspace.deck.rewrite(check_request(request)),
            element_label(element) if element else None,
        )
        self._element, self._view, self._parked = element, view, parked
        self._clock = Clock()
        self._images = pictures(design, self.turn.request, images)
        self.turn.images = [picture.name for picture in self._images]
        self._settings = settings.load()
        self._file_tools = FileTools(design)
        self._cancelled = threading.Event()
        self._outcome: Future[Run] = Future()
        self._outcome.set_running_or_notify_cancel()
        self._draft: str | None = None
        self._origin: tuple[Design, str] | None = None
        with design.folder.repository.locked():
            self.turn.model = self._admit()
            self._lock: FileLock | None = None if design.chat.runs else design.chat.claim()
            if self._lock is None and not queue:
                raise ConflictError(f"The agent is already working on {design.slug}. Wait for that turn or cancel it.")
            self.turn.status = "running" if self._lock else "queued"
            design.chat.runs.append(self)
        self._announce()
        threading.Thread(target=self._work, name="design-studio-turn", daemon=True).start()

    @classmethod
    def of(cls, scope: Scope) -> "Run":
        return scope.design.chat.runs[0]

    @property
    def status(self) -> Status:
        return self.turn.status

    @property
    def summary(self) -> str:
        """The agent's closing words, or its question."""
        return self.turn.summary

    @property
    def files(self) -> list[str]:
        return [file.path for file in self.turn.files]

    @property
    def usage(self) -> Usage:
        return self.turn.usage

    def wait(self, timeout: float | None = None) -> "Run":
        """Return the run once it is done or cancelled. Raise its error if it failed, or TimeoutError."""
        try:
            return self._outcome.result(timeout)
        except TimeoutError:
            raise TimeoutError(f"The turn is still running after {timeout} s. Wait again, or cancel it.") from None

    def __await__(self) -> Generator[Any, None, "Run"]:
        return asyncio.wrap_future(self._outcome).__await__()

    def cancel(self) -> None:
        """Stop the turn. The files that it finished stay, and `undo` takes them back."""
        self._cancelled.set()

    @property
    def permission(self) -> Permission | None:
        """The request that the agent is waiting on, if any."""
        return next((item for item in self.turn.items if isinstance(item, Permission) and item.chosen is None), None)

    def answer(self, choice: str) -> None:
        """Answer `permission` with the id of one of its choices."""
        self.design.chat.answer(self.turn.id, self.permission.id if self.permission else "", choice)

    def undo(self) -> None:
        """Take back this turn alone, keeping later edits. On a conflict it raises and changes nothing."""
        if self._cancelled.is_set():
            self._outcome.exception()
        self._take_back()

    def _take_back(self) -> None:
        self.design.chat.undo(self.turn.id)

    def info(self) -> TurnInfo:
        return self.design.chat.describe(self.turn)

    @operation("new_design", "edit", via=AGENT)
    def _new_design(self, title: str) -> str:
        """Start a separate design for an unrelated screen. All your later calls act on it. Call this before writing."""
        old = self.design
        if old.chat.touched(self.turn):
            raise ConflictError("You have already changed this design in this turn. Finish here, and ask the person.")
        if is_blank(self._file_tools):
            old.set_title(title)
            return "The open design is still blank, so it now has that title. Build in it."
        return self._move(lambda: old.workspace.create_titled(title, self.turn.request))

    @operation("new_alternative", "edit", via=AGENT)
    def _new_alternative(self, title: str, revision: str | None = None) -> str:
        """Fork the design as it was when this turn began, or at a revision, to try another direction in the fork.

        Your later calls act on the fork. For several directions, finish one and then call this again.
        """
        origin, start = self._origin = self._origin or (self.design, f"r{self.turn.after_step}")
        return self._move(lambda: origin.fork(title, revision or start))

    @operation("start_from", "edit", writes=True, via=AGENT)
    def _start_from(self, revision: str) -> str:
        """Make the files those of an old revision, such as r3, to build on it. The later revisions stay in history."""
        folder = self.design.folder
        with folder.writing():
            changes = folder.repository.changes(folder.sync().tree, folder.journal.find(revision).tree)
            files = {path: folder.repository.blob(blob) if blob else None for path, (_, blob) in changes.items()}
            folder.write(files, f"Started from {revision}")
        return f"The files are now those of {revision}. Read them again before editing."

    def _move(self, make: Callable[[], "Design"]) -> str:
        """Continue in a new design. Where the turn has changed something, a finished copy of it stays to be undone."""
        old, left = self.design, self.design.chat.touched(self.turn)
        with old.folder.repository.locked():
            new = make()
            held, self._lock = self._lock, new.chat.claim()
        if left:
            old.chat.stored.save(replace(self.turn, status="done", files=left, items=self.turn.items[:-1]))
        else:
            old.chat.stored.forget(self.turn)
        self.design, self._file_tools, self.turn.after_step = new, FileTools(new), len(new.history)
        new.chat.runs.append(self)
        new.chat.stored.save(self.turn)
        old.chat.runs.remove(self)
        if held:
            held.release()
        old.chat.moved.emit(new)
        return briefing(self._file_tools, None, None, None)

    @operation("offer_freeze", "edit", via=AGENT)
    def _offer_freeze(self) -> None:
        """Offer the person buttons to go on refining, freeze, or freeze and implement.

        Call it when a round of work is complete, such as a whole screen. Do not call it after a small edit.
        """
        self.turn.offers_freeze = True

    def _admit(self) -> str:
        """Raise unless the turn can run, and name who will take it."""
        with self.design.folder.writing():
            self._connection = configured(self._settings)
        return self._connection.label

    def _work(self) -> None:
        messages, failure = None, None
        try:
            if self._wait_for_turn():
                messages = self._converse()
        except StudioError as error:
            failure = error
        except Exception as error:  # Whatever went wrong, the turn must end and its waiters must hear of it.
            failure = AgentError(f"The turn failed unexpectedly: {error!r}")
            failure.__cause__ = error
        try:
            self._finish(messages, failure)
        except StudioError as error:
            failure = failure or error
            self.turn.status, self.turn.error = "failed", str(failure)
        finally:
            if self._lock:
                self._lock.release()
            self.design.chat.runs.remove(self)
            self._announce()
            if failure:
                self._outcome.set_exception(failure)
            else:
                self._outcome.set_result(self)

    def _wait_for_turn(self) -> bool:
        while self._lock is None and not self._cancelled.wait(_QUEUE_SECONDS):
            if self.design.chat.runs[0] is self:
                self._lock = self.design.chat.claim()
        return not self._cancelled.is_set()

    def _converse(self) -> str | None:
        design, chat, turn = self.design, self.design.chat.stored, self.turn
        with design.folder.writing():
            turn.status, turn.after_step = "running", len(design.history)
            memory = last_memory(design, turn.id)
            self._clock = memory.clock if memory else Clock()
            self._file_tools.seen = memory.seen if memory else {}
            if design.request is None and is_blank(self._file_tools):
                design.update_record(request=turn.request)
            context = briefing(self._file_tools, memory, self._element, self._view)
            chat.save(turn)
        self._announce()

        from ..llm.loop import LoopInput, converse
        from ..llm.progress import Progress

        parked = self._parked and design.workspace.deck.rewrite(self._parked)
        prompt = user_prompt(context, turn.request, parked)
        tools = [
            AgentTool(entry.name, entry.description, entry.arguments.model_json_schema(), partial(self._use, entry))
            for entry in agent_operations()
        ]
        progress = Progress(turn, self._announce, self._show_draft)
        prompt_builder = prompt_builder_for(design, "\n".join(filter(None, [turn.request, parked])), turn.id, memory)
        model, chosen, meter = self._connection, self._settings, self._meter()
        job = LoopInput(
            turn, chat, prompt, tools, model, chosen, progress, self._cancelled, prompt_builder, meter, self._images
        )
        try:
            return converse(job, lambda: new_findings(self.design, turn))
        finally:
            self._clock = prompt_builder.clock

    def _meter(self) -> Meter:
        return Meter("turn", lambda: (str(self.design.workspace.path), self.design.slug), self.turn.id)

    def _use(self, entry: Operation, arguments: dict[str, Any]) -> Any:
        scope = Scope("agent", "edit", self.design.workspace, self.design, file_tools=self._file_tools)
        try:
            with (
                step(self.turn.request[:200], author="agent", key=self.turn.id),
                self._file_tools.knowing_what_it_creates(),
            ):
                result = entry.call(scope, arguments)
        finally:
            if entry.name == "write_file" and arguments.get("path") == self._draft:
                self._end_draft()
        return "Done." if result is None else result

    def _show_draft(self, path: str, text: str) -> None:
        if path.lower().endswith(PAGE_SUFFIXES):
            self._draft = path
            self.design.chat.drafted.emit(Draft(path, text))

    def _end_draft(self) -> None:
        if self._draft:
            self.design.chat.drafted.emit(Draft(self._draft, None))
            self._draft = None

    def _finish(self, messages: str | None, failure: StudioError | None) -> None:
        turn, chat, started = self.turn, self.design.chat, self.turn.after_step > 0
        self._end_draft()
        for item in turn.items:
            if isinstance(item, ToolUse) and item.status == "running":
                item.status = "failed"
        turn.thinking, turn.error = False, str(failure) if failure else None
        turn.files = chat.touched(turn) if started else []
        turn.status = "failed" if failure else "cancelled" if messages is None else "done"
        if self._parked and turn.status == "done" and turn.files:
            self.design.edit_request.settle(self._parked)
        memory = None
        with suppress(StudioError):  # The design may be gone, and the chat should still say what happened.
            if started and not turn.by_coder:
                memory = Memory(self.design.stamp, self._file_tools.seen, messages, self._clock)
        chat.stored.save(turn, memory)

    def _announce(self) -> None:
        self.design.chat.updated.emit(self.turn)

    def __repr__(self) -> str:
        detail = self.turn.error or self.summary or self.turn.request
        return f"<Run {self.status}{', changed ' + ', '.join(self.files) if self.files else ''}: {detail[:200]}>"
