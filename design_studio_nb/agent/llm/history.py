"""Fits a conversation into a model's context."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from pydantic_ai import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

from ...errors import AgentError
from ...source.markdown import fenced
from ..chat.turn import Proposal, Turn
from ..tools import AgentTool
from .images import without_pictures

CHARACTERS_PER_TOKEN = 3
DEFAULT_CONTEXT_TOKENS = 64_000
RECALLED_TURNS = 60
_BULKY = 1000
_PICTURE_TOKENS = 2000
_PICTURE_BYTES, _PICTURE_COUNT = 14_000_000, 90
"""What a request may hold. Google takes 20 MB after base64, and Anthropic 100 images."""
_SMALLEST_ROOM = 2000
_LEFT_OUT = "[Left out to fit the context. Read the file again if you need it.]"


def room_in_ollama(served: int, instructions: str, tools: Sequence[AgentTool]) -> int:
    """The tokens that the instructions and tools leave for the conversation. Raise if they are too few."""
    fixed = instructions + json.dumps([(tool.name, tool.description, tool.schema) for tool in tools])
    if (room := served - len(fixed) // 4) < _SMALLEST_ROOM:  # Our own English is denser than a page's markup.
        raise _too_small(served)
    return room


def require_fit(messages: list[ModelMessage], room: int, served: int) -> None:
    if _size(messages) > room * CHARACTERS_PER_TOKEN:
        raise _too_small(served)


def _too_small(served: int) -> AgentError:
    return AgentError(
        f"Ollama gives this model a context of {served:,} tokens, and would drop part of the request. Raise the "
        f"context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH={max(32768, served * 2)}. "
        "The model itself must support that length."
    )


def earlier_messages(turns: Iterable[Turn], context_tokens: int) -> list[ModelMessage]:
    """The past, given newest first, within 40% of the context. The rest is for this turn's reading and writing.

    A past turn is its request and its reply. Its context and tool calls quoted files and data that have since changed.
    """
    room = int(context_tokens * CHARACTERS_PER_TOKEN * 0.4)
    messages: list[ModelMessage] = []
    for recalled in map(_gist, islice(turns, RECALLED_TURNS)):
        if (room := room - _size(recalled)) < 0:
            break
        messages = recalled + messages
    return messages


def shed_bulk(messages: list[ModelMessage], context_tokens: int) -> list[ModelMessage]:
    """Within a long turn, drop the oldest file contents and pictures until it fits in 70% of the context."""
    excess = _size(messages) - context_tokens * CHARACTERS_PER_TOKEN * 0.7
    kept = list(messages)
    for index, message in enumerate(messages[:-2]):
        if excess <= 0:
            if not _too_many_pictures(kept):
                break
            kept[index] = without_pictures(message)
            continue
        if isinstance(message, ModelRequest):
            kept[index] = without_pictures(replace(message, parts=[_without_result(part) for part in message.parts]))
        else:
            calls = [_without_bulk(part) if isinstance(part, ToolCallPart) else part for part in message.parts]
            kept[index] = replace(message, parts=calls)
        excess -= _size([message]) - _size([kept[index]])
    return kept


def _too_many_pictures(messages: list[ModelMessage]) -> bool:
    prompts = (part for message in messages for part in message.parts if isinstance(part, UserPromptPart))
    contents = (item for part in prompts if not isinstance(part.content, str) for item in part.content)
    sizes = [len(item.data) for item in contents if isinstance(item, BinaryContent)]
    return sum(sizes) > _PICTURE_BYTES or len(sizes) > _PICTURE_COUNT


def _without_result(part: ModelRequestPart) -> ModelRequestPart:
    if isinstance(part, ToolReturnPart) and len(str(part.content)) > _BULKY:
        return ToolReturnPart(part.tool_name, _LEFT_OUT, part.tool_call_id)
    return part


def _without_bulk(call: ToolCallPart) -> ToolCallPart:
    arguments = call.args_as_dict()
    return replace(call, args={name: _LEFT_OUT if len(str(v)) > _BULKY else v for name, v in arguments.items()})


def _size(messages: list[ModelMessage]) -> int:
    parts = (part for message in messages for part in message.parts)
    return sum(40 + _length(getattr(part, "content", None) or getattr(part, "args", "")) for part in parts)


def _length(content: object) -> int:
    if isinstance(content, BinaryContent):
        return _PICTURE_TOKENS * CHARACTERS_PER_TOKEN
    if isinstance(content, list):
        return sum(map(_length, content))
    return len(str(content).encode(errors="replace"))  # A Chinese character is three bytes, and about one token.


def _gist(turn: Turn) -> list[ModelMessage]:
    reply = turn.summary[:1500] if turn.status == "done" else "(This turn was stopped before it finished.)"
    cells = [item.text for item in turn.items if isinstance(item, Proposal) and item.what == "cell"]
    reply += "".join(f"\n(Proposed this cell:)\n{fenced(code[:3000], 'python')}" for code in cells[-1:])
    request = turn.request[:3000] + (f"\n(About {turn.element})" if turn.element else "")
    return [ModelRequest.user_text_prompt(request), ModelResponse(parts=[TextPart(reply or "Done.")])]
