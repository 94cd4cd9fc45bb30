"""Pictures of a design's pages. They are never stored in the design or its history."""

import base64
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.pages.pages import find_page
from ..core.preview.site import State
from ..core.version import Version
from ..core.viewports import Viewport, viewport_size
from ..data.page_data import PageData
from .browser.scene import Actions, Box, Scene

if TYPE_CHECKING:
    from .browser.shots import Shot

OUTLINE_CHARACTERS = 6000


@dataclass(frozen=True)
class CaptureInfo:
    """`png` is base64. `outline` lists the page's visible text, for a reader that takes no images."""

    png: str
    page: str
    viewport: str
    width: int
    height: int
    stamp: str
    notes: list[str]
    outline: str


@dataclass(frozen=True)
class PixelDiffInfo:
    png: str
    share: float
    regions: list[Box]


@dataclass(frozen=True, repr=False)
class PixelDiff:
    """`png` is the second page, faded, with what differs marked. `share` is the part of the pixels that differ."""

    png: bytes
    share: float
    regions: list[Box]

    def info(self) -> PixelDiffInfo:
        return PixelDiffInfo(as_base64(self.png), self.share, self.regions)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<PixelDiff {self.share:.2%} in {len(self.regions)} regions>"


class Capture:
    """A picture of a page. It shows as itself in a notebook.

    >>> Path("home.png").write_bytes(design.capture(viewport="phone", full_page=True).png)
    """

    def __init__(self, shot: "Shot", page: str, viewport: str, stamp: str) -> None:
        self.png = shot.png
        """The picture, as the bytes of a PNG file."""
        self.width, self.height = shot.size
        self.page = page
        self.viewport = viewport
        self.stamp = stamp
        self.notes = shot.notes
        """In what way it is not the whole, finished page."""
        self.passages = shot.passages

    @property
    def outline(self) -> str:
        """The visible text in document order, each run with its tag and box."""
        whole = "\n".join(
            f"{item.tag} at {item.box.x},{item.box.y} {item.box.width}x{item.box.height}: {item.text[:200]}"
            for item in self.passages
        )
        cut = whole[:OUTLINE_CHARACTERS] + ("\n[The rest is left out.]" if len(whole) > OUTLINE_CHARACTERS else "")
        return cut or "The page shows no text."

    def difference(self, other: "Capture") -> PixelDiff:
        """Where another capture differs from this one.

        >>> design.capture(revision="r3").difference(design.capture()).share
        """
        from .browser.pictures import difference

        found = difference(self.png, other.png)
        return PixelDiff(found.png, found.share, found.regions)

    def info(self) -> CaptureInfo:
        png = as_base64(self.png)
        return CaptureInfo(png, self.page, self.viewport, self.width, self.height, self.stamp, self.notes, self.outline)

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"<Capture of {self.page} at {self.viewport}, {self.width}x{self.height}>"


def scene_of(version: Version, page: str | None, viewport: Viewport, state: State = "real") -> Scene:
    site = replace(version.site, state=state)
    return Scene(site, find_page(version.manifest, page).path, viewport_size(viewport), version.allowed)


def take_capture(
    version: Version,
    page: str | None,
    viewport: Viewport,
    full_page: bool = False,
    selector: str | None = None,
    actions: Actions | None = None,
    *,
    data: PageData | None = None,
) -> Capture:
    from .browser.shots import shoot

    scene = replace(scene_of(version, page, viewport), data=data)
    return Capture(shoot(scene, full_page, selector, actions), scene.path, viewport_name(viewport), version.tree)


def as_base64(png: bytes) -> str:
    return base64.b64encode(png).decode()


def viewport_name(viewport: Viewport) -> str:
    return viewport if isinstance(viewport, str) else f"{viewport[0]}x{viewport[1]}"
