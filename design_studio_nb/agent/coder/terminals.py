"""The shared terminal in the shape that ACP gives terminals."""

import asyncio
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from acp import RequestError, schema

from ...errors import StudioError
from ..terminal.errand import Errand

NEVER_EXECUTED = 126
"""The shell's own status for a command that could not be run."""

RunCommand = Callable[[str, Path | None], Errand]


class Terminals:
    """Each of the agent's terminals is one command in the shared one, so they run one after another."""

    def __init__(self) -> None:
        self.run_command: RunCommand | None = None
        self._errands: dict[str, tuple[Errand, int | None]] = {}

    @property
    def commanding(self) -> bool:
        return any(not errand.done.done() for errand, _ in self._errands.values())

    def end_commands(self) -> None:
        for errand, _ in self._errands.values():
            errand.cancel()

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
            errand = self.run_command("\n".join(lines), Path(cwd) if cwd else None)
        except StudioError as error:
            raise RequestError(-32602, str(error)) from error
        self._errands[errand.command.id] = (errand, output_byte_limit)
        return schema.CreateTerminalResponse(terminal_id=errand.command.id)

    async def terminal_output(self, session_id: str, terminal_id: str, **_: Any) -> schema.TerminalOutputResponse:
        errand, limit = self._find(terminal_id)
        command, over = errand.command, errand.done.done()
        if over and not command.executed:
            output, truncated = command.report(), False
        else:
            data = (command.output + (f"\n[{command.note}]" if command.note else "")).encode()
            cut = 0 if limit is None else max(len(data) - limit, 0)
            output, truncated = data[cut:].decode(errors="ignore"), command.truncated or cut > 0
        status = schema.TerminalExitStatus(exit_code=_exit_code(errand)) if over else None
        return schema.TerminalOutputResponse(output=output, truncated=truncated, exit_status=status)

    async def wait_for_terminal_exit(
        self, session_id: str, terminal_id: str, **_: Any
    ) -> schema.WaitForTerminalExitResponse:
        errand = self._find(terminal_id)[0]
        await asyncio.wrap_future(errand.done)
        return schema.WaitForTerminalExitResponse(exit_code=_exit_code(errand))

    async def kill_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        errand = self._find(terminal_id)[0]
        errand.cancel()
        await asyncio.wrap_future(errand.done)

    async def release_terminal(self, session_id: str, terminal_id: str, **_: Any) -> None:
        await self.kill_terminal(session_id, terminal_id)
        self._errands.pop(terminal_id, None)

    def _find(self, terminal_id: str) -> tuple[Errand, int | None]:
        if terminal_id not in self._errands:
            raise RequestError(-32602, f"There is no terminal {terminal_id!r}. It may have been released.")
        return self._errands[terminal_id]


def _exit_code(errand: Errand) -> int:
    return NEVER_EXECUTED if errand.command.status is None else errand.command.status
