"""Thumbnails of designs and revisions, and the pixels in which two of them differ."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.version import Version
from ..core.viewports import Viewport
from ..core.workspace import BaseWorkspace
from ..disk import disk_errors, replace_file
from ..errors import StudioError
from .capture import PixelDiff, as_base64, take_capture

KEPT_THUMBNAILS = 300
"""For each design."""


@dataclass(frozen=True)
class Side:
    """One side of a comparison. No revision is the design as it is now, and no page its default one."""

    slug: str
    revision: str | None = None
    page: str | None = None


def thumbnail(design: BaseDesign, revision: str | None = None) -> bytes:
    """A small PNG of the default page. It is kept until the design is purged, under the hash of what it shows."""
    version, folder = Version.at(design, revision), design.private_path("thumbnails")
    path = folder / f"{hashlib.sha256(' '.join([version.tree, *version.allowed]).encode()).hexdigest()[:32]}.png"
    with disk_errors("keep a thumbnail"):
        if path.is_file():
            return path.read_bytes()
    from .browser import pictures

    png = pictures.thumbnail(take_capture(version, None, "desktop").png)
    with (
        suppress(StudioError),
        design.lock,
    ):  # It is not kept in a read-only workspace, or if the design went meanwhile.
        design.folder.sync()
        replace_file(path, png)
        if len(kept := list(folder.glob("*.png"))) > KEPT_THUMBNAILS:
            for old in sorted(kept, key=lambda file: file.stat().st_mtime)[: KEPT_THUMBNAILS // 10]:
                old.unlink(missing_ok=True)
    return png


class Thumbnails:
    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace = workspace

    @operation("page_thumbnail", "edit", via=WIDGET, slow=True)
    def thumbnail(self, slug: str, revision: str | None = None) -> str:
        """A small picture of a design, as base64 PNG."""
        return as_base64(thumbnail(self._workspace[slug], revision))

    @operation("pixel_diff", "edit", via=WIDGET, slow=True)
    def pixel_diff(self, first: Side, second: Side, viewport: Viewport = "desktop") -> PixelDiff:
        """Mark the pixels in which two full pages differ."""
        one, other = (
            take_capture(Version.at(self._workspace[side.slug], side.revision), side.page, viewport, True)
            for side in (first, second)
        )
        return one.difference(other)
