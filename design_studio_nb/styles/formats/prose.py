"""Colours and fonts that a brand's Markdown lists in prose or in tables, such as `- **Ink** (#111): Body text`."""

import re

from ...source.tokens import Tokens
from ..colours import parse
from .shared import Imported, font_stack, token_name

_COLOUR = re.compile(r"(?<![\w&/])(?<!\]\()#[0-9a-fA-F]{3,8}\b|\b(?:rgba?|hsla?|oklch|oklab|color)\([^()]{1,60}\)")
_PALETTE = re.compile(r"(?i)## .*(colou?r|palette|色)")
_MAX_NAME_WORDS = 5
_MAX_LINE = 1000
_FONT_LABELS = {
    "--font-mono": r"mono|code",
    "--font-display": r"display|head(line|ing)|title",
    "--font-body": r"body|primary|text|\bui\b|sans|^font( family)?$",
}
_FAMILY = re.compile(r"""`([^`]+)`|^\s*([A-Z"'][\w "',-]*)""")
_FAMILY_NAMES = re.compile(r"""[A-Za-z"'-][\w "',-]*""")
_SIZE = re.compile(r"(?i)^\W*(?:border[ -]|corner |base )?(radius|spacing)(?: unit)?\W+(\d*\.?\d+(?:px|rem))\W*$")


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
            tokens = _font(line) | tokens
    title = re.search(r"(?m)^# (.+)", text)
    return Imported(title[1].strip() if title else "", tokens, notes=notes, prose=text)


def _plain(markdown: str) -> str:
    return " ".join(re.sub(r"[*`|]", " ", markdown).split()).strip(" -+:：=—–()（）;")


def _font(line: str) -> Tokens:
    label, _, rest = line.replace("*", "").partition(":")
    label, family = _plain(label).lower(), _FAMILY.search(rest)
    token = next((token for token, words in _FONT_LABELS.items() if re.search(words, label)), None)
    names = (family[1] or family[2]).strip() if family else ""
    if not (token and len(label.split()) <= _MAX_NAME_WORDS and _FAMILY_NAMES.fullmatch(names)):
        return {}
    return {token: font_stack([name.strip(" \"'") for name in names.split(",")], token == "--font-mono")}
