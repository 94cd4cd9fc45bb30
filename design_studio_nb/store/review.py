"""The hunks of a tracked folder that nobody has reviewed yet. They derive from history; only acceptance is stored."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from pydantic import BaseModel, ValidationError

from ..disk import disk_errors, replace_file
from ..errors import ConflictError, StorageError
from ..signals import Signal
from ..source.text import Text, is_binary
from .file_hunks import REVERT_KEY, Edit, FileHunks, FileVersion
from .folder import ABSENT, Folder
from .line_history import Span
from .repository import Repository
from .steps import step

SHOWN_CONFLICT_CHARACTERS = 400
REVIEWED_STEPS = 500
"""Hunks are listed for at least this many steps. Placing one costs more with each edit that has followed it."""
_STRIDE = 100
"""The oldest steps drop out this many at a time, so that the others need not be replayed after each write."""


class _Stored(BaseModel):
    """Steps up to `floor` are settled. `anchor` is that step's snapshot, which a new history does not have."""

    floor: int = 1
    anchor: str | None = None
    accepted: set[str] = set()


@dataclass(frozen=True)
class Standing:
    edit: Edit
    span: Span
    accepted: bool


@lru_cache(maxsize=4096)
def _touched(repository: Repository, old: str, new: str) -> dict[str, tuple[str | None, str | None]]:
    return repository.changes(old, new)


class HunkReview:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.changed: Signal[None] = Signal()
        """Hunks were accepted. Everything else that changes the list is a step in history."""
        self._file = folder.repository.path.parent / "changes" / f"{folder.journal.ref.rpartition('/')[2]}.json"
        self._file_hunks: dict[str, FileHunks] = {}

    def standing(self) -> list[Standing]:
        """The hunks that are in the files, newest step first, then by file and line."""
        with self.folder.lock:
            self.folder.sync()
            return self._recorded()

    def counts(self) -> dict[str, int]:
        """How many hunks await review in each file, as far as history knows. It does not look at the disk."""
        return Counter(item.edit.path for item in self._recorded() if not item.accepted)

    def _recorded(self) -> list[Standing]:
        with self.folder.lock.threads:
            stored = self._load()
            self._file_hunks = {path: self._replay(path, items) for path, items in self._versions(stored).items()}
            found = [
                Standing(edit, span, edit.id in stored.accepted)
                for lineage in self._file_hunks.values()
                for edit, span in lineage.standing()
            ]
        return sorted(found, key=lambda item: (-item.edit.version.step.number, item.edit.path, item.edit.number))

    def pending(self, ids: Sequence[str] | None = None) -> list[Standing]:
        """Those that await review. With `ids`, exactly these, or an error."""
        found = {item.edit.id: item for item in self.standing() if not item.accepted}
        if ids is not None and not found.keys() >= set(ids):
            raise ConflictError("That change was already accepted, reverted or replaced. Look at the list again.")
        return [found[name] for name in dict.fromkeys(found if ids is None else ids)]

    def accept(self, ids: Sequence[str]) -> None:
        with self.folder.lock:
            self.pending(ids)
            stored = self._load()
            stored.accepted |= set(ids)
            self._save(stored)

    def clear(self) -> None:
        with self.folder.lock:
            standing, head = self.standing(), self.folder.journal.head()
            assert head is not None
            # The latest step may be a turn that is still running, so only what it has done so far is settled.
            latest = {item.edit.id for item in standing if item.edit.version.step.number == head.number}
            self._save(_Stored(floor=max(1, head.number - 1), anchor=head.base, accepted=latest))

    def revert(self, chosen: Sequence[Standing], label: str) -> None:
        """Take back hunks as one step, or on a conflict none. Call it under the lock that they were listed under."""
        by_path: defaultdict[str, list[Edit]] = defaultdict(list)
        for item in chosen:
            by_path[item.edit.path].append(item.edit)
        files: dict[str, bytes | None] = {}
        for path, edits in by_path.items():
            if isinstance(result := self._file_hunks[path].revert(edits), Edit):
                now = self.present(result)[:SHOWN_CONFLICT_CHARACTERS]
                raise ConflictError(
                    f"A later edit changed the same part of {path}, so nothing was reverted. "
                    "Revert the later change first, or edit the file." + (f" It now reads:\n{now}" if now else "")
                )
            files[path] = result
        expect = {path: self._file_hunks[path].versions[-1].new or ABSENT for path in files}
        with step(key=REVERT_KEY + " ".join(item.edit.id for item in chosen)):
            before = self.folder.journal.head()
            if self.folder.write(files, label, expect) == before:  # The hunks cancel one another out.
                self.accept([item.edit.id for item in chosen if not item.accepted])

    def present(self, edit: Edit) -> str:
        """The text that now stands in a hunk's place."""
        with self.folder.lock.threads:
            data = self._file_hunks[edit.path].present(edit) if edit.path in self._file_hunks else b""
        return "" if is_binary(data) else Text.decode(data).value

    def _versions(self, stored: _Stored) -> dict[str, list[FileVersion]]:
        """Each file's versions since someone other than the person first changed it."""
        steps = []
        for entry in self.folder.journal.steps():
            steps.append(entry)
            if entry.number <= max(stored.floor, (steps[0].number - REVIEWED_STEPS) // _STRIDE * _STRIDE):
                break
        versions: dict[str, list[FileVersion]] = {}
        for entry, before in reversed(list(pairwise(steps))):
            if entry.author != "person" or versions:
                for path, hashes in _touched(self.folder.repository, before.tree, entry.tree).items():
                    if entry.author != "person" or path in versions:
                        versions.setdefault(path, []).append(FileVersion(entry, *hashes))
        return versions

    def _replay(self, path: str, versions: list[FileVersion]) -> FileHunks:
        lineage = self._file_hunks.get(path)
        if lineage is None or lineage.versions != versions[: len(lineage.versions)]:
            lineage = FileHunks(self.folder.repository, path, versions[0])
        for version in versions[len(lineage.versions) :]:
            lineage.add(version)
        return lineage

    def _load(self) -> _Stored:
        try:
            with disk_errors("read the review state"):
                stored = _Stored.model_validate_json(self._file.read_bytes()) if self._file.exists() else _Stored()
        except ValidationError as error:
            raise StorageError(f"{self._file} is damaged. Delete it, and accepted changes are listed again.") from error
        return stored if stored.anchor is None or stored.anchor in self.folder.repository.git else _Stored()

    def _save(self, stored: _Stored) -> None:
        replace_file(self._file, stored.model_dump_json().encode())
        self.changed.emit(None)
