"""Operations in the narrower form in which an MCP client gets them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...core.operations.table import Operations, Scope, operation
from ...errors import ConflictError
from ...store.paths import contain

if TYPE_CHECKING:
    from ...design import Design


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

    @operation("export_design", "edit", via=frozenset(["mcp"]), slow=True)
    def export(self, path: str, page: str | None = None) -> str:
        """Export to a new .zip, .html, .pdf or .png file. `path` is relative to the workspace."""
        project = self._design.workspace.path
        if (target := project / contain(project, path)).exists():
            raise ConflictError(f"{path} exists already. Choose another name.")
        return repr(self._design.export(target, page))
