"""What the App panel is told."""

import base64
import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ..core.session.events import Event
from .navigation import Destination
from .node import Bounds
from .request import AppSelection
from .source_index.claim import Route
from .source_index.facts import ColourToken
from .targets.connections import SavedConnections
from .targets.job import JobStatus
from .targets.target import Verb

if TYPE_CHECKING:
    from .screen import Screen

MIRROR_SIDE = 1600
ROW_CHARACTERS = 300


@dataclass(frozen=True)
class AppRow:
    """Enough of an element to hover over and to list."""

    depth: int
    name: str
    tag: str
    words: str
    visible: Bounds


@dataclass(frozen=True)
class AppFrame(Event):
    """`image` is a data address. A point picks the first of `pick_order` that holds it."""

    id: str
    image: str
    size: tuple[int, int]
    rows: list[AppRow]
    pick_order: list[int]
    kind: Literal["app_frame"] = "app_frame"

    @classmethod
    def of(cls, screen: "Screen") -> "AppFrame":
        rows = [
            AppRow(
                n.depth,
                n.class_name.rpartition(".")[2],
                n.tag,
                (n.own_text or n.description)[:ROW_CHARACTERS],
                n.visible,
            )
            for n in screen.nodes
        ]
        return cls(screen.id, mirror_image(screen), screen.size, rows, screen.pick_order)


@dataclass(frozen=True)
class AppJob:
    status: JobStatus
    built: bool
    log: str
    error: str | None


@dataclass(frozen=True)
class AppState(Event):
    """`frame` is the one that the selection, the pins and the changes refer to. `trouble` is why it is not live."""

    design: str
    saved: SavedConnections
    connected: bool = False
    verbs: list[Verb] = field(default_factory=list)
    frame: str | None = None
    trouble: str | None = None
    warning: str | None = None
    doing: Verb | None = None
    selection: AppSelection | None = None
    pins: list[AppSelection] = field(default_factory=list)
    changes: list[Bounds] | None = None
    screens: list[Destination] = field(default_factory=list)
    job: AppJob | None = None
    kind: Literal["app"] = "app"


@dataclass(frozen=True)
class AppDraft:
    id: str
    text: str
    image: str
    project: str


@dataclass(frozen=True)
class AppProject:
    routes: list[Route]
    colours: list[ColourToken]
    troubles: list[str]


def mirror_image(screen: "Screen") -> str:
    picture = screen.picture.copy()
    picture.thumbnail((MIRROR_SIDE, MIRROR_SIDE))
    picture.save(buffer := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
