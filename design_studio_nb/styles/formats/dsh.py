"""Presets of the DSH Design Studio plugin."""

from typing import Any

from .shared import Imported, colour, font_list, length, mapping, scalar, token_name


def is_preset(document: dict[str, Any]) -> bool:
    colours = document.get("colors")
    return isinstance(document.get("id"), str) or (
        isinstance(colours, dict) and bool(colours) and all(isinstance(value, str) for value in colours.values())
    )


def read(document: dict[str, Any]) -> Imported:
    colours, fonts, logos = (mapping(document.get(key), key) for key in ("colors", "fonts", "logos"))
    tokens = {token_name(key): colour(value, f"colors.{key}") for key, value in colours.items()}
    for key in filter(fonts.get, fonts):
        tokens[token_name("font", key)] = font_list(scalar(fonts[key], f"fonts.{key}").split(","))
    for key, name in (("radius", "--radius"), ("spacing", "--space")):
        if document.get(key) is not None:
            tokens[name] = length(document[key], key)
    paths = {role: scalar(path, f"logos.{role}") for role, path in logos.items() if path}
    return Imported(str(document.get("name") or document.get("id") or ""), tokens, paths)
