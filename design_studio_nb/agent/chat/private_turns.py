"""Keeps what a turn saw of shared data, and all that it said, out of the workspace.

The command line, MCP clients and coding agents read the workspace, and any word of such a turn may repeat a real value.
"""

from collections.abc import Iterator, Set
from dataclasses import replace
from pathlib import Path

from ...disk import disk_errors, replace_file
from ...errors import NotFoundError
from ...store.workspace_dir import private_turn_folder
from .request import Request
from .storage import ChatStorage, Memory
from .turn import TextItem, Turn

WITHHELD = "(This reply is left out here, because the turn saw shared data.)"


def public(turn: Turn) -> Turn:
    """The turn as anyone may read it: its request, its files and its cost."""
    if turn.withheld or not turn.permits:
        return turn
    return replace(turn, items=[TextItem(WITHHELD)], error=turn.error and "The turn failed.", withheld=True)


class GuardedChatStorage(ChatStorage):
    """It gives a private turn whole only if all of that turn's permits are among `permits`."""

    def __init__(self, folder: Path, permits: Set[str] = frozenset()) -> None:
        super().__init__(folder)
        self._permits = permits

    def save(self, turn: Turn, memory: Memory | None = None) -> None:
        if turn.permits and not turn.withheld:
            self._prepare(turn)
            self._private(turn).save(turn)
        super().save(public(turn), memory)

    def add(self, turn: Turn, request: Request) -> None:
        if request.permits:
            self._prepare(turn)
            self._private(turn).add(turn, request)
            self.save(turn)
        else:
            super().add(turn, request)

    def request(self, turn: Turn) -> Request | None:
        return super().request(turn) or (self._private(turn).request(turn) if turn.permits else None)

    def forget_request(self, turn: Turn) -> None:
        super().forget_request(turn)
        if turn.permits:
            self._private(turn).forget_request(turn)

    def turns(self, before: str | None = None) -> Iterator[Turn]:
        return (self.whole(turn) if set(turn.permits) <= self._permits else turn for turn in super().turns(before))

    def whole(self, turn: Turn) -> Turn:
        """For the person. It stays withheld for another user, or on another machine."""
        if not turn.withheld or (kept := next(self._private(turn).turns(), None)) is None:
            return turn
        if turn.status != "running":  # Its kernel may have stopped.
            kept.end_items()
        return replace(turn, items=kept.items, error=kept.error or turn.error, withheld=False)

    def keep_picture(self, turn: Turn, picture: bytes) -> int:
        """Return its number."""
        number = len(list((folder := self._prepare(turn)).glob("picture-*")))
        replace_file(folder / f"picture-{number}", picture)
        return number

    def picture(self, turn: Turn, number: int) -> bytes:
        if not (file := private_turn_folder(turn.id) / f"picture-{number}").is_file():
            raise NotFoundError("That picture is not kept on this machine.")
        with disk_errors("read the picture"):
            return file.read_bytes()

    def _private(self, turn: Turn) -> ChatStorage:
        """A turn that moved on to another design stands in both chats."""
        return ChatStorage(private_turn_folder(turn.id) / self.folder.name)

    def _prepare(self, turn: Turn) -> Path:
        with disk_errors("save the chat"):
            (folder := private_turn_folder(turn.id)).mkdir(0o700, parents=True, exist_ok=True)
        return folder
