"""The files of a project that its history holds no content of: secrets, links and very large files."""

import os
from collections.abc import Iterator
from contextlib import suppress

from ...agent.chat.turn import ChangedFile
from ...store.folder import Folder
from ...store.limits import MAX_FILE_BYTES
from .inclusion import is_secret

_READ_CHARACTERS = 100_000


def unrecorded_files(folder: Folder) -> dict[str, str]:
    """Each one's size and time of change, which show a change and nothing of the content."""
    return {path: f"{status.st_size}@{status.st_mtime_ns}" for path, status in _walk(folder, "")}


def changed_since(folder: Folder, before: dict[str, str]) -> list[ChangedFile]:
    now = unrecorded_files(folder)
    files = (ChangedFile(path, before.get(path), now.get(path)) for path in sorted(before.keys() | now.keys()))
    return [file for file in files if file.before != file.after]


def secret_values(folder: Folder) -> dict[str, str]:
    """What the project's secret files hold, line by line, each with the name of its file."""
    values = {}
    for path in filter(is_secret, unrecorded_files(folder)):
        if (file := folder.root / path).is_file():
            with suppress(OSError), file.open(encoding="utf-8", errors="replace") as opened:
                for line in opened.read(_READ_CHARACTERS).splitlines():
                    for text in (line, line.partition("=")[2].partition(" #")[0], line.partition(": ")[2]):
                        values[text.strip(" \t\"',")] = path
    return values


def _walk(folder: Folder, prefix: str) -> Iterator[tuple[str, os.stat_result]]:
    with suppress(OSError), os.scandir(folder.root / prefix) as entries:
        for entry in entries:
            path = prefix + entry.name
            with suppress(OSError):  # It may be gone by now.
                if entry.is_dir(follow_symlinks=False):
                    if is_secret(path) or folder.tracks(path):
                        yield from _walk(folder, f"{path}/")
                    continue
                status = entry.stat(follow_symlinks=False)
                unusual = entry.is_symlink() or status.st_size > MAX_FILE_BYTES
                if is_secret(path) or (unusual and folder.tracks(path)):
                    yield path, status
