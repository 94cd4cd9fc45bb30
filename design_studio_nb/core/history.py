"""A design's history: its steps, checkpoints, undo, redo and restore."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, RootModel

from ..disk import replace_file
from ..errors import InvalidInputError
from ..store import rewind
from ..store.documents import parse_json, read_document
from ..store.folder import Folder
from ..store.journal import Entry, Kind
from ..store.steps import Author
from ..validation import checked
from .display import table
from .operations.declaration import EVERYWHERE, NOT_THE_AGENT, operation

LISTED_FILES = 20
MAX_NOTE_CHARACTERS = 500


@dataclass(frozen=True)
class FileChange:
    path: str
    change: Literal["added", "changed", "removed"]


@dataclass(frozen=True)
class SnapshotInfo:
    id: str
    number: int
    kind: Kind
    author: Author
    user: str
    label: str
    time: datetime
    files: list[FileChange]
    file_count: int


class _Names(RootModel[dict[str, str]]):
    pass


class Snapshot:
    """The design as it stood after one step.

    >>> design.history.save("Before the restyle").id
    'r4'
    """

    def __init__(self, folder: Folder, entry: Entry, name: str | None = None) -> None:
        self._folder = folder
        self._kind: Kind = "checkpoint" if name else entry.kind
        self.entry = entry
        self.id = f"r{entry.number}"
        """The revision, such as "r3"."""
        self.number = entry.number
        self.stamp = entry.tree
        self.author = entry.author
        self.label = name or entry.label
        self.time = datetime.fromtimestamp(entry.time, UTC)

    @cached_property
    def changes(self) -> list[FileChange]:
        before = self._folder.before(self.entry)
        hashes = self._folder.diff(before.tree if before else None, self.stamp)
        return [
            FileChange(path, "added" if old is None else "removed" if new is None else "changed")
            for path, (old, new) in hashes.items()
        ]

    @property
    def files(self) -> list[str]:
        """The paths that this step changed."""
        return [change.path for change in self.changes]

    def info(self) -> SnapshotInfo:
        kind, user, files = self._kind, self.entry.user, self.changes
        return SnapshotInfo(
            self.id, self.number, kind, self.author, user, self.label, self.time, files[:LISTED_FILES], len(files)
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Snapshot) and other.entry.commit == self.entry.commit

    def __hash__(self) -> int:
        return hash(self.entry.commit)

    def __repr__(self) -> str:
        return f"<Snapshot {self.id} by {self.author}: {self.label}>"


class History:
    """Steps, newest first. Nothing here ever deletes one.

    >>> design.history.undo()
    >>> design.history.restore("r2")
    """

    def __init__(self, folder: Folder, names_file: Path) -> None:
        self._folder = folder
        self._names_file = names_file

    def __iter__(self) -> Iterator[Snapshot]:
        self._folder.sync()
        names = self._names()
        return (Snapshot(self._folder, entry, names.get(entry.commit)) for entry in self._folder.steps())

    def __len__(self) -> int:
        return self._folder.sync().number

    def __getitem__(self, revision: str | int) -> Snapshot:
        """A step by its id, such as "r3", or by its position, 0 being the newest."""
        count = len(self)
        if isinstance(revision, int):
            revision = f"r{range(count, 0, -1)[revision]}"
        entry = self._folder.find(revision)
        return Snapshot(self._folder, entry, self._names().get(entry.commit))

    @operation("history", "view", via=EVERYWHERE)
    def latest(self, limit: Annotated[int, Field(ge=1, le=500)] = 30, before: int | None = None) -> list[Snapshot]:
        """List revisions, newest first, below the number `before`."""
        return list(islice(dropwhile(lambda step: before is not None and step.number >= before, self), limit))

    @operation("checkpoint", "edit", via=NOT_THE_AGENT)
    def save(self, note: str = "Checkpoint", revision: str | None = None) -> Snapshot:
        """Mark the design as it is now, or an earlier revision such as r3, with a name to come back to."""
        if len(note) > MAX_NOTE_CHARACTERS:
            raise InvalidInputError(f"A checkpoint's note may have at most {MAX_NOTE_CHARACTERS} characters.")
        name = note.strip() or "Checkpoint"
        if revision is None:
            return Snapshot(self._folder, self._folder.mark(name))
        with self._folder.lock:
            entry = self[revision].entry
            if entry == self._folder.head():  # The latest step can still grow, and a checkpoint ends it.
                return self.save(name)
            replace_file(self._names_file, json.dumps(self._names() | {entry.commit: name}).encode())
        return Snapshot(self._folder, entry, name)

    @operation("undo", "edit", writes=True)
    def undo(self) -> Snapshot:
        """Take back the latest step, whoever made it. Call it again for the one before."""
        return Snapshot(self._folder, rewind.undo(self._folder))

    @operation("redo", "edit", writes=True)
    def redo(self) -> Snapshot:
        """Bring back the step that was last undone. A new edit clears redo."""
        return Snapshot(self._folder, rewind.redo(self._folder))

    @operation("restore", "edit", writes=True, via=NOT_THE_AGENT, slow=True)
    def restore(self, revision: str) -> Snapshot:
        """Make the files what they were at a revision, such as r3. Later revisions and unsaved work are kept."""
        return Snapshot(self._folder, rewind.restore(self._folder, self._folder.find(revision)))

    def _names(self) -> dict[str, str]:
        """The names that steps were given afterwards, by commit. They are kept apart, as a snapshot never changes."""
        file = str(self._names_file)
        return checked(_Names, parse_json(read_document(self._names_file) or b"{}", file), file).root

    def __repr__(self) -> str:
        return "\n".join(f"{step.id:>5}  {step.author:<7}  {step.label}" for step in self.latest())

    def _repr_html_(self) -> str:
        rows = (
            (s.id, f"{s.time.astimezone():%x %X}", s.author, s.label, ", ".join(s.files[:5])) for s in self.latest()
        )
        return table(["Revision", "Time", "Author", "Step", "Files"], rows)
