"""Puts new files in the place of old ones, each in one rename."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..disk import stage, sync_files, sync_folder
from ..errors import InvalidInputError
from .repository import Delta, Listing


def check_room(root: Path, delta: Delta, before: Listing) -> None:
    """Refuse to put a file where something stands that history does not hold."""
    for path in (path for path, blob in delta.items() if blob and path not in before):
        target = root / path
        inside = [item for item in target.rglob("*") if not item.is_dir()] if target.is_dir() else [target]
        blockers = [item for item in inside if os.path.lexists(item)]
        blockers += [root / parent for parent in Path(path).parents if (root / parent).is_file()]
        for blocker in (item.relative_to(root).as_posix() for item in blockers):
            if delta.get(blocker, "kept") is not None:
                raise InvalidInputError(f"{path} cannot be written because {blocker} is in the way. Move it first.")


class Swap:
    """All that needs disk space happens before `finish`, so a full disk changes nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._removed: list[str] = []
        self.staged: dict[Path, Path] = {}

    def add(self, path: str, data: bytes | None) -> None:
        if data is None:
            self._removed.append(path)
        else:
            target = self._root / path
            self.staged[target] = stage(self._root, data, target)

    def sync(self) -> None:
        sync_files(self.staged.values())

    def finish(self) -> None:
        folders = {target.parent for target in self.staged}
        for path in self._removed:
            (self._root / path).unlink(missing_ok=True)
            folders.add((self._root / path).parent)
            with suppress(OSError):  # Removal stops at the first folder that still holds something.
                for parent in Path(path).parents[:-1]:
                    (self._root / parent).rmdir()
        for target in list(self.staged):
            if target.is_dir():
                target.rmdir()
            elif not target.parent.is_dir():
                target.parent.mkdir(parents=True)
            os.replace(self.staged[target], target)
            del self.staged[target]
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError):
                sync_folder(folder)


@contextmanager
def swapping(root: Path) -> Iterator[Swap]:
    """What is still staged when the block ends is removed."""
    swap = Swap(root)
    try:
        yield swap
    finally:
        for leftover in swap.staged.values():
            leftover.unlink(missing_ok=True)
