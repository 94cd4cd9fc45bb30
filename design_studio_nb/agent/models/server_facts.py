"""What a model server says about itself."""

from typing import Any

from ...errors import UnavailableError
from .providers import Connection

ASK_SECONDS = 5


def served_context(model: Connection, load_seconds: float | None = None) -> int | None:
    """The tokens that Ollama gives this model, past which it drops part of a request and says nothing.

    It settles the size when it loads the model, which `load_seconds` makes it do. None is unknown.
    """
    if model.provider.id != "ollama":
        return None
    names = (model.model.lower(), f"{model.model.lower()}:latest")
    try:
        if load_seconds:
            ask_server(model, "/api/generate", model.model, load_seconds)
        loaded = next(item for item in ask_server(model, "/api/ps")["models"] if item["name"].lower() in names)
        return int(loaded["context_length"]) or None
    except (UnavailableError, LookupError, TypeError, StopIteration):
        return None


def ask_server(model: Connection, path: str, about: str | None = None, seconds: float = ASK_SECONDS) -> Any:
    import httpx

    address = model.server.removesuffix("/v1") + path
    headers = {"Authorization": f"Bearer {model.key}"} if model.key else {}
    try:
        body = {"model": about} if about else None
        answer = httpx.request("POST" if body else "GET", address, json=body, headers=headers, timeout=seconds)
        return answer.raise_for_status().json()
    except (httpx.HTTPError, ValueError):
        raise UnavailableError(f"{address} did not describe the model.") from None
