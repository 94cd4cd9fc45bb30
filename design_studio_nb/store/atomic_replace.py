"""Puts new files in the place of old ones, each in one rename."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..disk import stage, sync_files, sync_folder
from ..errors import InvalidInputError
from .repository import Delta, Listing


def in_the_way(root: Path, path: str, delta: Delta) -> str | None:
    """What stands where a new file is to go, unless the delta removes it. Empty folders give way."""
    target = root / path
    inside = target.rglob("*") if target.is_dir() else [target]
    found = [item for item in inside if item.is_symlink() or (item.exists() and not item.is_dir())]
    found += [root / parent for parent in Path(path).parents if (root / parent).is_file()]
    names = (item.relative_to(root).as_posix() for item in found)
    return next((name for name in names if delta.get(name, "kept") is not None), None)


def check_room(root: Path, delta: Delta, before: Listing) -> None:
    """Refuse to put a file where something stands that history does not hold."""
    for path, blob in delta.items():
        if blob and path not in before and (blocker := in_the_way(root, path, delta)):
            raise InvalidInputError(f"{path} cannot be written because {blocker} is in the way. Move it first.")


class AtomicReplace:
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
                for empty, _, _ in os.walk(target, topdown=False):
                    os.rmdir(empty)
            elif not target.parent.is_dir():
                target.parent.mkdir(parents=True)
            os.replace(self.staged[target], target)
            del self.staged[target]
        for folder in folders:
            with suppress(FileNotFoundError, NotADirectoryError):
                sync_folder(folder)


@contextmanager
def replacing(root: Path) -> Iterator[AtomicReplace]:
    """What is still staged when the block ends is removed."""
    swap = AtomicReplace(root)
    try:
        yield swap
    finally:
        for leftover in swap.staged.values():
            leftover.unlink(missing_ok=True)
