"""Hashes a folder's files, reading only those whose size or timestamps changed."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from .. import interrupts
from ..disk import STAGED_PREFIX
from .limits import MAX_FILE_BYTES, check_file_count
from .repository import Listing, content_hash

_SECOND = 1_000_000_000
_Signature = tuple[int, int, int, int]


class Scanner:
    """Links, special files and files past the size limit are not tracked, so history leaves them alone."""

    def __init__(self, root: Path, tracks: Callable[[str], bool]) -> None:
        self._root = os.path.join(root, "")
        self._tracks = tracks
        self._known: dict[str, tuple[_Signature, str]] = {}

    def scan(self) -> Listing:
        listing = {}
        for path, status in self._walk(""):
            interrupts.check()
            if blob := self._hash(path, status):
                listing[path] = blob
                check_file_count(len(listing))
        if len(self._known) > len(listing):
            self._known = {path: known for path, known in list(self._known.items()) if path in listing}
        return listing

    def hash(self, path: str) -> str | None:
        try:
            return self._hash(path, os.lstat(self._root + path))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def sweep(self) -> bool:
        """Remove what a killed writer staged, and say whether there was any. Call it under the lock."""
        found = list(Path(self._root).glob(f"{STAGED_PREFIX}*"))
        for staged in found:
            staged.unlink(missing_ok=True)
        return bool(found)

    def _walk(self, folder: str) -> Iterator[tuple[str, os.stat_result]]:
        # Any editor may remove a file or folder while it is being listed.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(self._root + folder) as entries:
            for entry in entries:
                path = folder + entry.name
                if path in self._known or self._tracks(path):
                    if entry.is_dir(follow_symlinks=False):
                        yield from self._walk(path + "/")
                    else:
                        try:
                            yield path, entry.stat(follow_symlinks=False)
                        except FileNotFoundError:
                            continue

    def _hash(self, path: str, status: os.stat_result) -> str | None:
        signature = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        if (known := self._known.get(path)) and known[0] == signature:
            return known[1]
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
            return None
        now = time.time_ns()
        try:
            with open(self._root + path, "rb") as file:
                blob = content_hash(file.read())
        except FileNotFoundError:
            return None
        # A file can change again within one tick of the disk's clock, so a fresh one is read again next time.
        tick = _SECOND // 20 if status.st_ctime_ns % _SECOND else 2 * _SECOND
        if now - status.st_ctime_ns > tick:
            self._known[path] = (signature, blob)
        return blob
