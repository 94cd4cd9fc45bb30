"""The open-licensed families that the build takes from Fontsource."""

import html
import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Literal

from pydantic import TypeAdapter

from ...errors import NotFoundError
from ...resources import bundle, static_file

FontKind = Literal["sans", "serif", "display", "mono", "uploaded"]

# No font for Chinese, Japanese or Arabic is named, because a browser picks the right one by the page's `lang`.
_FALLBACKS = {"serif": 'Georgia, "Noto Serif", serif', "mono": "ui-monospace, Menlo, Consolas, monospace"}
_FONT_VALUE = re.compile(r"(?<![\w-])(?:font|font-family|--[\w-]+)\s*:([^;{}<>]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Face:
    """One file of a family. `range` lists the characters that it is for, and is empty for all."""

    file: str
    style: str
    weight: str
    subset: str = ""
    range: str = ""


@dataclass(frozen=True)
class BundledFont:
    id: str
    family: str
    kind: FontKind
    faces: tuple[Face, ...]

    @property
    def stack(self) -> str:
        return with_fallbacks(self.family, self.kind)

    def read(self, file: str) -> bytes:
        return static_file(f"fonts/{self.id}/{file}")


def with_fallbacks(family: str, kind: FontKind) -> str:
    """A value for `font-family`, with system fonts for the scripts that the family lacks."""
    return f'"{family}", {_FALLBACKS.get(kind, "system-ui, sans-serif")}'


@cache
def bundled_fonts() -> list[BundledFont]:
    return TypeAdapter(list[BundledFont]).validate_json(bundle("fonts/index.json"))


def bundled_font(family: str) -> BundledFont:
    """A family by its name, in any case."""
    fonts, wanted = {font.family.lower(): font for font in bundled_fonts()}, str(family).strip(" \"'").lower()
    if wanted in fonts:
        return fonts[wanted]
    near = get_close_matches(wanted, fonts, 4, 0.5) or get_close_matches(wanted, fonts, 3, 0)
    names = ", ".join(fonts[name].family for name in near)
    raise NotFoundError(
        f"There is no bundled font {str(family)[:60]!r}. The nearest names: {names}. List the fonts for more."
    )


def font_values(text: str) -> list[str]:
    """The values in CSS or HTML that may list font families."""
    return _FONT_VALUE.findall(html.unescape(text))


def lists_family(values: list[str], family: str) -> bool:
    """Whether one of the values has the whole name, so that "Geist Mono" does not count as Geist."""
    name = re.compile(rf"""(?<![\w-]){re.escape(family)}\s*(?:[,"'!]|$)""", re.IGNORECASE | re.MULTILINE)
    return bool(name.search("\n".join(values)))
