"""What an app showed at one moment: a picture and a tree, with passwords taken out of both."""

import hashlib
import io
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InvalidInputError, NotFoundError, UnavailableError
from .node import Bounds, Locator, Node, overlap

if TYPE_CHECKING:
    from PIL import Image

MAX_NODES = 20_000
MAX_DEPTH = 500
SCREEN_PREFIXES = ("SCREEN_", "PAGE_", "ROUTE_", "DESTINATION_")
NAVIGATION_PREFIXES = ("NAV_", "ROUTE_")
_MASK = (60, 60, 66)


def open_picture(png: bytes) -> "Image.Image":
    from PIL import Image

    try:
        return Image.open(io.BytesIO(png)).convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise UnavailableError("The app's screenshot is not a readable image. Wake the screen and try again.") from None


class Screen:
    """`scale` is picture pixels per app pixel, and `size` what the picture covers in app pixels.

    `nodes` come parents first. `warning` says what is missing, and `intruder` names another app that is in front.

    >>> screen = phone.screen()
    >>> screen.name, screen.element_at(540, 820).text
    """

    def __init__(
        self,
        picture: "Image.Image",
        nodes: list[Node],
        scale: float,
        name: str,
        *,
        android: bool = False,
        also_mask: Sequence[Bounds] = (),
        warning: str | None = None,
        intruder: str | None = None,
    ) -> None:
        from PIL import ImageDraw

        if len(nodes) > MAX_NODES:
            raise InvalidInputError(f"The screen has more than {MAX_NODES:,} elements. Show a smaller part of the app.")
        self.nodes, self.scale, self.warning, self.intruder = nodes, scale, warning, intruder
        self.size = round(picture.width / scale), round(picture.height / scale)
        self._lay_out()
        self.marker = self._marker()
        """The element whose tag names the screen."""
        self.name = self.marker.tag.partition("_")[2] if self.marker else name
        self._locate(android)
        self.pick_order = self._pick_order()
        """A point picks the first of these elements that holds it."""
        self.picture = picture.copy()
        for bounds in [*(node.bounds for node in nodes if node.password), *also_mask]:
            if bounds[0] < bounds[2] and bounds[1] < bounds[3]:
                ImageDraw.Draw(self.picture).rectangle([side * scale for side in bounds], fill=_MASK)
        facts = repr(([vars(node) for node in nodes], self.size, warning, intruder))
        self.id = hashlib.sha256(self.picture.tobytes() + facts.encode()).hexdigest()[:16]

    @property
    def png(self) -> bytes:
        self.picture.save(buffer := io.BytesIO(), "PNG", compress_level=3)
        return buffer.getvalue()

    def element_at(self, x: float, y: float) -> Node:
        """The innermost element at a point in the app's pixels."""
        for index in self.pick_order:
            left, top, right, bottom = self.nodes[index].visible
            if left <= x < right and top <= y < bottom:
                return self.nodes[index]
        raise NotFoundError(f"No element is at {x}, {y}. Choose a point of the app within {self.size}.")

    def element_at_pixel(self, x: float, y: float) -> Node:
        """The same for a point in the screenshot's pixels."""
        return self.element_at(x / self.scale, y / self.scale)

    def search(self, query: str = "") -> list[Node]:
        """The elements whose class, text, description or id holds the query."""
        wanted = query.casefold()
        return [n for n in self.nodes if wanted in f"{n.class_name}\n{n.own_text}\n{n.description}\n{n.id}".casefold()]

    def ancestors(self, node: Node) -> Iterator[Node]:
        """From its parent up."""
        while node.parent is not None:
            yield (node := self.nodes[node.parent])

    def control_of(self, node: Node) -> Node | None:
        """What a tap on it presses. A Compose button's text is a child that is not clickable itself."""
        return next((other for other in (node, *self.ancestors(node)) if other.clickable), None)

    def tagged_around(self, node: Node) -> Node | None:
        """The element or its nearest ancestor with a tag. The screen's own containers say nothing about it."""
        if node.id:
            return node
        half = self.size[0] * self.size[1] / 2
        tagged = (other for other in self.ancestors(node) if other.id)
        return next((n for n in tagged if n.clickable or (n is not self.marker and n.area < half)), None)

    def find(self, old: Node) -> Node | None:
        """The element of this screen that one from an earlier reading has become. None is better than a wrong one."""
        by_id = old.locator is not None and old.locator.strategy in ("id", "test tag")
        by_words = old.locator is not None and old.locator.value != old.path
        keys: list[Callable[[Node], Hashable]] = [lambda node: (node.path, node.id, node.label)]
        if by_id:
            keys.append(lambda node: node.id)
        if old.anchor:
            keys.append(lambda node: node.anchor)
        if by_words or old.id:
            keys.append(lambda node: (node.class_name, node.id, node.label))
        for key in keys if old.screen == self.name else []:
            if len(found := [node for node in self.nodes if key(node) == key(old)]) == 1:
                return found[0]
        return None

    def _lay_out(self) -> None:
        siblings: Counter[tuple[int | None, str]] = Counter()
        windows: list[Bounds] = []
        for index, given in enumerate(self.nodes):
            parent = None if given.parent is None else self.nodes[given.parent]
            siblings[given.parent, given.class_name] += 1
            window = (0, 0, *self.size) if given.parent is None else windows[given.parent]
            node = self.nodes[index] = replace(
                given,
                index=index,
                depth=parent.depth + 1 if parent else 0,
                path=f"{parent.path if parent else '/*'}/{_step(given, siblings[given.parent, given.class_name])}",
                visible=overlap(given.bounds, window),
                password=given.password or bool(parent and parent.password),
            )
            if node.depth > MAX_DEPTH:
                raise InvalidInputError(
                    f"The screen is nested more than {MAX_DEPTH} deep. Show another part of the app."
                )
            windows.append(node.visible if node.scrollable else window)
            if node.password:
                node.text = node.description = ""
        inside: dict[int | None, str] = {}
        for node in reversed(self.nodes):
            node.own_text, node.label = node.text, node.text or node.description or node.label
            if words := node.text or inside.get(node.index):
                inside[node.parent] = words
                node.text = words if node.clickable and not node.editable else node.text
            if node.label and node.parent is not None:
                self.nodes[node.parent].label = node.label

    def _marker(self) -> Node | None:
        for prefix in SCREEN_PREFIXES:
            for node in reversed(self.nodes):
                leads_elsewhere = prefix in NAVIGATION_PREFIXES and self.control_of(node)
                if node.tag.startswith(prefix) and node.tag != prefix and node.area and not leads_elsewhere:
                    return node
        return None

    def _locate(self, android: bool) -> None:
        ids, descriptions, texts = (
            Counter(getattr(n, f) for n in self.nodes) for f in ("id", "description", "own_text")
        )
        for node in self.nodes:
            node.screen = self.name
            if (control := self.control_of(node)) and control.id and ids[control.id] == 1:
                node.anchor = control.id + node.path.removeprefix(control.path)
            if node.id and ids[node.id] == 1:
                node.locator = Locator("id" if android else "test tag", node.id)
            elif node.description and descriptions[node.description] == 1:
                node.locator = Locator("accessibility id" if android else "description", node.description)
            elif node.own_text and texts[node.text] == 1 and not node.editable:
                by_xpath = Locator("xpath", f"//*[@text={_xpath_string(node.text)}]")
                node.locator = by_xpath if android else Locator("text", node.text)
            else:
                node.locator = Locator("xpath" if android else "path", node.path)

    def _pick_order(self) -> list[int]:
        """Smallest first. What a later window shows comes before all beneath it, but its empty space does not."""
        layer, ranks = -1, {}
        for node in self.nodes:
            layer += node.parent is None
            shows = node.text or node.description or node.clickable or node.editable
            if node.area:
                ranks[node.index] = (-layer if shows else 0, node.area, not (shows or node.id), -node.index)
        return sorted(ranks, key=ranks.__getitem__)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<Screen {self.name}: {len(self.nodes)} elements, {self.size[0]} by {self.size[1]}>"


def _step(node: Node, position: int) -> str:
    plain = node.class_name.replace(".", "_").isidentifier()
    return f"{node.class_name if plain else f'*[@class={_xpath_string(node.class_name)}]'}[{position}]"


def _xpath_string(text: str) -> str:
    """XPath 1 has no escapes."""
    if '"' not in text:
        return f'"{text}"'
    return "concat(" + ", '\"', ".join(f'"{part}"' for part in text.split('"')) + ")"
