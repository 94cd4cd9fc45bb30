"""What the token formats have in common."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...core.fonts.bundled import bundled_fonts
from ...errors import InvalidInputError
from ...source.tokens import Tokens
from ..colours import parse

_USUAL_SIZES = {
    "--radius": ("--rounded-md", "--radius-md", "--radius-default"),
    "--space": ("--spacing-base", "--spacing-unit", "--spacing-sm"),
    "--font-body": ("--font-typography-body", "--font-typography-body-md", "--font-family-body", "--font-sans"),
    "--font-display": ("--font-typography-display", "--font-typography-h1", "--font-family-heading", "--font-heading"),
}
_FAMILY_OF = r"--([\w-]+-)?(font(-?family)?-({0})|({0})-font(-?family)?)"
_PREFIXED_SIZES = {
    "--radius": r"--[\w-]*radi(us|i)-(md|m|medium|base|default)",
    "--font-body": _FAMILY_OF.format("body|base|text|sans|default|primary"),
    "--font-display": _FAMILY_OF.format("display|headings?|headlines?|titles?"),
    "--font-mono": _FAMILY_OF.format("mono|monospace|code"),
}
_REFERENCE = re.compile(r"\{([^{}]+)\}")
_NOT_TO_QUOTE = re.compile(r"""-?[A-Za-z][\w-]*|.*["'();{}].*""")
_MAX_REFERENCE_DEPTH = 32


@dataclass
class Imported:
    """`logos` are paths as the file gives them. `notes` is what its `prose` says of each colour."""

    name: str
    tokens: Tokens
    logos: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    prose: str = ""


def token_name(*parts: object) -> str:
    return "--" + re.sub(r"[^\w-]+", "-", "-".join(map(str, parts))).strip("-")


def with_usual_sizes(tokens: Tokens) -> Tokens:
    """Another tool's tokens, with its usual names for fonts and sizes also given ours, under any company's prefix."""
    prefixed = {
        core: value
        for core, pattern in _PREFIXED_SIZES.items()
        for name, value in reversed(tokens.items())
        if re.fullmatch(pattern, name, re.IGNORECASE) and (core == "--radius") == bool(re.search(r"\d(px|r?em)", value))
    }
    usual = {core: tokens[name] for core, names in _USUAL_SIZES.items() for name in reversed(names) if name in tokens}
    return prefixed | usual | tokens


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
    if len(names) > 1:
        return font_list(names)
    kind = next((font.kind for font in bundled_fonts() if font.family in names), None)
    return font_list([*names, "monospace" if mono or kind == "mono" else "serif" if kind == "serif" else "sans-serif"])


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
