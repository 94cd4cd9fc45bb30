"""Colours that are written out where a token should stand."""

from collections.abc import Iterator, Sequence

import tinycss2
from tinycss2.color4 import parse_color

from ...source.cascade import Reader, page_rules
from ...source.css import Token
from ...source.html import Html, describe
from ..findings import Finding

_PAINTS = ("color", "background", "border", "outline", "shadow", "fill", "stroke", "decoration", "column-rule")
_NEUTRAL = ("transparent", "currentcolor")


def literal_colours(page: Html, file: str, read: Reader) -> Iterator[Finding]:
    """A page that loads no token file has no tokens to bypass, as with most adopted sites."""
    rules = page_rules(page, file, read)
    if not any(_holds_tokens(rule.file) for rule in rules):
        return
    for rule in rules:
        if not _holds_tokens(rule.file) and "@media print" not in rule.conditions:
            for line, name, colour in _literals(tinycss2.parse_one_rule(rule.text, skip_comments=True).content):
                yield _finding(rule.file, rule.line + line - 1, file, rule.selector, name, colour)
    for element in page.select("[style]"):
        if location := element.source_location:
            first = location.attrs["style"].start_line if "style" in location.attrs else location.start_tag.start_line
            for line, name, colour in _literals(element.attr("style") or ""):
                yield _finding(file, first + line - 1, file, describe(element), name, colour, element.css_path())


def _holds_tokens(file: str) -> bool:
    return file.endswith(("token.css", "tokens.css"))


def _finding(file: str, line: int, page: str, owner: str, name: str, colour: str, selector: str = "") -> Finding:
    message = f"{name} uses {colour} instead of a token, so a change of style will miss it."
    return Finding("token-bypass", message, file, line, page, element=selector or owner, subject=f"{owner} {colour}")


def _literals(block: str | Sequence[Token]) -> Iterator[tuple[int, str, str]]:
    for item in tinycss2.parse_blocks_contents(block):
        paints = item.type == "declaration" and any(word in item.lower_name for word in _PAINTS)
        if paints and not item.name.startswith("--") and (colour := next(_colours(item.value), None)):
            yield colour.source_line, item.name, colour.serialize()


def _colours(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "function" and _derives_from_token(token):
            continue
        if getattr(token, "lower_value", "") not in _NEUTRAL and parse_color(token) is not None:
            yield token
        elif token.type == "function":
            yield from _colours(token.arguments)


def _derives_from_token(function: Token) -> bool:
    """A token's fallback, or a shade mixed from a token, follows the token."""
    names = [part.lower_name for part in function.arguments if part.type == "function"]
    return function.lower_name == "var" or (function.lower_name == "color-mix" and "var" in names)
