"""Reads the view hierarchy that Appium or `uiautomator dump` gives."""

import re
from collections.abc import Sequence

from PIL import Image

from ...errors import InvalidInputError
from ..node import Bounds, Node
from ..screen import Screen
from ..xml_elements import xml_elements

_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")
_AGAIN = "Wait for the screen to settle, or restart the app."


class Hierarchy:
    def __init__(self, source: str | bytes) -> None:
        root, *elements = xml_elements(source, "The app's view hierarchy", _AGAIN)
        if root.name != "hierarchy":
            raise InvalidInputError(
                f"The app's source starts with <{root.name[:40]}>, not <hierarchy>. Use the UiAutomator2 driver."
            )
        self.nodes = [_node(e.name, e.attributes, e.parent - 1 if e.parent else None) for e in elements]
        self.packages = list(dict.fromkeys(filter(None, (e.attributes.get("package") for e in elements))))
        self.passwords = [node.bounds for node in self.nodes if node.password]
        self.size = self._size(root.attributes.get("width", ""), root.attributes.get("height", ""))

    def _size(self, width: str, height: str) -> tuple[int, int] | None:
        if width.isdecimal() and height.isdecimal() and int(width) and int(height):
            return int(width), int(height)
        # A dialog's window says nothing about the display.
        whole = [
            n.bounds[2:] for n in self.nodes if n.parent is None and n.bounds[:2] == (0, 0) and min(n.bounds[2:]) > 0
        ]
        return max(whole, key=lambda size: size[0] * size[1], default=None)

    def turned_from(self, picture: Image.Image) -> bool:
        """Whether the device was rotated between the two. A nearly square display cannot tell."""
        width, height = self.size or picture.size
        square = 0.8 < picture.width / picture.height < 1.25
        return not square and (width > height) != (picture.width > picture.height)

    def screen(
        self,
        picture: Image.Image,
        activity: str = "",
        package: str | None = None,
        display: Sequence[int] | None = None,
        also_mask: Sequence[Bounds] = (),
    ) -> Screen:
        """`display` is the device's full size, if known."""
        width, height = self.size or picture.size
        # The hierarchy leaves out system bars, which shorten one side only. The other side gives the scale.
        scale = max(picture.size) / max(display) if display else min(picture.width / width, picture.height / height)
        intruder = self.packages[0] if package and self.packages and package not in self.packages else None
        warning = intruder and f"{intruder} is in front of {package}. Go back, or restart the app."
        name = activity.rpartition(".")[2]
        return Screen(
            picture,
            list(self.nodes),
            scale,
            name,
            android=True,
            also_mask=also_mask,
            warning=warning,
            intruder=intruder,
        )


def _node(name: str, values: dict[str, str], parent: int | None) -> Node:
    written = values.get("bounds", "[0,0][0,0]")
    if not (match := _BOUNDS.fullmatch(written)):
        raise InvalidInputError(f"The app's view hierarchy has the malformed bounds {written[:60]!r}. {_AGAIN}")
    left, top, right, bottom = map(int, match.groups())
    class_name = values.get("class") or name
    return Node(
        parent,
        class_name,
        (left, top, right, bottom),
        text=values.get("text", ""),
        description=values.get("content-desc", ""),
        id=values.get("resource-id", ""),
        clickable=values.get("clickable") == "true",
        editable=class_name.endswith(("EditText", "AutoCompleteTextView")),
        scrollable=values.get("scrollable") == "true",
        enabled=values.get("enabled") != "false",
        password=values.get("password") == "true",
    )
