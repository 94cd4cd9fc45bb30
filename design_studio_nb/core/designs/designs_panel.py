"""Looking beyond the open design: the two sides of Compare, and other workspaces in the library."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...design import Design
from ...errors import NotFoundError
from ...workspace import Workspace
from ..operations.table import WIDGET, operation
from ..pages.pages import MANIFEST, Page, read_manifest
from ..preview import grants
from ..preview.access import grant_for
from ..session.part import SessionPart
from .library import LibraryPage, Status, note_use, recent_workspaces

_LISTED_REVISIONS = 200


@dataclass(frozen=True)
class Compared:
    """`revisions` are ids with their labels, newest first."""

    grant: str | None
    pages: list[Page]
    revisions: list[tuple[str, str]]


@dataclass(frozen=True)
class Places:
    """Workspace folders, the open one first. `home` lets a view read Jupyter's abbreviated root."""

    workspaces: list[str]
    home: str


class DesignsPanel(SessionPart):
    _secrets: tuple[str | None, str | None] = (None, None)

    def opened(self, design: Design, until_closed: ExitStack) -> None:
        until_closed.callback(self.end_comparing)
        if self.session.may("places"):
            note_use(design.workspace)

    @operation("compare_side", "edit", via=WIDGET)
    def compare_side(self, side: Literal[0, 1], slug: str, revision: str | None = None) -> Compared:
        """A grant for one side of Compare. That side's earlier one ends."""
        design = self.session.workspace[slug]
        steps = design.history.latest(_LISTED_REVISIONS)
        entry = (design.history[revision] if revision else steps[0]).entry
        manifest = read_manifest(design.folder.repository.read(entry.tree, MANIFEST), design.folder.listing(entry))
        secret = grants.mint(grant_for(design, revision))
        self._hold((secret, self._secrets[1]) if side == 0 else (self._secrets[0], secret))
        return Compared(secret, manifest.pages, [(step.id, step.label) for step in steps])

    @operation("end_comparing", "edit", via=WIDGET)
    def end_comparing(self) -> None:
        """End the grants of Compare."""
        self._hold((None, None))

    @operation("places", "host", via=WIDGET)
    def places(self) -> Places:
        """The workspaces that were used recently."""
        here = str(self.session.workspace.path)
        return Places([here, *(path for path in recent_workspaces() if path != here)], str(Path.home()))

    @operation("library_in", "host", via=WIDGET, slow=True)
    def library_in(
        self, workspace: str, query: str = "", status: Status = "all", offset: int = 0, limit: int = 24
    ) -> LibraryPage:
        """Search the designs of a recent workspace."""
        return self._recent(workspace).library.find(query, status, offset, limit)

    @operation("manage_in", "host", via=WIDGET)
    def manage_in(self, workspace: str, slug: str, action: Literal["open", "delete", "undelete"]) -> None:
        """Act on a design of a recent workspace. Opening it moves this Studio to that workspace."""
        there = self._recent(workspace)
        if action == "open":
            there[slug].folder.sync()
            self.session.workspace = there
            self.session.open(slug)
        elif action == "delete":
            there.delete(slug)
        else:
            there.undelete(slug)

    def _recent(self, path: str) -> Workspace:
        if path not in self.places().workspaces:
            raise NotFoundError(f"{path} is not a recent workspace any more. Open a Studio there first.")
        return Workspace(path)

    def _hold(self, secrets: tuple[str | None, str | None]) -> None:
        for ended in filter(None, set(self._secrets) - set(secrets)):
            grants.revoke(ended)
        self._secrets = secrets
