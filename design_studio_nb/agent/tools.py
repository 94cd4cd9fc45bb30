"""The shape in which the agent is handed its tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class AgentTool:
    """`call` takes the model's arguments unchecked, and may be async. A StudioError from it goes to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[dict[str, Any]], Any]
