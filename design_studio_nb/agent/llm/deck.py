"""Puts the prompt deck into each model request. None of it is stored in the conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from pydantic_ai import (
    InstructionPart,
    ModelMessage,
    ModelRequest,
    ModelRequestContext,
    ModelSettings,
    RunContext,
    ToolCallPart,
    ToolDefinition,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.capabilities import AbstractCapability

from ...settings import Settings
from ..chat.turn import Turn
from ..deck.prompt_builder import PromptBuilder
from ..models.providers import OWN_SERVERS, Connection


@dataclass
class DeckCapability(AbstractCapability[None]):
    prompt_builder: PromptBuilder
    prompt: str
    turn: Turn

    async def prepare_tools(self, ctx: RunContext[None], tool_defs: list[ToolDefinition]) -> list[ToolDefinition]:
        off = self.prompt_builder.tools_off()
        return [tool for tool in tool_defs if tool.name not in off]

    async def before_model_request(
        self, ctx: RunContext[None], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        hand, parameters = self.prompt_builder.deal(), request_context.model_request_parameters
        for warning in hand.warnings:
            self.turn.note_once(warning, warning=True)
        system = hand.system(InstructionPart.join(parameters.instruction_parts or []) or "")
        return replace(
            request_context,
            messages=_reworded(request_context.messages, self.prompt, hand.user(self.prompt)),
            model_settings=cast(ModelSettings, {**(request_context.model_settings or {}), **hand.sampling}),
            model_request_parameters=replace(parameters, instruction_parts=[InstructionPart(system)]),
        )


def effort(connection: Connection, settings: Settings) -> ModelSettings:
    """The library drops its own setting for a model that it does not know, as it knows none on a local server."""
    if (level := settings.reasoning_effort) is None:
        return {}
    if connection.provider.id in OWN_SERVERS:
        return cast(ModelSettings, {"openai_reasoning_effort": "none" if level == "off" else level})
    return {"thinking": False if level == "off" else level}


def transcript(messages: Sequence[ModelMessage]) -> Iterator[tuple[str, str]]:
    """Each part's role and text."""
    for message in messages:
        for part in message.parts:
            if isinstance(part, ToolCallPart):
                yield "assistant", f"{part.tool_name}({part.args_as_json_str()})"
            elif isinstance(part, ToolReturnPart):
                yield "tool", part.model_response_str()
            elif content := getattr(part, "content", None):
                text = "\n".join(map(str, content)) if isinstance(content, list) else str(content)
                yield "user" if isinstance(message, ModelRequest) else "assistant", text


def _reworded(messages: Sequence[ModelMessage], old: str, new: str) -> list[ModelMessage]:
    """Replace the latest user message that is `old`, or starts with it and goes on with pictures."""
    result = list(messages)
    for index, message in reversed(list(enumerate(messages))):
        if not isinstance(message, ModelRequest):
            continue
        parts = list(message.parts)
        for place, part in reversed(list(enumerate(parts))):
            if isinstance(part, UserPromptPart) and (part.content == old or list(part.content[:1]) == [old]):
                parts[place] = replace(part, content=new if part.content == old else [new, *part.content[1:]])
                result[index] = replace(message, parts=parts)
                return result
    return result
