"""What each model service documents that it rejects."""

import base64
import hashlib
import io
import json
import re

from PIL import Image

_REQUEST_BYTES = {"anthropic": 32e6, "bedrock": 20e6, "google": 20e6, "vertex": 20e6}
_IMAGE_BYTES = 3.75e6
_NOT_SIGNED = ("cache_control", "reasoning", "reasoning_details")


def nodes(value):
    """Every object in a JSON value."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from nodes(child)


def images(body):
    """The declared format and the bytes of each image in a request."""
    for node in nodes(body):
        match node:
            case {"url": str(url)} | {"image_url": str(url)} if url.startswith("data:"):
                kind, data = url.removeprefix("data:").split(";base64,")
            case (
                {"media_type": kind, "data": data}
                | {"mimeType": kind, "data": data}
                | {"mime_type": kind, "data": data}
                | {"format": kind, "source": {"bytes": data}}
            ):
                pass
            case _:
                continue
        yield kind.removeprefix("image/"), base64.urlsafe_b64decode(data)


def signature(body, before=None):
    """Claude binds reasoning to the instructions, the tools and the messages before it."""
    prefix = [body.get("system"), body.get("tools") or body.get("toolConfig"), body["messages"][:before]]
    return hashlib.sha256(json.dumps(_signed(prefix), sort_keys=True).encode()).hexdigest()


def _signed(value):
    match value:
        case [{"type": "text", "text": text}]:
            return text
        case list():
            unsigned = {"thinking", "reasoningContent", "cachePoint"}
            kept = [item for item in value if not (isinstance(item, dict) and item.keys() & unsigned)]
            return _signed(kept) if len(kept) < len(value) else [_signed(item) for item in kept]
        case dict():
            return {name: _signed(item) for name, item in value.items() if name not in _NOT_SIGNED}
    return value


def violations(service, path, body):
    for node in nodes(body.get("tools") or body.get("toolConfig")):
        if node.get("type") == "array" and "items" not in node:
            yield "Invalid schema for function: array schema missing items."
    if len(json.dumps(body)) > _REQUEST_BYTES.get(service, 50e6):
        yield "The request is too large."
    for kind, data in images(body):
        image = Image.open(io.BytesIO(data))
        if len(data) > _IMAGE_BYTES or max(image.size) > 2000 or image.format.lower() != kind:
            yield f"An image of {len(data)} bytes, declared as {kind}, is too large or of another type."
    if sum("cache_control" in node or "cachePoint" in node for node in nodes(body)) > 4:
        yield "A maximum of 4 blocks with cache_control may be provided."
    if service == "openai" and re.search("-pro|codex", body["model"]) and not path.endswith("/responses"):
        yield "This model is only supported in v1/responses."
    for index, message in enumerate(body.get("messages", ())):
        if any(node["signature"] != signature(body, index) for node in nodes(message) if node.get("signature")):
            yield f"messages.{index}: Invalid `signature` in `thinking` block."
        lacks_reasoning = message["role"] == "assistant" and "reasoning_content" not in message
        if service == "deepseek" and body.get("tools") and lacks_reasoning:
            yield "The `reasoning_content` in the thinking mode must be passed back to the API."
    for node in nodes(body.get("contents")):
        if "functionCall" in node and not node.get("thoughtSignature"):
            yield "Function call is missing a thought_signature."
