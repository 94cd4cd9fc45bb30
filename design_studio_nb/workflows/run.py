"""One run of a workflow, on a thread of its own."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Literal

from pydantic import JsonValue

from ..core import display
from ..core.design import BaseDesign
from ..core.designs.alternatives import Alternatives
from ..core.naming import numbered
from ..core.operations.declaration import Access, Interface
from ..core.operations.operation import Scope
from ..editing.elements import Elements
from ..errors import ConflictError, InvalidInputError, StudioError
from ..store.paths import contain
from .graph import WorkflowStep, operation_of

if TYPE_CHECKING:
    from ..agent.chat.run import Run

MAX_DESIGNS = 50


@dataclass
class StepProgress:
    """`results` holds what the operation returned, by the design that it acted on."""

    id: str
    status: Literal["waiting", "running", "done", "failed", "skipped", "cancelled"] = "waiting"
    results: dict[str, Any] = field(default_factory=dict)
    passes_on: list[str] = field(default_factory=list)
    error: str | None = None


class WorkflowRun:
    """What `workflow.run` returns. A step that fails stops those after it, and other branches go on.

    >>> run = ws.workflows["variants"].run(design).wait()
    >>> run.steps["check"].results
    """

    def __init__(
        self,
        steps: list[tuple[WorkflowStep, Access]],
        design: BaseDesign,
        on_progress: Callable[["WorkflowRun"], None] | None,
    ) -> None:
        self.steps = {step.id: StepProgress(step.id) for step, _ in steps}
        """The progress and results of each step, by its id."""
        self.finished = False
        self._design, self._on_progress = design, on_progress
        self._stamp = time.strftime("%Y%m%d-%H%M%S")
        self._cancelled = threading.Event()
        self._turn: Run | None = None
        self._failure: Exception | None = None
        self._outcome: Future[WorkflowRun] = Future()
        threading.Thread(target=self._work, args=(steps,), name="design-studio-workflow", daemon=True).start()

    def wait(self, timeout: float | None = None) -> "WorkflowRun":
        """Return the run once it is over. Raise the first step's error if any failed, or TimeoutError."""
        return self._outcome.result(timeout)

    def cancel(self) -> None:
        """Stop an agent's turn at once, and any other step once it ends. What is done stays."""
        self._cancelled.set()
        if turn := self._turn:
            turn.cancel()

    def _work(self, steps: list[tuple[WorkflowStep, Access]]) -> None:
        try:
            for step, access in steps:
                self._take(step, access)
            self.finished = True
            self._report()
        except Exception as error:  # The caller's own on_progress failed, and waiters must still hear.
            self._failure, self.finished = self._failure or error, True
        if self._failure:
            self._outcome.set_exception(self._failure)
        else:
            self._outcome.set_result(self)

    def _take(self, step: WorkflowStep, access: Access) -> None:
        progress, before = self.steps[step.id], [self.steps[name] for name in step.after]
        if self._cancelled.is_set() or any(item.status != "done" for item in before):
            progress.status = "cancelled" if self._cancelled.is_set() else "skipped"
            return
        progress.status = "running"
        self._report()
        slugs = dict.fromkeys(slug for item in before for slug in item.passes_on) or [self._design.slug]
        try:
            if len(slugs) > MAX_DESIGNS:
                raise InvalidInputError(f"{len(slugs)} designs reach it, and the limit is {MAX_DESIGNS}. Fork fewer.")
            for slug in slugs:
                if self._cancelled.is_set():
                    break
                progress.results[slug], following = self._call(step, access, self._design.workspace[slug])
                progress.passes_on.append(following)
            stopped = len(progress.results) < len(slugs) or (self._turn and self._turn.status == "cancelled")
            progress.status = "cancelled" if stopped else "done"
        except Exception as error:
            progress.status, progress.error = "failed", str(error)
            named = type(error)(f"The step {step.id} failed. {error}") if isinstance(error, StudioError) else error
            self._failure = self._failure or named
        self._turn = None

    def _call(self, step: WorkflowStep, access: Access, design: BaseDesign) -> tuple[Any, str]:
        """The operation's result, and the design to pass on."""
        arguments: dict[str, Any] = {name: self._filled(value, design) for name, value in step.arguments.items()}
        if step.operation == "ask":  # Started here, and not through the table, so that it can be cancelled.
            from ..agent.designer.design_agent import ask

            self._turn = turn = ask(
                design, arguments["request"], design.part(Elements).resolve(arguments.get("selector"))
            )
            if self._cancelled.is_set():
                turn.cancel()
            return turn.wait().summary, turn.design.slug
        entry = operation_of(design.workspace, step)
        interface: Interface = "cli" if "cli" in entry.via else "mcp"
        if step.operation == "fork":
            titles = numbered(arguments["title"], " ")
            arguments["title"] = next(title for title in titles if _is_free(design, title))
        elif step.operation == "export_design":
            arguments["path"] = _free_path(design.workspace.path, arguments["path"])
        result = entry.call(Scope(interface, access, design.workspace, design), arguments)
        return result, result["slug"] if step.operation == "fork" else design.slug

    def _filled(self, value: JsonValue, design: BaseDesign) -> JsonValue:
        return value.replace("{design}", design.slug).replace("{run}", self._stamp) if isinstance(value, str) else value

    def _report(self) -> None:
        if self._on_progress:
            self._on_progress(self)

    def brief(self) -> list[StepProgress]:
        """The steps with each result as a short text. A whole one may be a picture."""
        return [
            replace(step, results={slug: _gist(result) for slug, result in list(step.results.items())})
            for step in self.steps.values()
        ]

    def __repr__(self) -> str:
        return f"<WorkflowRun {', '.join(f'{step.id} {step.status}' for step in self.steps.values())}>"

    def _repr_html_(self) -> str:
        rows = ((s.id, s.status, s.error or "; ".join(f"{k}: {v}" for k, v in s.results.items())) for s in self.brief())
        return display.table(["Step", "Status", "Result"], rows)


def _is_free(design: BaseDesign, title: str) -> bool:
    try:
        design.part(Alternatives).check_free(title)
    except ConflictError:
        return False
    return True


def _free_path(project: Path, path: str) -> str:
    """The path, or else the first numbered one that no earlier run or other design has taken."""
    wanted = PurePosixPath(contain(project, path))
    candidates = (wanted.with_stem(stem) for stem in numbered(wanted.stem))
    return str(next(candidate for candidate in candidates if not os.path.lexists(project / candidate)))


def _gist(result: Any) -> str:
    if isinstance(result, list):
        first = "; ".join(filter(None, map(_gist, result[:3])))
        return f"{len(result)} found" + (f": {first}"[:300] if first else "")
    if isinstance(result, dict):
        telling = ("verdict", "reason", "message", "slug", "label", "path")
        return " ".join(str(result[name]) for name in telling if result.get(name))[:300]
    return "" if result is None else str(result)[:300]
