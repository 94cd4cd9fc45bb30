"""Runs workflows for an open Studio."""

from dataclasses import dataclass
from typing import Literal

from ..core.operations.declaration import WIDGET, operation
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..errors import ConflictError
from .run import StepProgress, WorkflowRun
from .workflows import Workflows


@dataclass(frozen=True)
class WorkflowProgress(Event):
    """`name` and `saved` say which file was run."""

    name: str
    saved: str
    steps: list[StepProgress]
    finished: bool
    kind: Literal["workflow"] = "workflow"


class WorkflowsPanel(SessionPart):
    events = (WorkflowProgress,)

    _run: WorkflowRun | None = None
    _name = _saved = ""

    def send_state(self) -> None:
        if self._run:
            self._send(self._run)

    @operation("run_workflow", "edit", via=WIDGET)
    def run(self, name: str) -> None:
        """Start a workflow on the open design. Its progress comes as events."""
        if self._run and not self._run.finished:
            raise ConflictError(f"The workflow {self._name} is still running. Wait for it or cancel it.")
        flow, design = Workflows(self.session.workspace, self.session.scope.access)[name], self.session.scope.design
        self._run, self._name, self._saved = None, name, flow.read().saved
        self._run = flow.run(design, self._send)

    @operation("cancel_workflow", "edit", via=WIDGET)
    def cancel(self) -> None:
        """Stop the running workflow. What its steps have done stays."""
        if self._run:
            self._run.cancel()

    def _send(self, run: WorkflowRun) -> None:
        self.session.send(WorkflowProgress(self._name, self._saved, run.brief(), run.finished))
