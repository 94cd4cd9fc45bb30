"""One element of a running app, whichever target it came from."""

from dataclasses import dataclass
from typing import Literal

Bounds = tuple[int, int, int, int]
Strategy = Literal["id", "accessibility id", "xpath", "test tag", "description", "text", "path"]


@dataclass(frozen=True)
class Locator:
    strategy: Strategy
    value: str

    def __str__(self) -> str:
        return f"{self.strategy}: {self.value}"


@dataclass(repr=False)
class Node:
    """`bounds` is (left, top, right, bottom) in the app's own pixels. `id` is a resource id or a test tag.

    A reader gives the fields down to `handle`, and `Screen` works out the others.
    """

    parent: int | None
    class_name: str
    bounds: Bounds
    text: str = ""
    description: str = ""
    id: str = ""
    clickable: bool = False
    editable: bool = False
    scrollable: bool = False
    enabled: bool = True
    password: bool = False
    handle: int | None = None
    """The target's own number for it."""
    index: int = 0
    depth: int = 0
    path: str = ""
    label: str = ""
    """Its own words, or else the first words inside it."""
    own_text: str = ""
    """A Compose button has none: its `text` is that of the first label inside it."""
    visible: Bounds = (0, 0, 0, 0)
    """The part of it that is not scrolled out of sight."""
    locator: Locator | None = None
    screen: str = ""
    anchor: str = ""
    """Its place in a control whose id is unique, which outlasts a change of its words."""

    @property
    def tag(self) -> str:
        """The id without Android's `package:id/`."""
        return self.id.partition(":id/")[2] or self.id

    @property
    def centre(self) -> tuple[int, int]:
        left, top, right, bottom = self.visible
        return (left + right) // 2, (top + bottom) // 2

    @property
    def area(self) -> int:
        left, top, right, bottom = self.visible
        return max(0, right - left) * max(0, bottom - top)

    def __repr__(self) -> str:
        parts = [self.class_name.rpartition(".")[2], self.tag and f"#{self.tag}", self.label and repr(self.label[:60])]
        return f"<{' '.join(filter(None, parts))} at {self.bounds}>"


def overlap(one: Bounds, other: Bounds) -> Bounds:
    return max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
