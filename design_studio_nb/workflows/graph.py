"""A workflow's graph: its steps, the operations that they may be, and their order."""

from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from ..core.operations.operation import Operation
from ..core.workspace import BaseWorkspace
from ..errors import InvalidInputError

MAX_STEPS = 50
_FROM_MCP = {"ask": "ask_design_agent", "export_design": "export_design"}


class WorkflowStep(BaseModel):
    """It runs once for each design that the steps it comes `after` pass on. With none, on the workflow's design."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    id: Annotated[str, Field(pattern=r"^[\w-]{1,60}$")]
    operation: str
    arguments: dict[str, JsonValue] = {}
    after: list[str] = []


class WorkflowGraph(BaseModel):
    """It may be saved with a cycle or an unfinished step. `order` and a dry run name those."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    steps: Annotated[list[WorkflowStep], Field(max_length=MAX_STEPS)] = []

    @model_validator(mode="after")
    def _connected(self) -> Self:
        ids = [step.id for step in self.steps]
        for step in self.steps:
            if ids.count(step.id) > 1:
                raise ValueError(f"two steps are named {step.id}")
            if missing := set(step.after) - set(ids):
                raise ValueError(f"{step.id} comes after {min(missing)[:60]!r}, which is no step")
        return self

    def order(self) -> list[WorkflowStep]:
        by_id = {step.id: step for step in self.steps}
        try:
            return [by_id[name] for name in TopologicalSorter({s.id: s.after for s in self.steps}).static_order()]
        except CycleError as error:
            cycle = " → ".join(error.args[1])
            raise InvalidInputError(f"The steps form a cycle: {cycle}. Remove one of those connections.") from None


def step_operations(workspace: BaseWorkspace) -> dict[str, Operation]:
    """Whatever the command line can do to one design, and asking the agent."""
    operations = workspace.operations()
    found = {name: entry for name, entry in operations.items() if "cli" in entry.via and entry.needs_design}
    return dict(sorted((found | {name: operations[known] for name, known in _FROM_MCP.items()}).items()))


def operation_of(workspace: BaseWorkspace, step: WorkflowStep) -> Operation:
    if (entry := step_operations(workspace).get(step.operation)) is None:
        raise InvalidInputError(
            f"The step {step.id} is {step.operation[:60]!r}, which is no operation on a design. "
            "Use one such as fork, apply_style, ask, check or export_design."
        )
    return entry
