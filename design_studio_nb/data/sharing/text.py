"""Real rows as bounded text for a model."""

import json
from typing import Any

from ..wire import Result

CELL_CHARACTERS = 200


def cell_text(cell: Any) -> str:
    is_long = isinstance(cell, str) and len(cell) > CELL_CHARACTERS
    return json.dumps(f"{cell[:CELL_CHARACTERS]}… [cut]" if is_long else cell, ensure_ascii=False)


def rows_text(result: Result, characters: int) -> str:
    """The columns' names, and a line for each row that fits. It says how many rows there are if it leaves any out."""
    lines = []
    for row in [result.names, *result.rows]:
        line = ", ".join(map(cell_text, row))
        if (characters := characters - len(line) - 1) < 0:
            break
        lines.append(line)
    if not result.rows:
        lines.append("No rows.")
    elif (shown := max(0, len(lines) - 1)) < result.total:
        lines.append(f"Only {shown} of {result.total:,} rows are shown." if shown else "The rows are too wide to show.")
    return "\n".join(lines)
