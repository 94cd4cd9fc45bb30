"""One tool call of a coding agent, pieced together from its updates. Each agent words these in its own way."""

import re
from typing import Any

from acp import schema

from ...agent.chat import permissions
from ...agent.chat.turn import ToolUse
from .mcp_command import SERVER_NAME

_OUR_TITLE = re.compile(rf"(?:mcp[_.]+)?{SERVER_NAME}[_./: ]+(\w+)")
"""Claude Code says "mcp__design-studio__check", Codex "design-studio: check", and opencode "design-studio_check"."""
_OUR_ID = re.compile(rf"mcp_{SERVER_NAME}_(\w+?)__")
"""Gemini CLI names the server only in the id, and gives the arguments only in the title, as check(page: home)."""
_PATH_IN_TITLE = re.compile(r"(?:\(|, )path: (.+?)(?:, \w+: |\)$)")
_SUBJECT_CHARACTERS = 200
_ERROR_CHARACTERS = 500

Update = schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate


class ToolCall:
    """An update, and a permission request too, holds only the fields that have changed."""

    def __init__(self, call_id: str) -> None:
        self.use = ToolUse(call_id, "")
        self.our_tool = named[1] if (named := _OUR_ID.match(call_id)) else None
        self._fields: dict[str, Any] = {}

    def update(self, update: Update) -> None:
        self._fields |= {name: value for name, value in update.model_dump().items() if value}
        if named := _OUR_TITLE.fullmatch(self._title):
            self.our_tool = named[1]
        use = self.use
        if self.our_tool:
            in_title = _PATH_IN_TITLE.search(self._title)
            use.name, subject = self.our_tool, self._arguments.get("path") or (in_title[1] if in_title else "")
        elif self._command:
            use.name, subject = "run_command", self._command
        else:
            use.name, subject = "", self._title
        use.subject = str(subject)[:_SUBJECT_CHARACTERS]
        match self._fields:
            case {"raw_output": {"metadata": {"exit": int(status)}} | {"exit_code": int(status)}} if status:
                use.status, use.error = "failed", f"It ended with status {status}."
            case {"status": "failed"}:
                use.status, use.error = "failed", "\n".join(self._texts(update))[:_ERROR_CHARACTERS] or use.error
            case {"status": "completed"}:
                use.status = "done"

    def question(self) -> tuple[str, str]:
        """The title and the detail with which to ask for permission."""
        arguments = self._arguments
        if self.our_tool:
            title = f"Design Studio: {self.our_tool.replace('_', ' ')}"
            if not arguments and self._title.startswith(f"{self.our_tool}("):
                return title, self._title.removeprefix(f"{self.our_tool}(").removesuffix(")")
        elif self._command:
            title, arguments = "Run a command", {"command": self._command} | arguments
        else:
            title = self._title or "Use a tool"
        return title, permissions.detail(arguments or self._changes())

    @property
    def _title(self) -> str:
        return str(self._fields.get("title", ""))

    @property
    def _arguments(self) -> dict[str, Any]:
        match self._fields.get("raw_input"):
            case {"server": _, "tool": _, "arguments": dict(arguments)} if self.our_tool:
                return arguments
            case dict(arguments):
                return arguments
            case other:
                return {"input": other} if other else {}

    @property
    def _command(self) -> str:
        if self._fields.get("kind") != "execute" or "server" in self._arguments:  # Codex "executes" MCP tools too.
            return ""
        return command if isinstance(command := self._arguments.get("command"), str) else self._title

    def _changes(self) -> dict[str, str]:
        """The files that it would write, with their new text."""
        return {part["path"]: part["new_text"] for part in self._fields.get("content", ()) if "new_text" in part}

    @staticmethod
    def _texts(update: Update) -> list[str]:
        blocks = (getattr(part, "content", None) for part in update.content or ())
        return [block.text for block in blocks if isinstance(block, schema.TextContentBlock)]
