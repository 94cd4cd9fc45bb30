"""Design tokens in the DTCG format, 2025.10. Older files, whose values are CSS strings, are read too."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import count
from posixpath import basename
from typing import Any
from urllib.parse import unquote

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
    with_usual_sizes,
)

_EXTENSION = "design-studio-nb"
_MEASURE = re.compile(r"(-?\d*\.?\d+)(px|rem|ms|s|)")
_CURVE = re.compile(r"cubic-bezier\(([-\d., ]+)\)")
_TYPES = {"px": "dimension", "rem": "dimension", "ms": "duration", "s": "duration", "": "number"}
_PLAIN_GROUPS = {"color", "colors", "colour", "colours"}
_WEIGHTS = {
    name: str(weight)
    for weight, names in {
        100: "thin hairline",
        200: "extralight ultralight",
        300: "light",
        400: "normal regular book",
        500: "medium",
        600: "semibold demibold",
        700: "bold",
        800: "extrabold ultrabold",
        900: "black heavy",
        950: "extrablack ultrablack",
    }.items()
    for name in names.split()
}
_MAX_POINTERS = 100_000


def write(name: str, tokens: Tokens) -> str:
    document: dict[str, Any] = {"$description": name}
    for token, value in tokens.items():
        if typed := _typed(token, value):
            document[token[2:]] = {"$type": typed[0], "$value": typed[1]}
    document["$extensions"] = {_EXTENSION: {"css": remainder(tokens, _tokens(document, ours=True))}}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _typed(token: str, value: str) -> tuple[str, Any] | None:
    if found := parse(value):
        srgb = found.convert("srgb").clip()
        components = [round(part, 5) for part in srgb.coords(nans=False)]
        return "color", {
            "colorSpace": "srgb",
            "components": components,
            "alpha": srgb.alpha(),
            "hex": to_hex(value)[:7],
        }
    if measure := _MEASURE.fullmatch(value):
        number, unit = float(measure[1]), measure[2]
        kind = "fontWeight" if "weight" in token and not unit else _TYPES[unit]
        return kind, {"value": number, "unit": unit} if unit else number
    if curve := _CURVE.fullmatch(value):
        return "cubicBezier", [float(part) for part in re.findall(r"-?\d*\.?\d+", curve[1])]
    if token.startswith("--font") and "(" not in value:
        return "fontFamily", [name.strip(" \"'") for name in value.split(",")]
    return None


def read(document: dict[str, Any], others: Mapping[str, dict[str, Any]]) -> Imported:
    """`others` are further files of the same set. Where two define a token, `document` wins."""
    extension = mapping(mapping(document.get("$extensions"), "$extensions").get(_EXTENSION), _EXTENSION)
    whole = _without_pointers(reduce(_merged, [*others.values(), document]), others)
    tokens = _tokens(whole, bool(extension)) | exact(extension.get("css"), "css")
    if extension:
        return Imported(str(document.get("$description", "")), tokens)
    return Imported("", with_usual_sizes(tokens))


def _merged(base: Any, over: Any) -> Any:
    """Groups are merged, and a token is replaced whole."""
    if not (isinstance(base, dict) and isinstance(over, dict)) or "$value" in over:
        return over
    return base | {key: _merged(base.get(key), item) for key, item in over.items()}


def _without_pointers(document: dict[str, Any], others: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """The document with each `{"$ref": "#/a/b"}` replaced by what it points at, and each `$extends` filled in."""
    visits = count()

    def inlined(node: Any, trail: tuple[str, ...]) -> Any:
        if trail and next(visits) > _MAX_POINTERS:
            raise InvalidInputError(f"Its $ref pointers stand for more than {_MAX_POINTERS:,} values.")
        if isinstance(node, list):
            return [inlined(item, trail) for item in node]
        if not isinstance(node, dict):
            return node
        own = {key: inlined(item, trail) for key, item in node.items() if key not in ("$ref", "$extends")}
        if (pointer := node.get("$ref", _as_pointer(node.get("$extends")))) is None:
            return own
        if pointer in trail:
            raise InvalidInputError(f"The reference {pointer} leads in a circle.")
        target = inlined(_pointed_at(document, others, str(pointer)), (*trail, pointer))
        if not own:
            return target
        if "$extends" in node:
            return _merged(target, own)
        return (target if isinstance(target, dict) and "$value" in target else {"$value": target}) | own

    return mapping(inlined(document, ()), "The document")


def _as_pointer(group: Any) -> Any:
    """`$extends` names its group as `{a.b}`, or with a pointer."""
    if isinstance(group, dict):
        return group.get("$ref")
    return "#/" + group[1:-1].replace(".", "/") if isinstance(group, str) and group.startswith("{") else group


def _pointed_at(node: Any, others: Mapping[str, dict[str, Any]], pointer: str) -> Any:
    file, _, path = pointer.partition("#")
    if file and (node := others.get(basename(unquote(file)))) is None:
        raise InvalidInputError(f"{pointer[:80]} refers to another file. Import the two together.")
    steps = path.split("/")[1:]
    try:
        for step in (unquote(step).replace("~1", "/").replace("~0", "~") for step in steps):
            node = node[int(step) if isinstance(node, list) else step]
    except (LookupError, TypeError, ValueError):
        raise InvalidInputError(f"{pointer[:80]} refers to a token that does not exist.") from None
    return node


def _walk(group: dict[str, Any], path: tuple[str, ...], kind: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    kind = group.get("$type", kind)
    if "$value" in group:
        yield path, kind, group["$value"]
        return
    for key, inner in group.items():
        if isinstance(inner, dict) and (key == "$root" or not key.startswith("$")):
            yield from _walk(inner, (*path, key), kind)


def _tokens(document: dict[str, Any], ours: bool) -> Tokens:
    found = list(_walk(document, (), None))
    values, tokens = {".".join(path): value for path, _, value in found}, {}
    for path, kind, given in found:
        parts = [part for part in path if part != "$root"]
        name = token_name(*(parts[1:] if len(parts) > 1 and parts[0].lower() in _PLAIN_GROUPS else parts))
        name = f"--{'-'.join(parts)}" if ours else name
        value = followed(given, values.get)
        if kind == "typography":
            name, kind = f"--font-{name[2:]}", "fontFamily"
            value = mapping(value, name).get("fontFamily")
        try:
            if text := _css(kind, value, ".".join(path), values):
                tokens[name] = text
        except (KeyError, TypeError) as error:
            raise InvalidInputError(f"{'.'.join(path)} is not a valid {kind} token ({error}).") from error
    return tokens


def _css(kind: Any, value: Any, what: str, values: dict[str, Any]) -> str | None:
    """None for a kind that has no single CSS value here, such as a gradient."""
    value = followed(value, values.get)
    if isinstance(value, dict) and "colorSpace" in value:
        return _colour(value, what)
    if isinstance(value, dict) and "unit" in value:
        return f"{scalar(value['value'], what)}{value['unit']}"
    if kind == "color":
        return colour(value, what)
    if kind == "fontFamily" and value:
        names = [scalar(name, what) for name in value] if isinstance(value, list) else scalar(value, what).split(",")
        return font_stack(names, "mono" in what)
    if kind == "dimension" and not isinstance(value, str):
        return length(value, what)
    if kind == "fontWeight" and isinstance(value, str):
        return _WEIGHTS.get(value.lower().replace("-", "").replace(" ", ""), value)
    if kind == "cubicBezier" and isinstance(value, list):
        return f"cubic-bezier({', '.join(scalar(part, what) for part in value)})"
    if kind == "shadow" and not isinstance(value, str):
        layers = [
            mapping(followed(layer, values.get), what) for layer in (value if isinstance(value, list) else [value])
        ]
        fields = ("offsetX", "offsetY", "blur", "spread", "color")
        return ", ".join(
            "inset " * bool(layer.get("inset")) + " ".join(_css(None, layer[f], what, values) or "0" for f in fields)
            for layer in layers
        )
    return scalar(value, what) if isinstance(value, str | int | float) and not isinstance(value, bool) else None


def _colour(value: dict[str, Any], what: str) -> str:
    from coloraide import Color

    components = [0 if part == "none" else part for part in value["components"]]
    if value["colorSpace"] in ("hsl", "hwb"):
        components[1:] = [part / 100 for part in components[1:]]
    try:
        found = Color(value["colorSpace"], components, value.get("alpha", 1))
    except ValueError as error:
        raise InvalidInputError(f"{what} is not a colour ({error}).") from error
    return found.to_string(hex=True) if value["colorSpace"] == "srgb" else found.to_string()
