"""A table's profile: for each column, its range or its commonest values, and how many are missing."""

from collections.abc import Callable, Iterator
from typing import Any

from ..shape import NUMERIC, ColumnType
from ..wire import Result
from .text import cell_text

PROFILED_COLUMNS = 40
COMMON_VALUES = 8
_COLUMNS_A_QUERY = 10

Ask = Callable[[dict[str, Any]], Result]


def profile_lines(columns: dict[str, ColumnType], ask: Ask) -> Iterator[str]:
    """`ask` runs a short-form query of the table. If one fails, the lines before it still hold."""
    total = ask({"total_only": True}).total
    yield f"{total:,} rows."
    listed = [(name, kind) for name, kind in columns.items() if kind != "other"] if total else []
    for start in range(0, min(len(listed), PROFILED_COLUMNS), _COLUMNS_A_QUERY):
        batch = listed[start : start + _COLUMNS_A_QUERY]
        measures = [f"{function}({name})" for name, kind in batch for function in _functions(kind)]
        [row] = ask({"measures": {f"measure {at}": text for at, text in enumerate(measures)}}).rows
        figures = iter(row)
        for name, kind in batch:
            yield f"- {name}: {_describe(name, dict(zip(_functions(kind), figures, strict=False)), total, ask)}"
    if len(listed) > PROFILED_COLUMNS:
        yield f"The other {len(listed) - PROFILED_COLUMNS} columns are left out."


def _functions(kind: ColumnType) -> tuple[str, ...]:
    if kind in ("text", "boolean"):
        return "count", "distinct"
    return ("count", "min", "max", "mean") if kind in NUMERIC else ("count", "min", "max")


def _describe(name: str, figures: dict[str, Any], total: int, ask: Ask) -> str:
    if not (count := figures["count"]):
        return "all missing"
    if "distinct" not in figures:
        parts = [f"{figures['min']} to {figures['max']}"]
        parts += [f"mean {float(figures['mean']):.6g}"] if figures.get("mean") is not None else []
    elif figures["distinct"] == count > COMMON_VALUES:
        parts = ["every value differs"]
    else:
        tally = f"{name} rows"
        query = {"where": {name: {"ne": None}}, "group": [name], "measures": {tally: "count()"}}
        common = ask(query | {"sort": [f"-{tally}"], "limit": COMMON_VALUES}).rows
        parts = [f"{figures['distinct']:,} distinct", *(f"{cell_text(value)} ({rows:,})" for value, rows in common)]
        parts += ["…"] * (figures["distinct"] > len(common))
    return ", ".join(parts + [f"{total - count:,} missing"] * (count < total))
