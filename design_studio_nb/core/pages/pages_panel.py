"""The two sides of Compare."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ..design import BaseDesign
from ..operations.declaration import WIDGET, operation
from ..preview import grants
from ..preview.access import grant_for
from ..session.part import SessionPart
from .pages import MANIFEST, Page, read_manifest

_LISTED_REVISIONS = 200


@dataclass(frozen=True)
class Compared:
    """`revisions` are ids with their labels, newest first."""

    grant: str | None
    pages: list[Page]
    revisions: list[tuple[str, str]]


class PagesPanel(SessionPart):
    _secrets: tuple[str | None, str | None] = (None, None)

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        until_closed.callback(self.end_comparing)

    @operation("compare_side", "edit", via=WIDGET)
    def compare_side(self, side: Literal[0, 1], slug: str, revision: str | None = None) -> Compared:
        """A grant for one side of Compare. That side's earlier one ends."""
        design = self.session.workspace[slug]
        steps = design.history.latest(_LISTED_REVISIONS)
        entry = (design.history[revision] if revision else steps[0]).entry
        manifest = read_manifest(design.folder.read_at(entry.tree, MANIFEST), design.folder.listing(entry))
        secret = grants.mint(grant_for(design, revision))
        self._hold((secret, self._secrets[1]) if side == 0 else (self._secrets[0], secret))
        return Compared(secret, manifest.pages, [(step.id, step.label) for step in steps])

    @operation("end_comparing", "edit", via=WIDGET)
    def end_comparing(self) -> None:
        """End the grants of Compare."""
        self._hold((None, None))

    def _hold(self, secrets: tuple[str | None, str | None]) -> None:
        for ended in filter(None, set(self._secrets) - set(secrets)):
            grants.revoke(ended)
        self._secrets = secrets
