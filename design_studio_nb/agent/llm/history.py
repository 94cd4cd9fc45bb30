"""Fits a conversation into a model's context."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from pydantic import ValidationError
from pydantic_ai import (
    BinaryContent,
    ModelMessage,
    ModelMessagesTypeAdapter,
    ModelRequest,
    ModelRequestPart,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
)

from ..chat.storage import ChatStorage
from ..chat.turn import Turn
from .images import without_pictures

CHARACTERS_PER_TOKEN = 3
DEFAULT_CONTEXT_TOKENS = 64_000
WHOLE_TURNS = 3
"""How many of the latest turns may keep their tool calls. Older ones keep the request and the reply."""
RECALLED_TURNS = 60
_BULKY = 1000
_PICTURE_TOKENS = 2000
_LEFT_OUT = "[Left out to fit the context. Read the file again if you need it.]"


def earlier_messages(chat: ChatStorage, turns: Iterable[Turn], context_tokens: int) -> list[ModelMessage]:
    """The past, given newest first, within 40% of the context. The rest is for this turn's reading and writing."""
    room = int(context_tokens * CHARACTERS_PER_TOKEN * 0.4)
    messages: list[ModelMessage] = []
    for age, turn in enumerate(islice(turns, RECALLED_TURNS)):
        whole = _whole(chat, turn) if age < WHOLE_TURNS else None
        recalled = whole if whole and _size(whole) <= room * 0.7 else _gist(turn)
        if (room := room - _size(recalled)) < 0:
            break
        messages = recalled + messages
    return messages


def shed_bulk(messages: list[ModelMessage], context_tokens: int) -> list[ModelMessage]:
    """Within a long turn, drop the oldest file contents until the conversation fits in 70% of the context."""
    excess = _size(messages) - context_tokens * CHARACTERS_PER_TOKEN * 0.7
    kept = list(messages)
    for index, message in enumerate(messages[:-2]):
        if excess <= 0:
            break
        if isinstance(message, ModelRequest):
            kept[index] = without_pictures(replace(message, parts=[_without_result(part) for part in message.parts]))
        else:
            calls = [_without_bulk(part) if isinstance(part, ToolCallPart) else part for part in message.parts]
            kept[index] = replace(message, parts=calls)
        excess -= _size([message]) - _size([kept[index]])
    return kept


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
    return sum(map(_length, content)) if isinstance(content, list) else len(str(content))


def _whole(chat: ChatStorage, turn: Turn) -> list[ModelMessage] | None:
    memory = chat.memory(turn)
    try:
        return ModelMessagesTypeAdapter.validate_json(memory.messages) if memory and memory.messages else None
    except ValidationError:  # Another release of pydantic-ai wrote them. The gist still holds.
        return None


def _gist(turn: Turn) -> list[ModelMessage]:
    reply = turn.summary[:1500] if turn.status == "done" else "(This turn was stopped before it finished.)"
    return [ModelRequest.user_text_prompt(turn.request[:3000]), ModelResponse(parts=[TextPart(reply or "Done.")])]
