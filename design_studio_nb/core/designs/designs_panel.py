"""Other workspaces in the library."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...errors import NotFoundError
from ..design import BaseDesign
from ..operations.declaration import WIDGET, operation
from ..session.part import SessionPart
from ..workspace import BaseWorkspace
from .library import Library, LibraryPage, Status, note_use, recent_workspaces


@dataclass(frozen=True)
class Places:
    """Workspace folders, the open one first. `home` lets a view read Jupyter's abbreviated root."""

    workspaces: list[str]
    home: str


class DesignsPanel(SessionPart):
    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        if self.session.may("places"):
            note_use(design.workspace)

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
        return self._recent(workspace).part(Library).find(query, status, offset, limit)

    @operation("manage_in", "host", via=WIDGET)
    def manage_in(
        self, workspace: str, slug: str, action: Literal["open", "delete", "undelete"], deletion: str | None = None
    ) -> None:
        """Act on a design of a recent workspace. Opening it moves this Studio to that workspace."""
        there = self._recent(workspace)
        if action == "open":
            self.session.open_in(there, slug)
        elif action == "delete":
            there.delete(slug)
        else:
            there.undelete(slug, deletion)

    def _recent(self, path: str) -> BaseWorkspace:
        if path not in self.places().workspaces:
            raise NotFoundError(f"{path} is not a recent workspace any more. Open a Studio there first.")
        return type(self.session.workspace)(path)
