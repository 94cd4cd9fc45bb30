"""Finds a site's body font, heading font and usual corner radius, so that they can become tokens too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...source.cascade import Rule, declared
from ...source.declarations import Declaration
from ..sheets import is_root

_HEADING = re.compile(r"(?:^|[\s,])h1(?:$|[\s,])")
_RADIUS = re.compile(r"(\d*\.?\d+)(px|rem)")
_LARGEST_CORNER = {"px": 24, "rem": 1.5}
_KEYWORDS = {"inherit", "initial", "unset", "revert", "revert-layer"}


def shapes(rules: Sequence[Rule]) -> Iterator[tuple[str, Rule, Declaration]]:
    """Each declaration whose whole value should become a core token, with that token's name."""
    items = [(rule, item) for rule in rules for item in declared(rule)]
    # A value moves to the root, so it may name only a token that is declared there and nowhere else.
    times = Counter(item.name for _, item in items)
    at_root = {item.name for rule, item in items if rule.selector.startswith(":root") and times[item.name] == 1}
    fonts = [
        (rule, item)
        for rule, item in items
        if item.name == "font-family"
        and item.value.lower() not in _KEYWORDS
        and set(re.findall(r"var\(\s*(--[\w-]+)", item.value)) <= at_root
    ]
    corners = [(rule, item) for rule, item in items if item.name.endswith("border-radius") and _is_corner(item.value)]
    plain = [(rule, item.value) for rule, item in reversed(fonts) if not rule.conditions]
    body = next((value for rule, value in plain if is_root(rule)), None)
    heading = next((value for rule, value in plain if _HEADING.search(rule.selector) and value != body), None)
    radius = next((value for value, _ in Counter(item.value for _, item in corners).most_common(1)), None)
    for name, value, found in (
        ("--font-body", body, fonts),
        ("--font-display", heading, fonts),
        ("--radius", radius, corners),
    ):
        yield from ((name, rule, item) for rule, item in found if item.value == value)


def _is_corner(value: str) -> bool:
    size = _RADIUS.fullmatch(value)
    return size is not None and 0 < float(size[1]) <= _LARGEST_CORNER[size[2]]
