"""The shape in which the agent is handed its tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class AgentTool:
    """`call` takes the model's arguments unchecked. A StudioError from it is shown to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[dict[str, Any]], Any]
