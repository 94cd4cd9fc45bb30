"""The shape in which the agent is handed its tools."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ..core.operations.operation import Operation


class _ToolSchema(GenerateJsonSchema):
    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        """OpenAI rejects an array without `items`, and Codex takes it for an array of strings."""
        array = super().tuple_schema(schema)
        kinds = array.pop("prefixItems", None)
        return {"items": self.get_flattened_anyof(kinds) if kinds else {}} | array


def tool_schema(entry: Operation) -> dict[str, Any]:
    """An operation's arguments, in the part of JSON Schema that every model provider reads."""
    return entry.arguments.model_json_schema(schema_generator=_ToolSchema)


@dataclass(frozen=True)
class AgentTool:
    """`call` takes the model's arguments unchecked, and may be async. A StudioError from it goes to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[dict[str, Any]], Any]

    @classmethod
    def of(cls, entry: Operation, use: Callable[[Operation, dict[str, Any]], Any]) -> "AgentTool":
        return cls(entry.name, entry.description, tool_schema(entry), partial(use, entry))

    @classmethod
    def described(cls, entry: Operation) -> "AgentTool":
        """For a request whose tool calls are never run."""
        return cls.of(entry, lambda *_: None)
