"""`design.notebook`: keeps a design's figures equal to the outputs of the saved notebook that it was made from."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.design import BaseDesign
from ..core.history import Snapshot
from ..core.operations.declaration import operation
from ..data.data import Data
from ..data.usage import usage_of
from ..errors import NotFoundError, StudioError
from ..signals import Lock
from ..store.record import NotebookLink
from .notebook_file import locate, read_notebook

if TYPE_CHECKING:
    from .contents import NotebookContents


@dataclass(frozen=True)
class NotebookStatus:
    """With a `problem`, the notebook cannot be read, and the figures are as they were last read.

    `notes` name the outputs that cannot be shown. It is `outdated` once the notebook's text or the order of its
    figures differs from when the page was written.
    """

    path: str
    problem: str | None = None
    notes: list[str] = field(default_factory=list)
    outdated: bool = False


class LinkedNotebook:
    """
    >>> report = ws.adopt("analysis.ipynb", "report")
    >>> report.notebook.status().notes
    >>> report.notebook.rebuild()
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._lock = Lock()
        self._seen: object = None
        self._status: NotebookStatus | None = None

    def status(self) -> NotebookStatus | None:
        """Bind the outputs anew if the notebook was saved since. None for a design that has no notebook."""
        with self._lock:
            if (link := self._design.record.notebook) is None:
                return None
            if (stamp := (link.path, link.outline, _stamp(self._design.workspace.path / link.path))) == self._seen:
                return self._status
            try:
                contents = self._read(link)
                self._bind(contents)
                status = NotebookStatus(link.path, None, contents.notes, not contents.has_outline(link.outline))
            except StudioError as error:
                contents, status = None, NotebookStatus(link.path, str(error))
            self._seen, self._status = stamp, status
        if contents and contents.known != link.cells:
            with suppress(StudioError):  # In a read-only workspace, cells are found from what was known before.
                self._update(cells=contents.known)
        return status

    @operation("rebuild_from_notebook", "host", writes=True, slow=True)
    def rebuild(self) -> Snapshot:
        """Write a report's page again from its notebook, as one step that can be undone. Its styles stay."""
        from .pages import written_page

        self._design.folder.require_writable()
        contents = self._read(link := self._link())
        page = written_page(contents, self._design.workspace.path, link)
        snapshot = self._design.save(page.files, f"Rebuilt from {contents.notebook.path.name}")
        self._design.skipped = page.notes
        self._update(cells=contents.known, outline=contents.outline)
        self.status()
        return snapshot

    @operation("follow_notebook", "host")
    def follow(self, path: str | Path) -> None:
        """Take a report's figures from another notebook, such as after a rename. `path` is from the workspace."""
        found = read_notebook(locate(self._design.workspace, path)).path
        self._update(path=found.relative_to(self._design.workspace.path).as_posix())
        self.status()

    def _link(self) -> NotebookLink:
        if (link := self._design.record.notebook) is None:
            raise NotFoundError(f"{self._design.slug} was not made from a notebook. Adopt one to get a report.")
        return link

    def _update(self, **changes: object) -> None:
        with self._design.folder.lock:
            self._design.update_record(notebook=self._link().model_copy(update=changes))

    def _read(self, link: NotebookLink) -> "NotebookContents":
        from .contents import NotebookContents

        try:
            path = locate(self._design.workspace, link.path)
        except NotFoundError as error:
            raise NotFoundError(
                f'{error} If it was renamed, choose it in the Studio, or run design.notebook.follow("new.ipynb").'
            ) from None
        return NotebookContents(read_notebook(path), link.cells, link.slides)

    def _bind(self, contents: "NotebookContents") -> None:
        from .contents import bound_outputs
        from .outputs import notice

        data, usage = self._design.part(Data), usage_of(self._design.site())
        schema, cells = data.schema, tuple(cell.name for cell in contents.known if cell.name)
        shown = {view.name for view in usage.views if view.is_figure and view.name.startswith(cells)}
        former = {name for name, shape in schema.items() if shape.outputs}
        figures = contents.figures(shown)
        for name in (former | (shown - schema.keys())) - figures.keys():
            if name in shown or self._design.frozen:
                figures[name] = bound_outputs([notice("The notebook no longer has this output.")])
            else:
                data.unbind(name)
        versions = {name: item.version for name, item in data.bound.items()}
        if changed := {name: item for name, item in figures.items() if versions.get(name) != item.version}:
            data.bind(changed)

    def __repr__(self) -> str:
        return repr(self.status() or "This design was not made from a notebook.")


def _stamp(path: Path) -> object:
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino
