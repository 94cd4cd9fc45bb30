"""The files that a mockup may read: a design's public files, now or at a snapshot."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...errors import StudioError
from ...store.limits import MAX_FILE_BYTES
from ...store.paths import contain, included_name, is_public, normalise
from ...store.repository import Repository

State = Literal["real", "empty", "one", "nulls", "longest", "extremes", "loading", "error"]


@dataclass(frozen=True)
class Site:
    root: Path
    snapshot: tuple[Repository, str] | None = None
    """The history and a tree in it. Without one, files come from the folder."""
    state: State = "real"
    """The stress state of the stand-ins that its pages get."""

    def paths(self, folder: str = "") -> list[str]:
        """The public files in a folder and below it."""
        if self.snapshot:
            found = [path for path in self.snapshot[0].listing(self.snapshot[1]) if path.startswith(folder)]
        else:
            found = []
            for parent, folders, files in os.walk(self.root / folder):
                folders[:] = filter(included_name, folders)
                found += [Path(parent, name).relative_to(self.root).as_posix() for name in files]
        return sorted(filter(is_public, found))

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
