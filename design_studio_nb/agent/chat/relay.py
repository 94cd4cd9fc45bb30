"""Lets another process answer or cancel a turn, as the app's new kernel must after a reload."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import TYPE_CHECKING

from ... import settings
from ...disk import replace_file
from ...errors import StudioError
from . import permissions
from .turn import Turn

if TYPE_CHECKING:
    from .run import Run

_POLL_SECONDS = 0.25
_CANCEL = "cancel"


def send_cancel(turn: Turn) -> None:
    _send(turn, _CANCEL)


def send_answer(turn: Turn, permission: str, choice: str) -> None:
    _send(turn, f"{permission}\n{choice}")


@contextmanager
def listening(run: "Run", store: Callable[[Turn], None]) -> Iterator[None]:
    """Act on what other processes send, and `store` a coding turn as it grows so that they see its questions."""
    ended, folder, pattern = threading.Event(), _folder(), f"{_name(run.turn)}-*"

    def listen() -> None:
        stored = None
        while not ended.wait(_POLL_SECONDS):
            with suppress(StudioError, OSError):  # The turn goes on. If the disk is at fault, its end says so.
                if run.turn.by_coder and run.turn != stored:
                    store(stored := deepcopy(run.turn))
                for file in sorted(folder.glob(pattern)):
                    message = file.read_text(encoding="utf-8")
                    file.unlink()
                    if message == _CANCEL:
                        run.cancel()
                    else:
                        permissions.answer(*message.split("\n", 1))

    listener = threading.Thread(target=listen, name="design-studio-relay", daemon=True)
    listener.start()
    try:
        yield
    finally:
        ended.set()
        listener.join()


def _send(turn: Turn, message: str) -> None:
    replace_file(_folder() / f"{_name(turn)}-{secrets.token_hex(4)}", message.encode())


def _folder() -> Path:
    """Not in the workspace, where an agent that may edit files could approve its own commands."""
    return settings.home() / "relay"


def _name(turn: Turn) -> str:
    return hashlib.sha256(turn.id.encode()).hexdigest()[:32]
