"""The connection test."""

import asyncio
from collections.abc import Sequence

from pydantic_ai import ModelRequest, ToolDefinition
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import ModelRequestParameters

from ... import settings
from ...cancellation import run_apart
from ...errors import AgentError
from ..models.providers import Connection
from ..models.server_facts import served_context
from ..models.vision import takes_tools
from ..tools import AgentTool
from ..usage.meter import Meter
from .failures import explain
from .history import room_in_ollama
from .metering import Metered
from .models import build


def probe(connection: Connection, instructions: str, tools: Sequence[AgentTool], meter: Meter) -> None:
    """Make one request the way that a turn does, streamed and with the real tools, and raise if it fails."""
    seconds = settings.load().model_timeout
    if served := served_context(connection, seconds):
        room_in_ollama(served, instructions, tools)
    definitions = [
        ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=tool.schema, strict=False)
        for tool in tools
    ]

    async def request() -> None:
        prompt = [ModelRequest.user_text_prompt("Use no tool. Reply with the word OK.", instructions=instructions)]
        parameters = ModelRequestParameters(function_tools=definitions)
        async with (
            asyncio.timeout(seconds),
            Metered(build(connection), connection, meter) as model,
            model_request_stream(model, prompt, model_request_parameters=parameters) as stream,
        ):
            async for _ in stream:
                pass

    try:
        run_apart(request())
    except Exception as error:
        raise explain(error, connection) from None
    if takes_tools(connection) is False:
        raise AgentError(
            "The server answered, but this model's chat template drops tools, so it could not edit a design. "
            "Start the server with a model or a template that supports tool calls."
        )
