"""A verb for each operation. Required arguments are positional, and the others are options."""

import base64
import json
import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import suppress
from functools import partial
from typing import Any

from ..core.operations.operation import Operation, Scope
from ..operations import table_with
from .commands import Command, add_design, add_json, design_of, workspace_of
from .findings import PRINTERS, exit_code
from .printing import show

_PREFIX = "argument:"
_FROM_STDIN = "content"


def verbs(wanted: str = "") -> dict[str, Command]:
    """All of them, or at least the one that is wanted."""
    return {
        name.replace("_", "-"): Command(entry.description, partial(_configure, entry), partial(_run, entry))
        for name, entry in table_with(wanted.replace("-", "_")).items()
        if "cli" in entry.via
    }


def _kinds(schema: dict[str, Any]) -> list[dict[str, Any]]:
    return [kind for kind in schema.get("anyOf", [schema]) if kind.get("type") != "null"]


def _value(types: set[str], text: str) -> Any:
    """Text stays text wherever the argument can be text, unless it is a list or an object that also fits."""
    structured = {"[": "array", "{": "object"}.get(text[:1]) in types
    if "string" not in types or structured:
        with suppress(ValueError):
            return json.loads(text)
    return [text] if types == {"array"} else text


def _configure(entry: Operation, parser: ArgumentParser) -> None:
    if entry.needs_design:
        add_design(parser)
    add_json(parser)
    whole = entry.arguments.model_json_schema()
    for name, schema in whole["properties"].items():
        kinds = _kinds(schema)
        types = {kind.get("type", "object") for kind in kinds}
        choices = [str(choice) for kind in kinds for choice in kind.get("enum", ())]
        hints = [schema.get("description"), choices and f"one of {', '.join(choices)}"]
        hints += [types & {"array", "object"} and "takes JSON", name == _FROM_STDIN and "- reads standard input"]
        hints += [schema.get("default") not in (None, "", []) and f"default: {schema['default']}"]
        text = "; ".join(str(hint) for hint in hints if hint).replace("%", "%%")
        flag, read = f"--{name.replace('_', '-')}", partial(_value, types)
        if name in whole.get("required", ()):
            parser.add_argument(_PREFIX + name, metavar=name.upper(), type=read, help=text)
        elif types == {"boolean"}:
            parser.add_argument(flag, dest=_PREFIX + name, action=BooleanOptionalAction, default=SUPPRESS, help=text)
        else:
            parser.add_argument(flag, dest=_PREFIX + name, metavar=name.upper(), type=read, default=SUPPRESS, help=text)


def _run(entry: Operation, options: Namespace) -> int:
    arguments = {name.removeprefix(_PREFIX): value for name, value in vars(options).items() if name.startswith(_PREFIX)}
    if arguments.get(_FROM_STDIN) == "-":
        arguments[_FROM_STDIN] = sys.stdin.buffer.read()
    design = design_of(options) if entry.needs_design else None
    result = entry.call(Scope("cli", "host", workspace_of(options), design), arguments)
    if entry.result.core_schema["type"] == "bytes" and not options.json:
        sys.stdout.buffer.write(base64.urlsafe_b64decode(result))
    elif entry.name in PRINTERS and not options.json:
        PRINTERS[entry.name](result)
    else:
        show(result, options.json)
    return exit_code(entry.name, result)
