"""Values as JSON that loses nothing. js/src/data/values.ts reads them back by their column's type."""

import json
import math
import struct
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


def narrowed(value: float, bits: int) -> float:
    """The nearest float of 16 or 32 bits. One that is out of their range stays as it is."""
    form = "<e" if bits == 16 else "<f"
    try:
        return float(struct.unpack(form, struct.pack(form, value))[0])
    except OverflowError:
        return value


def as_written(value: float, bits: int) -> float:
    """The shortest decimal that a narrow float stands for: 0.1, where widening it gives 0.10000000149011612."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(6 if bits == 32 else 3, 10))
    return next((short for short in rounded if narrowed(short, bits) == value), value)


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
