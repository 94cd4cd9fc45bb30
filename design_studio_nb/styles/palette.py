"""Derives a whole palette, in either mode, from a few seed colours."""

from dataclasses import dataclass
from typing import Literal

from ..source.tokens import Tokens
from .colours import READABLE, contrast, from_lch, ink_on, is_dark, lch, mix, standing_out

Mode = Literal["light", "dark"]

CHARTS = [f"--chart-{number}" for number in range(1, 7)]
COLOURS = [
    *("--bg", "--panel", "--panel2", "--border", "--text", "--muted", "--accent", "--accent-ink"),
    *("--ok", "--warn", "--err", "--info", *CHARTS),
]
FONTS = ["--font-body", "--font-display", "--font-mono"]

_STATUS = {
    "--ok": ("#1a7f45", "#5fd394"),
    "--warn": ("#9a6200", "#f5b84f"),
    "--err": ("#c22a22", "#ff8378"),
    "--info": ("#1f66c2", "#74b4ff"),
}
_NEUTRAL_CHROMA = 0.035


@dataclass(frozen=True)
class Seed:
    """Six-digit hex colours. `series` are chart colours that follow the accent."""

    bg: str
    panel: str
    text: str
    accent: str
    series: tuple[str, ...] = ()

    @property
    def mode(self) -> Mode:
        return "dark" if is_dark(self.bg) else "light"

    def flipped(self) -> "Seed":
        """The same hues in the other mode."""
        (_, chroma, hue), (_, ink_chroma, ink_hue) = lch(self.bg), lch(self.text)
        flat = self.panel == self.bg
        if self.mode == "light":
            bg = from_lch(0.25 if flat and chroma > 0.008 else 0.19, min(chroma * 1.4, 0.045), hue)
            panel, text = mix(bg, self.panel, 0.07), from_lch(0.95, min(ink_chroma, 0.03), ink_hue)
        else:
            bg = from_lch(0.955, min(chroma * 0.6, 0.025), hue)
            panel, text = mix(bg, "#ffffff", 0.7), from_lch(0.26, min(max(chroma, ink_chroma), 0.07), hue)

        def carried(colour: str, ratio: float) -> str:
            if lch(colour)[1] < _NEUTRAL_CHROMA and contrast(colour, self.bg) > 9:
                return text
            # Mixing in white or black washes a colour out, so most of the way is gone at full chroma.
            lightness, vividness, own_hue = lch(colour)
            if contrast(colour, panel) < ratio:
                lightness = (
                    max(lightness, 0.68) if self.mode == "light" else min(lightness, 0.56 if ratio > 3 else 0.68)
                )
            return standing_out(from_lch(lightness, vividness * 1.1, own_hue), [panel], ratio)

        series = tuple(carried(colour, 2.4) for colour in self.series)
        return Seed(bg, bg if flat else panel, text, carried(self.accent, READABLE), series)


def palette(seed: Seed, mode: Mode, muted_contrast: float = 4.8) -> Tokens:
    """Every colour token. Text and muted text are readable on all three surfaces, whatever the seed."""
    seed = seed if seed.mode == mode else seed.flipped()
    panel2 = mix(seed.panel, seed.text, 0.08)
    grounds = [seed.bg, seed.panel, panel2]
    text = standing_out(seed.text, grounds, 7)
    return {
        "--bg": seed.bg,
        "--panel": seed.panel,
        "--panel2": panel2,
        "--border": mix(seed.panel, text, 0.17),
        "--text": text,
        "--muted": standing_out(mix(text, seed.panel, 0.36), grounds, muted_contrast),
        "--accent": seed.accent,
        "--accent-ink": ink_on(seed.accent),
        **{name: standing_out(pair[mode == "dark"], grounds, READABLE) for name, pair in _STATUS.items()},
        **dict(zip(CHARTS, _series(seed, text), strict=True)),
    }


def _series(seed: Seed, text: str) -> list[str]:
    """The seed's own colours, then shades of them, so that a chart stays within the style."""
    given = [seed.accent, *seed.series]
    _, chroma, hue = lch(seed.accent)
    given += [from_lch(0.66, min(chroma, 0.13), hue + turn) for turn in (140, 240)[len(given) - 1 :]]
    shades = [mix(colour, text if contrast(colour, text) > 3 else seed.panel, 0.45) for colour in given]
    return [*given, *shades][: len(CHARTS)]
