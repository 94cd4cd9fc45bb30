"""Gives each core colour one of a brand's own values, or derives one that is readable beside them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ...source.tokens import Tokens
from ..colours import READABLE, contrast, flattened, from_lch, ink_on, is_dark, lch, mix, parse, standing_out
from ..palette import CHARTS, Seed, palette
from .roles import ROLES, candidates, names_a_status

_STATUS = ("--ok", "--warn", "--err", "--info")
_SIGNALS = ("--ok", "--warn", "--err")
"""A category in one of these colours would look like good or bad news."""
_USUAL_SIGNAL_HUES = (28, 70, 150)
_VISIBLE = 1.25
_FAINTEST_SURFACE = 1.6
_VIVID = 0.08


@dataclass(frozen=True)
class Role:
    """A core token's value. `source` names the brand's colour that it has exactly, and is None if it was derived."""

    token: str
    value: str
    source: str | None = None


def colours_of(tokens: Tokens) -> Tokens:
    return {name: value for name, value in tokens.items() if parse(value)}


def map_colours(stated: Tokens, notes: Mapping[str, str], corrections: Mapping[str, str]) -> list[Role]:
    """Every core colour, if the brand has a ground or a text colour. Otherwise only those that it names.

    `corrections` gives core tokens the name of a stated colour, which is then used whatever its contrast.
    """
    colours = colours_of(stated)
    sources = {role: name for role, name in corrections.items() if name in colours}
    options = {role: [sources[role]] if role in sources else candidates(role, colours, notes) for role in ROLES}

    def choose(role: str, fits: Callable[[str], bool], over: str = "#ffffff") -> str | None:
        """The likeliest colour that fits, as it looks over a ground."""
        seen = {name: flattened(colours[name], over) for name in options[role]}
        if name := sources.get(role) or next((name for name in seen if fits(seen[name])), None):
            sources[role] = name
        return seen[name] if name else None

    def readable_on(*grounds: str) -> Callable[[str], bool]:
        return lambda colour: all(contrast(colour, ground) >= READABLE for ground in grounds)

    def stated_roles() -> dict[str, Role]:
        return {role: Role(role, colours[name], name) for role, name in sources.items()}

    # Of a brand with a light and a dark ground, take the one that its main text colour is meant for.
    inks = [flattened(colours[name], "#808080") for name in options["--text"][:1]]
    bg = choose("--bg", readable_on(*inks)) or choose("--bg", bool)
    if not (bg or inks):
        accent = choose("--accent", bool)
        ink = {"--accent-ink": Role("--accent-ink", ink_on(accent))} if accent else {}
        for role in ("--accent-ink", *_STATUS) if accent else _STATUS:
            choose(role, readable_on(accent) if accent and role == "--accent-ink" else bool)
        return list((ink | stated_roles()).values())
    ground = bg or ("#ffffff" if is_dark(inks[0]) else "#111111")
    text = choose("--text", readable_on(ground), ground) or standing_out(mix(ground, "#808080", 0.5), [ground], 13)

    def is_surface(colour: str) -> bool:
        return contrast(colour, ground) <= _FAINTEST_SURFACE and contrast(colour, text) >= READABLE

    def surface(base: str, toward: str, share: float) -> str:
        return colour if is_surface(colour := mix(base, toward, share)) else base

    panel = choose("--panel", is_surface, ground) or surface(ground, "#ffffff", 0.06 if is_dark(ground) else 0.6)
    panel2 = choose("--panel2", lambda c: is_surface(c) and c not in (ground, panel), panel)
    if not panel2:  # A surface of ours is made fainter before it may cost the brand one of its own colours.
        stated_inks = [flattened(colours[name], ground) for role in ("--muted", *_STATUS) for name in options[role][:1]]
        insets = [surface(panel, text, share) for share in (0.06, 0.045, 0.03)]
        panel2 = max(insets, key=lambda inset: sum(map(readable_on(ground, panel, inset), stated_inks)))
    grounds = [ground, panel, panel2]
    signals = [flattened(colours[name], ground) for role in _SIGNALS for name in options[role][:1]]
    reserved = {name for role in _SIGNALS for name in options[role]} | set(filter(names_a_status, colours))
    plain = {name: flattened(value, ground) for name, value in colours.items() if name not in reserved}
    vivid = [name for name, colour in plain.items() if _is_series(colour, panel, signals)]
    options["--accent"] += vivid
    accent = choose("--accent", lambda colour: contrast(colour, ground) >= _VISIBLE, ground) or text
    choose("--accent-ink", readable_on(accent), accent)
    choose("--border", lambda colour: 1 < contrast(colour, panel) < READABLE, panel)
    choose("--muted", lambda colour: readable_on(*grounds)(colour) and colour != text, ground)

    series = _series(colours, vivid, accent)
    sources |= {chart: name for chart, name in zip(CHARTS[1:], series, strict=False) if chart not in sources}
    sources |= {chart: chart for chart in CHARTS if chart in colours}
    seed = Seed(ground, panel, text, accent, _filled([plain[name] for name in series], accent, signals))
    derived = palette(seed, seed.mode) | {"--text": text, "--panel2": panel2}
    for role in ("--muted", *_STATUS):
        # A stated status colour that is too faint to read keeps its hue.
        faint = role in _STATUS and not choose(role, readable_on(*grounds), ground) and options[role]
        derived[role] = standing_out(
            flattened(colours[faint[0]], ground) if faint else derived[role], grounds, READABLE
        )
    return list(({role: Role(role, value) for role, value in derived.items()} | stated_roles()).values())


def _is_series(colour: str, panel: str, signals: list[str]) -> bool:
    """A status colour is none under another name either."""
    lightness, chroma, hue = lch(colour)
    is_signal = any(abs(lightness - other[0]) < 0.08 and _apart(hue, other[2]) < 12 for other in map(lch, signals))
    return chroma >= _VIVID and contrast(colour, panel) >= 1.8 and not is_signal


def _apart(hue: float, other: float) -> float:
    return abs((hue - other + 180) % 360 - 180)


def _filled(series: list[str], accent: str, signals: list[str]) -> tuple[str, ...]:
    """At least two colours. Those added have the hues that are furthest from the others and from every status."""
    filled = list(series)
    while len(filled) < 2:
        taken = [*_USUAL_SIGNAL_HUES, *(lch(colour)[2] for colour in (accent, *filled, *signals))]
        hue = max(range(0, 360, 5), key=lambda hue: min(_apart(hue, other) for other in taken))
        filled.append(from_lch(0.66, min(max(lch(accent)[1], _VIVID), 0.13), hue))
    return tuple(filled)


def _series(colours: Tokens, vivid: list[str], accent: str) -> list[str]:
    """The brand's further colours for charts, each of another hue."""
    hues = [lch(accent)[2]] if lch(accent)[1] >= _VIVID else []
    found = []
    for name in vivid:
        hue = lch(colours[name])[2]
        if all(_apart(hue, other) > 30 for other in hues):
            hues.append(hue)
            found.append(name)
    return found[: len(CHARTS) - 1]
