"""Restates extracted colours as mixes of the core tokens, so that a style reaches all of them.

Each keeps its place between the page's ground and its text, and so its contrast with the others. Those
of an inverse surface keep their own lightness, and take only a tint.
"""

import math
import re

from ...source.tokens import Tokens
from ..colours import lch, parse, to_hex

NUMBERED = re.compile(r"--(on-|inverse-)?color-\d+")
"""`--on-color-N` is text on a vivid fill. `--inverse-color-N` belongs to a surface such as a dark sidebar."""
VIVID = 0.1
GREY = 0.06
_NEUTRAL = 0.035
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
            else:
                solid = "var(--bg)" if numbered[1] else _restated(to_hex(value)[:7], ground, ink, accent)
            found[name] = _mixed(solid, "transparent", 1 - colour.alpha())
    return found


def shares_hue(colour: str, accent: str) -> bool:
    return lch(accent)[1] >= _NEUTRAL and abs((lch(colour)[2] - lch(accent)[2] + 180) % 360 - 180) <= _ACCENT_DEGREES


def _restated(colour: str, ground: str, ink: str, accent: str) -> str:
    def depth(of: str) -> float:
        span = lch(ink)[0] - lch(ground)[0]
        return min(max((lch(of)[0] - lch(ground)[0]) / span, 0), 1) if span else 0

    _, chroma, hue = lch(colour)
    if chroma < _NEUTRAL or any(math.dist(_lab(colour), _lab(end)) < 2 * _NEUTRAL for end in (ground, ink)):
        return _mixed("var(--bg)", "var(--text)", depth(colour))
    if shares_hue(colour, accent):
        token, own = "--accent", depth(accent)
    else:
        token, own = next(name for end, name in _HUES if hue <= end), depth(colour) if chroma >= VIVID else 0.6
    if depth(colour) < own:
        return _mixed(f"var({token})", "var(--bg)", 1 - depth(colour) / own)
    return _mixed(f"var({token})", "var(--text)", (depth(colour) - own) / (1 - own) if own < 1 else 0)


def _lab(colour: str) -> tuple[float, float, float]:
    lightness, chroma, hue = lch(colour)
    return lightness, chroma * math.cos(math.radians(hue)), chroma * math.sin(math.radians(hue))


def _mixed(base: str, other: str, share: float) -> str:
    percent = round(share * 100)
    return {0: base, 100: other}.get(percent, f"color-mix(in oklab, {base}, {other} {percent}%)")
