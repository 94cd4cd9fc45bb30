"""A running coding agent and its one session, kept between turns so that it remembers them."""

import asyncio
import atexit
import base64
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, cast

import acp
from acp import schema

from ...agent.chat.turn import Turn
from ...agent.models.vision import Picture, media_type
from ...environment import child_environment
from ...errors import AgentError
from ...kill_with_parent import end_descendants
from ..terminal import shell
from .catalogue import CoderProgram
from .listener import Listener
from .mcp_command import RECEIPT_VARIABLE
from .terminals import RunCommand

START_SECONDS = 90
CANCEL_SECONDS = 5
IDLE_SECONDS = 900
_SERVER_START_SECONDS = 45
_TICK_SECONDS = 0.07
_LONGEST_MESSAGE = 64 * 1024 * 1024
_KEPT_ERROR_BYTES = 1500


@dataclass(frozen=True)
class Launch:
    """`server` is the name and command of our MCP server, and `environment` is what that needs."""

    coder: CoderProgram
    folder: Path
    server: tuple[str, tuple[str, ...]]
    environment: tuple[tuple[str, str], ...]
    own_folder: bool
    """The folder is the Studio's, not a project. It holds nobody else's files, and no work can be done in it."""


@dataclass(frozen=True)
class Prompt:
    turn: Turn
    text: str
    changed: Callable[[], None]
    cancelled: threading.Event
    silence_seconds: float
    run_command: RunCommand
    images: Sequence[Picture] = ()
    """An agent that takes no images gets links to them as files, which last for the turn."""


class _Process:
    def __init__(self, launch: Launch) -> None:
        self.launch = launch
        self.lock = asyncio.Lock()
        self._listener = Listener()
        self._child: asyncio.subprocess.Process | None = None
        self._errors = b""
        self._idle: asyncio.TimerHandle | None = None
        self._receipt = Path(gettempdir(), f"design-studio-tools-{secrets.token_hex(16)}")

    async def prompt(self, prompt: Prompt) -> bool:
        name = self.launch.coder.name
        if self._idle:
            self._idle.cancel()
        self._listener.begin(prompt.turn, prompt.changed)
        self._listener.run_command = prompt.run_command
        self._started = self._child is not None and self._child.returncode is None
        working = asyncio.ensure_future(self._ask(prompt))
        try:
            reason = await self._supervise(working, prompt)
        except Exception as error:
            working.cancel()
            ended = self._child is not None and await self._has_ended(self._child)
            self.stop()
            if isinstance(error, AgentError):
                raise
            output = self._errors.decode(errors="replace").strip()
            cause = f"stopped unexpectedly. {output}" if ended else f"failed: {error}. Check that it is signed in."
            raise AgentError(f"{name} {cause}".strip()) from error
        finally:
            self._listener.run_command = None
            self._listener.withdraw_requests()
            self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.stop)
        if reason not in ("end_turn", "cancelled"):
            raise AgentError(f"{name} stopped before it finished ({reason.replace('_', ' ')}). Ask it to go on.")
        if reason == "end_turn" and not (self._receipt.exists() or self._listener.used_our_tools):
            self._report_missing_tools(prompt.turn)
        return reason == "end_turn"

    def _report_missing_tools(self, turn: Turn) -> None:
        missing = f"{self.launch.coder.name} did not load the Studio's tools"
        if self.launch.own_folder:
            self.stop()  # An agent starts its MCP servers only once, so the next turn needs a new one.
            outcome = "so it could not read or change the design. Check that its settings allow MCP servers."
        else:
            outcome = "so it had only the files. Check that it trusts this project and allows MCP servers."
        turn.note_once(f"{missing}, {outcome}", warning=True)

    def stop(self) -> None:
        child, self._child = self._child, None
        self._receipt.unlink(missing_ok=True)
        if child and child.returncode is None:
            end_descendants(child.pid)
            with suppress(ProcessLookupError):
                child.kill()

    async def _supervise(self, working: "asyncio.Future[str]", prompt: Prompt) -> str:
        cancelled_at = None
        while not (await asyncio.wait([working], timeout=_TICK_SECONDS))[0]:
            self._listener.report()
            limit = prompt.silence_seconds if self._started else min(START_SECONDS, max(prompt.silence_seconds, 10))
            if self._child and self._child.returncode is not None:
                raise ConnectionError("it exited")
            if prompt.cancelled.is_set() and cancelled_at is None:
                cancelled_at = time.monotonic() - (0 if self._started else CANCEL_SECONDS)
                self._listener.withdraw_requests()
                if self._started:
                    await self._connection.cancel(session_id=self._session)
            if cancelled_at is not None and time.monotonic() - cancelled_at >= CANCEL_SECONDS:
                working.cancel()
                self.stop()
                return "cancelled"
            if self._listener.silence > limit:
                raise AgentError(f"{self.launch.coder.name} said nothing for {limit:g} s and was stopped. Try again.")
        return "cancelled" if cancelled_at is not None else working.result()

    async def _ask(self, prompt: Prompt) -> str:
        if not self._started:
            await self._start()
        with TemporaryDirectory(prefix="design-studio-images-") as folder:
            blocks = [schema.TextContentBlock(type="text", text=prompt.text), *self._images(prompt, Path(folder))]
            return (await self._connection.prompt(session_id=self._session, prompt=blocks)).stop_reason

    def _images(self, prompt: Prompt, folder: Path) -> Iterator[Any]:
        for number, part in enumerate((part for image in prompt.images for part in image.parts), 1):
            kind = media_type(part)
            if self._takes_images:
                yield schema.ImageContentBlock(type="image", data=base64.b64encode(part).decode(), mime_type=kind)
                continue
            (file := folder / f"image-{number}.{kind.removeprefix('image/')}").write_bytes(part)
            name = self.launch.coder.name
            prompt.turn.note_once(
                f"{name} takes no images in a request, so it got them as files to open.", warning=True
            )
            yield schema.ResourceContentBlock(type="resource_link", name=file.name, uri=file.as_uri(), mime_type=kind)

    async def _start(self) -> None:
        launch, pipe = self.launch, asyncio.subprocess.PIPE
        # Gemini CLI starts no MCP server in a folder that it does not trust. Trusting a project is up to the person.
        trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true"} if launch.own_folder else {}
        self.stop()
        self._listener.used_our_tools = False
        # In a session of its own, so that interrupting the kernel does not end it.
        child = self._child = await asyncio.create_subprocess_exec(
            *launch.coder.command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            cwd=launch.folder,
            env=trust | child_environment() | {"PWD": str(launch.folder)},
            limit=_LONGEST_MESSAGE,
            start_new_session=True,
        )
        self._draining = asyncio.ensure_future(self._keep_errors(cast(asyncio.StreamReader, child.stderr)))
        self._connection = acp.connect_to_agent(cast(acp.Client, self._listener), child.stdin, child.stdout)
        offered = schema.ClientCapabilities(terminal=shell.available())
        greeting = await self._connection.initialize(protocol_version=acp.PROTOCOL_VERSION, client_capabilities=offered)
        abilities = greeting.agent_capabilities
        self._takes_images = bool(abilities and abilities.prompt_capabilities and abilities.prompt_capabilities.image)
        name, (command, *arguments) = launch.server
        environment = (*launch.environment, (RECEIPT_VARIABLE, str(self._receipt)))
        variables = [schema.EnvVariable(name=key, value=value) for key, value in environment]
        server = schema.McpServerStdio(name=name, command=command, args=arguments, env=variables)
        # Unless it is told to wait, Codex sends its first request before our server has listed its tools.
        session = await self._connection.new_session(
            cwd=str(launch.folder), mcp_servers=[server], mcpStartupAwaitTimeoutMs=_SERVER_START_SECONDS * 1000
        )
        self._session = session.session_id
        self._started = True

    async def _keep_errors(self, stream: asyncio.StreamReader) -> None:
        self._errors = b""
        while chunk := await stream.read(4096):
            self._errors = (self._errors + chunk)[-_KEPT_ERROR_BYTES:]

    @staticmethod
    async def _has_ended(child: asyncio.subprocess.Process) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(child.wait(), 0.5)
        return child.returncode is not None


_processes: dict[Launch, _Process] = {}


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """The loop that all coding agents are driven on. Its thread starts with the first of them."""
    # On Windows, older ipykernels make the selector loop the default, which cannot start processes.
    if sys.platform == "win32":
        loop = asyncio.ProactorEventLoop()
    else:
        loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="design-studio-coders", daemon=True).start()
    return loop


def converse(launch: Launch, prompt: Prompt) -> bool:
    """Run one turn, starting the agent if need be. Return False if it was cancelled."""

    async def take_turn() -> bool:
        process = _processes.setdefault(launch, _Process(launch))
        async with process.lock:
            return await process.prompt(prompt)

    return asyncio.run_coroutine_threadsafe(take_turn(), _loop()).result()


@atexit.register
def stop_all() -> None:
    for process in list(_processes.values()):
        process.stop()
