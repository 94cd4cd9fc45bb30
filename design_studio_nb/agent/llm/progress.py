"""Keeps a turn's record in step with the model's stream."""

import time
from collections.abc import Callable
from typing import Any

from pydantic_ai import (
    AgentStreamEvent,
    FunctionToolCallEvent,
    FunctionToolResultEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ToolCallPart,
    ToolCallPartDelta,
    ToolReturnPart,
)
from pydantic_core import from_json

from ..chat.turn import NoteItem, TextItem, ToolUse, Turn
from ..tools import FINISH

REPORT_SECONDS = 0.07
"""Jupyter drops messages past a rate limit, so a fast stream is reported about 15 times a second."""


class Progress:
    """Calls `changed` as the turn grows, and `writing` with a file's path and as much of it as has arrived.

    `tools_ended` is called once all the tool calls of one model response have their results.
    """

    def __init__(
        self,
        turn: Turn,
        changed: Callable[[], None],
        writing: Callable[[str, str], None],
        tools_ended: Callable[[], None] = lambda: None,
    ) -> None:
        self._turn = turn
        self._changed = changed
        self._writing = writing
        self._tools_ended = tools_ended
        self._open: dict[int, TextItem | ToolUse] = {}
        self._arguments: dict[str, list[str]] = {}
        self._unreported: dict[str, ToolUse] = {}
        self._wait: NoteItem | None = None
        self._dirty = False
        self._reported = 0.0

    def take(self, event: AgentStreamEvent) -> None:
        match event:
            case PartStartEvent(part=part):
                self._turn.thinking = isinstance(part, ThinkingPart)
                if isinstance(part, TextPart):
                    self._begin(event.index, TextItem(part.content))
                elif isinstance(part, ToolCallPart) and part.tool_name == FINISH:
                    self._open.pop(event.index, None)  # Its reply is shown as text, once it has proved true.
                elif isinstance(part, ToolCallPart):
                    self._begin(event.index, use := ToolUse(part.tool_call_id, part.tool_name))
                    self._extend(use, part.args_as_json_str() if part.args else "")
            case PartDeltaEvent(delta=TextPartDelta(content_delta=text)):
                if isinstance(said := self._open.get(event.index), TextItem):
                    said.text += text
            case PartDeltaEvent(delta=ToolCallPartDelta(args_delta=str(more))):
                if isinstance(call := self._open.get(event.index), ToolUse):
                    self._extend(call, more)
            case FunctionToolCallEvent():
                self.report()
            case FunctionToolResultEvent(part=result):
                failed = not isinstance(result, ToolReturnPart) or result.outcome != "success"
                for item in self._turn.items:
                    if isinstance(item, ToolUse) and item.id == event.tool_call_id and item.status == "running":
                        item.status = "failed" if failed else "done"
                        item.error = str(result.content)[:400] if failed else None
                if not any(isinstance(item, ToolUse) and item.status == "running" for item in self._turn.items):
                    self._tools_ended()
        self._dirty = True
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self.report()

    def show_wait(self, notice: str | None) -> None:
        """Keep a note in the turn for as long as a wait lasts."""
        if notice == (self._wait and self._wait.text):
            return
        if self._wait:
            self._turn.items.remove(self._wait)
        self._wait = NoteItem(notice) if notice else None
        if self._wait:
            self._turn.items.append(self._wait)
        self.changed()

    def changed(self) -> None:
        """The turn was changed from outside the model's stream."""
        self._dirty = True
        self.report()

    def report(self) -> None:
        """Pass on what is pending. The loop also calls it on a timer, since a stream may pause at any point."""
        if not self._dirty:
            return
        for use in self._unreported.values():
            arguments = _partial("".join(self._arguments[use.id]))
            path, content = arguments.get("path"), arguments.get("content")
            named = (
                arguments.get(name)
                for name in ("path", "title", "id", "page", "command", "style", "name", "family", "query", "revision")
            )
            use.subject = str(next(filter(None, named), ""))[:200]
            if use.name == "write_file" and isinstance(path, str) and isinstance(content, str):
                self._writing(path, content)
        self._unreported.clear()
        self._dirty, self._reported = False, time.monotonic()
        self._changed()

    def _begin(self, index: int, item: TextItem | ToolUse) -> None:
        self._open[index] = item
        self._turn.items.append(item)
        if isinstance(item, ToolUse):
            self._arguments[item.id] = []

    def _extend(self, use: ToolUse, text: str) -> None:
        self._arguments[use.id].append(text)
        self._unreported[use.id] = use
        use.size += len(text)


def _partial(text: str) -> dict[str, Any]:
    try:
        value = from_json(text, allow_partial="trailing-strings")
    except ValueError:  # Nothing readable has arrived yet.
        return {}
    return value if isinstance(value, dict) else {}
