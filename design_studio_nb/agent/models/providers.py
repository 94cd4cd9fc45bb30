"""The model providers, and the connection that the user's settings describe."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ...errors import InvalidInputError, UnavailableError
from ...settings import Settings
from . import keys

COMPATIBLE = "compatible"
OWN_SERVERS = (COMPATIBLE, "ollama")
_HOSTED = {"deepseek": "https://api.deepseek.com", "openrouter": "https://openrouter.ai/api/v1"}
_ADDRESS_VARIABLES = {"ollama": "OLLAMA_BASE_URL", "azure": "AZURE_OPENAI_ENDPOINT"}
_CLOUD_VARIABLES = {
    "bedrock": ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
    "vertex": ("GOOGLE_APPLICATION_CREDENTIALS",),
}


@dataclass(frozen=True)
class Provider:
    id: str
    name: str
    variables: tuple[str, ...]
    suggested_model: str
    needs_key: bool = True
    suggested_address: str = ""
    address_example: str = ""
    """For a provider at which each customer has an address of their own."""
    cloud_credentials: bool = False
    """Without a key, its SDK signs in as this machine or its user."""


PROVIDERS = {
    provider.id: provider
    for provider in (
        Provider("deepseek", "DeepSeek", ("DEEPSEEK_API_KEY",), "deepseek-flash"),
        Provider("openrouter", "OpenRouter", ("OPENROUTER_API_KEY",), "openrouter/auto"),
        Provider("openai", "OpenAI", ("OPENAI_API_KEY",), "gpt-6.2-sol"),
        Provider("anthropic", "Anthropic", ("ANTHROPIC_API_KEY",), "claude-sonnet-5-6"),
        Provider("google", "Google", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "gemini-3.8-flash"),
        Provider(
            "azure", "Azure OpenAI", ("AZURE_OPENAI_API_KEY",), "", address_example="https://NAME.openai.azure.com"
        ),
        Provider("bedrock", "Amazon Bedrock", ("AWS_BEARER_TOKEN_BEDROCK",), "", False, cloud_credentials=True),
        Provider("vertex", "Vertex AI", ("GOOGLE_CLOUD_API_KEY",), "gemini-3.8-flash", False, cloud_credentials=True),
        Provider("ollama", "Ollama", ("OLLAMA_API_KEY",), "", False, "http://localhost:11434/v1"),
        Provider(COMPATIBLE, "OpenAI-compatible server", (), "", False, "http://localhost:8080/v1"),
    )
}


@dataclass(frozen=True)
class Connection:
    provider: Provider
    model: str
    address: str | None
    key: str | None = field(repr=False)

    @property
    def account(self) -> str:
        """The name under which its key is kept. A key for one address is never offered to another."""
        return f"{self.provider.id} {self.address or ''}".strip()

    @property
    def server(self) -> str:
        """Where its requests go. Empty for a provider whose own library knows."""
        named = os.environ.get(_ADDRESS_VARIABLES.get(self.provider.id, ""))
        return (self.address or named or _HOSTED.get(self.provider.id, self.provider.suggested_address)).rstrip("/")

    @property
    def server_name(self) -> str:
        """How a message refers to the server."""
        return self.server or self.provider.name

    @property
    def label(self) -> str:
        return self.model if self.provider.id == COMPATIBLE else f"{self.provider.id}:{self.model}"

    def redact(self, text: str) -> str:
        """Servers echo keys in their errors."""
        return text.replace(self.key, "[key]") if self.key else text


def model_variables(settings: Settings) -> list[str]:
    """The variables through which the Studio reaches a model, with the cloud's own if it signs in with those."""
    named = [name for provider in PROVIDERS.values() for name in provider.variables]
    cloud = _CLOUD_VARIABLES.get((settings.model or "").partition(":")[0], ())
    return [*named, "DESIGN_STUDIO_API_KEY", *_ADDRESS_VARIABLES.values(), *cloud]


def connection(provider_id: str, model: str, address: str | None = None, key: str | None = None) -> Connection:
    """Check the parts of a connection, and find its key if none is given."""
    if (provider := PROVIDERS.get(provider_id)) is None:
        raise InvalidInputError(f"{provider_id!r} is not a provider. Use one of {', '.join(PROVIDERS)}.")
    if not (model := model.strip()):
        raise InvalidInputError("The model's name is empty. Give the name that the provider uses for it.")
    address = (address or "").strip().rstrip("/") or None
    if (address or provider.id == COMPATIBLE) and not _is_web_address(address or ""):
        raise InvalidInputError("The server's address must look like http://localhost:8080/v1.")
    variables = (*provider.variables, "DESIGN_STUDIO_API_KEY")
    key = (key or "").strip() or keys.find(Connection(provider, model, address, None).account, variables)
    if provider.needs_key and not key:
        raise UnavailableError(f"{provider.name} needs a key. Set {variables[0]}, or enter it in the Studio's chat.")
    if key and not (key.isascii() and key.isprintable()):
        raise InvalidInputError("The key contains characters that an API key cannot have. Copy it again.")
    made = Connection(provider, model, address, key)
    if provider.address_example and not made.server:
        raise InvalidInputError(
            f"{provider.name} needs an address, such as {provider.address_example}. "
            f"Enter it, or set {_ADDRESS_VARIABLES[provider.id]}."
        )
    return made


def configured(settings: Settings) -> Connection:
    if not settings.model:
        raise UnavailableError(
            "No model is connected. Connect one in the Studio's chat, or set DESIGN_STUDIO_MODEL, "
            "such as deepseek:deepseek-flash."
        )
    if settings.base_url:
        return connection(COMPATIBLE, settings.model, settings.base_url)
    provider, colon, model = settings.model.partition(":")
    if not colon:
        raise InvalidInputError(f"The model {settings.model!r} needs a provider (provider:name) or a base_url.")
    return connection(provider, model, settings.provider_url)


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)
