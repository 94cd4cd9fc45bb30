"""Points the Files and Changes panels at the project in which the design is being built."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ...core.operations.table import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...errors import NotFoundError
from ...signals import Signal
from ...store.folder import Folder
from ...store.watcher import Watcher
from .project import tracked_project
from .targets import confirmed_target

if TYPE_CHECKING:
    from ...core.session.session import Session
    from ...design import Design


@dataclass(frozen=True)
class ProjectChanged(Event):
    """`target` is the confirmed project, and `shown` whether Files and Changes are about it."""

    target: str | None
    shown: bool
    kind: Literal["project"] = "project"


class ProjectPanel(SessionPart):
    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.folder: Folder | None = None
        self.changed: Signal[object] = Signal()
        """The shown folder is another one, or the project's files changed."""
        self._watching = ExitStack()

    def opened(self, design: "Design", until_closed: ExitStack) -> None:
        if self.session.may("show_project"):
            until_closed.callback(self._watch, None)
            self.session.listen(design.coder.entered, self._show)
            self.session.listen(
                design.handoff.changed, lambda _: self.send_state() if design.frozen else self._show(None)
            )

    def send_state(self) -> None:
        if self.session.may("show_project"):
            target = confirmed_target(design) if (design := self.session.design) else None
            self.session.send(ProjectChanged(str(target) if target else None, self.folder is not None))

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
        from ...editing.changes.changes import Changes

        folder = tracked_project(project) if project else None
        if folder is not self.folder:
            if folder:
                folder.sync()
            self._watching.close()
            self.folder = folder
            if folder:
                self._watching.callback(folder.history_changed.connect(self.changed.emit))
                self._watching.callback(Changes.on(folder).review.changed.connect(self.changed.emit))
                # System events would cover ignored folders too, which in a project hold most of its files.
                self._watching.enter_context(Watcher(folder, system_events=False).watching())
            self.changed.emit(None)
