"""The running app that belongs to a design: pointing at it, finding its source, and asking for changes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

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
from .targets.gradle import project_folder

if TYPE_CHECKING:
    from ..agent.chat.run import Run
    from .source_index.index import SourceIndex

MAX_PINS = 8
CAPTURES = "assets/images/app"


@dataclass(frozen=True)
class AppCapture:
    """`path` is the picture in the design. Its tree lies beside it, as JSON."""

    path: str
    snapshot: Snapshot
    png: bytes = field(repr=False)

    def _repr_png_(self) -> bytes:
        return self.png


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
        self._selected: AppSelection | None = None
        self._pins: list[AppSelection] = []
        self._index: SourceIndex | None = None

    @property
    def project(self) -> Path:
        saved = self.saved
        return project_folder((saved.current or saved.android).project)

    def index(self) -> "SourceIndex":
        """The project's tags, routes and colours, brought up to date."""
        from .source_index.index import SourceIndex

        root, index = self.project, self._index
        if index is None or index.root != root:
            index = self._index = SourceIndex(root)
        index.refresh()
        return index

    def source(self, node: Node) -> SourceClaim:
        """Where an element comes from. One without a tag answers with that of the control that it is part of."""
        screen = next((s for s in reversed(self._recent.values()) if s.find(node)), None)
        control = screen.control_of(screen.find(node) or node) if screen else None
        tagged = node if node.id else control
        if not (tagged and tagged.id):
            return SourceClaim(
                "unavailable",
                'It has no test tag or id. Add Modifier.testTag("…"), and on Android set testTagsAsResourceId.',
            )
        try:
            claim = self.index().claim(tagged.id)
        except StudioError as error:
            return SourceClaim("unavailable", str(error), tagged.tag)
        return claim if tagged is node else replace(claim, reason=f"It is inside {tagged.tag}. {claim.reason}")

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
        return self._follow(self._selected) if self._selected else None

    def select(self, node: Node | None) -> None:
        self._selected = AppSelection(node, False, self.source(node)) if node else None

    @property
    def pins(self) -> list[AppSelection]:
        return [self._follow(pin) for pin in self._pins]

    def pin(self, node: Node) -> None:
        """Add an element to those that the next request is about."""
        pin = self._follow(AppSelection(node, False, self.source(node)))
        if all(other.node != pin.node for other in self.pins):
            if len(self._pins) >= MAX_PINS:
                raise InvalidInputError(f"A request holds {MAX_PINS} elements. Unpin one, or send these first.")
            self._pins.append(pin)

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
            chosen = [AppSelection(node, False, self.source(node)) for node in nodes]
        index, about = self.index(), []
        for item in chosen:  # Lines move, so the claims are made again.
            claim = index.claim(item.node.id or item.claim.tag) if item.claim.tag else item.claim
            about.append(self._follow(replace(item, claim=claim), screen))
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

    def _follow(self, item: AppSelection, screen: Screen | None = None) -> AppSelection:
        screen = screen or self.latest
        node = screen.find(item.node) if screen else None
        return AppSelection(node or item.node, node is None, item.claim)

    def __repr__(self) -> str:
        return f"<App of {self.design.slug}: {self.saved.active or 'not connected'}>"
