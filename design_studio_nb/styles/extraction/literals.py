"""Finds the colours that are written out in a CSS value."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ...source.css import Css, Token
from ..colours import parse

_COLOUR_FUNCTIONS = {"rgb", "rgba", "hsl", "hsla", "hwb", "lab", "lch", "oklab", "oklch"}
_VARIABLE_ALPHA = re.compile(r"(rgb|hsl)a?\(([^()]+?)\s*[,/]\s*(var\([\w\s,.-]+\))\s*\)", re.IGNORECASE)
REFERENCE = re.compile(r"var\(\s*(--[\w-]+)")


class Literal(NamedTuple):
    """`alpha` is the variable in a colour such as Tailwind's `rgb(0 0 0 / var(--opacity))`."""

    start: int
    end: int
    colour: str
    alpha: str | None = None


@lru_cache(maxsize=8192)
def literals(value: str) -> tuple[Literal, ...]:
    """A value with a vendor's function has none, because with var() in it a browser would no longer drop it."""
    css = Css(value)
    if any(token.type == "function" and token.name.startswith("-") for token in css.tokens):
        return ()
    return tuple(_literals(css, css.tokens, len(value)))


def _literals(css: Css, tokens: Sequence[Token], end: int) -> Iterator[Literal]:
    for token, start, stop in css.spans(tokens, end):
        function, text = token.lower_name if token.type == "function" else "", css.text[start:stop]
        if function.endswith("gradient"):
            yield from _literals(css, token.arguments, css.inside(stop))
        elif split := _VARIABLE_ALPHA.fullmatch(text):
            if parse(solid := f"{split[1]}({split[2]})"):
                yield Literal(start, stop, solid, split[3])
        elif (token.type in ("hash", "ident") or function in _COLOUR_FUNCTIONS) and _is_visible(text):
            yield Literal(start, stop, text)


def _is_visible(text: str) -> bool:
    return (colour := parse(text)) is not None and colour.alpha() > 0
