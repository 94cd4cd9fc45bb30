"""How specific a selector is."""

from collections.abc import Sequence

import tinycss2
from turbohtml import Element

from .css import Token, comma_separated

Specificity = tuple[int, int, int]


def specificity(selector: str, element: Element) -> Specificity:
    """That of the most specific selector in a list which matches. Where scripts made it match, of any."""
    selectors = comma_separated(tinycss2.parse_component_value_list(selector))
    matching = [tokens for tokens in selectors if _matches(element, tinycss2.serialize(tokens))]
    return max(map(_weigh, matching or selectors))


def _matches(element: Element, selector: str) -> bool:
    try:
        return element.matches(selector)
    except ValueError:
        return False


def _weigh(tokens: Sequence[Token]) -> Specificity:
    weights: list[Specificity] = [(0, 0, 0)]
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "hash":
            weights.append((1, 0, 0))
        elif token.type == "function" and token.lower_name in ("is", "not", "has", "where"):
            weights += [] if token.lower_name == "where" else [max(map(_weigh, comma_separated(token.arguments)))]
        elif token.type in ("[] block", "function") or (token.type == "ident" and previous in (".", ":")):
            weights.append((0, 1, 0))
        elif token.type == "ident":
            weights.append((0, 0, 1))
    ids, classes, types = map(sum, zip(*weights, strict=True))
    return ids, classes, types
