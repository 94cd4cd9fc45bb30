"""`_studio/design.json`: what a design is, apart from its files. It is outside the stamp and outside restore.

A copy of the folder carries the same id, so a private note says which folder holds the id, and with it the history.
"""

import json
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from ..disk import disk_errors, replace_file
from ..errors import StorageError
from ..interrupts import is_none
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


class KnownCell(BaseModel):
    """What a code cell is found again by. `name` is that of its figure, if it has one."""

    name: str = Field(default="", pattern=r"^[a-z0-9_]{0,64}$")
    id: str | None = None
    label: str | None = None
    code: str = ""
    words: str = ""


class NotebookLink(BaseModel):
    """The notebook whose outputs are a design's figures. `path` is from the workspace, and a clone can supply it."""

    path: str
    slides: bool = False
    code: bool = False
    outline: str = ""
    """A hash of what the page was written from."""
    cells: list[KnownCell] = []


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
    original_title: str | None = Field(default=None, exclude_if=is_none)
    """What a fork is an alternative of. It is dropped when the fork is given a new title."""
    won: float | None = None
    """When it was picked as the winner. The latest pick in a family counts."""
    request: str | None = None
    viewport: Any = None
    """The viewport that a Studio opens it at."""
    freeze: Freeze | None = None
    notebook: NotebookLink | None = Field(default=None, exclude_if=is_none)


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


class Holder(NamedTuple):
    """The folder that holds an id, as it was last opened. A rename keeps its inode, and a copy gets another."""

    slug: str
    inode: int | None = None

    def likeness(self, root: Path) -> Callable[[str], tuple[bool, bool, int]]:
        """Ranks folders by how likely each is to be this one. Failing all else, a copy has the longer name."""
        return lambda slug: (slug == self.slug, (root / slug).stat().st_ino == self.inode, -len(slug))


def read_holder(note: Path) -> Holder | None:
    try:
        slug, inode = note.read_text(encoding="ascii").split()
        return Holder(slug, int(inode))
    except (OSError, ValueError):  # Without a note, the latest snapshot names the folder.
        return None


def note_holder(note: Path, folder: Path) -> None:
    if read_holder(note) != (holder := Holder(folder.name, folder.stat().st_ino)):
        with suppress(StorageError):  # A read-only workspace can still be opened.
            replace_file(note, f"{holder.slug} {holder.inode}\n".encode())
