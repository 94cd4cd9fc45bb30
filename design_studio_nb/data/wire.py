"""Values as JSON that loses nothing. js/src/data/values.ts reads them back by their column's type."""

import json
import math
import re
from dataclasses import dataclass, field
from datetime import timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from .shape import ColumnType

_SAFE_INTEGER = 2**53 - 1
_DURATION = re.compile(r"(-?)(?:(\d+) d ?)?(?:(\d+) h ?)?(?:(\d+) min ?)?(?:(\d+(?:\.\d+)?) s)?")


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


def time_zone(name: str) -> tzinfo:
    """For a name as Arrow has it, such as "Europe/Oslo" or "+05:30"."""
    if name[0] not in "+-":
        return ZoneInfo(name)
    return timezone(int(f"{name[0]}1") * timedelta(hours=int(name[1:3]), minutes=int(name[3:].lstrip(":") or 0)))


def duration_text(value: timedelta) -> str:
    """Such as "1 d 14 h 30 min"."""
    size = abs(value)
    seconds = (size.seconds % 60 + Decimal(size.microseconds) / 10**6).normalize()
    parts: dict[str, int | Decimal] = {
        "d": size.days,
        "h": size.seconds // 3600,
        "min": size.seconds // 60 % 60,
        "s": seconds,
    }
    text = " ".join(f"{Decimal(count):f} {unit}" for unit, count in parts.items() if count)
    return "-" * (value < timedelta()) + (text or "0 s")


def parse_duration(text: str) -> timedelta:
    if not text.strip("-") or (found := _DURATION.fullmatch(text)) is None:
        raise ValueError(text)
    days, hours, minutes, seconds = (float(part or 0) for part in found.groups()[1:])
    return int(f"{found[1]}1") * timedelta(days, seconds, minutes=minutes, hours=hours)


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
    if kind == "duration":
        return duration_text(value)
    return str(value).encode(errors="replace").decode()
