"""What CSS properties mean: which values the common ones take, and which properties set one another."""

import re
from functools import cache

import tinycss2
from tinycss2.color4 import parse_color

from ..errors import InvalidInputError
from .css import Token, significant
from .declarations import check_declaration

_SIDES = ("top", "right", "bottom", "left")
_LOGICAL = {
    "inline": ("left", "right"),
    "block": ("top", "bottom"),
    "inline-start": ("left",),
    "inline-end": ("right",),
    "block-start": ("top",),
    "block-end": ("bottom",),
}
_LINE = ("width", "style", "color")
_SHORTHANDS = {
    "font": "font-family font-size font-weight font-style font-variant font-stretch line-height",
    "background": "background-color background-image background-position background-size background-repeat",
    "gap": "row-gap column-gap",
    "inset": "top right bottom left",
    "flex": "flex-grow flex-shrink flex-basis",
    "flex-flow": "flex-direction flex-wrap",
    "place-items": "align-items justify-items",
    "place-content": "align-content justify-content",
    "overflow": "overflow-x overflow-y",
    "outline": "outline-width outline-style outline-color",
    "text-decoration": "text-decoration-line text-decoration-color text-decoration-style",
    "inline-size": "width",
    "block-size": "height",
    "border-radius": " ".join(f"border-{y}-{x}-radius" for y in ("top", "bottom") for x in ("left", "right")),
}

_EVERYWHERE = {"inherit", "initial", "unset", "revert", "revert-layer"}
_UNITS = {"px", "cm", "mm", "q", "in", "pt", "pc", "cqw", "cqh", "cqi", "cqb", "cqmin", "cqmax"}
_UNITS |= {root + unit for root in ("", "r") for unit in ("em", "ex", "ch", "lh", "cap", "ic")}
_UNITS |= {f"{kind}v{axis}" for kind in ("", "s", "l", "d") for axis in ("w", "h", "i", "b", "min", "max")}
_SYSTEM_COLOURS = "canvas canvastext linktext visitedtext activetext buttonface buttontext buttonborder field fieldtext"
_COLOUR = f"<color> {_SYSTEM_COLOURS} highlight highlighttext graytext mark marktext accentcolor accentcolortext"
_SIZE = "<length> auto min-content max-content fit-content stretch"
_ALIGN = "normal stretch center start end flex-start flex-end safe unsafe"
# The most parts that a value may have, and what each part may be.
_GRAMMAR: dict[str, tuple[int, str]] = {
    "color": (1, _COLOUR),
    "background-color": (1, _COLOUR),
    "border-color": (4, _COLOUR),
    "border-width": (4, "<length> thin medium thick"),
    "border-style": (4, "none hidden solid dashed dotted double groove ridge inset outset"),
    "border-radius": (9, "<length> /"),
    "font-size": (1, "<length> xx-small x-small small medium large x-large xx-large xxx-large smaller larger math"),
    "font-weight": (1, "<number> normal bold bolder lighter"),
    "line-height": (1, "<length> <number> normal"),
    "letter-spacing": (1, "<length> <negative> normal"),
    "text-align": (1, "left right center justify start end match-parent"),
    "text-transform": (3, "none uppercase lowercase capitalize full-width full-size-kana"),
    "opacity": (1, "<number> <length>"),
    "z-index": (1, "<number> <negative> auto"),
    "padding": (4, "<length>"),
    "margin": (4, "<length> <negative> auto"),
    "gap": (2, "<length> normal"),
    "position": (1, "static relative absolute fixed sticky"),
    "flex-direction": (1, "row row-reverse column column-reverse"),
    "flex-wrap": (1, "nowrap wrap wrap-reverse"),
    "justify-content": (2, f"{_ALIGN} left right space-between space-around space-evenly"),
    "align-items": (2, f"{_ALIGN} self-start self-end baseline first last anchor-center"),
    "display": (
        3,
        "none contents block inline inline-block flex inline-flex grid inline-grid flow flow-root list-item table "
        "inline-table table-row table-cell table-caption table-column table-row-group table-column-group "
        "table-header-group table-footer-group ruby ruby-text math",
    ),
}
_GRAMMAR |= {f"{box}-{side}": (1, _GRAMMAR[box][1]) for box in ("margin", "padding") for side in _SIDES}
_GRAMMAR |= {f"{bound}{axis}": (1, _SIZE) for bound in ("", "min-") for axis in ("width", "height")}
_GRAMMAR |= {f"max-{axis}": (1, f"{_SIZE} none") for axis in ("width", "height")}
_MATHS = {"calc", "min", "max", "clamp", "round", "mod", "rem", "abs", "fit-content", "calc-size", "anchor-size"}
_GENERIC_FAMILIES = {"serif", "sans-serif", "monospace", "cursive", "fantasy", "system-ui", "ui-monospace"}
_OTHER_FONT_TOKENS = "size|weight|style|stretch|variant|variation|feature|height|spacing|color"
_COLOUR_MAKERS = {"color-mix", "light-dark", "contrast-color"}


def is_inherited(name: str) -> bool:
    return name.startswith(("--", "font")) or name in ("color", "line-height", "letter-spacing", "text-align")


@cache
def longhands(name: str) -> frozenset[str]:
    """The properties that `name` sets, for left-to-right text."""
    box, _, rest = name.partition("-")
    if name in _SHORTHANDS:
        return frozenset(_SHORTHANDS[name].split())
    if box in ("margin", "padding"):
        return frozenset(f"{box}-{side}" for side in _LOGICAL.get(rest, (rest,) if rest else _SIDES))
    if box == "border":
        aspects = [aspect for aspect in _LINE if rest.endswith(aspect)]
        where = rest.removesuffix(aspects[0]).rstrip("-") if aspects else rest
        sides = _LOGICAL.get(where, (where,) if where else _SIDES)
        return frozenset(f"border-{side}-{aspect}" for side in sides for aspect in aspects or _LINE)
    return frozenset([name])


def overlap(first: str, second: str) -> bool:
    """Whether two properties compete in the cascade."""
    if first.startswith("--") or second.startswith("--"):
        return first == second
    return "all" in (first, second) or bool(longhands(first) & longhands(second))


def parts(value: str) -> list[Token]:
    return significant(tinycss2.parse_component_value_list(value))


def is_colour(token: Token) -> bool:
    if token.type == "function" and (token.lower_name in _COLOUR_MAKERS or _mentions(token, {"from"} | _MATHS)):
        return token.lower_name not in _MATHS
    return parse_color(token) is not None


def fits(name: str, value: str) -> bool:
    """False only for a value that is known to be wrong. Other properties, and `var()`, are the browser's to judge."""
    tokens = parts(value)
    if name not in _GRAMMAR or any(_mentions(token, {"var", "env", "attr"}) for token in tokens):
        return True
    if len(tokens) == 1 and getattr(tokens[0], "lower_value", None) in _EVERYWHERE:
        return True
    most, allowed = _GRAMMAR[name]
    return 0 < len(tokens) <= most and all(_part_fits(token, allowed.split()) for token in tokens)


def check_value(name: str, value: str) -> None:
    check_declaration(name, value)
    if not fits(name, value):
        hint = ", ".join(word for word in _GRAMMAR[name][1].split()[:6] if word != "<negative>")
        raise InvalidInputError(f"{value[:60]!r} is not a valid {name}. It takes values such as: {hint}.")


def holds_fonts(name: str, value: str) -> bool:
    """Whether a token, going by its name and present value, is a list of font families."""
    families = _families(value)
    if not all(map(_is_family, families)):
        return False
    words = {token.lower_value for family in families for token in family if token.type == "ident"}
    by_name = re.search("font|family|typeface", name) and not re.search(_OTHER_FONT_TOKENS, name)
    return bool(words & _GENERIC_FAMILIES or (by_name and families[0][0].type != "function"))


def font_families(value: str) -> str:
    """A list of families with quotes around the names that need them, such as Source Sans 3."""
    families = _families(value)
    if all(map(_is_family, families)):
        return value
    names = []
    for family in families:
        name = tinycss2.serialize(family).replace("/**/", "").strip()
        if not _is_family(family):
            if not any(token.type == "ident" for token in family) or re.search(r"[\"'(/\\]", name):
                raise InvalidInputError(f"{value[:60]!r} is not a list of fonts. Give one such as Inter, sans-serif.")
            name = f'"{name}"'
        names.append(name)
    return ", ".join(names)


def _families(value: str) -> list[list[Token]]:
    families: list[list[Token]] = [[]]
    for token in tinycss2.parse_component_value_list(value.strip(), skip_comments=True):
        if token == ",":
            families.append([])
        elif families[-1] or token.type != "whitespace":
            families[-1].append(token)
    return families


def _is_family(tokens: list[Token]) -> bool:
    kinds = [token.type for token in significant(tokens)]
    return set(kinds) == {"ident"} or kinds == ["string"] or (kinds == ["function"] and _mentions(tokens[0], {"var"}))


def _mentions(token: Token, names: set[str]) -> bool:
    if token.type == "function":
        return token.lower_name in names or any(_mentions(inner, names) for inner in token.arguments)
    return token.type == "ident" and token.lower_value == "from" and "from" in names


def _part_fits(token: Token, allowed: list[str]) -> bool:
    if "<color>" in allowed and is_colour(token):
        return True
    if token.type == "function":
        return token.lower_name in _MATHS and ("<length>" in allowed or "<number>" in allowed)
    if token.type in ("number", "percentage", "dimension"):
        if token.value < 0 and "<negative>" not in allowed:
            return False
        if token.type == "number":
            return "<number>" in allowed or (token.value == 0 and "<length>" in allowed)
        return "<length>" in allowed and (token.type == "percentage" or token.lower_unit in _UNITS)
    return token.type in ("ident", "literal") and (token.value.lower() in allowed or token.value.startswith("-webkit-"))
