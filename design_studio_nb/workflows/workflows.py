"""Workflows: graphs of operations, each saved as a file in the workspace."""

import hashlib
import json
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import settings
from ..core.design import BaseDesign
from ..core.display import table
from ..core.naming import numbered
from ..core.operations.declaration import WIDGET, Access, operation
from ..core.workspace import BaseWorkspace
from ..disk import disk_errors, replace_file
from ..errors import AccessError, ConflictError, InvalidInputError, NotFoundError
from ..store.documents import parse_json, read_document
from ..validation import checked
from .choices import argument_schema, check_choices
from .graph import WorkflowGraph, WorkflowStep, operation_of, step_operations
from .run import WorkflowRun

SUFFIX = ".workflow.json"
_NAME = re.compile(r"\w[\w -]{0,59}")


@dataclass(frozen=True)
class WorkflowFile:
    """`saved` is when it was written, which tells it from a deleted workflow with the same name and steps."""

    graph: WorkflowGraph
    version: str
    saved: str = ""


@dataclass(frozen=True)
class StepKind:
    """`arguments` is their JSON Schema."""

    name: str
    description: str
    arguments: dict[str, Any]
    host: bool


class Workflow:
    """Every change is saved at once.

    >>> flow = ws.workflows.create("variants")
    >>> dark = flow.add("fork", title="Dark {run}")
    >>> flow.add("apply_style", after=dark, style="swiss", mode="dark")
    >>> flow.run(design).wait()
    """

    def __init__(self, workspace: BaseWorkspace, name: str, access: Access) -> None:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise InvalidInputError(
                f"{name!r} cannot name a workflow. Use up to 60 letters, digits, spaces and hyphens."
            )
        self.name, self.path = name, workspace.root / f"{name}{SUFFIX}"
        self._workspace, self._access = workspace, access

    def read(self) -> WorkflowFile:
        if (data := read_document(self.path)) is None:
            raise NotFoundError(f"There is no workflow {self.name!r}. Create it first.")
        return self._file(checked(WorkflowGraph, parse_json(data, self.path.name), self.path.name), data)

    def _file(self, graph: WorkflowGraph, data: bytes) -> WorkflowFile:
        with disk_errors("read the workflow"):
            return WorkflowFile(graph, hashlib.sha256(data).hexdigest(), str(self.path.stat().st_mtime_ns))

    @property
    def steps(self) -> list[WorkflowStep]:
        return self.read().graph.steps

    def save(self, graph: WorkflowGraph | dict[str, Any], expect: str | None = None) -> WorkflowFile:
        """Replace the graph. With `expect`, only if the file still has that version ("" for no file)."""
        graph = checked(
            WorkflowGraph, graph.model_dump() if isinstance(graph, WorkflowGraph) else graph, "The workflow"
        )
        with self._workspace.lock:
            if expect == "" and self.path.exists():
                raise ConflictError(f"A workflow named {self.name} exists. Choose another name.")
            old = self.read() if expect or self.path.exists() else WorkflowFile(WorkflowGraph(), "")
            if expect not in (None, old.version):
                raise ConflictError("The workflow's file changed meanwhile. Open it again, and repeat your change.")
            had = [(step.operation, step.arguments) for step in old.graph.steps]
            for step in graph.steps:
                if _needs_host(self._workspace, step) and (step.operation, step.arguments) not in had:
                    self._approve(step)
            replace_file(self.path, data := graph.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n")
            return self._file(graph, data)  # Reading it back could give an editor's version, to be overwritten next.

    def add(self, operation: str, /, after: str | Sequence[str] = (), **arguments: Any) -> str:
        """Add a step, and return its id."""
        file = self.read()
        taken = {step.id for step in file.graph.steps}
        name = next(n for n in numbered(operation) if n not in taken)
        given = {"id": name, "operation": operation, "arguments": arguments}
        step = checked(WorkflowStep, given | {"after": [after] if isinstance(after, str) else after}, "The step")
        _check_arguments(self._workspace, step)
        self.save({"steps": [*file.graph.steps, step]}, file.version)
        return name

    def connect(self, first: str, then: str) -> None:
        """Make the step `then` run after the step `first`."""
        self._rewire(then, lambda after: list(dict.fromkeys([*after, first])))

    def disconnect(self, first: str, then: str) -> None:
        """Stop the step `then` from waiting for the step `first`."""
        self._rewire(then, lambda after: [name for name in after if name != first])

    def remove(self, step: str) -> None:
        """Delete a step. Those after it now follow what it followed, and so do not fall back on the first design."""
        file = self.read()
        gone = self._step(file, step)
        steps = [item for item in file.graph.steps if item is not gone]
        for item in steps:
            if step in item.after:
                item.after = [n for n in dict.fromkeys([*item.after, *gone.after]) if n not in (step, item.id)]
        self.save({"steps": steps}, file.version)

    def dry_run(self) -> list[str]:
        """The order in which the steps would run. It raises for a cycle, a bad argument or a step that is refused."""
        return [step.id for step, _ in self._plan()]

    def run(self, design: BaseDesign | str, on_progress: Callable[[WorkflowRun], None] | None = None) -> WorkflowRun:
        """Start it on a design and return at once. Nothing starts unless a dry run passes."""
        return WorkflowRun(self._plan(), self._workspace[design] if isinstance(design, str) else design, on_progress)

    def _plan(self) -> list[tuple[WorkflowStep, Access]]:
        if not (steps := self.read().graph.order()):
            raise InvalidInputError(f"The workflow {self.name} has no steps. Add one.")
        for index, step in enumerate(steps):
            _check_arguments(self._workspace, step)
            check_choices(step, steps[:index])
            if _needs_host(self._workspace, step) and not (self._access == "host" and self._approval(step).exists()):
                raise AccessError(
                    f"The step {step.id} uses {step.operation}, which needs host access. A workflow file cannot grant "
                    "that. If you want the step, delete it and add it yourself, in Python or a Studio with host access."
                )
        return [(step, "host" if _needs_host(self._workspace, step) else "edit") for step in steps]

    def _approve(self, step: WorkflowStep) -> None:
        if self._access != "host":
            raise AccessError(f"{step.operation} needs host access. Choose another operation.")
        if not self._seal.exists():
            replace_file(self._seal, secrets.token_hex(16).encode())
        replace_file(self._approval(step), b"")

    @property
    def _seal(self) -> Path:
        return self._workspace.private_path("workflows.id")

    def _approval(self, step: WorkflowStep) -> Path:
        """A mark in the user's own folder, for this exact step in this workflow of this checkout."""
        facts = json.dumps([str(self.path), step.operation, step.arguments], sort_keys=True).encode()
        return settings.home() / "steps" / hashlib.sha256(facts + (read_document(self._seal) or b"")).hexdigest()

    def _rewire(self, step: str, change: Callable[[list[str]], list[str]]) -> None:
        file = self.read()
        found = self._step(file, step)
        found.after = change(found.after)
        self.save(file.graph, file.version)

    def _step(self, file: WorkflowFile, name: str) -> WorkflowStep:
        if (step := next((item for item in file.graph.steps if item.id == name), None)) is None:
            raise NotFoundError(
                f"{self.name} has no step {name!r}. Steps: {', '.join(s.id for s in file.graph.steps)}."
            )
        return step

    def __repr__(self) -> str:
        return f"<Workflow {self.path}>"

    def _repr_html_(self) -> str:
        rows = ((step.id, step.operation, _listed(step.arguments), ", ".join(step.after)) for step in self.steps)
        return table(["Step", "Operation", "Arguments", "After"], rows)


class Workflows:
    """
    >>> ws.workflows["variants"].dry_run()
    ['fork', 'apply_style']
    """

    def __init__(self, workspace: BaseWorkspace, access: Access = "host") -> None:
        self._workspace, self._access = workspace, access

    def __getitem__(self, name: str) -> Workflow:
        if not (flow := Workflow(self._workspace, name, self._access)).path.is_file():
            raise NotFoundError(f"There is no workflow {name!r}. Workflows here: {', '.join(self.names()) or 'none'}.")
        return flow

    def __iter__(self) -> Iterator[Workflow]:
        return (self[name] for name in self.names())

    @operation("workflows", "edit")
    def names(self) -> list[str]:
        """List the workspace's workflows."""
        found = (path.name.removesuffix(SUFFIX) for path in self._workspace.root.glob(f"*{SUFFIX}"))
        return sorted(filter(_NAME.fullmatch, found))

    def create(self, name: str) -> Workflow:
        """Save an empty workflow under a new name."""
        self._save(name, {}, "")
        return self[name]

    @operation("delete_workflow", "edit")
    def delete(self, name: str) -> None:
        """Delete a workflow's file."""
        with disk_errors("delete the workflow"):
            self[name].path.unlink()

    @operation("dry_run", "edit")
    def dry_run(self, workflow: str) -> list[str]:
        """Give the order in which a workflow's steps would run, or say why they cannot."""
        return self[workflow].dry_run()

    @operation("open_workflow", "edit", via=WIDGET)
    def _open(self, name: str) -> WorkflowFile:
        """Read a workflow for editing."""
        return self[name].read()

    @operation("save_workflow", "edit", via=WIDGET)
    def _save(self, name: str, graph: dict[str, Any], expect: str) -> WorkflowFile:
        """Save a workflow, if its file still has the version `expect` ("" for a new one)."""
        return Workflow(self._workspace, name, self._access).save(graph, expect)

    @operation("remove_step", "edit", via=WIDGET)
    def _remove_step(self, name: str, step: str) -> WorkflowFile:
        """Delete a step of a workflow, and join up the steps around it."""
        self[name].remove(step)
        return self[name].read()

    @operation("step_kinds", "edit", via=WIDGET, slow=True)
    def kinds(self) -> list[StepKind]:
        """The operations that a workflow's step can be."""
        return [
            StepKind(name, entry.description, argument_schema(name, entry), entry.access == "host")
            for name, entry in step_operations(self._workspace).items()
            if self._access == "host" or entry.access != "host"
        ]

    def __repr__(self) -> str:
        return f"<Workflows: {', '.join(self.names()) or 'none'}>"


def _listed(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())


def _needs_host(workspace: BaseWorkspace, step: WorkflowStep) -> bool:
    return step.operation in step_operations(workspace) and operation_of(workspace, step).access == "host"


def _check_arguments(workspace: BaseWorkspace, step: WorkflowStep) -> None:
    checked(operation_of(workspace, step).arguments, step.arguments, f"The step {step.id}")
