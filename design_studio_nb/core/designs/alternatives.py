"""Alternatives: designs that were forked from one original. Each is a whole design with a history of its own."""

import time
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...errors import ConflictError
from ...store.record import Record
from ..display import table
from ..naming import check_title, title_from_slug
from ..operations.table import NOT_THE_AGENT, Operations, Scope, operation

if TYPE_CHECKING:
    from ...design import Design


@dataclass(frozen=True)
class Alternative:
    """`parent` is the title of the design that it was forked from, at the revision `forked_at`."""

    slug: str
    title: str
    frozen: bool
    winner: bool
    parent: str | None
    forked_at: str | None


class Alternatives(Operations):
    """A design's family, itself included, oldest first.

    >>> dark = design.fork("Dark editorial", revision="r3")
    >>> [other.title for other in design.alternatives]
    >>> dark.alternatives.pick_winner()
    """

    def __init__(self, design: "Design") -> None:
        self._design = design

    @classmethod
    def of(cls, scope: Scope) -> "Alternatives":
        return scope.design.alternatives

    def __iter__(self) -> Iterator["Design"]:
        return (self._design.workspace[slug] for slug in self._family())

    def __len__(self) -> int:
        return len(self._family())

    @operation("alternatives", "edit", via=NOT_THE_AGENT)
    def all(self) -> list[Alternative]:
        """List the design and the others of its family."""
        family = self._family()
        titles = {record.id: record.title or title_from_slug(slug) for slug, record in family.items()}
        won = max(record.won or 0 for record in family.values())
        return [
            Alternative(slug, titles[r.id], bool(r.freeze), r.won == won, titles.get(r.parent or ""), r.forked_at)
            for slug, r in family.items()
        ]

    @operation("fork", "edit", via=NOT_THE_AGENT, slow=True)
    def fork(self, title: str, revision: str | None = None) -> "Design":
        """Copy the design, as it is now or at a revision such as r3, as an alternative. The original stays."""
        design, workspace = self._design, self._design.workspace
        with workspace.shelf.locked():
            title, head = self.check_free(title), design.folder.sync()
            entry = design.folder.journal.find(revision) if revision else head
            record = Record(
                title=title,
                parent=design.id,
                family=design.record.family or design.id,
                forked_at=f"r{entry.number}",
                request=design.request,
            )
            slug = workspace.free_slug(f"{design.slug[:20]} {title}")
            with workspace.shelf.adding(slug, record) as folder:
                for path, blob in design.folder.listing(entry).items():
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_bytes(design.folder.repository.blob(blob))
            workspace[slug].folder.sync(f"Forked from {design.title} at {record.forked_at}")
        return workspace[slug]

    @operation("pick_winner", "edit")
    def pick_winner(self, revision: str | None = None) -> None:
        """Mark this design as the chosen one of its family, restoring `revision` if given. Nothing is deleted."""
        with self._design.workspace.shelf.locked():
            if revision and self._design.history[revision].stamp != self._design.stamp:
                self._design.history.restore(revision)
            latest = max(record.won or 0 for record in self._family().values())
            self._design.update_record(won=max(time.time(), latest + 0.001))

    @property
    def winner(self) -> "Design | None":
        return next((self._design.workspace[other.slug] for other in self.all() if other.winner), None)

    def check_free(self, title: str, renaming: bool = False) -> str:
        """The title, if it is valid and no other design of the family has it."""
        title = check_title(title)
        for other in self.all():
            if _folded(other.title) == _folded(title) and not (renaming and other.slug == self._design.slug):
                raise ConflictError(f"An alternative is already titled “{other.title}”. Choose another title.")
        return title

    def _family(self) -> dict[str, Record]:
        shelf, own = self._design.workspace.shelf, self._design.record
        kin = {slug: r for slug, r in shelf.records().items() if (r.family or r.id) == (own.family or own.id)}
        found = kin | {self._design.slug: own}
        return dict(sorted(found.items(), key=lambda item: item[1].created))

    def __repr__(self) -> str:
        return f"<Alternatives {', '.join(other.title for other in self.all())}>"

    def _repr_html_(self) -> str:
        rows = ((a.slug, a.title, a.parent or "", "Winner" if a.winner else "") for a in self.all())
        return table(["Slug", "Title", "Forked from", ""], rows)


def _folded(title: str) -> str:
    return unicodedata.normalize("NFKC", title).casefold()
