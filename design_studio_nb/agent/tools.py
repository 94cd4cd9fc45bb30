"""The shape in which the agent is handed its tools."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from ..core.operations.operation import Operation

FINISH = "finish"
EMPTY = "The result is empty."


class _ToolSchema(GenerateJsonSchema):
    """Every request repeats the schemas, so they leave out what a model does without: titles, nulls and defaults."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """An empty, zero or false default goes without saying."""
        return super().default_schema(schema) if schema.get("default") else self.generate_inner(schema["schema"])

    def tuple_schema(self, schema: core_schema.TupleSchema) -> JsonSchemaValue:
        """OpenAI rejects an array without `items`, and Codex takes it for an array of strings."""
        array = super().tuple_schema(schema)
        kinds = array.pop("prefixItems", None)
        return {"items": self.get_flattened_anyof(kinds) if kinds else {}} | array


def tool_schema(entry: Operation) -> dict[str, Any]:
    """An operation's arguments, in the part of JSON Schema that every model provider reads."""
    schema = entry.arguments.model_json_schema(schema_generator=_ToolSchema)
    for each in (schema, *schema.get("$defs", {}).values()):
        each.pop("title", None)
        each.pop("additionalProperties", None)
    return schema


def is_empty(result: object) -> bool:
    return result in ([], {}) or (isinstance(result, str) and not result.strip())


@dataclass(frozen=True)
class AgentTool:
    """`call` takes the model's arguments unchecked, and may be async. A StudioError from it goes to the model."""

    name: str
    description: str
    schema: dict[str, Any]
    call: Callable[[dict[str, Any]], Any]
    reads: bool = False
    """It is called for its result, and changes nothing."""

    @classmethod
    def of(cls, entry: Operation, use: Callable[[Operation, dict[str, Any]], Any]) -> "AgentTool":
        description = " ".join(entry.description.split())
        return cls(entry.name, description, tool_schema(entry), partial(use, entry), entry.access == "view")

    @classmethod
    def described(cls, entry: Operation) -> "AgentTool":
        """For a request whose tool calls are never run."""
        return cls.of(entry, lambda *_: None)
