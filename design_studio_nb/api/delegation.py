"""Lets an MCP client hand a request to the design agent."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .operations import Operations, Scope, operation

if TYPE_CHECKING:
    from .design import Design


@dataclass(frozen=True)
class Answer:
    design: str
    summary: str
    files: list[str]


class Delegation(Operations):
    def __init__(self, design: "Design") -> None:
        self._design = design

    @classmethod
    def of(cls, scope: Scope) -> "Delegation":
        return cls(scope.design)

    @operation("ask_design_agent", "edit", writes=True, via=frozenset(["mcp"]), slow=True)
    def ask(self, request: str, selector: str | None = None) -> Answer:
        """Have the Studio's own design agent carry out a request, and wait for it. `selector` names one element."""
        run = self._design.ask(request, selector).wait()
        return Answer(run.design.slug, run.summary, run.files)
