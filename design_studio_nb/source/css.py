"""A stylesheet's rules, each with its place in the text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import tinycss2

from ..errors import InvalidInputError
from .text import Lines

MAX_DEPTH = 64
MAX_SELECTOR_CHARACTERS = 100_000
_CSS_LINE_END = re.compile(r"\r\n?|[\n\f]")
_INSIDE = {"function": "arguments", "() block": "content", "[] block": "content", "{} block": "content"}
_GROUPS = {"media", "supports", "layer", "container", "scope", "starting-style"}

Token = Any  # tinycss2 ships no types.


@dataclass(frozen=True)
class StyleRule:
    """`selector` has any nesting resolved. `conditions` are the enclosing at-rules, outermost first."""

    selector: str
    conditions: tuple[str, ...]
    start: int
    end: int


class Css:
    """Offsets count code points of `text`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = tinycss2.parse_component_value_list(text)
        self._lines = Lines(text, _CSS_LINE_END)
        if sum(map(text.count, "([{")) > MAX_DEPTH:
            _check_depth(self.tokens)

    def start(self, token: Token) -> int:
        return self._lines.offset(token.source_line, token.source_column - 1)

    def spans(self, tokens: Sequence[Token], end: int) -> Iterator[tuple[Token, int, int]]:
        """Tokens with their offsets. tinycss2 gives only starts, so each ends where the next begins."""
        starts = [self.start(token) for token in tokens]
        return zip(tokens, starts, [*starts[1:], end], strict=False)

    def inside(self, end: int) -> int:
        """Where the content of a block or function stops, given where the block does."""
        return end - 1 if self.text[end - 1 : end] in "})]" else end

    @cached_property
    def rules(self) -> list[StyleRule]:
        return list(self._rules(self.tokens, len(self.text), None, ()))

    @cached_property
    def imports(self) -> list[tuple[str, str]]:
        """Each @import's address, and the media query after it."""
        found = []
        for rule in tinycss2.parse_stylesheet(self.tokens, skip_comments=True, skip_whitespace=True):
            if rule.type == "at-rule" and rule.lower_at_keyword == "import" and (parts := significant(rule.prelude)):
                target = parts[0].arguments if parts[0].type == "function" else parts
                media = [p for p in parts[1:] if p.type != "function" and getattr(p, "lower_value", "") != "layer"]
                if (address := next(iter(significant(target)), None)) and address.type in ("url", "string"):
                    found.append((address.value, " ".join(part.serialize() for part in media)))
        return found

    def _rules(
        self, tokens: Sequence[Token], end: int, parent: str | None, conditions: tuple[str, ...]
    ) -> Iterator[StyleRule]:
        prelude: list[Token] = []
        for token, _, token_end in self.spans(tokens, end):
            if token == ";":
                prelude = []
            elif token.type != "{} block":
                if token.type != "comment" and (prelude or token.type != "whitespace"):
                    prelude.append(token)
            elif prelude:
                heading = " ".join(tinycss2.serialize(prelude).split())
                if prelude[0].type != "at-keyword":
                    selector = _nested(prelude, parent) if parent else heading
                    yield StyleRule(selector, conditions, self.start(prelude[0]), token_end)
                    if any(inner.type == "{} block" for inner in token.content):
                        yield from self._rules(token.content, self.inside(token_end), selector, conditions)
                elif prelude[0].lower_value in _GROUPS:
                    yield from self._rules(token.content, self.inside(token_end), parent, (*conditions, heading))
                prelude = []


def _check_depth(tokens: list[Token]) -> None:
    """Whatever walks the tokens, tinycss2's serialiser included, does so by recursion."""
    for _ in range(MAX_DEPTH + 1):
        if not (blocks := [token for token in tokens if token.type in _INSIDE]):
            return
        tokens = [inner for block in blocks for inner in getattr(block, _INSIDE[block.type])]
    raise InvalidInputError(
        f"CSS is nested too deeply at line {blocks[0].source_line}: the limit is {MAX_DEPTH} levels. "
        "Look for brackets that are never closed."
    )


def _nested(prelude: list[Token], parent: str) -> str:
    selectors, outer = comma_separated(prelude), f":is({parent})"
    # Each level repeats the one above for every comma and ampersand, so the length can double with each.
    if len(outer) * (len(selectors) + prelude.count("&")) > MAX_SELECTOR_CHARACTERS:
        raise InvalidInputError(
            f"CSS is nested too deeply at line {prelude[0].source_line}: with its parents, the selector has over "
            f"{MAX_SELECTOR_CHARACTERS:,} characters. Flatten the rules around it."
        )
    return ", ".join(
        ("" if "&" in tokens else f"{outer} ") + "".join(outer if t == "&" else t.serialize() for t in tokens).strip()
        for tokens in selectors
    )


def comma_separated(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    commas = [index for index, token in enumerate(tokens) if token == ","]
    return [tokens[start + 1 : end] for start, end in pairwise([-1, *commas, len(tokens)])]


def significant(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


@lru_cache(maxsize=32)
def parse_css(text: str) -> Css:
    return Css(text)
