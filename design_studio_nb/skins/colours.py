"""Turns design tokens into the colours of the Studio itself, readable whatever they were."""

import re

import tinycss2

from ..errors import InvalidInputError
from ..source.css import Css
from ..source.tokens import Tokens, resolved
from ..styles.colours import READABLE, from_lch, is_dark, lch, mix, parse, standing_out, to_hex

MAX_SKIN_CHARACTERS = 500_000
MAX_RADIUS_PX = 10

_SURFACE = ("--panel", "--surface", "--bg", "--background", "--jp-layout-color1")
_INK = ("--text", "--foreground", "--jp-ui-font-color0", "--jp-ui-font-color1")
_BRAND = ("--primary", "--accent", "--brand", "--jp-brand-color1")


def css_tokens(css: str) -> Tokens:
    """The custom properties of the top-level rules. Those of :root outrank those of any other selector."""
    if len(css) > MAX_SKIN_CHARACTERS:
        raise InvalidInputError(f"A token file may have {MAX_SKIN_CHARACTERS:,} characters. Keep only its tokens.")
    root, other = Tokens(), Tokens()
    rules = tinycss2.parse_stylesheet(Css(css).tokens, skip_comments=True, skip_whitespace=True)
    for rule in rules:
        if rule.type == "at-rule" and rule.lower_at_keyword == "layer" and rule.content:
            rules += tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
        elif rule.type == "qualified-rule":
            selectors = {part.strip() for part in tinycss2.serialize(rule.prelude).split(",")}
            for item in tinycss2.parse_blocks_contents(rule.content, skip_comments=True):
                if item.type == "declaration" and item.name.startswith("--"):
                    value = tinycss2.serialize(part for part in item.value if part.type != "comment").strip()
                    if selectors & {":root", "html"}:
                        root[item.name] = value
                    other.setdefault(item.name, value)
    return other | root


def skin_from(tokens: Tokens) -> Tokens:
    """The Studio's own variables. Only colours that were parsed and a number go in, so a skin can load nothing."""
    tokens = resolved(tokens)
    if (given := _colour(tokens, _SURFACE, None)) is None:
        raise InvalidInputError("No background colour is declared. Give at least `:root { --bg: …; --accent: … }`.")
    dark = is_dark(given)
    pole = "#ffffff" if dark else "#000000"
    surface = standing_out(given, [pole], 14 if dark else 18)
    ink = standing_out(_colour(tokens, _INK, surface) or pole, [surface], 11)
    brand = _colour(tokens, _BRAND, surface) or ink
    soft = mix(surface, brand, 0.13)
    grounds = [surface, soft, mix(surface, ink, 0.07), mix(surface, "#000000", 0.05)]
    _, chroma, hue = lch(brand)
    skin = {
        "--scheme": "dark" if dark else "light",
        "--surface": surface,
        "--ink": ink,
        "--brand": brand,
        "--muted": standing_out(mix(surface, ink, 0.64), grounds, READABLE + 0.1),
        "--accent": standing_out(from_lch(0.53, chroma, hue), ["#ffffff"], READABLE + 0.1),
        "--accent-text": standing_out(from_lch(0.8 if dark else 0.48, chroma, hue), grounds, READABLE + 0.1),
    }
    if radius := re.fullmatch(r"(\d+(?:\.\d+)?|\.\d+)(px|rem)?", tokens.get("--radius", "")):
        skin["--radius"] = f"{min(float(radius[1]) * (16 if radius[2] == 'rem' else 1), MAX_RADIUS_PX):g}px"
    return skin


def _colour(tokens: Tokens, names: tuple[str, ...], ground: str | None) -> str | None:
    """The first that is a colour, laid over `ground`. Without a ground, one that shows through is passed over."""
    for name in names:
        value = tokens.get(name, "")
        # Tailwind themes keep only the three numbers of hsl().
        if value := next((text for text in (value, f"hsl({value})") if parse(text)), ""):
            code = to_hex(value)
            if len(code) == len("#rrggbb"):
                return code
            if ground:
                return mix(ground, code[:7], int(code[7:], 16) / 255)
    return None
