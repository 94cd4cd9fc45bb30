"""Sends a model's earlier reasoning back in the form that its provider accepts."""

from dataclasses import dataclass, field, replace

from pydantic_ai import ModelMessage, ModelRequestContext, ModelResponse, RunContext, ThinkingPart
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.models import Model

from .deck import transcript


@dataclass
class ReasoningReplay(AbstractCapability[None]):
    """It must come after every capability that changes a request.

    Claude rejects reasoning once anything before it has changed, as it does when we trim the history or the deck
    changes the instructions. DeepSeek rejects a reply that has no reasoning field, such as a summarised one.
    """

    model: Model
    _sent: list[object] = field(default_factory=list)
    _stale: int = 0
    """The number of leading messages that were written after a beginning that is no longer sent."""

    async def before_model_request(
        self, ctx: RunContext[None], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        messages, parameters = request_context.messages, request_context.model_request_parameters
        sending: list[object] = [parameters.instruction_parts, parameters.function_tools, *transcript(messages)]
        if not self._sent or sending[: len(self._sent)] != self._sent:
            self._stale = len(messages)
        self._sent = sending
        replayed = [self._replayed(message, index < self._stale) for index, message in enumerate(messages)]
        return replace(request_context, messages=replayed)

    def _replayed(self, message: ModelMessage, stale: bool) -> ModelMessage:
        if not isinstance(message, ModelResponse):
            return message
        spoken = [part for part in message.parts if not isinstance(part, ThinkingPart)]
        if len(spoken) < len(message.parts):
            return replace(message, parts=spoken) if stale and self._binds(message) else message
        if self.model.profile.get("openai_chat_thinking_requires_field_on_tool_calls"):
            return replace(message, parts=[ThinkingPart(""), *spoken])
        return message

    def _binds(self, response: ModelResponse) -> bool:
        """The response names its model, since a router picks one for each request."""
        profile = self.model.provider and self.model.provider.model_profile(response.model_name or "")
        return bool(profile and profile.get("anthropic_binds_thinking_blocks"))
