"""Ends a turn whose reply came with its last edits, which spares the request that would only ask for that reply."""

from collections.abc import Collection
from dataclasses import dataclass

from pydantic_ai import ModelRequestContext, ModelResponse, RunContext, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipModelRequest

from ...core.operations.declaration import WARNING
from ..tools import FINISH


@dataclass
class FinishEarly(AbstractCapability[None]):
    """It must come before the capabilities that count requests.

    The reply was written before its calls ran. So the model is still asked if one of them failed, gave a warning, or
    is among the `readers`, whose results are their purpose.
    """

    readers: Collection[str]

    async def before_model_request(
        self, ctx: RunContext[None], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        *earlier, results = request_context.messages
        calls = [part for message in earlier[-1:] for part in message.parts if isinstance(part, ToolCallPart)]
        finish = next((call for call in calls if call.tool_name == FINISH), None)
        if finish and all(map(self._needs_no_reading, results.parts)):
            raise SkipModelRequest(ModelResponse(parts=[TextPart(finish.args_as_dict()["reply"])]))
        return request_context

    def _needs_no_reading(self, part: object) -> bool:
        return (
            isinstance(part, ToolReturnPart)
            and part.outcome == "success"
            and part.tool_name not in self.readers
            and WARNING not in str(part.content)
        )
