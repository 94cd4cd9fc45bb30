"""Our own agent implementing a frozen design, where no coding agent is connected."""

import asyncio
import inspect
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from ...agent.chat import permissions
from ...agent.chat.turn import Choice, Permission
from ...agent.designer.prompt import last_memory, prompt_builder_for
from ...agent.models.providers import configured
from ...agent.tools import AgentTool
from ...errors import AccessError, InvalidInputError, UnavailableError
from ..project.files import ProjectFiles
from ..project.project import tracked_project
from .coder import CoderRun

REPORTED_CHARACTERS = 12_000
_WRITERS = ("write_file", "edit_file")
_CHOICES = [Choice("once", "Allow", True), Choice("turn", "Allow all this turn", True), Choice("no", "Decline", False)]


class BuilderRun(CoderRun):
    """It has file tools for the project, the design to read, and the shared terminal."""

    _edits_allowed = False

    def _admit(self) -> str:
        try:
            self._connection = configured(self._settings)
        except UnavailableError as error:
            raise UnavailableError(f"No coding agent is connected, and ours cannot stand in. {error}") from error
        self.turn.by_coder = self.turn.in_project = True
        return self._connection.label

    def _drive(self, folder: Path) -> bool:
        from ...agent.llm.loop import LoopInput, converse
        from ...agent.llm.progress import Progress

        self._files = files = ProjectFiles(tracked_project(folder), self.turn.request[:200], self.turn.id)
        functions = files.list_files, files.read_file, files.write_file, files.edit_file
        job = LoopInput(
            self.turn,
            self.design.chat.stored,
            self._prompt(),
            [self._tool(function) for function in (*functions, self.read_design, self.run_command)],
            self._connection,
            self._settings,
            Progress(self.turn, self._announce, lambda _path, _text: None),
            self._cancelled,
            prompt_builder_for(self.design, self.turn.request, self.turn.id, last_memory(self.design, self.turn.id)),
            self._meter(),
            self._images,
            role="handoff/coder/builder.md",
        )
        return converse(job) is not None

    def _where_to_start(self) -> str:
        return f"It is frozen. Read it with read_design, and copy its assets from {self.design.path} with a command."

    def read_design(self, path: str = "", offset: Annotated[int, Field(ge=0)] = 0) -> str:
        """Read a text file of the design, from the character `offset`. Without a path, list the design's files."""
        frozen = self.design.handoff.state
        revision = self.design.handoff.frozen_revision(frozen.stamp) if frozen else None
        return self._file_tools.read_file(path, offset, revision) if path else self._file_tools.list_files()

    async def run_command(self, command: str, timeout: Annotated[float, Field(gt=0, le=1800)] = 300) -> str:
        """Run a bash command in the project's folder, and get its status and output. It ends at `timeout` seconds."""
        command_run = self._command(command, None, timeout)
        try:
            done = await asyncio.wrap_future(command_run.done)
        finally:
            command_run.cancel()
        report = "\n\n".join(filter(None, [done.report(REPORTED_CHARACTERS), self.design.terminal.take_shared()]))
        if not done.executed:
            raise AccessError(report)
        await asyncio.to_thread(self._files.sync)
        return report

    def _tool(self, function: Callable[..., Any]) -> AgentTool:
        adapter: TypeAdapter[Any] = TypeAdapter(function)  # type: ignore[arg-type]

        async def call(arguments: dict[str, Any]) -> Any:
            if function.__name__ in _WRITERS:
                await self._approve_edit(arguments)
            try:
                result = adapter.validate_python(arguments)
            except ValidationError as error:
                faults = "; ".join(f"{item['loc'][0]}: {item['msg']}" for item in error.errors()[:5])
                raise InvalidInputError(f"{function.__name__} got bad arguments. {faults}.") from None
            return await result if inspect.isawaitable(result) else result

        return AgentTool(function.__name__, inspect.getdoc(function) or "", adapter.json_schema(), call)

    async def _approve_edit(self, arguments: dict[str, Any]) -> None:
        path = self._files.inside(str(arguments.get("path", "")))
        if self._edits_allowed or not self._settings.approve_edits:
            return
        detail = permissions.detail({name: value for name, value in arguments.items() if name != "path"})
        question = Permission(secrets.token_hex(8), f"Change {path}", detail, _CHOICES)
        answer = asyncio.wrap_future(permissions.ask(question))
        self._tell(question)
        if (choice := await answer) == "no":
            raise AccessError("The person declined this change. Ask them what they want.")
        self._edits_allowed = choice == "turn"
