"""Which model, if any, looks at pictures."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from ...errors import UnavailableError
from ...settings import Settings
from . import keys
from .providers import COMPATIBLE, PROVIDERS, Connection, configured, connection
from .server_facts import ask_server

RouteName = Literal["primary", "fallback"]

NO_VISION = (
    "No model here is known to take images. If yours does, set Vision to Yes in Settings (DESIGN_STUDIO_VISION). "
    "Otherwise name an OpenRouter model there as the Vision model (DESIGN_STUDIO_VISION_MODEL)."
)
_SEEING_GPT = ("gpt-4o", "gpt-4.1", "gpt-5", "gpt-6")
_SEEING = {
    "anthropic": ("claude",),
    "azure": _SEEING_GPT,
    "bedrock": ("anthropic.claude",),
    "deepseek": ("deepseek-flash",),
    "google": ("gemini",),
    "openai": _SEEING_GPT,
    "vertex": ("gemini",),
}


@dataclass(frozen=True)
class VisionRoute:
    name: RouteName
    connection: Connection


@dataclass(frozen=True)
class Picture:
    """An image, as the PNG or JPEG parts that a model is sent."""

    name: str
    parts: list[bytes]


def media_type(part: bytes) -> str:
    return "image/png" if part.startswith(b"\x89PNG") else "image/jpeg"


def find_route(settings: Settings) -> VisionRoute | None:
    """None means no vision. A model whose ability is unknown is sent images only if the route is `primary`."""
    if settings.vision_route != "fallback" and (settings.model or not settings.vision_model):
        main = configured(settings)
        sees = takes_images(main) if settings.vision is None else settings.vision
        if sees or (sees is None and settings.vision_route == "primary"):
            return VisionRoute("primary", main)
    if settings.vision_route == "primary" or not settings.vision_model:
        return None
    return VisionRoute("fallback", fallback(settings.vision_model, settings.vision_url))


def fallback(model: str, address: str | None, key: str | None = None) -> Connection:
    # The main model's key belongs to another server, so only OpenRouter's own is looked for.
    provider = PROVIDERS["openrouter"]
    account = Connection(provider, model, (address or "").strip().rstrip("/") or None, None).account
    if not (key := (key or "").strip() or keys.find(account, provider.variables)):
        raise UnavailableError("The vision model needs a key. Set OPENROUTER_API_KEY, or enter it in Settings.")
    return connection(provider.id, model.removeprefix("openrouter:"), address, key)


def takes_images(model: Connection) -> bool | None:
    """What the server says, else what is known of the model's family. None is unknown."""
    try:
        if model.provider.id == COMPATIBLE:
            return bool(ask_server(model, "/props")["modalities"]["vision"])
        if model.provider.id == "ollama":
            return "vision" in ask_server(model, "/api/show", model.model)["capabilities"]
        if model.provider.id == "openrouter":
            listed = next(item for item in _catalogue(model) if item["id"] == model.model)
            return "image" in listed["architecture"]["input_modalities"]
    except (UnavailableError, LookupError, TypeError, StopIteration):
        return None
    return any(family in model.model for family in _SEEING.get(model.provider.id, ())) or None


def takes_tools(model: Connection) -> bool | None:
    """llama.cpp drops tools without a word when the model's chat template has no place for them."""
    try:
        caps = ask_server(model, "/props")["chat_template_caps"] if model.provider.id == COMPATIBLE else {}
        return bool(caps["supports_tools"])
    except (UnavailableError, LookupError, TypeError):
        return None


@lru_cache(maxsize=4)
def _catalogue(model: Connection) -> Any:
    """Only this long list is remembered. A person's own server may be restarted with another model at any time."""
    return ask_server(model, "/v1/models")["data"]
