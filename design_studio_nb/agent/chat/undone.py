"""Whether a turn's change is in the design. The files decide, since any step of history can undo or redo it."""

from collections.abc import Mapping
from itertools import takewhile

from ...store.folder import Folder
from ...store.rewind import keeps_lines
from .turn import ChangedFile, Turn


def is_undone(folder: Folder, turn: Turn) -> bool:
    if turn.in_project or not turn.files:
        return False
    verdict = _is_undone_in(folder, turn, folder.listing(folder.head()))
    if verdict is None and turn.reverted:
        # Later edits replaced the turn's own lines, so the last step that still shows them decides.
        steps = takewhile(lambda step: step.number > turn.after_step, folder.steps())
        verdicts = (_is_undone_in(folder, turn, folder.listing(step)) for step in steps)
        verdict = next((found for found in verdicts if found is not None), None)
    return bool(verdict)


def _is_undone_in(folder: Folder, turn: Turn, listing: Mapping[str, str]) -> bool | None:
    """None if the files show neither the turn's lines nor those that it replaced."""
    verdicts = {_file_is_undone(folder, file, listing.get(file.path)) for file in turn.files}
    return False if False in verdicts else None if None in verdicts else True


def _file_is_undone(folder: Folder, file: ChangedFile, now: str | None) -> bool | None:
    before, after = file.before, file.after
    if now in (before, after):
        return now == before
    if not (before and after and now and folder.has_blob(before) and folder.has_blob(after)):
        return None
    if keeps_lines(folder, after, before, now):
        return False
    return True if keeps_lines(folder, before, after, now) else None
