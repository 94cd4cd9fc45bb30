"""Restates extracted colours as mixes of the core tokens, so that a style reaches all of them.

Each keeps its place between the page's ground and its text, and one that could be read on the ground still can. Those
of an inverse surface keep their own lightness, and take only a tint.
"""

import math
import re

from ...source.tokens import Tokens
from ..colours import READABLE, contrast, lch, parse, to_hex
from ..defaults import ACCENT_TEXT

NUMBERED = re.compile(r"--(on-|inverse-|full-)?color-\d+")
"""`--on-color-N` is text on a vivid fill. `--inverse-color-N` belongs to a surface such as a dark sidebar.

`--full-color-N` is a bright fill that must stand out from the ground, and is no tint of it.
"""
VIVID = 0.1
GREY = 0.06
STRONG = 2.2
"""The contrast with the ground from which a vivid colour is a full one, and no tint."""
_NEUTRAL = 0.035
_SLATE = 0.05
_ACCENT_DEGREES = 20
_HUES = ((45, "--err"), (115, "--warn"), (185, "--ok"), (280, "--info"), (345, "--chart-2"), (360, "--err"))


def followers(now: Tokens) -> Tokens:
    """New values for the numbered tokens that are still literal."""
    ground, ink, accent = (
        value if parse(value := now.get(name, "")) else usual
        for name, usual in (("--bg", "#ffffff"), ("--text", "#000000"), ("--accent", "#808080"))
    )
    found = {}
    for name, value in now.items():
        if (numbered := NUMBERED.fullmatch(name)) and (colour := parse(value)):
            if numbered[1] == "inverse-":
                solid = f"oklch(from var(--text) {lch(value)[0]:.3f} min(c, {_NEUTRAL}) h)"
            elif numbered[1] == "full-":
                solid = _full(value, accent)
            else:
                solid = "var(--bg)" if numbered[1] else _restated(to_hex(value)[:7], ground, ink, accent)
            found[name] = _mixed(solid, "transparent", 1 - colour.alpha())
    return found


def shares_hue(colour: str, accent: str) -> bool:
    return lch(accent)[1] >= _NEUTRAL and abs((lch(colour)[2] - lch(accent)[2] + 180) % 360 - 180) <= _ACCENT_DEGREES


def _restated(colour: str, ground: str, ink: str, accent: str) -> str:
    """Greys that were readable lie between --muted and --text, which every style keeps readable."""
    (lightness, chroma, _), ratio = lch(colour), contrast(colour, ground)
    towards_text = _share(ratio, READABLE, contrast(ink, ground))
    near_an_end = any(math.dist(_lab(colour), _lab(end)) < _NEUTRAL for end in (ground, ink))
    if near_an_end or chroma < (_NEUTRAL if lightness > 0.85 else _SLATE):
        if ratio >= min(READABLE, contrast(ink, ground)):
            return _mixed("var(--muted)", "var(--text)", towards_text)
        return _mixed("var(--bg)", "var(--muted)", _share(ratio, 1, READABLE))
    full = _full(colour, accent)
    if ratio < STRONG:
        return _mixed("var(--bg)", full, _share(ratio, 1, READABLE))
    return _mixed(full, "var(--text)", _share(ratio, READABLE, 21))


def _full(colour: str, accent: str) -> str:
    """The style's colour of the nearest hue."""
    hue = lch(colour)[2]
    return ACCENT_TEXT if shares_hue(colour, accent) else next(f"var({name})" for end, name in _HUES if hue <= end)


def _share(ratio: float, low: float, high: float) -> float:
    """How far a contrast lies from one to another."""
    return min(max(math.log(ratio / low) / math.log(high / low), 0), 1) if high > low else 1


def _lab(colour: str) -> tuple[float, float, float]:
    lightness, chroma, hue = lch(colour)
    return lightness, chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))


def _mixed(base: str, other: str, share: float) -> str:
    percent = round(share * 100)
    # In OKLab, the first steps away from black are too small to see.
    return {0: base, 100: other}.get(percent, f"color-mix(in srgb, {base}, {other} {percent}%)")
