"""One design's stored conversation: a file per turn, so that a damaged one costs only itself."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ...disk import disk_errors, replace_file
from .turn import Turn

T = TypeVar("T")


@dataclass(frozen=True)
class Clock:
    """How many model requests and messages a chat has had, and at which message timed knowledge last came in."""

    requests: int = 0
    messages: int = 0
    fired: dict[str, int] = field(default_factory=dict)


@dataclass
class Memory:
    """What the agent knew when a turn ended: the design's tree, the hashes of files it read, and the messages."""

    tree: str
    seen: dict[str, str] = field(default_factory=dict)
    messages: str | None = None
    clock: Clock = field(default_factory=Clock)


_TURN, _MEMORY = TypeAdapter(Turn), TypeAdapter(Memory)


class ChatStorage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, turn: Turn, memory: Memory | None = None) -> None:
        if memory:
            replace_file(self.folder / f"{turn.id}.memory.json", _MEMORY.dump_json(memory))
        replace_file(self.folder / f"{turn.id}.turn.json", _TURN.dump_json(turn))

    def forget(self, turn: Turn) -> None:
        (self.folder / f"{turn.id}.turn.json").unlink(missing_ok=True)

    def turns(self, before: str | None = None) -> Iterator[Turn]:
        """Newest first, read as they are needed. Ids sort by time."""
        for path in sorted(self.folder.glob("*.turn.json"), reverse=True):
            if (before is None or path.name < before) and (turn := read_kept(path, _TURN)):
                turn.id = path.name.removesuffix(".turn.json")  # It names files, so the content may not choose it.
                yield turn

    def memory(self, turn: Turn) -> Memory | None:
        return read_kept(self.folder / f"{turn.id}.memory.json", _MEMORY)


def read_kept(path: Path, adapter: TypeAdapter[T]) -> T | None:
    """One file of a chat's folder, or None if it is gone or damaged."""
    with disk_errors(f"read {path}"):
        try:
            return adapter.validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            logging.getLogger(__name__).warning("%s is damaged, and so is left out. Delete it.", path)
            return None
