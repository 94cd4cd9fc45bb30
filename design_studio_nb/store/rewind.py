"""Undo, redo, restore and revert. Each appends a snapshot and deletes nothing."""

from ..errors import ConflictError
from .folder import Folder
from .journal import SELF, Entry
from .linediff import LineDifference, differences


def undo(folder: Folder) -> Entry:
    with folder.writing():
        head = folder.sync()
        target = folder.journal.entry(head.undo) if head.undo else None
        before = folder.journal.before(target) if target else None
        if not (target and before):
            raise ConflictError("There is nothing to undo.")
        return folder.check_out(before.tree, f"Undid r{target.number}", "undo", (before.undo, SELF))


def redo(folder: Folder) -> Entry:
    with folder.writing():
        head = folder.sync()
        before = folder.journal.before(folder.journal.entry(head.redo)) if head.redo else None
        if not (before and before.undo):
            raise ConflictError("There is nothing to redo.")
        label = f"Redid r{folder.journal.entry(before.undo).number}"
        return folder.check_out(before.tree, label, "redo", (before.undo, before.redo))


def restore(folder: Folder, target: Entry) -> Entry:
    """If the files already are those of the target, no step is added."""
    with folder.writing():
        head = folder.sync()
        return (
            head if head.tree == target.tree else folder.check_out(target.tree, f"Restored r{target.number}", "restore")
        )


def steps_with_key(folder: Folder, key: str, after: int) -> list[Entry]:
    """The steps of one turn, newest first. Someone else's edit in the middle splits a turn in two."""
    found = []
    for entry in folder.journal.steps():
        if entry.number <= after:
            break
        if entry.key == key:
            found.append(entry)
    return found


def revert(folder: Folder, steps: list[Entry], label: str) -> Entry:
    """Take back some steps, newest first, by three-way merge. Later edits stay; a conflict changes nothing."""
    with folder.writing():
        head = folder.sync()
        tree = head.tree
        for entry in steps:
            if before := folder.journal.before(entry):
                merged = folder.repository.merge(entry.tree, tree, before.tree)
                if isinstance(merged, list):
                    raise ConflictError(
                        f"Later edits changed the same lines of {', '.join(merged)}. "
                        f"Undo those first, or restore r{before.number} from History."
                    )
                tree = merged
        if tree == head.tree:
            raise ConflictError("There is nothing to undo: those changes are already gone.")
        return folder.check_out(tree, label, "restore")


def reapply(folder: Folder, steps: list[Entry], label: str) -> Entry:
    """Bring back steps that were taken back, given newest first. Later edits stay; a conflict changes nothing."""
    with folder.writing():
        tree = start = folder.sync().tree
        for entry in reversed(steps):
            if before := folder.journal.before(entry):
                merged = folder.repository.merge(before.tree, tree, entry.tree)
                if isinstance(merged, list):
                    raise ConflictError(f"Later edits changed the same lines of {', '.join(merged)}. Undo those first.")
                tree = merged
        if tree == start:
            raise ConflictError("There is nothing to redo: those changes are already there.")
        return folder.check_out(tree, label, "restore")


def keeps_lines(folder: Folder, version: str, other: str, now: str) -> bool:
    """Whether the lines by which `version` differs from `other` are untouched in `now`."""
    own, later = (differences(folder.repository, version, blob)[1] for blob in (other, now))
    return not any(_overlap(first, second) for first in own for second in later)


def _overlap(first: LineDifference, second: LineDifference) -> bool:
    shared = min(first.start + first.removed, second.start + second.removed) - max(first.start, second.start)
    # A difference that only adds lines stands between two lines, so touching it is enough.
    return shared > 0 if first.removed and second.removed else shared >= 0
