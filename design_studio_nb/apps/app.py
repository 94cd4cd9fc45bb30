"""The running app that belongs to a design: pointing at it, finding its source, and asking for changes."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from slugify import slugify

from ..core.design import BaseDesign
from ..core.history import Snapshot
from ..core.naming import numbered
from ..errors import InvalidInputError, NotFoundError, StudioError
from ..store.folder import ABSENT
from .control import AppControl
from .navigation import Destination, destinations, screen_key
from .node import Bounds, Node
from .request import AppRequest, AppSelection, describe_node
from .screen import Screen
from .source_index.claim import SourceClaim
from .targets.connections import Connection
from .targets.gradle import project_folder

if TYPE_CHECKING:
    from ..agent.chat.run import Run
    from .source_index.index import SourceIndex

MAX_PINS = 8
CAPTURES = "assets/images/app"
_UNTAGGED = SourceClaim(
    "unavailable", 'It has no test tag or id. Add Modifier.testTag("…"), and on Android set testTagsAsResourceId.'
)


@dataclass(frozen=True)
class AppCapture:
    """`path` is the picture in the design. Its tree lies beside it, as JSON."""

    path: str
    snapshot: Snapshot
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


class _Pick(NamedTuple):
    """An element as it was when it was chosen, and the one whose tag leads to its source."""

    node: Node
    tagged: Node | None


class App(AppControl):
    """
    >>> phone = design.connect_android("http://127.0.0.1:4723", package="com.example.app", project="../app")
    >>> node = phone.element_at(540, 820)
    >>> phone.source(node).status
    >>> phone.ask("Make this button green", node).wait()
    """

    def __init__(self, design: BaseDesign) -> None:
        super().__init__(design)
        self.baseline: Screen | None = None
        self._selected: _Pick | None = None
        self._pins: list[_Pick] = []
        self._indexed_at = 0.0
        self._index: SourceIndex | None = None

    @property
    def project(self) -> Path:
        saved = self.saved
        return project_folder((saved.current or saved.android).project)

    def index(self, max_age: float = 0) -> "SourceIndex":
        """The project's tags, routes and colours, as they were at most `max_age` seconds ago."""
        from .source_index.index import SourceIndex

        root, index = self.project, self._index
        if index is None or index.root != root:
            index = SourceIndex(root)
        elif time.monotonic() - self._indexed_at < max_age:
            return index
        index.refresh()
        self._index, self._indexed_at = index, time.monotonic()
        return index

    def source(self, node: Node) -> SourceClaim:
        """Where an element comes from. One without a tag answers with that of the control or row around it."""
        return self._claims([self._pick(node)])[0]

    def screens(self, screen: Screen | None = None) -> list[Destination]:
        """The screens that tags and routes name, and whether a control on this one leads there."""
        screen = self.own_screen(screen)
        try:
            index = self.index()
        except StudioError:  # With no project that can be indexed, the tags on the screen are all there is.
            return destinations(screen, [], [])
        return destinations(screen, [route.route for route in index.routes], index.tags)

    def go_to(self, name: str) -> None:
        """Tap the control tagged NAV_<name> or ROUTE_<name>."""
        screen = self.own_screen()
        found = next((item for item in destinations(screen, [name], []) if item.name == screen_key(name)), None)
        if found is None or found.hint:
            raise NotFoundError(found.hint if found else "Name a screen. `screens()` lists them.")
        if found.control is not None:
            self.tap(screen.nodes[found.control])

    @property
    def selection(self) -> AppSelection | None:
        """What is selected, as of the screen that was last read."""
        return self._follow([self._selected])[0] if self._selected else None

    def select(self, node: Node | None) -> None:
        """Select an element, or with None clear the selection."""
        self._selected = self._pick(node) if node else None

    @property
    def pins(self) -> list[AppSelection]:
        return self._follow(self._pins)

    def selection_and_pins(self, max_age: float) -> tuple[AppSelection | None, list[AppSelection]]:
        """For a caller that polls: their source may be `max_age` seconds old."""
        selected = self._selected
        found = self._follow([*self._pins, *([selected] if selected else [])], max_age=max_age)
        return found.pop() if selected else None, found

    def pin(self, node: Node) -> None:
        """Add an element to those that the next request is about."""
        *pins, new = self._follow([*self._pins, pick := self._pick(node)])
        if all(other.node != new.node for other in pins):
            if len(self._pins) >= MAX_PINS:
                raise InvalidInputError(f"A request holds {MAX_PINS} elements. Unpin one, or send these first.")
            self._pins.append(pick)

    def unpin(self, position: int | None = None) -> None:
        """Take away the pin at a position, or with None all of them."""
        self._pins = [pin for number, pin in enumerate(self._pins) if position not in (None, number)]

    def set_baseline(self, screen: Screen | None = None) -> None:
        """Pin the screen that `changes` compares with."""
        self.baseline = self.own_screen(screen)

    def clear_baseline(self) -> None:
        self.baseline = None

    def changes(self, screen: Screen | None = None) -> list[Bounds]:
        """The regions that differ from the baseline, in the app's pixels. After a rotation that is everything."""
        from ..checks.browser.pictures import difference

        if (baseline := self.baseline) is None:
            raise NotFoundError("No baseline is pinned. Call set_baseline() first.")
        screen = screen or self.screen()
        if baseline.picture.size != screen.picture.size:
            return [(0, 0, *screen.size)]
        boxes, scale = difference(baseline.png, screen.png).regions if baseline.id != screen.id else [], screen.scale
        return [
            (round(b.x / scale), round(b.y / scale), round((b.x + b.width) / scale), round((b.y + b.height) / scale))
            for b in boxes
        ]

    def capture(self, name: str | None = None, screen: Screen | None = None) -> AppCapture:
        """Save the frame and its tree under assets/images/app/, as one step of the design's history."""
        screen, design = self.own_screen(screen), self.design
        stem, png = slugify(name or screen.name, max_length=60) or "screen", screen.png
        nodes = [describe_node(node) | {"parent": node.parent} for node in screen.nodes]
        tree = json.dumps({"screen": screen.name, "size": screen.size, "nodes": nodes}).encode()
        with design.folder.writing():
            stems = numbered(f"{CAPTURES}/{stem}")
            free = next(s for s in stems if not any((design.path / f"{s}.{end}").exists() for end in ("png", "json")))
            files = {f"{free}.png": png, f"{free}.json": tree}
            snapshot = design.save(files, f"Captured the app as {free}.png", dict.fromkeys(files, ABSENT))
        return AppCapture(f"{free}.png", snapshot, png)

    def draft(
        self, request: str, elements: Node | Sequence[Node] | None = None, screen: Screen | None = None
    ) -> AppRequest:
        """Put a request together without sending it. By default it is about the pins, or else the selection."""
        project, screen = self.project, self.own_screen(screen)
        if elements is None:
            chosen = self._pins or ([self._selected] if self._selected else [])
        else:
            nodes = [elements] if isinstance(elements, Node) else list(elements)
            if len(nodes) > MAX_PINS:
                raise InvalidInputError(f"A request holds {MAX_PINS} elements, and this has {len(nodes)}. Send fewer.")
            chosen = [self._pick(node) for node in nodes]
        index, about = self.index(), self._follow(chosen, screen)
        screen_claim = index.claim(screen.marker.id) if screen.marker else None
        return AppRequest(self.design, project, request, screen, screen_claim, about)

    def ask(self, request: str, elements: Node | Sequence[Node] | None = None, screenshot: bool | None = None) -> "Run":
        """Send a request to the coding agent, with the screen and the source of the elements."""
        run = self.draft(request, elements).send(self.shares_screenshots if screenshot is None else screenshot)
        if elements is None:
            self.unpin()
        return run

    @property
    def shares_screenshots(self) -> bool:
        """A Compose frame is a grab of the desktop, and may show another window. So the person sees it first."""
        saved = self.saved
        return saved.active != "compose" or saved.compose.share_screenshots

    def _switched_to(self, connection: Connection) -> None:
        super()._switched_to(connection)
        self.baseline, self._selected, self._pins = None, None, []

    def _pick(self, node: Node) -> _Pick:
        for screen in reversed(self._recent.values()):
            if found := screen.find(node):
                return _Pick(node, node if node.id else screen.tagged_around(found))
        return _Pick(node, node if node.id else None)

    def _follow(self, picks: list[_Pick], screen: Screen | None = None, max_age: float = 0) -> list[AppSelection]:
        """Elements move and so do lines of source, so both are looked up every time."""
        screen = screen or self.latest
        found = [_Pick(n, screen.tagged_around(n)) if screen and (n := screen.find(p.node)) else None for p in picks]
        current = [now or then for now, then in zip(found, picks, strict=True)]
        return [
            AppSelection(pick.node, now is None, claim)
            for pick, now, claim in zip(current, found, self._claims(current, max_age), strict=True)
        ]

    def _claims(self, picks: list[_Pick], max_age: float = 0) -> list[SourceClaim]:
        try:
            index = self.index(max_age) if any(pick.tagged for pick in picks) else None
        except StudioError as error:
            return [SourceClaim("unavailable", str(error), tagged.tag) if tagged else _UNTAGGED for _, tagged in picks]
        claims = []
        for node, tagged in picks:
            claim = index.claim(tagged.id) if index and tagged else _UNTAGGED
            inside = f"It is inside {tagged.tag}. " if tagged and not node.id else ""
            claims.append(replace(claim, reason=inside + claim.reason))
        return claims

    def __repr__(self) -> str:
        return f"<App of {self.design.slug}: {self.saved.active or 'not connected'}>"
