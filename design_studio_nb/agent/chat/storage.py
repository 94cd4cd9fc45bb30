"""One design's stored conversation: a file per turn, so that a damaged one costs only itself."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import TypeAdapter, ValidationError

from ...disk import disk_errors, replace_file
from .request import Request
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
    """What the agent knew when a turn ended: the design's tree, and where the chat stood."""

    tree: str
    clock: Clock = field(default_factory=Clock)


_TURN, _MEMORY, _REQUEST = TypeAdapter(Turn), TypeAdapter(Memory), TypeAdapter(Request)


class ChatStorage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, turn: Turn, memory: Memory | None = None) -> None:
        if memory:
            replace_file(self._path(turn, "memory.json"), _MEMORY.dump_json(memory))
        replace_file(self._path(turn, "turn.json"), _TURN.dump_json(turn))

    def add(self, turn: Turn, request: Request) -> None:
        """Store a new turn with its whole request, which is kept for as long as it may be sent again."""
        replace_file(self._path(turn, "request.json"), _REQUEST.dump_json(request))
        self.save(turn)

    def request(self, turn: Turn) -> Request | None:
        return read_kept(self._path(turn, "request.json"), _REQUEST)

    def forget_request(self, turn: Turn) -> None:
        self._delete(turn, "request.json")

    def forget(self, turn: Turn) -> None:
        self._delete(turn, "turn.json")
        self.forget_request(turn)

    def claim(self, turn: Turn) -> FileLock | None:
        """A lock that tells other processes that this one has the turn in hand. None if another has it."""
        return try_lock(self._path(turn, "lock"))

    def release(self, claim: FileLock) -> None:
        claim.release()
        with suppress(OSError):  # An empty file that stays does no harm.
            Path(claim.lock_file).unlink()

    def turns(self, before: str | None = None) -> Iterator[Turn]:
        """Newest first, read as they are needed. Ids sort by time."""
        for path in sorted(self.folder.glob("*.turn.json"), reverse=True):
            if (before is None or path.name < before) and (turn := read_kept(path, _TURN)):
                turn.id = path.name.removesuffix(".turn.json")  # It names files, so the content may not choose it.
                yield turn

    def begun(self, before: str | None = None) -> Iterator[Turn]:
        """The same without the turns that still wait, of which an agent must know nothing."""
        return (turn for turn in self.turns(before) if turn.status not in ("held", "queued"))

    def recalled(self, before: str | None = None, project: str | None = None) -> Iterator[Turn]:
        """What an agent may remember. A turn in a project is for a host, so it is recalled only in that project."""
        return (turn for turn in self.begun(before) if not turn.in_project or (project and turn.project == project))

    def memory(self, turn: Turn) -> Memory | None:
        return read_kept(self._path(turn, "memory.json"), _MEMORY)

    def _path(self, turn: Turn, suffix: str) -> Path:
        return self.folder / f"{turn.id}.{suffix}"

    def _delete(self, turn: Turn, suffix: str) -> None:
        with disk_errors("update the chat"):
            self._path(turn, suffix).unlink(missing_ok=True)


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


def try_lock(path: Path) -> FileLock | None:
    """The lock on a file, or None if someone holds it. Any thread may release it."""
    claim = FileLock(path, thread_local=False)
    with disk_errors("start a turn"):
        try:
            claim.acquire(blocking=False)
        except Timeout:
            return None
    return claim
