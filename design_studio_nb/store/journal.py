"""One folder's append-only line of snapshots. Each is a commit whose message ends in a line of JSON."""

import json
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import pygit2

from ..errors import NotFoundError
from .repository import Repository
from .steps import Author, Step, user_name

BURST_SECONDS = 2.0
"""Outside edits this close together are one step."""
_RECENT_STEPS = 700
"""A little more than an open Studio looks back over after each edit."""

Kind = Literal["start", "edit", "checkpoint", "undo", "redo", "restore"]
SELF = "self"


@dataclass(frozen=True)
class Entry:
    """A snapshot. `base` is the last snapshot of the step before; `undo` and `redo` head two linked stacks."""

    commit: str
    tree: str
    number: int
    kind: Kind
    author: Author
    user: str
    label: str
    time: float
    key: str | None
    folder: str
    base: str | None
    undo: str | None
    redo: str | None


class Prepared(NamedTuple):
    """A snapshot that is stored, and the staged file that will make it the latest."""

    entry: Entry
    ref: str


class Journal:
    def __init__(self, repository: Repository, ref: str, folder: str) -> None:
        self.repository = repository
        self.ref = ref
        self._folder = folder
        self._last: Entry | None = None
        # Snapshots never change, so a long history is slow to walk only once. Editing alone fills only the first cache.
        self._recent = lru_cache(maxsize=_RECENT_STEPS)(self.entry)
        self._distant = lru_cache(maxsize=50_000)(self.entry)

    def head(self) -> Entry | None:
        if (tip := self.repository.tip(self.ref)) is None:
            return None
        if (last := self._last) is None or last.commit != tip:
            last = self._last = self.entry(tip)
        return last

    def entry(self, commit: str) -> Entry:
        with self.repository.reading():
            stored = self.repository.git[commit].peel(pygit2.Commit)
            fields = json.loads(stored.message.rstrip().rpartition("\n")[2])
            return _entry(commit, str(stored.tree_id), fields)

    def own_entry(self, commit: str) -> Entry | None:
        """The snapshot, if it was made for this ref. Version 0.1.0 named only the folder in its commits."""
        entry = self.entry(commit)
        ref = self.repository.git[commit].peel(pygit2.Commit).message.rstrip().split("\n")[-2]
        return entry if (ref == self.ref if ref else entry.folder == self._folder) else None

    def before(self, entry: Entry) -> Entry | None:
        return self._recent(entry.base) if entry.base else None

    def steps(self) -> Iterator[Entry]:
        """The last snapshot of each step, newest first."""
        entry = head = self.head()
        while head and entry:
            yield entry
            read = self._recent if head.number - entry.number < _RECENT_STEPS else self._distant
            entry = read(entry.base) if entry.base else None

    def find(self, revision: str | int) -> Entry:
        """The step with a number such as 3 or "r3"."""
        name = f"r{str(revision).removeprefix('r')}"
        for entry in self.steps():
            if name == f"r{entry.number}":
                return entry
        head = self.head()
        raise NotFoundError(
            f"There is no revision {revision}. This history runs from r1 to r{head.number if head else 1}."
        )

    def prepare(
        self,
        head: Entry | None,
        tree: str,
        step: Step,
        label: str,
        kind: Kind = "edit",
        stacks: tuple[str | None, str | None] = (SELF, None),
    ) -> Prepared:
        """Write the snapshot after `head` without publishing it. `stacks` are its undo and redo heads."""
        now = time.time()
        entry = Entry(
            "", tree, 1, kind, step.author, user_name(), step.label or label, now, step.key, self._folder, None, *stacks
        )
        if head is None:
            entry = replace(entry, kind="start", undo=None)
        elif kind == head.kind == "edit" and self._continues(head, step, now):
            entry = replace(entry, number=head.number, base=head.base)
        else:
            entry = replace(entry, number=head.number + 1, base=head.commit)
        fields = {name: value for name, value in vars(entry).items() if name not in ("commit", "tree")}
        message = f"r{entry.number} {entry.kind}\n\n{self.ref}\n{json.dumps(fields)}\n"
        with self.repository.batch() as batch:
            if head is None:
                os.makedirs((self.repository.path / self.ref).parent, exist_ok=True)
            commit = batch.commit(tree, head.commit if head else None, entry.author, now, message)
            return Prepared(_entry(commit, tree, fields), batch.stage(f"{commit}\n".encode()))

    def publish(self, prepared: Prepared) -> Entry:
        self.repository.point(self.ref, prepared.ref, prepared.entry.number)
        self._last = prepared.entry
        return prepared.entry

    @staticmethod
    def _continues(head: Entry, step: Step, now: float) -> bool:
        if step.author == "outside":
            return head.author == "outside" and 0 <= now - head.time < BURST_SECONDS
        return step.key is not None and step.key == head.key


def _entry(commit: str, tree: str, fields: dict[str, Any]) -> Entry:
    stacks: dict[str, Any] = {name: commit for name in ("undo", "redo") if fields[name] == SELF}
    return Entry(commit=commit, tree=tree, **fields | stacks)
