"""Keeps a stream of events under Jupyter's message rate limit."""

import threading
import time
from collections.abc import Callable

PAUSE_SECONDS = 0.04


class Throttle:
    """Calls `send` soon after each poke, at most 25 times a second, on a thread that lives only while there is work.

    `send` returns True if it has more to send.
    """

    def __init__(self, send: Callable[[], bool | None]) -> None:
        self._send = send
        self._lock = threading.Lock()
        self._due = self._running = False

    def poke(self, _: object = None) -> None:
        with self._lock:
            self._due = True
            if not self._running:
                self._running = True
                threading.Thread(target=self._work, name="design-studio-pace", daemon=True).start()

    def _work(self) -> None:
        while self._take():
            try:
                if self._send():
                    self.poke()
            except BaseException:
                self._running = False
                raise
            time.sleep(PAUSE_SECONDS)

    def _take(self) -> bool:
        with self._lock:
            self._running, self._due = self._due, False
            return self._running
