"""Builds the pydantic-ai model for a connection, and words its failures."""

import asyncio

import pydantic_ai
from pydantic_ai import ModelRequest, ToolDefinition
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models import Model, ModelRequestParameters

from ...cancellation import run_apart
from ...errors import AgentError, StudioError, missing_extra
from ..models.providers import Connection
from ..models.vision import takes_tools
from ..usage.meter import Meter
from .metering import Metered

PROBE_SECONDS = 60

_ADVICE = {
    401: "The key was refused. Check it in the model settings.",
    402: "The account has no credit left. Top it up or connect another model.",
    403: "The key may not use this model. Check the key and the model's name.",
    404: "The server does not know this model or address. Check both in the model settings.",
    429: "The provider is limiting requests. Wait a little and try again.",
}


def build(connection: Connection) -> Model:
    pydantic_ai.BANNER_ENABLED = False  # The banner checks online for new versions.
    name, key, address = connection.model, connection.key or "", connection.address
    match connection.provider.id:
        case "anthropic":
            try:
                from pydantic_ai.models.anthropic import AnthropicModel
                from pydantic_ai.providers.anthropic import AnthropicProvider
            except ImportError as error:
                raise missing_extra("Anthropic", "anthropic") from error
            return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=address))
        case "google":
            try:
                from pydantic_ai.models.google import GoogleModel
                from pydantic_ai.providers.google import GoogleProvider
            except ImportError as error:
                raise missing_extra("Google", "google") from error
            return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=address))
        case "deepseek":
            from pydantic_ai.models.deepseek import DeepSeekChatModel
            from pydantic_ai.providers.deepseek import DeepSeekProvider

            return DeepSeekChatModel(name, provider=DeepSeekProvider(api_key=key, base_url=address))
        case "openrouter":
            from pydantic_ai.models.openrouter import OpenRouterModel
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            # Whether it takes images is decided in vision.py. The library would swap them for a note, unannounced.
            router = OpenRouterProvider(api_key=key, base_url=address)
            return OpenRouterModel(name, provider=router, profile={"supports_image_input": True})
        case "ollama":
            from pydantic_ai.models.ollama import OllamaModel
            from pydantic_ai.providers.ollama import OllamaProvider

            return OllamaModel(name, provider=OllamaProvider(base_url=connection.server, api_key=connection.key))
        case "openai":
            from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
            from pydantic_ai.providers.openai import OpenAIProvider

            openai = OpenAIProvider(api_key=key, base_url=address)
            chat = OpenAIChatModel(name, provider=openai)
            if not chat.profile.get("openai_chat_function_tools_require_reasoning_off"):
                return chat
            # These take tools while reasoning only through Responses, which keeps conversations unless told not to.
            unstored = OpenAIResponsesModelSettings(openai_store=False)
            return OpenAIResponsesModel(name, provider=openai, settings=unstored)
        case _:
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            provider = OpenAICompatibleProvider("compatible", base_url=str(address), api_key=connection.key)
            return OpenAIChatModel(name, provider=provider)


def explain(error: Exception, connection: Connection) -> StudioError:
    """Any failure of a model call, as an error with a next step and without the key."""
    if isinstance(error, StudioError):
        return error
    server = connection.server or connection.provider.name
    if isinstance(error, pydantic_ai.ModelHTTPError):
        advice = _ADVICE.get(error.status_code, "Try again, or connect another model.")
        body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        message = f"{advice} {server} answered {error.status_code}: {connection.redact(str(body))[:300]}"
    elif isinstance(error, pydantic_ai.ModelConnectionError):
        message = f"The connection to {server} failed or was cut. Check the address and the network, then try again."
    elif isinstance(error, TimeoutError):
        message = f"{server} did not answer in time. Try again, or connect another model."
    else:
        message = f"The model's answer could not be used: {connection.redact(str(error))[:400]}"
    return AgentError(message)


def probe(connection: Connection, meter: Meter) -> None:
    """Make one small request the way that a turn does, streamed and with a tool, and raise if it fails."""

    async def request() -> None:
        tools = ModelRequestParameters(function_tools=[ToolDefinition(name="ready", description="Not needed now.")])
        prompt = [ModelRequest.user_text_prompt("Reply with the word OK.")]
        async with (
            asyncio.timeout(PROBE_SECONDS),
            Metered(build(connection), connection, meter) as model,
            model_request_stream(model, prompt, model_request_parameters=tools) as stream,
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
