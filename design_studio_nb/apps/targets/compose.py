"""A Compose Desktop app, through Compose Hot Reload's MCP server."""

import time
from contextlib import suppress
from typing import Any

from ...errors import InvalidInputError, UnavailableError
from ..node import Node
from ..screen import Screen
from .compose_tree import compose_nodes, compose_screen
from .connections import ComposeConnection
from .gradle import gradle
from .job import Job
from .target import Action, ConnectionLostError, Target
from .tool_server import ToolServer

START_SECONDS = 300.0
RELOAD_SECONDS = 120
LOG_LINES = 300
_ADVICE = "Check that the project applies Compose Hot Reload 1.2 or newer, and that the MCP task's name is right."


class ComposeTarget(Target):
    """The server does not launch the app, so `start` runs it as `job`. An app started elsewhere works too."""

    title = "Compose Desktop"
    server_name = "Compose Hot Reload"
    verbs = ("tap", "type", "scroll", "resize", "start", "stop", "reload", "restart", "logs")

    def __init__(self, connection: ComposeConnection) -> None:
        self.job: Job | None = None
        self._connection = connection
        self._server: ToolServer | None = None

    @property
    def _tools(self) -> ToolServer:
        if self._server is None:
            raise ConnectionLostError("The app is not connected. Connect again.")
        return self._server

    def open(self, launch: bool) -> None:
        connection = self._connection
        command = gradle(connection.project, connection.mcp_task, connection.jdk, quiet=True)
        self._server = ToolServer(self.server_name, command, _ADVICE)
        self._server.wait_until_ready(START_SECONDS, ("status", "take_screenshot", "get_semantic_tree"))

    def read(self) -> Screen:
        if not (status := self._status()).get("connected"):
            if self.job and self.job.status == "running":
                raise UnavailableError("The app is starting. Its window shows here once Gradle has built it.")
            raise UnavailableError(f"The app is not running. Press Start, or run {self._connection.run_task} yourself.")
        nodes = compose_nodes(self._tools.json("get_semantic_tree"))
        picture, title, width = self._tools.picture("take_screenshot"), "Window", 0
        warning = _failure(status) if status.get("reloadState") == "failed" else None
        # Early releases lack these two, and a frame is of use without them.
        with suppress(UnavailableError, LookupError, TypeError):
            window = self._tools.json("list_windows")[0]
            title, width = str(window["title"]), int(window["width"])
        with suppress(UnavailableError, LookupError, TypeError):
            if (fault := self._tools.json("get_ui_error"))["hasError"]:
                warning = f"The window failed to render: {str(fault['message'])[:400]}. Fix that and reload."
        return compose_screen(picture, nodes, title, warning, width)

    def act(self, action: Action) -> str:
        across, down = action.amount
        if action.verb == "logs":
            return self._tools.text("get_logs", limit=LOG_LINES)
        if action.verb == "start":
            self._start()
        elif action.verb == "stop":
            self._stop()
        elif action.verb in ("reload", "restart"):
            self._reload(action.verb)
        elif action.verb == "resize":
            self._succeed("resize_window", width=across, height=down)
        elif action.node is None:
            raise InvalidInputError(f"Compose needs the element to {action.verb}. Select or name one.")
        elif action.verb == "tap":
            self._succeed("click", nodeId=action.node.handle)
        elif action.verb == "type":
            self._succeed("type_text", nodeId=action.node.handle, text=action.text)
        else:
            self._scroll([action.node, *action.around], across, down)
        return ""

    def take_over(self, old: Target) -> None:
        if isinstance(old, ComposeTarget):
            self.job, old.job = old.job, None

    def ping(self) -> None:
        self._status()

    def close(self) -> None:
        if self.job:
            self.job.cancel()
        if self._server:
            self._server.close()

    def _status(self) -> dict[str, Any]:
        status = self._tools.json("status")
        return status if isinstance(status, dict) else {}

    def _succeed(self, tool: str, **arguments: Any) -> None:
        result = self._tools.json(tool, **arguments)
        if isinstance(result, dict) and result.get("success") is False:
            raise UnavailableError(f"Compose could not do {tool}. Choose an element that offers it.")

    def _scroll(self, outwards: list[Node], across: int, down: int) -> None:
        """The tree does not say which nodes scroll, so each is asked until one does."""
        for node in outwards:
            try:
                self._succeed("scroll", nodeId=node.handle, deltaX=across, deltaY=down)
                return
            except UnavailableError as error:
                if isinstance(error, ConnectionLostError) or node is outwards[-1]:
                    raise

    def _start(self) -> None:
        if not ((self.job and self.job.status == "running") or self._status().get("connected")):
            self.job = Job(gradle(self._connection.project, self._connection.run_task, self._connection.jdk))

    def _stop(self) -> None:
        if not (self.job and self.job.status == "running"):
            raise UnavailableError(
                "The Studio did not start a running app. Close its window, or stop it where it runs."
            )
        self.job.cancel()
        self.job.wait()

    def _reload(self, tool: str) -> None:
        deadline = time.monotonic() + RELOAD_SECONDS
        result = self._tools.json(tool, RELOAD_SECONDS + 10, timeout_seconds=RELOAD_SECONDS)
        while (status := self._status()).get("reloadState") == "reloading":
            if time.monotonic() > deadline:
                raise UnavailableError(f"The app is still reloading after {RELOAD_SECONDS} s. Read its logs.")
            time.sleep(0.25)
        if status.get("reloadState") == "failed" or (isinstance(result, dict) and result.get("success") is False):
            raise UnavailableError(_failure(status))


def _failure(status: dict[str, Any]) -> str:
    return f"The reload failed: {str(status.get('lastError') or 'see the logs')[:600]}. Fix that and reload."
