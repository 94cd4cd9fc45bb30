"""Whether a rule's conditions hold in a plain light-mode browser window of a given size."""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from .css import Token, comma_separated, significant
from .values import parts

Size = tuple[int, int]
_PIXELS = {"px": 1, "em": 16, "rem": 16}
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
_ASSUMED = {"light", "no-preference", "hover", "fine"}


def holds(conditions: Iterable[str], size: Size) -> bool:
    for condition in conditions:
        keyword, *query = parts(condition)
        if keyword.lower_value == "starting-style" or (keyword.lower_value == "media" and not _any(query, size)):
            return False
    return True


def _any(tokens: list[Token], size: Size) -> bool:
    return any(_query(query, size) for query in comma_separated(tokens))


def _query(tokens: Sequence[Token], size: Size) -> bool:
    words = [token.lower_value for token in tokens if token.type == "ident"]
    results = [_feature(significant(token.content), size) for token in tokens if token.type == "() block"]
    results += [word in ("screen", "all") for word in words if word not in ("not", "only", "and", "or")]
    return (any(results) if "or" in words else all(results)) != ("not" in words)


def _feature(tokens: list[Token], size: Size) -> bool:
    if any(token.type == "() block" for token in tokens):
        return _query(tokens, size)
    lengths = {"width": size[0], "height": size[1]}

    def pixels(token: Token) -> float | None:
        if token.type == "dimension" and token.lower_unit in _PIXELS:
            return float(token.value * _PIXELS[token.lower_unit])
        return float(token.value) if token.type == "number" else lengths.get(getattr(token, "lower_value", ""))

    if len(tokens) == 3 and tokens[0].type == "ident" and tokens[1] == ":":
        bound, _, name = tokens[0].lower_value.rpartition("-")
        if name in lengths and (limit := pixels(tokens[2])) is not None:
            return _COMPARE[{"min": ">=", "max": "<="}.get(bound, "=")](lengths[name], limit)
        return getattr(tokens[2], "lower_value", "") in {*_ASSUMED, "landscape" if size[0] > size[1] else "portrait"}
    operands = [(index, pixels(token)) for index, token in enumerate(tokens) if token.type != "literal"]
    for (first, left), (last, right) in pairwise(operands):
        compare = _COMPARE.get("".join(token.value for token in tokens[first + 1 : last]))
        if compare is None or left is None or right is None or not compare(left, right):
            return False
    return len(operands) > 1
