"""Builds the pydantic-ai model for a connection."""

import os
import re
from typing import Any, cast
from urllib.parse import urlsplit

import pydantic_ai
from pydantic_ai import ModelSettings
from pydantic_ai.models import Model
from pydantic_ai.providers import Provider

from ...errors import UnavailableError, missing_extra
from ..models.providers import Connection

_RESPONSES_ONLY = re.compile(r"-pro\b|codex|deep-research")
_ONE_ATTEMPT: ModelSettings = {"max_retries": 0}
"""`Retrying` does the retrying, where the person can see it."""
_CLAUDE = cast(ModelSettings, {**_ONE_ATTEMPT, "anthropic_eager_input_streaming": True})
"""Claude otherwise holds back a tool's argument until it is whole, and no draft could show."""
_EXTRAS = {"anthropic": "anthropic", "bedrock": "bedrock", "google": "google", "vertex": "google"}


def build(connection: Connection) -> Model:
    pydantic_ai.BANNER_ENABLED = False  # The banner checks online for new versions.
    provider = connection.provider
    try:
        return _build(connection)
    except Exception as error:  # Each cloud's SDK has its own errors for a missing region or missing credentials.
        if isinstance(error, ImportError) and provider.id in _EXTRAS:
            raise missing_extra(provider.name, _EXTRAS[provider.id]) from error
        raise UnavailableError(
            f"{provider.name} is not set up here. Check its credentials, and its region or project if it has one. "
            f"{connection.redact(str(error))[:400]}"
        ) from None


def _build(connection: Connection) -> Model:
    name, key, address = connection.model, connection.key or "", connection.address
    match connection.provider.id:
        case "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=address), settings=_CLAUDE)
        case "google":
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=address))
        case "vertex":
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google_cloud import GoogleCloudProvider

            # Given neither a key nor a location, the library would send the key of Google's other service.
            location = None if key else os.environ.get("GOOGLE_CLOUD_LOCATION", "global")
            return GoogleModel(name, provider=GoogleCloudProvider(api_key=key, location=location, base_url=address))
        case "bedrock":
            from pydantic_ai.models.bedrock import BedrockConverseModel
            from pydantic_ai.providers.bedrock import BedrockProvider

            given: dict[str, Any] = {"api_key": connection.key, "region_name": os.environ.get("AWS_REGION")}
            return BedrockConverseModel(name, provider=BedrockProvider(base_url=address, **given))
        case "azure":
            from pydantic_ai.providers.azure import AzureProvider

            # Azure's v1 API needs no version, and its portal shows the address without this path.
            endpoint = connection.server if connection.server.endswith("/v1") else f"{connection.server}/openai/v1"
            return _openai(name, AzureProvider(azure_endpoint=endpoint, api_key=key))
        case "deepseek":
            from pydantic_ai.models.deepseek import DeepSeekChatModel
            from pydantic_ai.providers.deepseek import DeepSeekProvider

            return DeepSeekChatModel(
                name, provider=DeepSeekProvider(api_key=key, base_url=address), settings=_ONE_ATTEMPT
            )
        case "openrouter":
            from pydantic_ai.models.openrouter import OpenRouterModel
            from pydantic_ai.providers.openrouter import OpenRouterProvider

            # Whether it takes images is decided in vision.py. The library would swap them for a note, unannounced.
            router = OpenRouterProvider(api_key=key, base_url=address)
            return OpenRouterModel(name, provider=router, profile={"supports_image_input": True}, settings=_CLAUDE)
        case "ollama":
            from pydantic_ai.models.ollama import OllamaModel
            from pydantic_ai.providers.ollama import OllamaProvider

            ollama = OllamaProvider(base_url=connection.server, api_key=connection.key)
            return OllamaModel(name, provider=ollama, settings=_ONE_ATTEMPT)
        case "openai":
            from pydantic_ai.providers.openai import OpenAIProvider

            return _openai(name, OpenAIProvider(api_key=key, base_url=address))
        case _:
            from pydantic_ai.models.openai import OpenAIChatModel
            from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

            provider = OpenAICompatibleProvider("compatible", base_url=str(address), api_key=connection.key)
            return OpenAIChatModel(name, provider=provider, settings=_ONE_ATTEMPT)


def _openai(name: str, provider: "Provider[Any]") -> Model:
    """Responses serves every model, but a proxy may have only Chat Completions, so it gets that where it works."""
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings

    chat = OpenAIChatModel(name, provider=provider, settings=_ONE_ATTEMPT)
    proxied = provider.name == "openai" and urlsplit(provider.base_url).hostname != "api.openai.com"
    needs_responses = _RESPONSES_ONLY.search(name) or chat.profile.get(
        "openai_chat_function_tools_require_reasoning_off"
    )
    if proxied and not needs_responses:
        return chat
    # Responses keeps conversations unless told not to.
    unstored = OpenAIResponsesModelSettings(openai_store=False, max_retries=0)
    return OpenAIResponsesModel(name, provider=provider, settings=unstored)
