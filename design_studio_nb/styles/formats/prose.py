"""Colours and fonts that a brand's Markdown lists in prose or in tables, such as `- **Ink** (#111): Body text`."""

import re
from collections import Counter

from ...source.tokens import Tokens
from ..colours import parse
from .prose_fonts import described_fonts, labelled_font
from .shared import Imported, token_name

_COLOUR = re.compile(r"(?<![\w&/])(?<!\]\()#[0-9a-fA-F]{3,8}\b|\b(?:rgba?|hsla?|oklch|oklab|color)\([^()]{1,60}\)")
_PALETTE = re.compile(r"(?i)## .*(colou?r|palette|色)")
_MAX_NAME_WORDS = 5
_MAX_LINE = 1000
_SIZE = re.compile(r"(?i)^\W*(?:border[ -]|corner |base )?(radius|spacing)(?: unit)?\W+(\d*\.?\d+(?:px|rem))\W*$")
_RADIUS = re.compile(
    r"(?i)(?<![\w.])(\d{1,4}px)\W{1,3}(?:(?:corner|border)[ -])?radius|radius (?:of|is)\W{1,3}(\d{1,4}px)"
)
_TYPE = re.compile(r"(?i)#+ .*(font|typography|typeface|\btype\b)")


def read(text: str) -> Imported:
    tokens, notes, heading = Tokens(), {}, ""
    # The parts on components say "Background: …" of a button, so a part on colours is the only source if there is one.
    palette = "\n".join(part for part in re.split(r"(?m)^(?=##? )", text) if _PALETTE.match(part))
    listing = {line[:_MAX_LINE] for line in (palette if _COLOUR.search(palette) else text).splitlines()}
    for line in (line[:_MAX_LINE] for line in text.splitlines()):
        if re.match(r"#+ ", line):
            heading = line.lower()
        elif line in listing and (found := _COLOUR.search(line)) and parse(found[0]):
            before, after = _plain(line[: found.start()]), _plain(line[found.end() :])
            label = before or re.split(r"[:,.;(]", after)[0]
            if 0 < len(label.split()) <= _MAX_NAME_WORDS and (name := token_name(label.lower())) not in (*tokens, "--"):
                tokens[name], notes[name] = found[0], after
        elif size := _SIZE.match(line):
            tokens.setdefault("--radius" if size[1].lower() == "radius" else "--space", size[2])
        elif re.search(r"font|typography|typeface", heading) or "font" in line.partition(":")[0].lower():
            tokens = labelled_font(line) | tokens
    tokens = described_fonts(_about_type(text)) | _described_radius(text) | tokens
    title = re.search(r"(?m)^# (.+)", text)
    return Imported(title[1].strip() if title else "", tokens, notes=notes, prose=text)


def _about_type(text: str) -> list[str]:
    """The lines under a heading on type, and under its subheadings."""
    found, level = [], 0
    for line in (line[:_MAX_LINE] for line in text.splitlines()):
        if (heading := re.match(r"(#+) ", line)) and not 0 < level < len(heading[1]):
            level = len(heading[1]) if _TYPE.match(line) else 0
        elif level:
            found.append(line)
    return found


def _described_radius(text: str) -> Tokens:
    """The one that is mentioned most. A larger one than 32px makes a pill, which would not suit a card."""
    sizes = Counter(size for found in _RADIUS.finditer(text) if int((size := found[1] or found[2])[:-2]) <= 32)
    return {"--radius": sizes.most_common(1)[0][0]} if sizes else {}


def _plain(markdown: str) -> str:
    return " ".join(re.sub(r"[*`|]", " ", markdown).split()).strip(" -+:：=—–()（）;")
