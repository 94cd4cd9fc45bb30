"""What may be known of bound data outside the process that holds it: names and types, and never a value."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ..errors import InvalidInputError
from ..interrupts import is_none

ColumnType = Literal["text", "integer", "number", "decimal", "boolean", "date", "datetime", "duration", "other"]
NUMERIC = ("integer", "number", "decimal")
_LISTED = 12


class Shape(BaseModel):
    """A `value` is a table of one row. A `figure` has no columns."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["table", "value", "figure"]
    columns: dict[str, ColumnType] = {}
    named: "Shape | None" = Field(default=None, exclude_if=is_none)
    """A dict as a value with its keys as columns, or a Series under its own name. Such names are data, so this has
    only those that the design or a request has named already."""

    outputs: str | None = Field(default=None, exclude_if=is_none)
    """For a figure from a saved notebook, the kinds of its outputs, such as "text and chart"."""

    @property
    def all_columns(self) -> dict[str, ColumnType]:
        return self.columns | (self.named.columns if self.named else {})

    def __str__(self) -> str:
        listed = self.outputs or ", ".join(f"{name}: {kind}" for name, kind in self.columns.items())
        return (f"{self.kind} ({listed})" if listed else self.kind) + (f", also {self.named}" if self.named else "")


Schema = dict[str, Shape]


def type_of(column: str, columns: Mapping[str, ColumnType], owner: str) -> ColumnType:
    if column not in columns:
        near = get_close_matches(column, columns, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Its columns include {', '.join(list(columns)[:_LISTED])}."
        raise InvalidInputError(f"{owner} has no column {column[:80]!r}. {hint}")
    return columns[column]


def differences(old: Shape, new: Shape) -> dict[str, str]:
    """What became of each column that is missing or retyped. The key "" stands for the whole binding.

    One kind of number may replace another, since a single missing value turns pandas integers into floats. Any
    type may replace one that could only be shown.
    """
    if (old.kind == "figure") != (new.kind == "figure"):
        return {"": f"was a {old.kind} and is now a {new.kind}"}
    return {
        name: f"was {was} and is now {now}" if now else "is missing"
        for name, was in old.all_columns.items()
        if (now := new.all_columns.get(name)) != was
        and not (was in NUMERIC and now in NUMERIC)
        and not (was == "other" and now)
    }
