"""A request to the design agent from an MCP client, which waits for the answer."""

from dataclasses import dataclass

from ...core.design import BaseDesign
from ...core.operations.declaration import operation
from ...editing.elements import Elements
from ..designer.design_agent import ask
from .private_turns import public


@dataclass(frozen=True)
class Answer:
    design: str
    summary: str
    files: list[str]


class McpRequests:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("ask_design_agent", "edit", writes=True, via=frozenset(["mcp"]), slow=True)
    def ask(self, request: str, selector: str | None = None) -> Answer:
        """Have the Studio's own design agent carry out a request, and wait for it. `selector` names one element."""
        run = ask(self._design, request, self._design.part(Elements).resolve(selector)).wait()
        return Answer(run.design.slug, public(run.turn).summary, run.files)
