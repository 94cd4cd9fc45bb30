"""The operation table as MCP tools."""

from typing import Any

from ..agent.file_tools import FileTools
from ..agent.tools import EMPTY, is_empty, tool_schema
from ..core.operations.operation import Operation, Scope, require_operation
from ..design import Design
from ..errors import InvalidInputError
from ..operations import table
from ..store.steps import step
from ..workspace import Workspace

_DESIGN = {"type": "string", "description": "The design's slug."}
_UNLISTED = ("delete_page", "pages")
"""They still answer. Some clients take only so many tools, and `delete_file` and `list_files` do these jobs."""


def offered() -> list[Operation]:
    return [entry for entry in table().values() if entry.allows("mcp", "edit") and entry.name not in _UNLISTED]


def input_schema(entry: Operation) -> dict[str, Any]:
    schema = tool_schema(entry)
    if entry.needs_design:
        schema["properties"] = {"design": _DESIGN, **schema["properties"]}
        schema["required"] = ["design", *schema.get("required", [])]
    return schema


class Toolbox:
    """One client's calls. It remembers which files that client has read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._file_tools: dict[str, FileTools] = {}

    def call(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        entry, arguments = require_operation(table(), name), dict(arguments)
        slug = arguments.pop("design", None)
        if not entry.needs_design:
            result = entry.call(Scope("mcp", "edit", self._workspace), arguments)
            made = result.get("slug") if isinstance(result, dict) else None
            return _outcome(entry, result) | (_standing(self._workspace[made]) if made else {})
        if not isinstance(slug, str):
            raise InvalidInputError(f"{name} needs `design`, the slug of a design. `designs` lists them.")
        design = self._workspace[slug]
        file_tools = self._file_tools.setdefault(design.id, FileTools(design))
        # When the Studio started this client for a turn, its writes belong to that turn and are undone with it.
        turn = design.chat.running()
        label, key = (turn.request[:200], turn.id) if turn and turn.by_coder else (None, None)
        scope = Scope("mcp", "edit", self._workspace, design, {FileTools: file_tools})
        with step(label, author="agent", key=key):
            result = file_tools.observe(lambda: entry.call(scope, arguments))
        return _outcome(entry, result) | _standing(design)


def _outcome(entry: Operation, result: object) -> dict[str, Any]:
    found_nothing = result is None and entry.result.core_schema["type"] != "none"
    return {"result": result} | ({"note": EMPTY} if found_nothing or is_empty(result) else {})


def _standing(design: Design) -> dict[str, Any]:
    freeze = design.record.freeze
    return {"stamp": design.stamp, "freeze": freeze and freeze.model_dump(mode="json")}
