"""Points the Files and Changes panels at the project in which the design is being built."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...editing.changes.changes import Changes
from ...editing.files.files_panel import FilesPanel
from ...errors import NotFoundError
from ...store.watcher import Watcher
from ..freeze.freeze import Handoff
from .project import ProjectVisits, tracked_project
from .targets import confirmed_target


@dataclass(frozen=True)
class ProjectChanged(Event):
    """`target` is the confirmed project, and `shown` whether Files and Changes are about it."""

    target: str | None
    shown: bool
    kind: Literal["project"] = "project"


class ProjectPanel(SessionPart):
    events = (ProjectChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._files = session.part(FilesPanel)
        self._watching = ExitStack()

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        if self.session.may("show_project"):
            until_closed.callback(self._watch, None)
            self.session.listen(design.part(ProjectVisits).entered, self._show)
            self.session.listen(
                design.part(Handoff).changed, lambda _: self.send_state() if design.frozen else self._show(None)
            )

    def send_state(self) -> None:
        if self.session.may("show_project"):
            target = confirmed_target(design) if (design := self.session.design) else None
            self.session.send(ProjectChanged(str(target) if target else None, self._files.project is not None))

    @operation("show_project", "host", via=WIDGET, slow=True)
    def show_project(self, shown: bool) -> None:
        """Show the target project in Files and Changes, or the design again."""
        if (target := confirmed_target(self.session.scope.design)) is None:
            raise NotFoundError("No project was chosen for this design. Freeze it and choose one.")
        self._show(target if shown else None)

    def _show(self, project: Path | None) -> None:
        self._watch(project)
        self.send_state()

    def _watch(self, project: Path | None) -> None:

        folder = tracked_project(project) if project else None
        if folder is not self._files.project:
            if folder:
                folder.sync()
            self._watching.close()
            self._files.project = folder
            if folder:
                self._watching.callback(folder.history_changed.connect(self._files.changed.emit))
                self._watching.callback(Changes.on(folder).review.changed.connect(self._files.changed.emit))
                # System events would cover ignored folders too, which in a project hold most of its files.
                self._watching.enter_context(Watcher(folder, system_events=False).watching())
            self._files.changed.emit(None)
