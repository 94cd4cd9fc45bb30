"""Our side of an ACP connection: it writes what the agent reports into the running turn."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable
from typing import Any

from acp import schema

from ...agent.chat import permissions
from ...agent.chat.turn import Choice, Permission, TextItem, ToolUse, Turn
from .terminals import Terminals

_OUR_TOOL = re.compile(r"(?:mcp__)?design-studio[_./]+(\w+)")
"""How agents title a call to our MCP server."""


class Listener(Terminals):
    """It offers the agent no files: a design is edited through our MCP server, under the same rules as ever."""

    def __init__(self) -> None:
        super().__init__()
        self.begin(Turn(""), lambda: None)

    def begin(self, turn: Turn, changed: Callable[[], None]) -> None:
        self._turn, self._changed = turn, changed
        self._questions: set[asyncio.Future[str]] = set()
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
            use = next((item for item in items if isinstance(item, ToolUse) and item.id == update.tool_call_id), None)
            if use is None:
                items.append(use := ToolUse(update.tool_call_id, ""))
            if ours := _OUR_TOOL.fullmatch(update.title or ""):
                use.name = ours[1]
            if not use.name:
                use.subject = (update.title or use.subject)[:200]
            elif isinstance(update.raw_input, dict):
                use.subject = str(update.raw_input.get("path") or use.subject)[:200]
            if update.status in ("completed", "failed"):
                use.status = "done" if update.status == "completed" else "failed"

    async def request_permission(
        self, session_id: str, tool_call: schema.ToolCallUpdate, options: list[schema.PermissionOption], **_: Any
    ) -> schema.RequestPermissionResponse:
        choices = [Choice(option.option_id, option.name, option.kind.startswith("allow")) for option in options]
        title = tool_call.title or "Use a tool"
        if ours := _OUR_TOOL.fullmatch(title):
            title = f"Design Studio: {ours[1].replace('_', ' ')}"
        permission = Permission(secrets.token_hex(8), title, _detail(tool_call), choices)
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


def _detail(call: schema.ToolCallUpdate) -> str:
    given = call.raw_input if isinstance(call.raw_input, dict) else {"input": call.raw_input} if call.raw_input else {}
    return permissions.detail(given)
