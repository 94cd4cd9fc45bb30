"""The screens of an app, and which of them a tagged control leads to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .screen import NAVIGATION_PREFIXES, SCREEN_PREFIXES, Screen


@dataclass(frozen=True)
class Destination:
    """`control` is the index of the element that leads there. Without one, `hint` says which tag to add."""

    name: str
    current: bool
    control: int | None
    hint: str | None


def screen_key(name: str) -> str:
    """The route `order-history/{id}`, the class OrderHistoryRoute and the tag ORDER_HISTORY are one screen."""
    path = "_".join(part for part in name.partition("?")[0].split("/") if "{" not in part)
    words = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", path)).strip("_").upper()
    return re.sub(r"_(SCREEN|ROUTE|PAGE|DESTINATION|FRAGMENT)$", "", words)


def destinations(screen: Screen, routes: Iterable[str], tags: Iterable[str]) -> list[Destination]:
    controls = {
        screen_key(node.tag.partition("_")[2]): node.index
        for node in screen.nodes
        if node.area and (node.tag.startswith("NAV_") or (node.tag.startswith("ROUTE_") and screen.control_of(node)))
    }
    tagged = (tag.partition("_")[2] for tag in tags if tag.startswith(SCREEN_PREFIXES + NAVIGATION_PREFIXES))
    here = screen_key(screen.name)
    found = []
    for name in sorted({*controls, *map(screen_key, [*routes, *tagged]), here} - {""}):
        hint = f'No control on this screen leads to {name}. Add Modifier.testTag("NAV_{name}") to one that does.'
        found.append(Destination(name, name == here, controls.get(name), None if name in {*controls, here} else hint))
    return found
