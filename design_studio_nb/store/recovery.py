"""Finds what survives of a history whose latest snapshot cannot be read."""

from collections.abc import Iterator
from contextlib import suppress

from ..disk import replace_file
from ..errors import StorageError
from .folder import Folder
from .journal import Entry


def is_broken(folder: Folder) -> bool:
    try:
        if head := folder.head():
            folder.repository.listing(head.tree)
    except StorageError:
        return True
    return False


def repair(folder: Folder) -> Entry | None:
    """Go back to the folder's newest readable snapshot, and return it.

    The present files are then recorded after it, or start a new history if none survives.
    """
    repository = folder.repository
    with folder.lock:
        ref = repository.path / folder.journal.ref
        survivor = max(_survivors(folder), key=lambda entry: entry.time, default=None)
        if survivor:
            replace_file(ref, f"{survivor.commit}\n".encode())
        else:
            ref.unlink(missing_ok=True)
        folder.sync()
        return survivor


def _survivors(folder: Folder) -> Iterator[Entry]:
    repository = folder.repository
    of_others, _ = repository.reachable(repository.tips(but=folder.journal.ref))
    for commit in repository.commits() - of_others:
        with suppress(StorageError):
            if entry := folder.journal.own_entry(commit):
                repository.listing(entry.tree)
                yield entry
