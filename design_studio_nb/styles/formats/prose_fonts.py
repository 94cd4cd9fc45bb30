"""The fonts that a brand's Markdown names: after a label, in a table's row or in a sentence."""

import re

from ...core.fonts.bundled import bundled_fonts
from ...source.tokens import Tokens
from .shared import font_stack

_MAX_LABEL_WORDS = 5
_LABELS = {
    "--font-mono": r"mono|code",
    "--font-display": r"display|head(line|ing)|title",
    "--font-body": r"body|primary|text|\bui\b|sans|^font( family)?$",
}
_FAMILY = re.compile(r"""`([^`]+)`|^\s*([A-Z"'][\w "',-]*)""")
_FAMILY_NAMES = re.compile(r"""[A-Za-z"'-][\w "',-]*""")
_USES = {
    "--font-mono": r"\b(code|monospaced?)\b",
    "--font-display": r"\b(display|head(line|ing)s?|titles?|h1)\b",
    "--font-body": r"\b(body|paragraphs?|everything else|(primary|main|brand|our) (typeface|font))\b",
}
_NAME = r"[A-Z][A-Za-z]+(?: [A-Z][A-Za-z]*| \d\b){0,3}"
_INTRODUCED = re.compile(
    rf"""\b(?:set in|(?:typeface|font) is|[Uu]ses?) [*`"“]*({_NAME})|^[*`]+({_NAME})[*`]+ (?:is|for) """
)
_WEIGHT = re.compile(r"(?i)( (thin|light|regular|book|medium|(semi|extra|demi) ?bold|bold|italic))+$")
_CLAUSE_END = re.compile(r"[.;] |,? and (?=[*`A-Z]\S*(?: \S+){0,3} for )")
_FALLBACK = re.compile(r"(?i)fall(s|ing)? ?back|not available|unavailable|substitut|\b(never|not|don't|avoid)\b")
_FAMILY_COLUMN = re.compile(r"(?i)\W*(typeface|font|(font[ -])?family)\W*")


def labelled_font(line: str) -> Tokens:
    """Such as `- **Headings**: Fraunces, serif`."""
    label, _, rest = line.replace("*", "").partition(":")
    label, family = label.replace("`", "").strip(" -+|").lower(), _FAMILY.search(rest)
    token = next((token for token, words in _LABELS.items() if re.search(words, label)), None)
    names = (family[1] or family[2]).strip() if family else ""
    if not (token and len(label.split()) <= _MAX_LABEL_WORDS and _FAMILY_NAMES.fullmatch(names)):
        return {}
    return _stacks([token], names)


def described_fonts(lines: list[str]) -> Tokens:
    """From the lines of a part on type. The first font that is given for a use counts."""
    found, column = Tokens(), None
    for line in lines:
        cells = [cell.strip(" *`") for cell in line.strip().split("|")]
        if len(cells) < 3:
            column = None
            for clause in _CLAUSE_END.split(line.strip(" -+")):
                found = _in_clause(clause) | found
        elif column is None:
            column = next((at for at, cell in enumerate(cells) if _FAMILY_COLUMN.fullmatch(cell)), 0)
        elif 0 < column < len(cells) and re.fullmatch(_NAME, name := cells.pop(column)):
            found = _stacks(_uses(" ".join(cells))[:1], name) | found
    return found


def _in_clause(clause: str) -> Tokens:
    if _FALLBACK.search(clause):
        return {}
    introduced = _INTRODUCED.search(clause)
    known = [font.family for font in bundled_fonts() if re.search(rf"\b{font.family}\b", clause)]
    name = (introduced[1] or introduced[2]) if introduced else known[0] if len(known) == 1 else ""
    return _stacks(_uses(clause.replace(name, "")), name) if name else {}


def _uses(text: str) -> list[str]:
    return [token for token, words in _USES.items() if re.search(words, text, re.IGNORECASE)]


def _stacks(tokens: list[str], names: str) -> Tokens:
    families = [_WEIGHT.sub("", name.strip(" \"'")) for name in names.split(",")]
    return {token: font_stack(families, token == "--font-mono") for token in tokens}
