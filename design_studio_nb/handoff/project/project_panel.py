"""Points the Files and Changes panels at the project in which the design is being built, or at that of its app."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...agent.chat.chat import Chat
from ...agent.chat.turn import Turn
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
    """`target` is the project that was last chosen or worked in, and `shown` whether Files and Changes are about it."""

    target: str | None
    shown: bool
    kind: Literal["project"] = "project"


class ProjectPanel(SessionPart):
    events = (ProjectChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._files = session.part(FilesPanel)
        self._watching = ExitStack()
        self._visited: Path | None = None
        self._followed: str | None = None

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self._visited = None
        if self.session.may("show_project"):
            until_closed.callback(self._watch, None)
            self.session.listen(design.part(ProjectVisits).entered, self._show)
            self.session.listen(design.part(Chat).updated, self._follow_turn)
            self.session.listen(design.part(Handoff).changed, lambda _: self._follow_freeze(design))

    def send_state(self) -> None:
        if self.session.may("show_project"):
            project = self._project(design) if (design := self.session.design) else None
            self.session.send(ProjectChanged(str(project) if project else None, self._files.project is not None))

    @operation("show_project", "host", via=WIDGET, slow=True)
    def show_project(self, shown: bool, turn: str | None = None) -> None:
        """Show the project in Files and Changes, or the design again. With `turn`, the project of that turn."""
        design = self.session.scope.design
        project = design.part(ProjectVisits).project_of(design.part(Chat).find(turn)) if turn else self._project(design)
        if shown and not (project and project.is_dir()):
            raise NotFoundError("That project is gone, or was not chosen for this design on this machine.")
        self._show(project if shown else None)

    def _project(self, design: BaseDesign) -> Path | None:
        return self._visited or design.part(ProjectVisits).latest() or confirmed_target(design)

    def _follow_turn(self, turn: Turn) -> None:
        """A turn that starts on the design turns the panels back to it."""
        if turn.status == "running" and turn.id != self._followed:
            self._followed = turn.id
            if not turn.in_project and self._files.project:
                self._show(None)

    def _follow_freeze(self, design: BaseDesign) -> None:
        if not design.frozen:
            self._watch(None)
        elif self._files.project is None:
            self._visited = confirmed_target(design)
        self.send_state()

    def _show(self, project: Path | None) -> None:
        self._visited = project or self._visited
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
