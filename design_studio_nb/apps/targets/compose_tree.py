"""Reads the semantic tree that Compose Hot Reload gives."""

from typing import Any

from PIL import Image

from ...errors import InvalidInputError, UnavailableError
from ..node import Node
from ..screen import Screen


def compose_nodes(tree: Any) -> list[Node]:
    """`tree` is one root, or a list of them with the topmost last."""
    if isinstance(tree, dict) and "error" in tree:
        raise UnavailableError(f"Compose has no tree to show: {str(tree['error'])[:300]}. Open the app's window.")
    nodes: list[Node] = []
    waiting: list[tuple[Any, int | None]] = [
        (root, None) for root in (tree[::-1] if isinstance(tree, list) else [tree])
    ]
    try:
        while waiting:
            item, parent = waiting.pop()
            nodes.append(_node(item, parent))
            waiting += [(child, len(nodes) - 1) for child in reversed(item.get("children") or [])]
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise InvalidInputError(
            "Compose's semantic tree has a node without a numeric id or bounds. Use Compose Hot Reload 1.2 or newer."
        ) from None
    return nodes


def compose_screen(
    picture: Image.Image, nodes: list[Node], title: str, warning: str | None = None, window_width: int = 0
) -> Screen:
    # A root may be smaller than its window. One that is larger means a dense display, captured in logical pixels.
    roots = [node.bounds for node in nodes if node.parent is None]
    width, height = (max([1, *(bounds[side] for bounds in roots)]) for side in (2, 3))
    scale = min(1, picture.width / width, picture.height / height)
    if abs(picture.width / width - picture.height / height) < 0.01:
        scale = picture.width / width
    # The PNG states the display's density. A picture no wider than its window was taken in logical pixels.
    density = round(picture.info.get("dpi", (72,))[0] / 72, 2)
    if density > 1 and picture.width <= window_width:
        scale = 1 / density
    return Screen(picture, nodes, scale, title, warning=warning)


def _node(item: dict[str, Any], parent: int | None) -> Node:
    x, y, width, height = (round(item["bounds"][name]) for name in ("x", "y", "width", "height"))
    actions = " ".join(item.get("actions") or []).lower()
    # An empty field has no editableText, and shows only by what it offers.
    editable = "editableText" in item or ("onlongclick" in actions and not item.keys() & {"role", "text", "children"})
    kind = "TextField" if editable else "Text" if "text" in item else "Popup" if item.get("isPopup") else "Node"
    return Node(
        parent,
        str(item.get("role") or ("ProgressBar" if "progressBar" in item else kind)),
        (x, y, x + width, y + height),
        text=str(item.get("editableText") or item.get("text") or ""),
        description=str(item.get("contentDescription") or ""),
        id=str(item.get("testTag") or ""),
        clickable="onclick" in actions,
        editable=editable,
        enabled=item.get("enabled") is not False,
        password=bool(item.get("password")),
        handle=int(item["id"]),
    )
