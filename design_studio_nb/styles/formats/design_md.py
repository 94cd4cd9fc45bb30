"""DESIGN.md: tokens as YAML front matter, then prose. What the format has no field for goes under `cssTokens`."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from ...errors import InvalidInputError
from ...source.tokens import MAX_TOKENS, Tokens
from ..colours import parse, to_hex
from . import prose
from .shared import Imported, colour, exact, followed, font_stack, length, mapping, remainder, scalar, token_name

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
_USUAL_SPACES = ("8px", "6px", "10px", "4px", "5px")
"""Gaps are multiples of --space, so a scale's 16px "base" would double them all."""
_GUIDANCE = "## Guidance"
_FENCE = re.compile(r"(?m)^(?:---|\.\.\.)[ \t]*\r?$")
_FREE_TEXT = re.compile(r"(?m)^(?!name:)[^\s:#]+:[ \t]+(?=[^\s{\[&#].*: |[|>])(.*(?:\n(?:[ \t].*|\r?$))*)")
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


def write(name: str, tokens: Tokens, overview: str, guidance: str) -> str:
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
    lines += ["", _GUIDANCE, "", *(f"> {line}" for line in guidance.splitlines())] if guidance else []
    return (
        f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n"
        + "\n".join(lines)
        + "\n"
    )


def read(text: str) -> Imported:
    import yaml

    if len(text) > MAX_FRONT_MATTER and "\n---" not in text[:MAX_FRONT_MATTER]:
        raise InvalidInputError(f"Its front matter may have at most {MAX_FRONT_MATTER:,} characters")
    _, matter, body = (*_FENCE.split(text, 2), "", "")[:3]
    # People write descriptions as free text, whose colons and quotes are not valid YAML.
    description = " ".join(" ".join(_FREE_TEXT.findall(matter)).split()).lstrip("|>- ")
    try:
        front = mapping(yaml.safe_load(_FREE_TEXT.sub("", matter)), "The front matter")
    except yaml.YAMLError as error:
        raise InvalidInputError(f"Its front matter is not valid YAML ({' '.join(str(error).split())})") from error
    ours = "cssTokens" in front
    tokens = _tokens(front, ours) | exact(front.get("cssTokens"), "cssTokens")
    name = scalar(front.get("name") or "", "name")
    if ours:
        quoted = re.findall(r"(?m)^> ?(.*)", body.partition(f"\n{_GUIDANCE}")[2])
        return Imported(name, tokens, prose="\n".join(quoted))
    listed, description = prose.read(body), front.get("description") or description
    # The prose repeats the front matter's colours under other names, so its own count only if there are none.
    unsaid = {key: value for key, value in listed.tokens.items() if not (front.get("colors") and parse(value))}
    notes = {key: note for key, note in listed.notes.items() if key in unsaid}
    return Imported(name or listed.name, unsaid | tokens, notes=notes, prose=f"{description}\n{body}".strip())


def _leaves(group: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in group.items():
        if isinstance(value, dict):
            yield from _leaves(mapping(value, key), (*path, key))
        else:
            yield (*path, key), value


def _size(token: str, sizes: Any, look_up: Callable[[str], Any]) -> str:
    """One value, or the usual step of a scale."""
    group, names = _SIZES[token]
    steps = mapping(sizes, group) if isinstance(sizes, dict | list) else {names[0]: sizes}
    keys = [*(name for name in names if name in steps), *steps]
    if token == "--space":
        keys = [key for usual in _USUAL_SPACES for key in keys if steps[key] == usual] or keys
    return length(followed(steps[keys[0]], look_up), f"{group}.{keys[0]}")


def _tokens(front: dict[str, Any], ours: bool) -> Tokens:
    def look_up(path: str) -> Any:
        node: Any = front
        for key in path.split("."):
            node = mapping(node, path).get(key)
        return node

    tokens = {}
    for count, (parts, given) in enumerate(_leaves(mapping(front.get("colors"), "colors"))):
        if count > MAX_TOKENS:
            raise InvalidInputError(f"It has more than {MAX_TOKENS:,} colours")
        name = f"--{parts[0]}" if ours and len(parts) == 1 else token_name(*parts)
        value, what = followed(given, look_up), f"colors.{'.'.join(parts)}"
        tokens[name] = value if "gradient(" in scalar(value, what) else colour(value, what)
    if ours and tokens.get("--primary") == tokens.get("--accent"):
        tokens.pop("--primary", None)
    levels = mapping(front.get("typography"), "typography")
    for token, (level, field, form) in _TYPE.items():
        key = next((key for start in _LEVELS[level] for key in levels if key.lower().startswith(start)), "")
        fields = followed(levels.get(key), look_up)
        fields = {"fontFamily": fields} if isinstance(fields, str) else mapping(fields, f"typography.{key}")
        if (value := fields.get(field)) is not None:
            text = scalar(followed(value, look_up), f"typography.{key}.{field}", "px" if form is _DIMENSION else "")
            if not ours and field == "fontFamily":
                text = font_stack(text.split(","), level == "mono")
            tokens[token] = _in_em(text, fields.get("fontSize")) if not ours and field == "letterSpacing" else text
    for token, (group, _) in _SIZES.items():
        sizes = front.get(group, front.get(token[2:]))
        if sizes or sizes == 0:
            tokens[token] = _size(token, sizes, look_up)
    return tokens


def _in_em(spacing: str, size: Any) -> str:
    """Letter spacing that was given for one size, in the unit that suits headings of every size."""
    pixels = [re.fullmatch(r"(-?\d*\.?\d+)px", str(value)) for value in (spacing, size)]
    if pixels[0] and pixels[1] and float(pixels[1][1]):
        return f"{float(pixels[0][1]) / float(pixels[1][1]):.4g}em"
    return spacing
