"""What agents and outside editors changed in a tracked folder, hunk by hunk."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from ...core.display import table
from ...core.operations.declaration import WIDGET, operation
from ...errors import ConflictError
from ...source.text import Text, is_binary
from ...source.words import Piece, compare_words
from ...store import rewind
from ...store.file_hunks import REVERT_KEY
from ...store.folder import Folder
from ...store.journal import Entry
from ...store.review import REVIEWED_STEPS, HunkReview, Standing
from ...store.steps import OBSERVED, Author, step

Kind = Literal["added", "changed", "removed"]


@dataclass(frozen=True)
class HunkInfo:
    """`now` is the text in its place, if later edits changed its own lines."""

    id: str
    line: int
    before: list[Piece]
    after: list[Piece]
    conflict: bool
    now: str | None


@dataclass(frozen=True)
class FileChanges:
    """`ids` names all its hunks, and `hunks` describes those within the limit."""

    path: str
    kind: Kind
    binary: bool
    ids: list[str]
    hunks: list[HunkInfo]


@dataclass(frozen=True)
class TurnChanges:
    """`before` and `after` are the revisions around it.

    `unsure` are files that changed while the agent's programs ran, so the person may have changed them instead.
    """

    id: str
    author: Author
    label: str
    time: datetime
    before: str
    after: str
    files: list[FileChanges]
    unsure: list[str]


@dataclass(frozen=True)
class Reverted:
    """A step of history that took changes back."""

    number: int
    label: str
    files: list[str]


class Hunk:
    """One run of changed lines, or a whole file that was created, deleted or is binary.

    >>> hunk.file, hunk.before, hunk.after
    ('css/token.css', '  --radius: 10px;\\n', '  --radius: 0;\\n')
    >>> hunk.revert()
    """

    def __init__(self, changes: "Changes", standing: Standing) -> None:
        self._changes, self._edit = changes, standing.edit
        entry, old, new = standing.edit.version
        self.id = standing.edit.id
        self.file = standing.edit.path
        self.line = standing.span.start + 1
        self.conflict = not standing.span.intact
        """Whether later edits had changed its own lines when it was listed."""
        self.kind: Kind = "added" if old is None else "removed" if new is None else "changed"
        self.author = entry.author
        self.turn = _turn_of(entry)
        self.step = entry

    @property
    def before(self) -> str:
        """The text that it replaced. That of a binary file is empty."""
        return self._text(self._edit.version.old, self._edit.difference.before)

    @property
    def after(self) -> str:
        return self._text(self._edit.version.new, self._edit.difference.after)

    @property
    def binary(self) -> bool:
        blobs = self._edit.version[1:] if self._edit.difference.whole else ()
        return any(is_binary(self._changes.folder.blob(blob)) for blob in blobs if blob)

    def accept(self) -> None:
        """Take it off the list. No file changes."""
        self._changes.accept([self.id])

    def revert(self) -> None:
        """Put back what it replaced, and keep later edits. If they changed its own lines, raise ConflictError."""
        self._changes.revert([self.id])

    def info(self) -> HunkInfo:
        now = self._changes.review.present(self._edit)[:2000] if self.conflict else None
        return HunkInfo(self.id, self.line, *compare_words(self.before, self.after), self.conflict, now)

    def _text(self, blob: str | None, lines: bytes) -> str:
        data = self._changes.folder.blob(blob) if blob and self._edit.difference.whole else lines
        if blob is None or is_binary(data):
            return ""
        return Text.decode(data, None if data.isascii() else self._changes.folder.blob(blob)).value

    def __repr__(self) -> str:
        return f"<Hunk {self.file}:{self.line} {self.kind} by {self.author}>"


class Changes:
    """The hunks that await review, newest first. The person's own edits are not among them.

    >>> for hunk in design.changes:
    ...     hunk.revert() if hunk.file.endswith(".js") else hunk.accept()
    """

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.review = HunkReview(folder)

    @classmethod
    def on(cls, folder: Folder) -> "Changes":
        """The one instance for a folder, which lives as long as the folder does."""
        changes: Changes = vars(folder).setdefault("changes", cls(folder))
        return changes

    def __iter__(self) -> Iterator[Hunk]:
        return iter([Hunk(self, item) for item in self.review.pending()])

    def __len__(self) -> int:
        return len(self.review.pending())

    def __getitem__(self, position: int) -> Hunk:
        return list(self)[position]

    @operation("changes", "edit", slow=True)
    def turns(self, limit: Annotated[int, Field(ge=1)] = 100) -> list[TurnChanges]:
        """List what agents and outside editors changed, by turn, file and hunk. `limit` hunks are shown in full."""
        grouped: dict[str, dict[str, list[Hunk]]] = {}
        unsure: dict[str, set[str]] = {}
        for item in self.review.standing():
            hunk = Hunk(self, item)
            if _is_observed(hunk.step):
                unsure.setdefault(hunk.turn, set()).add(hunk.file)
            if not item.accepted:
                grouped.setdefault(hunk.turn, {}).setdefault(hunk.file, []).append(hunk)
        turns = []
        for turn, files in grouped.items():
            steps = sorted((hunk.step for hunks in files.values() for hunk in hunks), key=lambda step: step.number)
            listed = []
            for path, hunks in sorted(files.items(), key=lambda item: item[0].startswith("_studio/")):
                shown = [hunk.info() for hunk in hunks[: max(0, limit)]]
                limit -= len(hunks)
                listed.append(FileChanges(path, hunks[-1].kind, hunks[0].binary, [h.id for h in hunks], shown))
            last, revisions = steps[-1], (f"r{steps[0].number - 1}", f"r{steps[-1].number}")
            when = datetime.fromtimestamp(last.time, UTC)
            turns.append(
                TurnChanges(turn, last.author, last.label, when, *revisions, listed, sorted(unsure.get(turn, ())))
            )
        return turns

    @operation("accept_changes", "edit")
    def accept(self, ids: list[str]) -> None:
        """Take hunks off the list. No file changes."""
        self.review.accept(ids)

    @operation("revert_changes", "edit", writes=True)
    def revert(self, ids: list[str]) -> None:
        """Take back hunks and keep later edits. If those changed a hunk's own lines, nothing changes."""
        with self.folder.writing():
            if chosen := self.review.pending(ids):
                paths = ", ".join(sorted({item.edit.path for item in chosen})[:3])
                self.review.revert(chosen, f"Reverted {'a change' if len(chosen) == 1 else 'changes'} in {paths}")

    def accept_file(self, path: str) -> None:
        """Keep all of a file's hunks, and take them off the list."""
        self.accept(self._in_file(path))

    def revert_file(self, path: str) -> None:
        """Take back all of a file's hunks that await review."""
        self.revert(self._in_file(path))

    @operation("revert_turn", "edit", writes=True)
    def revert_turn(self, turn: str, keep: tuple[str, ...] = ()) -> None:
        """Take back all that remains of one turn, accepted hunks too, and keep later edits.

        In the files of `keep`, changes stay that may be the person's own.
        """
        with self.folder.writing():
            chosen = [i for i in self._of_turn(turn) if not (i.edit.path in keep and _is_observed(i.edit.version.step))]
            if not chosen:
                why = "all that is left of that turn was to be kept" if keep else "those changes are already gone"
                raise ConflictError(f"There is nothing to undo: {why}.")
            self.review.revert(chosen, undo_label(chosen[0].edit.version.step.label))

    def unsure(self, turn: str) -> list[str]:
        """The files that changed while a turn's programs ran, so that the person may have changed them instead."""
        return sorted({item.edit.path for item in self._of_turn(turn) if _is_observed(item.edit.version.step)})

    @operation("reverted_changes", "edit", via=WIDGET, slow=True)
    def reverted(self) -> list[Reverted]:
        """The recent reverts that have not been redone, newest first."""
        found, redone = [], set()
        for entry in islice(self.folder.steps(), REVIEWED_STEPS):
            redone.add(key := entry.key or "")
            before = self.folder.before(entry)
            if before and key.startswith(REVERT_KEY) and _redo_key(entry.number) not in redone:
                found.append(Reverted(entry.number, entry.label, sorted(self.folder.diff(before.tree, entry.tree))))
        return found

    @operation("redo_changes", "edit", writes=True, via=WIDGET)
    def redo(self, number: int) -> None:
        """Bring back what one of `reverted` took away, and keep later edits."""
        with self.folder.writing(), step(key=_redo_key(number)):
            if all(item.number != number for item in self.reverted()):
                raise ConflictError("There is nothing to redo: those changes are already back.")
            rewind.revert(self.folder, [self.folder.find(number)], f"Brought back what r{number} had reverted")

    @operation("clear_changes", "edit")
    def clear(self) -> None:
        """Empty the list. No file changes."""
        self.review.clear()

    def _of_turn(self, turn: str) -> list[Standing]:
        return [item for item in self.review.standing() if _turn_of(item.edit.version.step) == turn]

    def _in_file(self, path: str) -> list[str]:
        if not (ids := [hunk.id for hunk in self if hunk.file == path]):
            raise ConflictError(f"No change in {path} awaits review.")
        return ids

    def __repr__(self) -> str:
        return "\n".join(map(repr, self)) or "No changes to review."

    def _repr_html_(self) -> str:
        rows = ((h.step.label, f"{h.file}:{h.line}", h.before[:200], h.after[:200]) for h in list(self)[:100])
        return table(["Turn", "Place", "Before", "After"], rows)


def undo_label(request: str) -> str:
    return f"Undid “{request[:60]}”"


def _turn_of(step: Entry) -> str:
    return (step.key or f"r{step.number}").removesuffix(OBSERVED)


def _is_observed(step: Entry) -> bool:
    return (step.key or "").endswith(OBSERVED)


def _redo_key(number: int) -> str:
    return f"redo {number}"
