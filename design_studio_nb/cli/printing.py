"""Results as text for people, or as JSON for programs."""

import json
import re
import sys
from typing import Any

_CELL_CHARACTERS = 60
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A design's text may not steer the terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def show(value: Any, as_json: bool) -> None:
    if as_json:
        print_json(value)
    elif isinstance(value, str) and not sys.stdout.isatty():  # A file that is piped on stays as it is.
        sys.stdout.write(value)
    elif value is not None and (lines := _lines(value)):
        print(printable("\n".join(lines)))


def _lines(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{name}: {_cell(item)}" for name, item in value.items() if item not in (None, [], "")]
    if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        names = [name for name in value[0] if any(row.get(name) not in (None, [], "") for row in value)]
        rows = [[name.upper() for name in names], *([_short(row.get(name)) for name in names] for row in value)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return list(map(_cell, value)) if isinstance(value, list) else [_cell(value)]


def _cell(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(_cell(item) for item in value.values() if item not in (None, [], ""))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(_cell, value)) if isinstance(value, list) else "" if value is None else str(value)


def _short(value: Any) -> str:
    text = " ".join(_cell(value).split())
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 1] + "…"
