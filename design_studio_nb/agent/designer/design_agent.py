"""One turn of the design agent."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ... import settings
from ...checks.checks import Checks
from ...core.design import BaseDesign
from ...core.operations.operation import Operation, Scope
from ...editing.edit_request import EditRequest
from ...editing.element import Element
from ...errors import ConflictError, NotFoundError, StudioError
from ...store.adopt import PAGE_SUFFIXES
from ...store.steps import step
from ..chat.attachments import Image
from ..chat.chat import Chat, Draft
from ..chat.new_request import new_request
from ..chat.request import Request
from ..chat.run import Run
from ..chat.storage import Clock, Memory
from ..chat.worker import start_turn, turn_meter
from ..deck.deck import Deck
from ..models.providers import configured
from ..notebook.proposals import Proposals
from ..notebook.turn_sight import TurnSight
from ..tools import AgentTool
from ..usage.meter import Meter
from .briefing import briefing, is_blank, quote_data_page
from .directions import Directions
from .prompt import agent_operations, design_instructions, last_memory, prompt_builder_for, user_prompt
from .repairs import NewFindings
from .turn_tools import TurnTools


def ask(
    design: BaseDesign,
    request: str,
    element: Element | None = None,
    *,
    queue: bool = False,
    view: str | None = None,
    images: Sequence[Image] = (),
) -> Run:
    """Start a turn. While another runs, wait for it if `queue`, else raise. `view` says what the person sees."""
    return start_turn(DesignAgent(design, new_request(design, request, element, images, view)), queue)


def apply_edit_request(design: BaseDesign) -> Run:
    """Start a turn that applies the requests parked in EDIT_REQUEST.md, and clears them once it has."""
    if (parked := design.part(EditRequest).read()) is None:
        raise NotFoundError("No request has been saved. Select an element and choose Save for later.")
    chat = design.part(Chat)
    if any((sent := chat.stored.request(run.turn)) and sent.parked == parked for run in list(chat.runs)):
        raise ConflictError("The saved requests are already being applied.")
    request = replace(new_request(design, "Apply the saved edit requests."), parked=parked)
    return start_turn(DesignAgent(design, request), queue=True)


class DesignAgent:
    def __init__(self, design: BaseDesign, request: Request, within: Meter | None = None) -> None:
        design.folder.require_writable()
        if request.parked and not (design.part(EditRequest).read() or "").startswith(request.parked):
            raise ConflictError("Those saved requests were applied, changed or discarded since.")
        self._settings = settings.load()
        self._connection = configured(self._settings)
        self.request = replace(request, agent="designer")
        self.run = Run(design, self.request.new_turn())
        self.run.turn.model = self._connection.label
        self._parked = request.parked
        self._meter = turn_meter(self.run, within)
        self._directions = Directions(self.run, request, self._start_direction)
        self._tools = TurnTools(self.run, None if request.is_direction else self._directions)
        self._sight = TurnSight(self.run)
        self._clock = Clock()
        self._draft: str | None = None

    def take_turn(self) -> bool:
        run, design, turn = self.run, self.run.design, self.run.turn
        memory = last_memory(design, turn.id)
        self._clock = memory.clock if memory else Clock()
        shared = self._sight.begin()
        context = "\n\n".join(filter(None, [self._begin(memory), shared]))
        run.announce()

        from ..llm.loop import LoopInput, converse
        from ..llm.progress import Progress

        parked = self._parked and design.workspace.part(Deck).rewrite(self._parked)
        builder = prompt_builder_for(design, "\n".join(filter(None, [turn.request, parked])), turn.id, memory)
        job = LoopInput(
            turn=turn,
            chat=design.part(Chat).with_sight(self._sight.permits),
            instructions=design_instructions(),
            prompt=user_prompt(design, context, turn.request, parked or self.request.cells),
            tools=[AgentTool.of(entry, self._use) for entry in agent_operations(design.workspace, self._sight.permits)],
            connection=self._connection,
            settings=self._settings,
            progress=Progress(turn, run.announce, self._show_draft, self._store_progress),
            cancelled=run.cancelled,
            prompt_builder=builder,
            meter=self._meter,
            pictures=self.request.pictures,
            record_capture=self._sight.record_capture,
        )
        try:
            done = converse(job, NewFindings(run))
        finally:
            self._clock = builder.clock
            self._end_draft()
            self._directions.wait()
            turn.usage = self._meter.usage
        self._directions.require_a_result()
        return done and not (turn.directions and run.cancelled.is_set())

    def finish(self) -> Memory | None:
        design, turn = self.run.design, self.run.turn
        if self._parked and turn.status == "done" and turn.files:
            design.part(EditRequest).settle(self._parked)
        with suppress(StudioError):  # The design may be gone, and the chat should still say what happened.
            if turn.after_step:
                return Memory(design.stamp, self._clock)
        return None

    def _start_direction(self, fork: BaseDesign, request: Request) -> Run:
        return start_turn(DesignAgent(fork, request, self._meter), queue=True)

    def _begin(self, memory: Memory | None) -> str:
        """Store the turn as running, and return what the agent is told of the design."""
        design, turn, file_tools = self.run.design, self.run.turn, self._tools.file_tools
        with design.folder.writing():
            turn.status, turn.after_step = "running", len(design.history)
            if design.request is None and is_blank(design):
                design.update_record(request=turn.request)
            context = briefing(design, file_tools, memory, None, self.request.view, turn.request)
            if self.request.element:
                quoted, files = self.request.element.quote(design)
                context += f"\n\n{quoted}"
                for path in files:
                    file_tools.note_read(path)
            elif page := quote_data_page(design, file_tools, self.request.view):
                context += f"\n\n{page}"
            design.part(Chat).stored.save(turn)
        return context

    def _use(self, entry: Operation, arguments: dict[str, Any]) -> Any:
        design, turn, file_tools = self.run.design, self.run.turn, self._tools.file_tools
        parts = [file_tools, self._tools, self._sight, Proposals(self.run), Checks(design, self._sight.take_capture)]
        scope = Scope("agent", "edit", design.workspace, design, {type(part): part for part in parts})
        try:
            with step(turn.request[:200], author="agent", key=turn.id):
                result = file_tools.observe(lambda: entry.call(scope, arguments))
        finally:
            if entry.name == "write_file" and arguments.get("path") == self._draft:
                self._end_draft()
        return "Done." if result is None else result

    def _store_progress(self) -> None:
        """If the kernel stops, the chat still shows what was done, what it cost, and which directions were started."""
        with suppress(StudioError):  # The turn goes on. If the disk is at fault, its end says so.
            self.run.design.part(Chat).stored.save(replace(self.run.turn, usage=self._meter.usage))

    def _show_draft(self, path: str, text: str) -> None:
        if path.lower().endswith(PAGE_SUFFIXES):
            self._draft = path
            self.run.design.part(Chat).drafted.emit(Draft(path, text))

    def _end_draft(self) -> None:
        if self._draft:
            self.run.design.part(Chat).drafted.emit(Draft(self._draft, None))
            self._draft = None
