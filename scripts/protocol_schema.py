"""Prints the JSON Schema of the widget protocol, from which the TypeScript types are generated."""

import json
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from design_studio_nb.core.session.session import Session
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS


class _Schema(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        return self.mode == "serialization" or super().field_is_required(field, total)

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def tuple_schema(self, schema: Any) -> dict[str, Any]:
        result = super().tuple_schema(schema)
        if "prefixItems" in result:  # The generator knows tuples only by their older keyword.
            result["items"] = result.pop("prefixItems")
        return result


def _record(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _closed(schema: Any) -> Any:
    """Objects get no index signature, so that a misspelled field is a type error."""
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items() if not (key == "maxItems" and value > 4)}
    return (
        closed | {"additionalProperties": False}
        if closed.get("type") == "object" and "properties" in closed
        else closed
    )


def protocol() -> dict[str, Any]:
    operations = [entry for entry in table().values() if "widget" in entry.via]
    events = [*Session.events, *(event for part in SESSION_PARTS for event in part.events)]
    inputs: list[Any] = [(entry.name, "validation", TypeAdapter(entry.arguments)) for entry in operations]
    inputs += [(entry.name, "serialization", entry.result) for entry in operations]
    inputs += [(event, "serialization", TypeAdapter(event)) for event in events]
    found, definitions = TypeAdapter.json_schemas(inputs, schema_generator=_Schema)
    calls = {
        entry.name: _record({"args": found[entry.name, "validation"], "result": found[entry.name, "serialization"]})
        for entry in operations
    }
    event = {"anyOf": [found[event, "serialization"] for event in events]}
    return dict(_closed(_record({"operations": _record(calls), "event": event}) | definitions | {"title": "Protocol"}))


if __name__ == "__main__":
    print(json.dumps(protocol()))
