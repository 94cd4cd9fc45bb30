"""The shape in which the agent is handed its tools."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..core.operations.operation import Operation


@dataclass(frozen=True)
class AgentTool:
    """`call` takes the model's arguments unchecked, and may be async. A StudioError from it goes to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[dict[str, Any]], Any]

    @classmethod
    def of(cls, entry: Operation, use: Callable[[Operation, dict[str, Any]], Any]) -> "AgentTool":
        return cls(entry.name, entry.description, entry.arguments.model_json_schema(), partial(use, entry))
