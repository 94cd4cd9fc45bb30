"""The built-in styles. Each `<group>.txt` has a row per style, and `recipes.toml` defines the words in it.

A row's colours are the background, panel, text and accent of the style's own mode, then further chart colours. Its
fonts are for headings and for text. The idea of a searchable catalogue of styles comes from ui-ux-pro-max-skill.
"""

import csv
import tomllib
from functools import cache
from pathlib import Path
from string import Template
from typing import Any

from slugify import slugify

from ...core.fonts.bundled import bundled_font
from ...source.tokens import Tokens
from ..colours import mix
from ..palette import Mode, Seed, palette
from ..style import Style

_HERE = Path(__file__).parent
_GROUPS = ("Movements", "Interfaces", "Dashboards", "Finance", "Monitoring", "Science", "Reports", "Retro and future")
_SYSTEM_MONO = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace'
_COLOURED_BACKDROPS = {"mesh", "horizon", "shapes", "halo", "wash"}


@cache
def atlas() -> dict[str, Style]:
    styles = (_style(group, row) for group in (*_GROUPS, "Moods") for row in _rows(group))
    return {style.id: style for style in styles}


def _rows(group: str) -> list[dict[str, str]]:
    lines = (_HERE / f"{slugify(group)}.txt").read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="|"))


@cache
def _recipes() -> dict[str, Any]:
    return tomllib.loads((_HERE / "recipes.toml").read_text(encoding="utf-8"))


@cache
def _topics() -> dict[str, dict[str, str]]:
    return tomllib.loads((_HERE / "topics.toml").read_text(encoding="utf-8"))


def _search_words(key: str, group: str) -> list[str]:
    known = _topics()
    topics = [words for words, styles in known["topics"].items() if key in styles.split()]
    return " ".join([*topics, known["groups"][group], known["chinese"][key]]).split()


def _style(group: str, row: dict[str, str]) -> Style:
    bg, panel, text, accent, *series = (f"#{colour}" for colour in row["colours"].split())
    seed, looks = Seed(bg, panel, text, accent, tuple(series)), row["look"].split()

    @cache
    def derive(mode: Mode) -> Tokens:
        fonts, (display, body) = _recipes()["fonts"], row["fonts"].split()
        # Text also lies over the backdrop's colour, which takes some contrast away.
        tokens = palette(seed, mode, 8 if _COLOURED_BACKDROPS.intersection(looks) else 4.8)
        heading, text = bundled_font(fonts[display]["headings"]), bundled_font(fonts[body]["text"])
        mono = next((font.stack for font in (text, heading) if font.kind == "mono"), _SYSTEM_MONO)
        tokens |= {"--font-body": text.stack, "--font-display": heading.stack, "--font-mono": mono}
        values = {name: tokens[f"--{name}"] for name in ("text", "accent", "muted")}
        values["shade"] = "#00000080" if mode == "dark" else mix(tokens["--text"], tokens["--accent"], 0.15) + "30"
        values["glint"] = "#ffffff14" if mode == "dark" else "#ffffffd9"
        for look in ("base", *looks):
            recipe = _recipes()["looks"][look]
            tokens |= {f"--{name}": Template(value).substitute(values) for name, value in recipe.items()}
        return tokens

    keywords = row["keywords"].split() + _search_words(slugify(row["name"]), group)
    return Style(slugify(row["name"]), row["name"], group, keywords, row["suits"], row["guidance"], bg, derive)
