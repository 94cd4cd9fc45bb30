"""Alternatives: designs that were forked from one original. Each is a whole design with a history of its own."""

import shutil
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...errors import ConflictError, InvalidInputError
from ...store.record import Record
from ...store.workspace_dir import listed_record
from ..design import BaseDesign
from ..display import table
from ..naming import check_title, title_from_slug
from ..operations.declaration import EVERYWHERE, NOT_THE_AGENT, operation
from ..untracked import untracked_files


@dataclass(frozen=True)
class Alternative:
    """`parent` is the title of the design that it was forked from, at the revision `forked_at`."""

    slug: str
    title: str
    frozen: bool
    winner: bool
    parent: str | None
    forked_at: str | None


class Alternatives:
    """A design's family, itself included, oldest first.

    >>> dark = design.fork("Dark editorial", revision="r3")
    >>> [other.title for other in design.alternatives]
    >>> dark.alternatives.pick_winner()
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    def __iter__(self) -> Iterator[BaseDesign]:
        return (self._design.workspace[slug] for slug in self._family())

    def __len__(self) -> int:
        return len(self._family())

    @operation("alternatives", "edit", via=NOT_THE_AGENT)
    def all(self) -> list[Alternative]:
        """List the design and the others of its family."""
        family = self._family()
        titles = {record.id: record.title or title_from_slug(slug) for slug, record in family.items()}
        won = self._latest_pick()
        return [
            Alternative(slug, titles[r.id], bool(r.freeze), r.won == won, titles.get(r.parent or ""), r.forked_at)
            for slug, r in family.items()
        ]

    @operation("fork", "edit", via=NOT_THE_AGENT, slow=True)
    def fork(self, title: str, revision: str | None = None) -> BaseDesign:
        """Copy the design, as it is now or at a revision such as r3, as an alternative. The original stays."""
        design, workspace = self._design, self._design.workspace
        with workspace.lock:
            title, head = self.check_free(title), design.folder.sync()
            entry = design.folder.find(revision) if revision else head
            record = Record(
                title=title,
                parent=design.id,
                family=design.record.family or design.id,
                forked_at=f"r{entry.number}",
                original_title=subject_title(design),
                request=design.request,
                viewport=design.record.viewport,
                notebook=design.record.notebook,
            )
            slug = workspace.free_slug(f"{design.slug[:20]} {title}")
            untracked = untracked_files(design.path)
            with workspace.directory.adding(slug, record) as folder:
                for path, blob in design.folder.listing(entry).items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(design.folder.blob(blob))
                for path, real in (untracked.linked | untracked.large).items():
                    if not (folder / path).exists():  # An earlier revision may have its own file there.
                        (folder / path).parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(real, folder / path)
            workspace[slug].skipped = untracked.unusable
            workspace[slug].folder.sync(f"Forked from {design.title} at {record.forked_at}")
        return workspace[slug]

    def fork_each(self, titles: Sequence[str], revision: str | None = None) -> list[BaseDesign]:
        """A fork for each title. If any title is refused, none is made."""
        with self._design.workspace.lock:
            if len({_folded(self.check_free(title)) for title in titles}) < len(titles):
                raise InvalidInputError("Two of those titles are the same. Give each alternative its own.")
            return [self.fork(title, revision) for title in titles]

    @operation("set_title", "edit", writes=True, via=EVERYWHERE)
    def set_title(self, title: str) -> None:
        """Give the design a short name."""
        with self._design.folder.writing():
            if (title := self.check_free(title, renaming=True)) != self._design.record.title:
                self._design.update_record(title=title, original_title=None)

    @operation("pick_winner", "edit")
    def pick_winner(self, revision: str | None = None) -> None:
        """Mark this design as the chosen one of its family, restoring `revision` if given. Nothing is deleted."""
        with self._design.workspace.lock:
            if revision and self._design.history[revision].stamp != self._design.stamp:
                self._design.history.restore(revision)
            self._design.update_record(won=max(time.time(), self._latest_pick() + 0.001))
            for slug, record in self._family().items():
                if record.won and slug != self._design.slug:
                    self._design.workspace[slug].update_record(won=None)

    @property
    def winner(self) -> BaseDesign | None:
        return next((self._design.workspace[other.slug] for other in self.all() if other.winner), None)

    def check_free(self, title: str, renaming: bool = False) -> str:
        """The title, if it is valid and no other design of the family has it."""
        title = check_title(title)
        for other in self.all():
            if _folded(other.title) == _folded(title) and not (renaming and other.slug == self._design.slug):
                raise ConflictError(f"An alternative is already titled “{other.title}”. Choose another title.")
        return title

    def _latest_pick(self) -> float:
        """Deleted designs count, so that deleting the winner leaves none and restoring it brings it back."""
        own, trash = self._design.record, self._design.workspace.private_path("trash")
        deleted = (record for record in map(listed_record, trash.glob("*/*")) if _related(record, own))
        return max(record.won or 0 for record in (*self._family().values(), *deleted))

    def _family(self) -> dict[str, Record]:
        directory, own = self._design.workspace.directory, self._design.record
        kin = {slug: r for slug, r in directory.records().items() if _related(r, own)}
        found = kin | {self._design.slug: own}
        return dict(sorted(found.items(), key=lambda item: item[1].created))

    def __repr__(self) -> str:
        return f"<Alternatives {', '.join(other.title for other in self.all())}>"

    def _repr_html_(self) -> str:
        rows = ((a.slug, a.title, a.parent or "", "Winner" if a.winner else "") for a in self.all())
        return table(["Slug", "Title", "Forked from", ""], rows)


def subject_title(design: BaseDesign) -> str:
    """The title for exports and handoffs. A fork's own, such as "Night", only tells it from the other alternatives."""
    record = design.record
    if record.original_title is None:
        return design.title
    ancestors = {r.id: (slug, r) for slug, r in design.workspace.directory.records().items()}
    title = record.original_title
    while record.parent in ancestors:  # The original may have been given its name since.
        slug, record = ancestors.pop(record.parent)
        if record.original_title is None:
            return record.title or title_from_slug(slug)
    return title


def _related(first: Record, second: Record) -> bool:
    return (first.family or first.id) == (second.family or second.id)


def _folded(title: str) -> str:
    return unicodedata.normalize("NFKC", title).casefold()
