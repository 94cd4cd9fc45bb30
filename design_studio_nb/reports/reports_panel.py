"""Notebooks in an open Studio: following the design's own, and adding cells to the next request."""

import threading
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..errors import ConflictError, StudioError
from .linked_notebook import LinkedNotebook, NotebookStatus
from .notebook_file import MAX_CELLS, locate, notebook_paths, read_notebook

if TYPE_CHECKING:
    from .excerpt import CellExcerpt

_PAUSE_SECONDS = 0.3
_SHOWN_CHARACTERS = 200


@dataclass(frozen=True)
class NotebookChanged(Event):
    status: NotebookStatus | None
    kind: Literal["notebook"] = "notebook"


@dataclass(frozen=True)
class AddedCells:
    path: str
    cells: list[int]
    outputs: bool


@dataclass(frozen=True)
class CellsChanged(Event):
    """What goes with the chat's next request."""

    added: AddedCells | None
    kind: Literal["cells"] = "cells"


@dataclass(frozen=True)
class CellSummary:
    number: int
    is_code: bool
    start: str
    has_outputs: bool


@dataclass(frozen=True)
class CellsPreview:
    text: str
    pictures: list[str]


class ReportsPanel(SessionPart):
    events = (NotebookChanged, CellsChanged)

    added: "CellExcerpt | None" = None
    _previewed: "CellExcerpt | None" = None
    _status: NotebookStatus | None = None

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        until_closed.callback(setattr, self, "_status", None)
        with suppress(StudioError):  # The view reports a damaged record.
            if design.record.notebook:
                # Before the preview's grant is made, so that the first page loads with its figures.
                self._status = design.part(LinkedNotebook).status()
                until_closed.callback((closed := threading.Event()).set)
                name = "design-studio-notebook"
                threading.Thread(target=self._follow, args=(design, closed), name=name, daemon=True).start()

    def _follow(self, design: BaseDesign, closed: threading.Event) -> None:
        while not closed.wait(_PAUSE_SECONDS):
            with suppress(StudioError):
                status = design.part(LinkedNotebook).status()
                with self.session.lock:
                    if status != self._status and not closed.is_set():
                        self._status = status
                        self.send_state()

    def send_state(self) -> None:
        if self.session.may("notebooks"):
            added = AddedCells(cells.path, cells.cells, cells.outputs) if (cells := self.added) else None
            self.session.send(NotebookChanged(self._status))
            self.session.send(CellsChanged(added))

    @operation("notebooks", "host", via=WIDGET, slow=True)
    def notebooks(self) -> list[str]:
        """List the workspace's notebooks, the latest saved first."""
        return notebook_paths(self.session.workspace)

    @operation("notebook_cells", "host", via=WIDGET, slow=True)
    def cells(self, notebook: str) -> list[CellSummary]:
        """List the cells of a saved notebook that are not empty."""
        return [
            CellSummary(cell.number, cell.cell_type == "code", text[:_SHOWN_CHARACTERS], bool(cell.outputs))
            for cell in read_notebook(locate(self.session.workspace, notebook)).cells
            if (text := cell.source.strip())
        ]

    @operation("preview_cells", "host", via=WIDGET)
    def preview(
        self, notebook: str, cells: Annotated[list[int], Field(max_length=MAX_CELLS)], outputs: bool = False
    ) -> CellsPreview:
        """Give exactly what a model would get of these cells."""
        from .excerpt import excerpt_of

        workspace, design = self.session.workspace, self.session.design
        saved, link = read_notebook(locate(workspace, notebook)), design.record.notebook if design else None
        path = saved.path.relative_to(workspace.path).as_posix()
        self._previewed = excerpt_of(saved, path, cells, outputs, link.cells if link and link.path == path else [])
        return CellsPreview(self._previewed.text, self._previewed.pictures)

    @operation("add_cells", "host", via=WIDGET)
    def add(self, text: str) -> None:
        """Send the cells that were previewed with the next request, whatever is saved since. `text` is the preview."""
        if self._previewed is None or self._previewed.text != text:
            raise ConflictError("Other cells were previewed since. Choose the cells again.")
        self.added = self._previewed
        self.send_state()

    @operation("remove_cells", "host", via=WIDGET)
    def remove(self) -> None:
        """Send no cells with the next request."""
        self.added = None
        self.send_state()
