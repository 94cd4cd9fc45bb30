"""Values as JSON that loses nothing. js/src/data/values.ts reads them back by their column's type."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from .shape import ColumnType

_SAFE_INTEGER = 2**53 - 1


@dataclass(frozen=True)
class Result:
    """`total` counts the rows on all pages."""

    columns: dict[str, ColumnType]
    rows: list[list[Any]]
    total: int
    page: int = 1
    pages: int = 1
    orders: dict[str, list[str]] = field(default_factory=dict, repr=False)
    """The categories of text columns whose order is not the alphabet's."""
    names: list[str] = field(init=False)
    """The order of a row's cells, which a JavaScript object would not keep."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "names", list(self.columns))


def encode(value: Any, kind: ColumnType) -> Any:
    """Long integers, decimals, NaN and the infinities travel as text, and times with their offset."""
    if value is None:
        return None
    if kind == "integer":
        return int(value) if abs(int(value)) <= _SAFE_INTEGER else str(int(value))
    if kind == "number":
        return float(value) if math.isfinite(value) else json.dumps(float(value))
    if kind == "decimal":
        return format(value, "f") if not isinstance(value, int) else str(value)
    if kind == "boolean":
        return bool(value)
    if kind in ("date", "datetime"):
        return value.isoformat()[: 10 if kind == "date" else None]
    return str(value).encode(errors="replace").decode()
