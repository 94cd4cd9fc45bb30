"""Another program's MCP server on standard input and output, called from ordinary threads."""

import asyncio
import base64
import json
import tempfile
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, TextIO, cast

from mcp import ClientSession, McpError, StdioServerParameters, stdio_client, types
from PIL import Image

from ...errors import UnavailableError
from ...kill_with_parent import tethered
from ..screen import open_picture
from .gradle import GradleCommand
from .target import ConnectionLostError, NoAnswerError

CALL_SECONDS = 30.0
_STOP_SECONDS = 6.0


class ToolServer:
    """`advice` is the next step when the server does not start or lacks a tool."""

    def __init__(self, name: str, command: GradleCommand, advice: str) -> None:
        self._name, self._command, self._advice = name, command, advice
        self._tools: set[str] = set()
        self._ready: Future[ClientSession] = Future()
        self._ended: Future[str] = Future()
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._serve())
        threading.Thread(target=self._run, name="design-studio-tools", daemon=True).start()

    def wait_until_ready(self, seconds: float, needed: tuple[str, ...]) -> None:
        try:
            self._result(self._ready, seconds)
            for tool in needed:
                self._require(tool)
        except BaseException:
            self.close()
            raise

    def text(self, tool: str, seconds: float | None = None, /, **arguments: Any) -> str:
        return _text(self._call(tool, arguments, seconds))

    def json(self, tool: str, seconds: float | None = None, /, **arguments: Any) -> Any:
        try:
            return json.loads(self.text(tool, seconds, **arguments))
        except (ValueError, RecursionError):
            raise UnavailableError(f"{self._name}'s {tool} did not return JSON. {self._advice}") from None

    def picture(self, tool: str) -> Image.Image:
        for block in self._call(tool, {}, None).content:
            if isinstance(block, types.ImageContent):
                with suppress(ValueError):
                    return open_picture(base64.b64decode(block.data))
        raise UnavailableError(f"{self._name}'s {tool} returned no image. {self._advice}")

    def check(self) -> None:
        if self._ended.done():
            raise self._stopped()

    def close(self) -> None:
        with suppress(RuntimeError):  # Its loop is closed if it has ended already.
            self._loop.call_soon_threadsafe(lambda: self._task.cancelling() or self._task.cancel())
        wait([self._ended], _STOP_SECONDS)

    def _require(self, tool: str) -> None:
        if tool not in self._tools:
            raise UnavailableError(f"{self._name}'s MCP server has no {tool} tool. {self._advice}")

    def _call(self, tool: str, arguments: dict[str, Any], seconds: float | None) -> types.CallToolResult:
        self.check()
        self._require(tool)

        def masked(said: str) -> str:
            """What was typed may be a password."""
            return (said.replace(arguments["text"], "…") if arguments.get("text") else said)[:600]

        try:
            call = asyncio.run_coroutine_threadsafe(self._ready.result().call_tool(tool, arguments), self._loop)
            result: types.CallToolResult = self._result(call, seconds or CALL_SECONDS)
        except UnavailableError:
            raise
        except Exception as error:
            if isinstance(error, McpError) and error.error.code != types.CONNECTION_CLOSED:
                raise UnavailableError(f"{self._name} refused {tool}: {masked(str(error))}. {self._advice}") from None
            self.close()
            raise self._stopped() from error
        if result.isError:
            raise UnavailableError(f"{self._name} could not do {tool}: {masked(_text(result))}")
        return result

    def _result(self, future: "Future[Any]", seconds: float) -> Any:
        wait([future, self._ended], seconds, FIRST_COMPLETED)
        if future.done():
            return future.result()
        self.check()
        self.close()
        raise NoAnswerError(f"{self._name} gave no answer in {seconds:g} s and was stopped. {self._advice}")

    def _stopped(self) -> ConnectionLostError:
        said = self._ended.result() if self._ended.done() else ""
        return ConnectionLostError(f"{self._name}'s MCP server stopped{f': {said}' if said else '.'} {self._advice}")

    def _run(self) -> None:
        with tempfile.TemporaryFile("w+", errors="replace") as self._errors:
            # However it ends, those who wait are told what the server printed.
            with suppress(Exception, asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
            self._errors.seek(0)
            self._ended.set_result(" ".join(self._errors.read()[-600:].split()))
        self._loop.close()

    async def _serve(self) -> None:
        program, *arguments = tethered(self._command.argv)
        launch = StdioServerParameters(
            command=program,
            args=arguments,
            env=self._command.environment,
            cwd=self._command.folder,
            encoding_error_handler="replace",
        )
        async with stdio_client(launch, cast(TextIO, self._errors)) as streams, ClientSession(*streams) as session:
            await session.initialize()
            self._tools = {tool.name for tool in (await session.list_tools()).tools}
            self._ready.set_result(session)
            await asyncio.Event().wait()


def _text(result: types.CallToolResult) -> str:
    return "\n".join(block.text for block in result.content if isinstance(block, types.TextContent))
