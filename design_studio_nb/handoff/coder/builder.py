"""Our own agent implementing a frozen design, where no coding agent is connected."""

import asyncio
import inspect
import secrets
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...agent.chat import permissions
from ...agent.chat.chat import Chat
from ...agent.chat.turn import Choice, Permission
from ...agent.chat.worker import turn_meter
from ...agent.designer.prompt import last_memory, prompt_builder_for
from ...agent.file_tools import FileTools
from ...agent.models.providers import configured
from ...agent.tools import AgentTool
from ...core.operations.declaration import BUILDER, operation
from ...core.operations.operation import Operation, Scope
from ...errors import AccessError, AgentError, UnavailableError
from ...store.steps import step
from ..freeze.freeze import Handoff
from ..project.files import ProjectFiles
from ..project.project import tracked_project
from ..terminal.command_run import ANSWER_SECONDS
from ..terminal.terminal import Terminal
from .coding_turn import CodingTurn

REPORTED_CHARACTERS = 12_000
_CHOICES = [Choice("once", "Allow", True), Choice("turn", "Allow all this turn", True), Choice("no", "Decline", False)]


class Builder:
    """It has file tools for the project, the design to read, and the shared terminal."""

    edits_directly = False

    def __init__(self, turn: CodingTurn) -> None:
        try:
            self._connection = configured(turn.settings)
        except UnavailableError as error:
            raise UnavailableError(f"No coding agent is connected, and ours cannot stand in. {error}") from error
        self.name = self._connection.label
        self._turn, self._design = turn, turn.run.design
        self._project = ProjectFiles(tracked_project(turn.folder))
        self._edits_allowed = not turn.settings.approve_edits

    def where_to_start(self) -> str:
        return f"It is frozen. Read it with read_design, and copy its assets from {self._design.path} with a command."

    def work(self, prompt: str) -> bool:
        from ...agent.llm.loop import LoopInput, converse
        from ...agent.llm.progress import Progress

        design, run, turn = self._design, self._turn.run, self._turn.run.turn
        scope = Scope("builder", "host", design.workspace, design, {FileTools: FileTools(self._project), Builder: self})
        offered = [entry for entry in design.workspace.operations().values() if "builder" in entry.via]
        job = LoopInput(
            turn=turn,
            chat=design.part(Chat).stored,
            instructions=Path(__file__).with_name("builder.md").read_text(encoding="utf-8"),
            prompt=prompt,
            tools=[AgentTool.of(entry, partial(self._use, scope)) for entry in offered],
            connection=self._connection,
            settings=self._turn.settings,
            progress=Progress(turn, run.announce, lambda _path, _text: None),
            cancelled=run.cancelled,
            prompt_builder=prompt_builder_for(
                design, turn.request, turn.id, last_memory(design, turn.id), turn.project
            ),
            meter=turn_meter(run),
            pictures=self._turn.request.pictures,
        )
        return converse(job)

    @operation("read_design", "host", via=BUILDER)
    def read_design(self, path: str = "", offset: Annotated[int, Field(ge=0)] = 0) -> str:
        """Read a text file of the design, from the character `offset`. Without a path, list the design's files."""
        handoff, files = self._design.part(Handoff), FileTools(self._design)
        revision = handoff.frozen_revision(frozen.stamp) if (frozen := handoff.state) else None
        return files.read_file(path, offset, revision) if path else files.list_files()

    @operation("run_command", "host", via=BUILDER)
    async def run_command(self, command: str, timeout: Annotated[float, Field(gt=0, le=1800)] = 300) -> str:
        """Run a bash command in the project's folder, and get its status and output. It ends at `timeout` seconds."""
        observed = ExitStack()
        observing = tracked_project(self._turn.folder).observing(self._turn.run.turn)
        command_run = self._turn.run_command(command, None, timeout, lambda: observed.enter_context(observing))
        try:
            done = await asyncio.wrap_future(command_run.done)
        finally:
            command_run.cancel()
            with observed, suppress(TimeoutError):  # What it writes until it has ended belongs to the turn.
                command_run.wait(ANSWER_SECONDS)
        shared = self._design.part(Terminal).take_shared()
        report = "\n\n".join(filter(None, [done.report(REPORTED_CHARACTERS), shared]))
        if not done.executed:
            raise AccessError(report)
        if done.status != 0:
            raise AgentError(report)
        return report

    async def _use(self, scope: Scope, entry: Operation, arguments: dict[str, Any]) -> Any:
        if entry.writes:
            await self._approve_edit(arguments)
        turn = self._turn.run.turn
        with step(turn.request[:200], author="agent", key=turn.id):
            result = entry.run(scope, arguments)
        return await result if inspect.isawaitable(result) else result

    async def _approve_edit(self, arguments: dict[str, Any]) -> None:
        path = self._project.check_path(str(arguments.get("path", "")))
        if self._edits_allowed:
            return
        detail = permissions.detail({name: value for name, value in arguments.items() if name != "path"})
        question = Permission(secrets.token_hex(8), f"Change {path}", detail, _CHOICES)
        answer = asyncio.wrap_future(permissions.ask(question))
        self._turn.tell(question)
        if (choice := await answer) == "no":
            raise AccessError("The person declined this change. Ask them what they want.")
        self._edits_allowed = choice == "turn"
