"""Colour arithmetic on hex strings. coloraide is slow to import, so it is loaded on first use."""

from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coloraide import Color

READABLE = 4.5


@lru_cache(maxsize=8192)
def parse(value: str) -> "Color | None":
    """A CSS colour, or None for anything else. The result is shared and must not be changed."""
    from coloraide import Color

    found = Color.match(value.strip(), fullmatch=True)
    return found.color if found else None


def _colour(value: str) -> "Color":
    colour = parse(value)
    assert colour is not None, value
    return colour


@lru_cache(maxsize=8192)
def to_hex(value: str) -> str:
    return _colour(value).convert("srgb").to_string(hex=True, fit="clip")


def is_solid(value: str) -> bool:
    return _colour(value).alpha() == 1


@lru_cache(maxsize=8192)
def lch(value: str) -> tuple[float, float, float]:
    """Lightness, chroma and hue in OKLCH."""
    lightness, chroma, hue = _colour(value).convert("oklch").coords(nans=False)
    return lightness, chroma, hue


@lru_cache(maxsize=8192)
def from_lch(lightness: float, chroma: float, hue: float) -> str:
    from coloraide import Color

    return Color("oklch", [lightness, chroma, hue]).convert("srgb").to_string(hex=True, fit="clip")


@lru_cache(maxsize=8192)
def luminance(value: str) -> float:
    return _colour(value).luminance()


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(value: str) -> bool:
    return contrast(value, "#ffffff") > contrast(value, "#000000")


def mix(base: str, other: str, share: float) -> str:
    """Two six-digit hex colours, mixed in sRGB."""
    pairs = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def flattened(value: str, ground: str) -> str:
    """Any CSS colour as it looks over a ground, in six-digit hex."""
    return mix(ground, to_hex(value)[:7], _colour(value).alpha())


def standing_out(colour: str, grounds: list[str], ratio: float) -> str:
    """The colour, made lighter or darker until it has this contrast with every ground."""
    pole = "#ffffff" if is_dark(grounds[0]) else "#000000"
    steps = (mix(colour, pole, step / 12) for step in range(12))
    return next((step for step in steps if all(contrast(step, ground) >= ratio for ground in grounds)), pole)


def ink_on(colour: str) -> str:
    """Readable text on a filled colour."""
    ground = to_hex(colour)[:7]
    if contrast(ground, "#ffffff") >= READABLE:
        return "#ffffff"
    return standing_out(mix(ground, "#000000", 0.85), [ground], READABLE)
