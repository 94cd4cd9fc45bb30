"""JSON files that people edit by hand, and their faults in words."""

import json
import re
from pathlib import Path
from typing import Any

from ..disk import disk_errors
from ..errors import InvalidInputError

MAX_DOCUMENT_BYTES = 4_000_000

_SLIPS = {
    r"//|/\*|#": "it has a comment",
    "```": "it has a Markdown fence",
    r",?\s*[\]}]": "it has a comma too many, or lacks a value,",
}


def read_document(path: Path) -> bytes | None:
    """None if there is no such file. One that is too large is read just far enough to be refused."""
    if not path.is_file():
        return None
    with disk_errors(f"read {path.name}"), path.open("rb") as file:
        return file.read(MAX_DOCUMENT_BYTES + 1)


def parse_json(data: bytes, name: str) -> Any:
    """UTF-8, 16 or 32, with or without a byte-order mark."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InvalidInputError(f"{name} is larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB. Leave some of it out.")
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InvalidInputError(f"{name} is empty. Fix it.") from None
        hints = (hint for sign, hint in _SLIPS.items() if re.match(sign, error.doc[error.pos : error.pos + 20]))
        cause = next(hints, error.msg)
        raise InvalidInputError(f"{name} is not valid JSON: {cause} at line {error.lineno}. Fix it.") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"{name} is not Unicode text. Save it as UTF-8.") from None
    except RecursionError:
        raise InvalidInputError(f"{name} is nested too deeply to be read. Use fewer levels.") from None
    except ValueError:
        raise InvalidInputError(f"{name} contains a number with thousands of digits. Shorten it.") from None
