"""Other workspaces in the library, and sites that are uploaded from the browser."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt

from ...disk import disk_errors
from ...errors import InvalidInputError, NotFoundError
from ...store.limits import check_file_count
from ...store.paths import normalise
from ..design import BaseDesign
from ..operations.declaration import WIDGET, operation
from ..session.part import SessionPart
from ..session.uploads import Key, Uploads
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

    @operation("adopt_upload", "edit", via=WIDGET, slow=True)
    def adopt_upload(self, key: Key, sizes: list[tuple[str, NonNegativeInt]]) -> BaseDesign:
        """Adopt uploaded files as a design. The upload holds them end to end, and `sizes` has their paths in order."""
        data, start = memoryview(self.session.part(Uploads).take(key)), 0
        check_file_count(len(sizes))
        if not sizes or sum(size for _, size in sizes) != len(data):
            raise InvalidInputError("The upload does not hold the files that it lists. Choose them again.")
        with self.session.workspace.scratch() as scratch:
            folder = scratch / "site"
            with disk_errors("unpack the upload"):
                for path, size in sizes:
                    (file := folder / normalise(path)).parent.mkdir(parents=True, exist_ok=True)
                    file.write_bytes(data[start : start + size])
                    start += size
            first, *others = folder.iterdir()
            return self.session.workspace.adopt(folder if others else first)

    def _recent(self, path: str) -> BaseWorkspace:
        if path not in self.places().workspaces:
            raise NotFoundError(f"{path} is not a recent workspace any more. Open a Studio there first.")
        return type(self.session.workspace)(path)
