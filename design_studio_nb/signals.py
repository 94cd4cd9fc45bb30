"""Tells listeners that something happened, from any thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from . import interrupts

T = TypeVar("T")


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self.locks_held = 0
        self.postponed: deque[Callable[[], None]] = deque()


_thread = _ThreadState()


class Lock:
    """A re-entrant lock that postpones its thread's signals and interrupts until it has released every such lock.

    The wait for it can be interrupted, and long work under it calls `interrupts.check`.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        interrupts.hold()
        try:
            while not self._lock.acquire(timeout=interrupts.WAIT_SECONDS):
                interrupts.check()
        except BaseException:
            interrupts.release()
            raise
        _thread.locks_held += 1

    def __exit__(self, *_: object) -> None:
        _thread.locks_held -= 1
        self._lock.release()
        try:
            interrupts.release()
        finally:
            _deliver_postponed()


class Condition(Lock):
    """A `Lock` that can be waited on. Wait in a loop that tests for what is awaited."""

    def __init__(self) -> None:
        super().__init__()
        self._condition = threading.Condition(self._lock)

    def notify_all(self) -> None:
        self._condition.notify_all()

    def wait(self, timeout: float) -> None:
        if _thread.postponed and _thread.locks_held == 1:
            _thread.locks_held = 0
            self._lock.release()
            try:
                _deliver_postponed()  # Listeners must hear of the state before the wait, not after it.
            finally:
                self._lock.acquire()
                _thread.locks_held = 1
        else:
            self._condition.wait(timeout)
        interrupts.check()


def _deliver_postponed() -> None:
    if not _thread.locks_held and _thread.postponed:
        # A listener may take a lock itself, and must not run the listeners that come after it on the way out.
        due, _thread.postponed = _thread.postponed, deque()
        try:
            while due:
                due.popleft()()
        finally:  # After an interrupt, the rest are delivered with the next signal or lock.
            _thread.postponed.extendleft(reversed(due))


class Signal(Generic[T]):
    """Listeners run on the emitting thread once it holds no `Lock`, so they may call anything and wait for it."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def connect(self, listener: Callable[[T], object]) -> Callable[[], object]:
        """Add a listener, and return the function that removes it."""
        handle = object()
        self._listeners[handle] = listener
        return lambda: self._listeners.pop(handle, None)

    def emit(self, value: T) -> None:
        if self._listeners:
            _thread.postponed.append(partial(self._deliver, value))
            _deliver_postponed()

    def _deliver(self, value: T) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(value)
            except Exception:  # The event has happened: one broken listener must not fail it for the others.
                logging.getLogger(__name__).exception("A Design Studio listener failed")
