"""The shared terminal in the shape that ACP gives terminals."""

import asyncio
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from acp import RequestError, schema

from ...errors import StudioError
from ..terminal.command_run import CommandRun

NEVER_EXECUTED = 126
"""The shell's own status for a command that could not be run."""

RunCommand = Callable[[str, Path | None], CommandRun]


class Terminals:
    """Each of the agent's terminals is one command in the shared one, so they run one after another."""

    def __init__(self) -> None:
        self.run_command: RunCommand | None = None
        self._command_runs: dict[str, tuple[CommandRun, int | None]] = {}

    @property
    def commanding(self) -> bool:
        return any(not command_run.done.done() for command_run, _ in self._command_runs.values())

    def end_commands(self) -> None:
        for command_run, _ in self._command_runs.values():
            command_run.cancel()

    async def create_terminal(
        self,
        session_id: str,
        command: str,
        args: list[str] | None = None,
        env: list[schema.EnvVariable] | None = None,
        cwd: str | None = None,
        output_byte_limit: int | None = None,
        **_: Any,
    ) -> schema.CreateTerminalResponse:
        if self.run_command is None:
            raise RequestError(-32600, "The terminal can be used only during a turn.")
        # Without arguments, agents send a whole command line. Variables are spelled out, so that approval covers them.
        lines = [f"export {shlex.quote(item.name)}={shlex.quote(item.value)}" for item in env or []]
        lines.append(shlex.join([command, *args]) if args else command)
        try:
            command_run = self.run_command("\n".join(lines), Path(cwd) if cwd else None)
        except StudioError as error:
            raise RequestError(-32602, str(error)) from error
        self._command_runs[command_run.command.id] = (command_run, output_byte_limit)
        return schema.CreateTerminalResponse(terminal_id=command_run.command.id)

    async def terminal_output(self, session_id: str, terminal_id: str, **_: Any) -> schema.TerminalOutputResponse:
        command_run, limit = self._find(terminal_id)
        command, over = command_run.command, command_run.done.done()
        if over and not command.executed:
            output, truncated = command.report(), False
        else:
            data = (command.output + (f"\n[{command.note}]" if command.note else "")).encode()
            cut = 0 if limit is None else max(len(data) - limit, 0)
            output, truncated = data[cut:].decode(errors="ignore"), command.truncated or cut > 0
        status = schema.TerminalExitStatus(exit_code=_exit_code(command_run)) if over else None
        return schema.TerminalOutputResponse(output=output, truncated=truncated, exit_status=status)

    async def wait_for_terminal_exit(
        self, session_id: str, terminal_id: str, **_: Any
    ) -> schema.WaitForTerminalExitResponse:
        command_run = self._find(terminal_id)[0]
        await asyncio.wrap_future(command_run.done)
        return schema.WaitForTerminalExitResponse(exit_code=_exit_code(command_run))

    async def kill_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        command_run = self._find(terminal_id)[0]
        command_run.cancel()
        await asyncio.wrap_future(command_run.done)

    async def release_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        await self.kill_terminal(session_id, terminal_id)
        self._command_runs.pop(terminal_id, None)

    def _find(self, terminal_id: str) -> tuple[CommandRun, int | None]:
        if terminal_id not in self._command_runs:
            raise RequestError(-32602, f"There is no terminal {terminal_id!r}. It may have been released.")
        return self._command_runs[terminal_id]


def _exit_code(command_run: CommandRun) -> int:
    return NEVER_EXECUTED if command_run.command.status is None else command_run.command.status
