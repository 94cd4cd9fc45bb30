"""Pictures of a design's pages. They are never stored in the design or its history."""

import base64
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..core.history import Snapshot
from ..core.pages.pages import MANIFEST, Manifest, find_page, read_manifest
from ..core.preview.access import allowed_origins
from ..core.preview.site import Site
from ..core.viewports import Viewport, viewport_size
from ..data.stand_ins import State
from ..errors import ConflictError
from ..store.paths import is_public
from .browser.scene import Box, Scene

if TYPE_CHECKING:
    from ..design import Design
    from .browser.shots import Shot

OUTLINE_CHARACTERS = 6000


class Version:
    """A design's files as one tree of its history, so that an edit meanwhile cannot tear a picture."""

    def __init__(self, design: "Design", tree: str) -> None:
        repository = design.folder.repository
        self.design = design
        self.tree = tree
        self.site = Site(design.path, (repository, tree))
        self.manifest: Manifest = read_manifest(repository.read(tree, MANIFEST), repository.listing(tree))
        self.allowed = tuple(allowed_origins(design))

    @classmethod
    def at(cls, design: "Design", revision: str | Snapshot | None) -> "Version":
        """None is the design as it is now."""
        if isinstance(revision, Snapshot):
            return cls(design, revision.stamp)
        return cls(design, design.history[revision].stamp if revision else design.stamp)

    @classmethod
    def frozen(cls, design: "Design", stamp: str) -> "Version":
        """The files that were frozen, whatever has drifted since."""
        if all(step.stamp != stamp for step in design.history):
            raise ConflictError(f"The frozen files of {design.slug} are not in this history. Thaw and freeze it again.")
        return cls(design, stamp)

    @property
    def revision(self) -> str:
        """A step of history that has these files."""
        return next(step.id for step in self.design.history if step.stamp == self.tree)

    def pages_using(self, files: Collection[str]) -> list[str]:
        """The pages among these files, then the others if there is a file that any page might load."""
        pages = sorted(self.manifest.pages, key=lambda page: page.id != self.manifest.default)
        own = {page.path: {page.path, page.css, page.tokens, page.js} for page in pages}
        shared = {file for file in files if is_public(file) and not file.endswith(".md")}.difference(*own.values())
        direct = [path for path, parts in own.items() if parts.intersection(files)]
        return direct + [path for path in own if shared and path not in direct]

    def pages_touched_since(self, older: "Version") -> list[str]:
        """Never empty: with no page touched, it is the default one."""
        changed = self.design.folder.repository.changes(older.tree, self.tree)
        return self.pages_using(changed) or [find_page(self.manifest, None).path]

    def scene(self, page: str | None, viewport: Viewport, state: State = "real") -> Scene:
        site = replace(self.site, state=state)
        return Scene(site, find_page(self.manifest, page).path, viewport_size(viewport), self.allowed)

    def capture(
        self, page: str | None, viewport: Viewport, full_page: bool = False, selector: str | None = None
    ) -> "Capture":
        from .browser.shots import shoot

        scene = self.scene(page, viewport)
        return Capture(shoot(scene, full_page, selector), scene.path, viewport_name(viewport), self.tree)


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


def as_base64(png: bytes) -> str:
    return base64.b64encode(png).decode()


def viewport_name(viewport: Viewport) -> str:
    return viewport if isinstance(viewport, str) else f"{viewport[0]}x{viewport[1]}"
