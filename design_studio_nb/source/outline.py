"""The rules and imports of a stylesheet, parsed piece by piece so that an edit costs only the rule that it touches."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..errors import InvalidInputError
from .css import Css, StyleRule

_SMALL = 4096
_BRACES = re.compile(r"""[{}]|\\.|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""", re.DOTALL)


class Outline(NamedTuple):
    rules: list[StyleRule]
    imports: list[tuple[str, str]]


@lru_cache(maxsize=32)
def outline(text: str) -> Outline:
    """The same as `Css(text)` has. The result is shared and must not be changed."""
    whole = Outline([], [])
    try:
        for start, piece in _pieces(text):
            whole.imports.extend(piece.imports)
            whole.rules.extend(StyleRule(r.selector, r.conditions, start + r.start, start + r.end) for r in piece.rules)
    except InvalidInputError:  # Its line was counted within the piece.
        return _of(Css(text))
    return whole


def _pieces(text: str) -> Iterator[tuple[int, Outline]]:
    """Counting braces only proposes where a rule ends. The parser confirms it, or reads all the rest at once."""
    start = depth = 0
    for found in _BRACES.finditer(text):
        if found[0] == "{":
            depth += 1
        elif found[0] == "}" and not (depth := depth - 1):
            end = found.end()
            if (piece := (_small if end - start < _SMALL else _large)(text[start:end])) is None:
                break
            yield start, piece
            start = end
    yield start, _of(Css(text[start:]))


def _of(css: Css) -> Outline:
    return Outline(css.rules, css.imports)


def _closed(text: str) -> Outline | None:
    css = Css(text + ";")
    return _of(css) if [token.type for token in css.tokens[-2:]] == ["{} block", "literal"] else None


_small = lru_cache(maxsize=50_000)(_closed)
_large = lru_cache(maxsize=128)(_closed)
