"""Tells from a file's content whether its writer seems to have more to write."""

import re
from collections import Counter

MARKUP_SUFFIXES = (".html", ".htm", ".svg")
JUDGED_SUFFIXES = (*MARKUP_SUFFIXES, ".css")
"""The kinds of file whose end can be recognised."""

_TAG = re.compile(rb"<(/?)([a-z][a-z0-9-]*)[^<>]*?(/?)>")
_NEEDS_NO_END = re.compile(
    rb"area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|p|li|d[dt]|option|t[rdh]|t(head|body|foot)"
)
_CSS_COMMENT_OR_STRING = re.compile(rb"""/\*.*?(?:\*/|(\Z))|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)


def looks_cut_short(path: str, content: bytes | None) -> bool:
    """True for a missing or empty file, and for markup or CSS that ends midway. A wrong yes only costs a wait."""
    if not content:
        return True
    if path.lower().endswith(MARKUP_SUFFIXES):
        return _markup_ends_midway(content.rstrip().lower())
    return path.lower().endswith(".css") and _css_ends_midway(content)


def _markup_ends_midway(markup: bytes) -> bool:
    if markup.endswith(b"</html>"):
        return False
    still_open: Counter[bytes] = Counter()
    for closing, name, self_closing in _TAG.findall(markup):
        still_open[name] += -1 if closing else 0 if self_closing else 1
    return not markup.endswith(b">") or not all(map(_NEEDS_NO_END.fullmatch, +still_open))


def _css_ends_midway(css: bytes) -> bool:
    # A comment that never ends counts as an open block.
    rules = _CSS_COMMENT_OR_STRING.sub(lambda found: b"" if found[1] is None else b"{", css).rstrip()
    return rules.count(b"{") > rules.count(b"}") or rules[-1:] not in (b"", b"}", b";")
