"""The verbs that look at a design: what they print, and the exit code that CI goes by."""

import base64
import sys
from collections.abc import Callable
from typing import Any

from ..checks.findings import Finding
from ..errors import InvalidInputError
from .printing import printable


def _check(findings: list[dict[str, Any]]) -> None:
    print(printable("\n".join(str(Finding(**finding)) for finding in findings) or "No findings."))


def _capture(capture: dict[str, Any]) -> None:
    if sys.stdout.isatty():
        raise InvalidInputError("A capture is a PNG. Send it to a file, as in `design-studio capture > page.png`.")
    sys.stdout.buffer.write(base64.b64decode(capture["png"]))
    for note in capture["notes"]:
        print(note, file=sys.stderr)


PRINTERS: dict[str, Callable[[Any], None]] = {
    "check": _check,
    "capture": _capture,
    "conformance": lambda result: print(printable(result["text"])),
}

_FAILED: dict[str, Callable[[Any], bool]] = {
    "check": bool,
    "conformance": lambda result: not result["matches"],
    "review": lambda review: review["verdict"] != "GOOD",
}


def exit_code(operation: str, result: Any) -> int:
    return int(operation in _FAILED and _FAILED[operation](result))
