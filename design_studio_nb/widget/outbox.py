"""A widget's outgoing messages, which can be gathered into one.

A kernel's websocket holds a message back for 40 ms if another has just gone before it, and a second time for a third.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Message = dict[str, Any]


class Outbox:
    def __init__(self, send: Callable[[Message], None]) -> None:
        self._send = send
        self._gathered: list[Message] | None = None
        self._lock = threading.RLock()

    def send(self, message: Message) -> None:
        with self._lock:
            if self._gathered is None:
                self._send(message)
            else:
                self._gathered.append(message)

    @contextmanager
    def gathering(self, seconds: float) -> Iterator[None]:
        """What any thread sends goes as one message, when the block ends or after this time."""
        with self._lock:
            self._gathered = self._gathered or []
        timer = threading.Timer(seconds, self._flush)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            self._flush()

    def _flush(self) -> None:
        with self._lock:
            gathered, self._gathered = self._gathered, None
            if gathered:
                self._send({"messages": gathered})
