"""The files that a mockup may read: a design's public files, now or at a snapshot."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...errors import StudioError
from ...store.limits import MAX_FILE_BYTES
from ...store.paths import contain, is_public, normalise
from ...store.repository import Repository

State = Literal["real", "empty", "one", "nulls", "longest", "extremes", "loading", "error"]


@dataclass(frozen=True)
class Site:
    root: Path
    snapshot: tuple[Repository, str] | None = None
    """The history and a tree in it. Without one, files come from the folder."""
    state: State = "real"
    """The stress state of the stand-ins that its pages get."""

    def read(self, path: str) -> bytes | None:
        """None for a missing file and a forbidden one alike, so that a mockup learns nothing from asking."""
        try:
            if not is_public(path := normalise(path)):
                return None
            if self.snapshot:
                return self.snapshot[0].read(self.snapshot[1], path)
            file = self.root / (inside := contain(self.root, path))
            readable = is_public(inside) and file.is_file() and file.stat().st_size <= MAX_FILE_BYTES
            return file.read_bytes() if readable else None
        except (StudioError, OSError):
            return None
