"""Our side of an ACP connection: it writes what the agent reports into the running turn."""

import asyncio
import secrets
import time
from collections.abc import Callable
from typing import Any

from acp import schema

from ...agent.chat import permissions
from ...agent.chat.turn import Choice, Permission, TextItem, Turn
from .terminals import Terminals
from .tool_call import ToolCall, Update


class Listener(Terminals):
    """It offers the agent no files: a design is edited through our MCP server, under the same rules as ever."""

    def __init__(self) -> None:
        super().__init__()
        self.used_our_tools = False
        self.begin(Turn(""), lambda: None)

    def begin(self, turn: Turn, changed: Callable[[], None]) -> None:
        self._turn, self._changed = turn, changed
        self._questions: set[asyncio.Future[str]] = set()
        self._calls: dict[str, ToolCall] = {}
        self._asked: dict[str, Permission] = {}
        self._heard = time.monotonic()
        self._unreported = False

    @property
    def silence(self) -> float:
        """Seconds since the agent last said anything. Waiting for the person or a command does not count."""
        if self._questions or self.commanding:
            self._heard = time.monotonic()
        return time.monotonic() - self._heard

    def report(self) -> None:
        if self._unreported:
            self._unreported = False
            self._changed()

    def withdraw_requests(self) -> None:
        for question in self._questions:
            question.cancel()
        self.end_commands()

    async def session_update(self, session_id: str, update: Any, **_: Any) -> None:
        items = self._turn.items
        self._heard, self._unreported = time.monotonic(), True
        self._turn.thinking = isinstance(update, schema.AgentThoughtChunk)
        if isinstance(update, schema.AgentMessageChunk) and isinstance(update.content, schema.TextContentBlock):
            if items and isinstance(items[-1], TextItem):
                items[-1].text += update.content.text
            else:
                items.append(TextItem(update.content.text))
        elif isinstance(update, schema.ToolCallStart | schema.ToolCallProgress):
            call = self._update_call(update)
            if call.use not in items:
                items.append(call.use)
            self.used_our_tools |= bool(call.our_tool) and call.use.status == "done"
            # opencode asks first, and reports the arguments a moment later.
            if (asked := self._asked.get(update.tool_call_id)) and asked.chosen is None and not asked.detail:
                asked.title, asked.detail = call.question()

    async def request_permission(
        self, session_id: str, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        # The first choice is the prominent one, so it must not be one that allows more than was asked.
        options = sorted(options, key=lambda option: option.kind != "allow_once")
        choices = [Choice(option.option_id, option.name, option.kind.startswith("allow")) for option in options]
        permission = Permission(secrets.token_hex(8), *self._update_call(tool_call).question(), choices)
        self._asked[tool_call.tool_call_id] = permission
        self._questions.add(question := asyncio.wrap_future(permissions.ask(permission)))
        self._turn.items.append(permission)
        self._changed()
        await asyncio.wait([question])
        self._questions.discard(question)
        self._heard, self._unreported = time.monotonic(), True
        if question.cancelled():
            return schema.RequestPermissionResponse(outcome=schema.DeniedOutcome(outcome="cancelled"))
        chosen = schema.AllowedOutcome(outcome="selected", option_id=question.result())
        return schema.RequestPermissionResponse(outcome=chosen)

    def _update_call(self, update: Update) -> ToolCall:
        call = self._calls.setdefault(update.tool_call_id, ToolCall(update.tool_call_id))
        call.update(update)
        return call
