"""DESIGN.md: tokens as YAML front matter, then prose. What the format has no field for goes under `cssTokens`."""

import re
from typing import Any

from ...errors import InvalidInputError
from ...source.tokens import Tokens
from ..colours import parse, to_hex
from .shared import (
    Imported,
    colour,
    exact,
    followed,
    font_stack,
    length,
    mapping,
    remainder,
    scalar,
    token_name,
    with_core_names,
)

MAX_FRONT_MATTER = 500_000
"""Characters. Reading YAML takes some seconds a megabyte."""

_DIMENSION = re.compile(r"-?\d*\.?\d+(px|r?em)")
_NUMBER = re.compile(r"\d*\.?\d+")
_ANY = re.compile(r"[^{}]+")
_TYPE = {
    "--font-body": ("body", "fontFamily", _ANY),
    "--text-size": ("body", "fontSize", _DIMENSION),
    "--weight-body": ("body", "fontWeight", _NUMBER),
    "--leading": ("body", "lineHeight", _NUMBER),
    "--font-display": ("display", "fontFamily", _ANY),
    "--weight-display": ("display", "fontWeight", _NUMBER),
    "--tracking-display": ("display", "letterSpacing", _DIMENSION),
    "--font-mono": ("mono", "fontFamily", _ANY),
}
_LEVELS = {
    "body": ("body-md", "body", "text", "paragraph"),
    "display": ("display", "headline", "h1", "heading", "title"),
    "mono": ("mono", "code"),
}
_SIZES = {"--radius": ("rounded", ("md", "DEFAULT", "base")), "--space": ("spacing", ("base", "unit", "sm"))}
_SECTIONS = {
    "Colors": {
        "--bg": "The page",
        "--panel": "Cards and other surfaces",
        "--text": "Text",
        "--muted": "Secondary text",
        "--accent": "The primary action",
        "--accent-ink": "Text on the accent",
    },
    "Typography": {"--font-display": "Headings", "--font-body": "Text", "--type-scale": "The ratio between sizes"},
    "Layout": {"--space": "Every gap is a multiple of"},
    "Elevation & Depth": {"--shadow": "At rest", "--shadow-raised": "Raised"},
    "Shapes": {"--radius": "Corners", "--border-width": "Borders"},
}


def write(name: str, tokens: Tokens, overview: str) -> str:
    import yaml

    colours = {token[2:]: to_hex(value) for token, value in tokens.items() if parse(value)}
    front: dict[str, Any] = {"version": "alpha", "name": name}
    if colours:
        front["colors"] = ({"primary": colours["accent"]} if "accent" in colours else {}) | colours
    for token, (level, field, form) in _TYPE.items():
        if form.fullmatch(value := tokens.get(token, "")):
            typed = yaml.safe_load(value) if form is _NUMBER else value
            front.setdefault("typography", {}).setdefault(level, {})[field] = typed
    for token, (group, levels) in _SIZES.items():
        if _DIMENSION.fullmatch(tokens.get(token, "")):
            front[group] = {levels[0]: tokens[token]}
    parts = {"button-primary": ("accent", "accent-ink"), "card": ("panel", "text"), "page": ("bg", "text")}
    for part, (fill, ink) in parts.items():
        if {fill, ink} <= colours.keys():
            fields = {"backgroundColor": f"{{colors.{fill}}}", "textColor": f"{{colors.{ink}}}"}
            front.setdefault("components", {})[part] = fields
    front["cssTokens"] = remainder(tokens, _tokens(front, ours=True))
    lines = [f"# {name}", "", "## Overview", "", f"> {' '.join(overview.split()) or name}"]
    for heading, meanings in _SECTIONS.items():
        rows = [f"- {say}: `{' '.join(tokens[t].split())}` (`{t}`)" for t, say in meanings.items() if t in tokens]
        lines += ["", f"## {heading}", "", *rows] if rows else []
    return (
        f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n"
        + "\n".join(lines)
        + "\n"
    )


def read(text: str) -> Imported:
    import yaml

    if len(text) > MAX_FRONT_MATTER and "\n---" not in text[:MAX_FRONT_MATTER]:
        raise InvalidInputError(f"Its front matter may have at most {MAX_FRONT_MATTER:,} characters")
    try:  # Front matter is the first YAML document, and the prose after it is never parsed.
        front = mapping(next(yaml.safe_load_all(text), None), "The front matter")
    except yaml.YAMLError as error:
        raise InvalidInputError(f"Its front matter is not valid YAML ({' '.join(str(error).split())})") from error
    ours = "cssTokens" in front
    tokens = _tokens(front, ours) | exact(front.get("cssTokens"), "cssTokens")
    return Imported(scalar(front.get("name") or "", "name"), tokens if ours else with_core_names(tokens))


def _tokens(front: dict[str, Any], ours: bool) -> Tokens:
    def look_up(path: str) -> Any:
        node: Any = front
        for key in path.split("."):
            node = mapping(node, path).get(key)
        return node

    tokens = {}
    for key, value in mapping(front.get("colors"), "colors").items():
        for parts, shade in (
            {(key, k): v for k, v in value.items()} if isinstance(value, dict) else {(key,): value}
        ).items():
            name = f"--{key}" if ours and len(parts) == 1 else token_name(*parts)
            tokens[name] = colour(followed(shade, look_up), f"colors.{key}")
    if ours and tokens.get("--primary") == tokens.get("--accent"):
        tokens.pop("--primary", None)
    levels = mapping(front.get("typography"), "typography")
    for token, (level, field, form) in _TYPE.items():
        key = next((key for start in _LEVELS[level] for key in levels if key.lower().startswith(start)), "")
        if (value := mapping(followed(levels.get(key), look_up), f"typography.{key}").get(field)) is not None:
            text = scalar(followed(value, look_up), f"typography.{key}.{field}", "px" if form is _DIMENSION else "")
            tokens[token] = text if ours or field != "fontFamily" else font_stack(text.split(","), level == "mono")
    for token, (group, names) in _SIZES.items():
        if sizes := mapping(front.get(group), group):
            key = next((name for name in names if name in sizes), next(iter(sizes)))
            tokens[token] = length(followed(sizes[key], look_up), f"{group}.{key}")
    return tokens
