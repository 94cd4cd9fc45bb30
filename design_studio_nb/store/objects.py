"""Writes git objects in batches.

libgit2 syncs each object and its folder before it starts on the next, which was most of the time of a write. Here a
snapshot's objects wait for the disk together, and none gets its name before its bytes are safe.
"""

import hashlib
import os
import secrets
from collections.abc import Mapping
from contextlib import suppress

from isal import isal_zlib

from .. import interrupts
from ..disk import create, sync_files, sync_folder

STAGED_PREFIX = "tmp_obj_"
FILE, FOLDER = b"100644", b"40000"
_MOST_PENDING = 200

TreeEntries = Mapping[str, tuple[bytes, str]]
"""Each name's mode and hash."""


def object_name(kind: bytes, data: bytes) -> str:
    digest = hashlib.sha1(_header(kind, data), usedforsecurity=False)
    digest.update(data)
    return digest.hexdigest()


def _header(kind: bytes, data: bytes) -> bytes:
    return b"%b %d\0" % (kind, len(data))


class Batch:
    """Objects can be read once `finish` has returned. Use it under the repository's lock."""

    def __init__(self, objects: str) -> None:
        self._objects = objects
        self._staged: list[str] = []
        self._pending: dict[str, str] = {}

    def blob(self, data: bytes, name: str | None = None) -> str:
        """`name` is its hash, if that is known."""
        return self._add(b"blob", data, name)

    def tree(self, entries: TreeEntries) -> str:
        def order(name: str) -> bytes:
            return name.encode() + (b"/" if entries[name][0] == FOLDER else b"")

        rows = ((entries[name], name.encode()) for name in sorted(entries, key=order))
        return self._add(
            b"tree", b"".join(b"%b %b\0%b" % (mode, name, bytes.fromhex(oid)) for (mode, oid), name in rows)
        )

    def commit(self, tree: str, parent: str | None, author: str, time: float, message: str) -> str:
        signature = f"Design Studio <{author}> {int(time)} +0000"
        lines = [
            f"tree {tree}",
            *([f"parent {parent}"] if parent else []),
            f"author {signature}",
            f"committer {signature}",
        ]
        return self._add(b"commit", "\n".join([*lines, "", message]).encode())

    def stage(self, content: bytes) -> str:
        """Add a file that reaches the disk with the rest, and return where it waits to be renamed."""
        staged = f"{self._objects}/{STAGED_PREFIX}{secrets.token_hex(6)}"
        self._staged.append(staged)
        create(staged, content)
        return staged

    def put(self, path: str, content: bytes) -> None:
        """Add any file of the repository."""
        interrupts.check()
        if not os.access(folder := os.path.dirname(path), os.F_OK):
            os.mkdir(folder)
        self._pending[path] = self.stage(content)
        if len(self._pending) >= _MOST_PENDING:
            self.finish()

    def finish(self) -> None:
        """Make the objects durable and give them their names."""
        sync_files(self._staged)
        for path, staged in self._pending.items():
            os.replace(staged, path)
        for folder in {os.path.dirname(path) for path in self._pending}:
            sync_folder(folder)
        self._staged, self._pending = [], {}

    def discard(self) -> None:
        for staged in self._staged:
            with suppress(FileNotFoundError):
                os.unlink(staged)

    def _add(self, kind: bytes, data: bytes, name: str | None = None) -> str:
        name = name or object_name(kind, data)
        path = f"{self._objects}/{name[:2]}/{name[2:]}"
        if path not in self._pending and not os.path.exists(path):
            self.put(path, isal_zlib.compress(_header(kind, data) + data, 1))
        return name
