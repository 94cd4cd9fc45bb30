"""`_studio/design.json`: what a design is, apart from its files. It is outside the stamp and outside restore."""

import json
import re
import secrets
import time
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from ..disk import disk_errors, replace_file
from ..errors import StorageError
from ..validation import describe_faults
from .outer_git import keep_line_ends
from .paths import RECORD, contain

FORMAT_VERSION = 1


class Freeze(BaseModel):
    model_config = ConfigDict(extra="allow")

    stamp: str
    time: float = 0
    note: str | None = None
    target: str | None = None
    """For people to read. A clone can supply it, so agents work only in the target that the user's settings hold."""
    data: dict[str, object] = {}
    """The data contract: the schema of each binding."""


class Record(BaseModel):
    """Fields that this version does not know are kept."""

    model_config = ConfigDict(extra="allow")

    version: int = FORMAT_VERSION
    # The id names a git ref and lock files, and a cloned workspace supplies it.
    id: str = Field(default_factory=lambda: secrets.token_hex(16), pattern=r"^[0-9A-Za-z_-]{1,64}$")
    title: str = ""
    created: float = Field(default_factory=time.time)
    parent: str | None = None
    family: str | None = None
    """The id of the original that it descends from."""
    forked_at: str | None = None
    won: float | None = None
    """When it was picked as the winner. The latest pick in a family counts."""
    request: str | None = None
    freeze: Freeze | None = None


def read_record(root: Path) -> Record | None:
    path = root / contain(root, RECORD)
    with disk_errors(f"read {path}"):
        try:
            record = Record.model_validate(json.loads(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValueError as error:
            raise StorageError(
                f"{path} is damaged ({describe_faults(error)}). Fix it, or delete it to start a new history."
            ) from error
    if record.version > FORMAT_VERSION:
        raise StorageError(f"{root.name} was saved by a newer Design Studio. Upgrade design-studio-nb to open it.")
    return record


def claimed_ids(root: Path) -> set[str]:
    """The id in a folder's record, even a damaged one. With conflict markers in it, there can be two."""
    try:
        return set(re.findall(r'"id"\s*:\s*"([0-9A-Za-z_-]{1,64})"', (root / RECORD).read_text("latin-1")))
    except OSError:
        return set()


def write_record(root: Path, record: Record) -> None:
    keep_line_ends(root)
    replace_file(root / contain(root, RECORD), record.model_dump_json(indent=2).encode() + b"\n")
