"""CSS declarations with their places, and the splices that set, add or remove one and keep the formatting.

A *block* is the range of a list of declarations: what stands between a rule's braces, or a whole style attribute.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InvalidInputError
from .css import Css, Token
from .text import Splice

Block = tuple[int, int]
_SPACE = " \t\r\n\f"
_NAME = re.compile(r"--[\w-]+|-?[a-zA-Z][a-zA-Z0-9-]*")
_CLOSERS = {"() block": ")", "[] block": "]", "function": ")"}


@dataclass(frozen=True)
class Declaration:
    """`value` is as written, without `!important`. `end` is after the semicolon, if there is one."""

    name: str
    value: str
    important: bool
    start: int
    value_start: int
    value_end: int
    end: int


def rule_block(text: str, start: int, end: int) -> Block:
    """The block of the rule that stands at this range."""
    css = Css(text[start:end])
    braces = next(token for token in css.tokens if token.type == "{} block")
    return start + css.start(braces) + 1, end - (text[end - 1] == "}")


def declarations(text: str, block: Block | None = None) -> list[Declaration]:
    """The declarations of a block, in order, without those of nested rules. No block means all of `text`."""
    start, end = block or (0, len(text))
    css = Css(text[start:end])
    return _declarations(text, start, css.spans(css.tokens, end - start))


def rule_declarations(rule: str) -> list[Declaration]:
    """The declarations of one whole rule, which is parsed only once."""
    css = Css(rule)
    braces = next(token for token in css.tokens if token.type == "{} block")
    return _declarations(rule, 0, css.spans(braces.content, len(rule) - rule.endswith("}")))


def _declarations(text: str, start: int, spans: Iterable[tuple[Token, int, int]]) -> list[Declaration]:
    found = []
    parts: list[tuple[Token, int, int]] = []
    for token, first, last in spans:
        if token == ";":
            found.append(_declaration(text, parts, start + last))
            parts = []
        elif token.type == "{} block" and not (parts and _is_custom(parts[0][0])):
            parts = []
        elif token.type not in ("whitespace", "comment"):
            parts.append((token, start + first, start + last))
    found.append(_declaration(text, parts, None))
    return [item for item in found if item]


def _is_custom(token: Token) -> bool:
    return bool(token.type == "ident" and token.value.startswith("--"))


def _declaration(text: str, parts: list[tuple[Token, int, int]], end: int | None) -> Declaration | None:
    if len(parts) < 2 or parts[0][0].type != "ident" or parts[1][0] != ":":
        return None
    name, value = parts[0][0], parts[2:]
    important = len(value) > 1 and value[-2][0] == "!" and getattr(value[-1][0], "lower_value", "") == "important"
    value = value[:-2] if important else value
    first, last = (value[0][1], value[-1][2]) if value else (parts[1][2], parts[1][2])
    known_as = name.value if _is_custom(name) else name.lower_value
    return Declaration(known_as, text[first:last], important, parts[0][1], first, last, end or parts[-1][2])


def check_declaration(name: str, value: str) -> None:
    """Refuse a name or value that would reach outside its own declaration."""
    if not _NAME.fullmatch(name):
        raise InvalidInputError(f"{name[:60]!r} is not a CSS property. Use a name such as font-size.")
    probe = Css(f"{value};")
    if not value.strip() or "</" in value or probe.tokens[-1] != ";" or not _contained(probe.tokens[:-1], True):
        raise InvalidInputError(
            f"{value[:60]!r} is not a CSS value for {name}. Give one value, with its quotes and brackets closed "
            "and without ; { } ! or </."
        )


def _contained(tokens: list[Token], outermost: bool) -> bool:
    return not any(
        token.type in ("error", "{} block")
        or (outermost and token in (";", "!"))
        or (token.type in _CLOSERS and not _contained(getattr(token, "arguments", None) or _content(token), False))
        for token in tokens
    )


def _content(token: Token) -> list[Token]:
    return list(getattr(token, "content", []))


def set_declaration(text: str, block: Block, name: str, value: str, important: bool = False) -> Splice:
    """Change the value of the declaration of `name` that counts, or add one. An `!important` is never taken away."""
    check_declaration(name, value)
    same = [item for item in declarations(text, block) if item.name == name]
    if not same:
        return add_declaration(text, block, name, value, important)
    target = max(reversed(same), key=lambda item: item.important)
    flag = " !important" if important and not target.important else ""
    return Splice(target.value_start, target.value_end, value.strip() + flag)


def add_declaration(text: str, block: Block, name: str, value: str, important: bool = False) -> Splice:
    """Add a declaration after the last one, spaced and ended as its neighbours are."""
    check_declaration(name, value)
    start, end = block
    value = value.strip() + (" !important" if important else "")
    if not (present := declarations(text, block)):
        inside = text[start:end]
        if ending := re.search(r"\r\n?|\n", inside):
            indent = inside[len(inside.rstrip(" \t")) :]
            return Splice(start, start, f"{ending.group()}{indent}  {name}: {value};")
        return Splice(start, start, f"{name}: {value}" + (";" if inside.strip() else ""))
    last = present[-1]
    colon = ": " if text[last.value_start - 1] in _SPACE else ":"
    before = text[start : last.start]
    gap = before[len(before.rstrip(_SPACE)) :]
    if own_line := re.search(r"(\r\n?|\n)[ \t]*\Z", gap):
        gap = own_line.group()
    elif len(present) == 1:
        gap = colon[1:]
    if text[last.end - 1] != ";":
        return Splice(last.end, last.end, f";{gap}{name}{colon}{value}")
    # A comment at the end of the line stays with the declaration that it explains.
    comment = re.compile(r"[ \t]*/\*[^\r\n]*?\*/(?=[ \t]*[\r\n])").match(text, last.end, end) if own_line else None
    place = comment.end() if comment else last.end
    return Splice(place, place, f"{gap}{name}{colon}{value};")


def remove_declaration(text: str, block: Block, name: str) -> list[Splice]:
    """Remove every declaration of `name`, each with the space that leads up to it."""
    splices, position = [], block[0]
    for item in declarations(text, block):
        if item.name == name:
            start, end = position + len(text[position : item.start].rstrip(_SPACE)), item.end
            if item.start == block[0]:
                end = block[1] - len(text[end : block[1]].lstrip(_SPACE))
            splices.append(Splice(start, end, ""))
            position = end
    return splices
