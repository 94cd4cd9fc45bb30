"""What may be known of bound data outside the process that holds it: names and types, and never a value."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..errors import InvalidInputError

ColumnType = Literal["text", "integer", "number", "decimal", "boolean", "date", "datetime", "other"]
NUMERIC = ("integer", "number", "decimal")
_LISTED = 12


class Shape(BaseModel):
    """A `value` is a table of one row. A `figure` has no columns."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["table", "value", "figure"]
    columns: dict[str, ColumnType] = {}

    def __str__(self) -> str:
        listed = ", ".join(f"{name}: {kind}" for name, kind in self.columns.items())
        return f"{self.kind} ({listed})" if listed else self.kind


Schema = dict[str, Shape]


def type_of(column: str, columns: Mapping[str, ColumnType], owner: str) -> ColumnType:
    if column not in columns:
        near = get_close_matches(column, columns, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Its columns include {', '.join(list(columns)[:_LISTED])}."
        raise InvalidInputError(f"{owner} has no column {column[:80]!r}. {hint}")
    return columns[column]


def differences(old: Shape, new: Shape) -> dict[str, str]:
    """What became of each column that is missing or retyped. The key "" stands for the whole binding.

    One kind of number may replace another, since a single missing value turns pandas integers into floats.
    """
    if (old.kind == "figure") != (new.kind == "figure"):
        return {"": f"was a {old.kind} and is now a {new.kind}"}
    return {
        name: f"was {was} and is now {now}" if now else "is missing"
        for name, was in old.columns.items()
        if (now := new.columns.get(name)) != was and not (was in NUMERIC and now in NUMERIC)
    }
