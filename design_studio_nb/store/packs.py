"""Packs a history's loose objects, so that each version of a file is stored as its difference from another.

An object is deleted only once a pack that holds it is on the disk, so readers, writers and kills need no care. Packing
and erasing exclude each other with a lock of their own, and packing never takes the workspace's.
"""

import logging
import os
import shutil
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pygit2

from .. import interrupts
from ..disk import disk_errors, file_lock, sync_files, sync_folder
from .limits import MIB

DUE_BYTES = 8 * MIB
"""Loose objects are packed once they take this much of the disk."""
ROUND_BYTES = 32 * MIB
"""The most that goes into one pack, which bounds memory and the wait of a process that is exiting."""
MERGED_PACKS = 12
"""This many small packs are merged into one."""
_WRITES_AHEAD = 64
_CATCH_UP_SECONDS = 1
_SMALL_PACK_OBJECTS = 3000
_SMALL_PACK_BYTES = 2 * MIB
_BLOCK_BYTES = 4096


class Packs:
    def __init__(self, objects: Path, open_git: Callable[[], pygit2.Repository]) -> None:
        self._objects = objects
        self._folder = objects / "pack"
        self._staging = objects / "tmp_pack"
        self._open_git = open_git
        self._worker: threading.Thread | None = None
        self._started_at = 0

    def pack_soon(self, writes: int) -> None:
        """Pack on another thread, if it is due. A process that exits finishes the pack that it has begun.

        `writes` counts this process's writes. A loop that writes faster than packing goes is made to pause here.
        """
        if self._worker and self._worker.is_alive():
            if writes - self._started_at >= _WRITES_AHEAD:
                self._worker.join(_CATCH_UP_SECONDS)
        else:
            self._started_at = writes
            self._worker = threading.Thread(target=self._work, name="design-studio-packer", daemon=False)
            with suppress(RuntimeError):  # Python is exiting, and a later write will pack.
                self._worker.start()

    def wait(self) -> None:
        if self._worker:
            self._worker.join()

    def pack(self) -> None:
        """Move one round of loose objects into a pack, with the small packs if there are many."""
        with disk_errors("pack the history"), self._alone():
            loose, packs = self._next_round(), self._packs()
            small = [
                index
                for index, names in packs.items()
                if len(names) < _SMALL_PACK_OBJECTS and index.with_suffix(".pack").stat().st_size < _SMALL_PACK_BYTES
            ]
            merged = small[:MERGED_PACKS] if len(small) >= MERGED_PACKS else []
            git = self._open_git()
            sound = [name for name in loose if _is_readable(git, name)]
            packed = set[str]().union(*packs.values())
            fresh = [name for name in sound if name not in packed]
            self._replace(merged, [*(name for index in merged for name in packs[index]), *fresh])
            for name in sound:
                os.unlink(self._objects / name[:2] / name[2:])

    def keep_only(self, kept: set[str]) -> None:
        """Erase every other object, loose or packed. The caller keeps writers out."""
        with self._alone():
            for index, names in self._packs().items():
                interrupts.check()
                if not names <= kept:
                    self._replace([index], names & kept)
            for file in self._objects.glob("??/*"):
                if file.parent.name + file.name not in kept:
                    file.unlink()

    def _work(self) -> None:
        try:
            waiting = self._next_round()
            while sum(waiting.values()) >= DUE_BYTES:
                self.pack()
                before, waiting = waiting, self._next_round()
                if waiting == before or not threading.main_thread().is_alive():
                    return
        except Exception:  # Nothing is lost, and nobody waits for the result.
            logging.getLogger(__name__).warning("Could not pack the history in %s", self._objects, exc_info=True)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Take the packing lock, and remove what a killed packer left."""
        with file_lock(self._objects.parent / "packing.lock"):
            shutil.rmtree(self._staging, ignore_errors=True)
            for pack in self._folder.glob("*.pack"):
                if not pack.with_suffix(".idx").exists():
                    pack.unlink()
            yield

    def _next_round(self) -> dict[str, int]:
        """The oldest loose objects, with the space that each takes. Very large ones stay loose."""
        found = []
        for file in self._objects.glob("??/" + "?" * 38):
            with suppress(FileNotFoundError):  # Another process has just packed it.
                status = file.stat()
                found.append((status.st_mtime_ns, file.parent.name + file.name, max(status.st_size, _BLOCK_BYTES)))
        chosen, room = {}, ROUND_BYTES
        for _, name, size in sorted(found):
            if size <= min(room, ROUND_BYTES // 4):
                chosen[name] = size
                room -= size
        return chosen

    def _packs(self) -> dict[Path, set[str]]:
        """The objects of each pack, by its index, oldest first."""
        return {index: _names_in(index) for index in sorted(self._folder.glob("*.idx"), key=os.path.getmtime)}

    def _replace(self, old: Collection[Path], names: Collection[str]) -> None:
        """Write a pack of these objects, then delete the old packs. A pack counts from when it has its index."""
        written = self._write(names) if names else None
        for index in old:
            if index != written:
                index.unlink()
                index.with_suffix(".pack").unlink()

    def _write(self, names: Collection[str]) -> Path:
        """Objects of one size are compared with their neighbours in `names`, so those should be close in time."""
        builder = pygit2.PackBuilder(self._open_git())
        for name in names:
            builder.add(pygit2.Oid(hex=name))
        self._staging.mkdir()
        self._folder.mkdir(exist_ok=True)
        try:
            builder.write(self._staging)
            index = next(self._staging.glob("*.idx"))
            for file in (index.with_suffix(".pack"), index):
                file.chmod(0o644)  # Windows neither syncs nor deletes a read-only file.
                sync_files([file])
                os.replace(file, self._folder / file.name)
            sync_folder(self._folder)
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)
        return self._folder / index.name


def _is_readable(git: pygit2.Repository, name: str) -> bool:
    """A damaged object stays loose, so that it does not keep the others from being packed."""
    try:
        git.odb.read(name)
    except (pygit2.GitError, KeyError, ValueError, OSError):
        return False
    return True


def _names_in(index: Path) -> set[str]:
    """pygit2 cannot list one pack. Its index has 8 bytes of header, 256 running counts, and then the hashes."""
    data, start = index.read_bytes(), 8 + 256 * 4
    count = int.from_bytes(data[start - 4 : start])
    return {data[at : at + 20].hex() for at in range(start, min(len(data), start + 20 * count), 20)}
