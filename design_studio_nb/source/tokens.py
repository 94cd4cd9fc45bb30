"""What a set of tokens must be like, and what its values come to."""

import re

from ..errors import InvalidInputError
from .declarations import check_declaration
from .values import parts

Tokens = dict[str, str]

MAX_TOKENS = 5000
_ALIAS = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,(.*))?\)", re.DOTALL)
_MAX_ALIASES = 8


def check_tokens(tokens: Tokens) -> Tokens:
    if len(tokens) > MAX_TOKENS:
        raise InvalidInputError(f"There are {len(tokens):,} tokens, and the limit is {MAX_TOKENS:,}. Leave some out.")
    for name, value in tokens.items():
        if not name.startswith("--"):
            raise InvalidInputError(f"{name[:60]!r} is not a token. Its name starts with two hyphens, like --accent.")
        check_declaration(name, value)
    return tokens


def resolved(tokens: Tokens) -> Tokens:
    """The tokens, with each that merely names another replaced by that one's value."""

    def follow(value: str) -> str:
        for _ in range(_MAX_ALIASES):
            only = len(parts(value)) == 1 if value.startswith("var(") else False
            if not (alias := only and _ALIAS.fullmatch(value)):
                break
            value = tokens.get(alias[1]) or (alias[2] or value).strip()
        return value

    return {name: follow(value) for name, value in tokens.items()}
