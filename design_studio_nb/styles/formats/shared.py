"""What the token formats have in common."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...errors import InvalidInputError
from ...source.tokens import Tokens
from ..colours import parse

_USUAL_NAMES = {
    "--accent": ("primary", "brand", "brand-primary", "primary-500"),
    "--accent-ink": ("on-primary", "primary-foreground"),
    "--bg": ("background", "neutral", "surface"),
    "--panel": ("surface-container", "card", "surface"),
    "--panel2": ("surface-container-high", "surface-variant"),
    "--text": ("on-background", "on-surface", "foreground", "text-primary"),
    "--muted": ("on-surface-variant", "text-secondary"),
    "--border": ("outline-variant", "outline"),
    "--ok": ("success",),
    "--warn": ("warning",),
    "--err": ("error", "danger"),
}
_REFERENCE = re.compile(r"\{([^{}]+)\}")
_NOT_TO_QUOTE = re.compile(r"""-?[A-Za-z][\w-]*|.*["'();{}].*""")
_MAX_REFERENCE_DEPTH = 32


@dataclass
class Imported:
    """`logos` are paths as the file gives them."""

    name: str
    tokens: Tokens
    logos: dict[str, str] = field(default_factory=dict)


def token_name(*parts: object) -> str:
    return "--" + re.sub(r"[^\w-]+", "-", "-".join(map(str, parts))).strip("-")


def with_core_names(tokens: Tokens) -> Tokens:
    """Another tool's tokens, with its usual colour names also given ours."""
    colours = {name[2:].lower(): value for name, value in tokens.items() if parse(value)}
    found = {core: next(filter(None, map(colours.get, names)), "") for core, names in _USUAL_NAMES.items()}
    return {core: value for core, value in found.items() if value} | tokens


def mapping(value: Any, what: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise InvalidInputError(f"{what} must hold names with values.")
    return {str(key): item for key, item in (value or {}).items()}


def scalar(value: Any, what: str, unit: str = "") -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidInputError(f"{what} has no usable value (in YAML, a colour that starts with # needs quotes).")
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidInputError(f"{what} is {value}, which is not a number that CSS can use.")
    return value.strip() if isinstance(value, str) else f"{value:g}{unit}"


def length(value: Any, what: str) -> str:
    """A bare number is in pixels."""
    if not re.match(r"-?\.?\d|(calc|clamp|min|max|var)\(", text := scalar(value, what)):
        raise InvalidInputError(f"{what} is {text[:40]!r}, which is not a length such as 8px.")
    return f"{text}px" if text.replace(".", "", 1).isdecimal() else text


def colour(value: Any, what: str) -> str:
    if not (parse(text := scalar(value, what)) or text.startswith(("color-mix(", "light-dark(", "var("))):
        raise InvalidInputError(f"{what} is {text[:40]!r}, which is not a colour.")
    return text


def font_stack(fonts: list[str], mono: bool) -> str:
    """One named font gets a generic fallback, since it may not be installed."""
    names = [name.strip() for name in fonts if name.strip()]
    return font_list(names if len(names) > 1 else [*names, "monospace" if mono else "sans-serif"])


def font_list(fonts: list[str]) -> str:
    """A name such as Source Sans 3 needs quotes, or a browser drops the whole list."""
    names = [name.strip() for name in fonts]
    return ", ".join(name if _NOT_TO_QUOTE.fullmatch(name) else f'"{name}"' for name in names)


def followed(value: Any, look_up: Callable[[str], Any]) -> Any:
    """A value, with any `{path.to.token}` reference resolved."""
    for _ in range(_MAX_REFERENCE_DEPTH):
        if not (isinstance(value, str) and (reference := _REFERENCE.fullmatch(value))):
            return value
        if (value := look_up(reference[1])) is None:
            raise InvalidInputError(f"{reference[0]} refers to a token that does not exist.")
    raise InvalidInputError(f"The reference {value} leads in a circle.")


def remainder(tokens: Tokens, carried: Tokens) -> Tokens:
    """The tokens that a format's own fields do not carry exactly."""
    return {name: value for name, value in tokens.items() if carried.get(name) != value}


def exact(value: Any, what: str) -> Tokens:
    return {name: scalar(item, name) for name, item in mapping(value, what).items()}
