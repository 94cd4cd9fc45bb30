"""The files of a project that its history holds no content of: secrets, links and very large files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from ...agent.chat.storage import read_kept
from ...agent.chat.turn import ChangedFile
from ...disk import disk_errors, replace_file
from ...store.folder import Folder
from ...store.limits import MAX_FILE_BYTES
from .inclusion import is_secret

_READ_CHARACTERS = 100_000


@dataclass
class _TurnNote:
    before: dict[str, str]
    changed: list[ChangedFile] | None = None


_NOTE = TypeAdapter(_TurnNote)


class UnrecordedChanges:
    """Which of them each turn changed. While a turn runs it has a note in `notes`, which outlasts a killed kernel."""

    def __init__(self, folder: Folder, notes: Path) -> None:
        self._folder, self._notes = folder, notes

    def begin(self, turn: str) -> dict[str, str]:
        """Gives what `end` needs."""
        for note in self._notes.glob("*.json"):  # A turn that was cut short must not be given this one's changes.
            self.of_interrupted(note.stem)
        before = unrecorded_files(self._folder)
        replace_file(self._path(turn), _NOTE.dump_json(_TurnNote(before)))
        return before

    def end(self, turn: str, before: dict[str, str]) -> list[ChangedFile]:
        with disk_errors("end the turn"):
            self._path(turn).unlink(missing_ok=True)
        return _changed_since(self._folder, before)

    def of_interrupted(self, turn: str) -> list[ChangedFile]:
        """What had changed by the first look after its kernel stopped."""
        if (note := read_kept(self._path(turn), _NOTE)) is None:
            return []
        if note.changed is None:
            note.changed = _changed_since(self._folder, note.before)
            replace_file(self._path(turn), _NOTE.dump_json(note))
        return note.changed

    def _path(self, turn: str) -> Path:
        return self._notes / f"{turn}.json"


def unrecorded_files(folder: Folder) -> dict[str, str]:
    """Each one's size and time of change, which show a change and nothing of the content."""
    return {path: f"{status.st_size}@{status.st_mtime_ns}" for path, status in _walk(folder, "")}


def _changed_since(folder: Folder, before: dict[str, str]) -> list[ChangedFile]:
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
