"""Holds Ctrl+C and Jupyter's stop button back while stopping would leave something half done.

Python raises `KeyboardInterrupt` between any two instructions, even on the way into a `finally` block or out of a
lock, and a kernel lives on afterwards. While interrupts are held, one is raised only by `check` or when the hold ends.
"""

import operator
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType

WAIT_SECONDS = 0.05
"""How long a wait may block before it calls `check`."""

is_none = partial(operator.is_, None)
"""For pydantic's `exclude_if`. An interrupt could land in a lambda, which pydantic reports as its own error."""


class _ThreadState(threading.local):
    """Only the main thread is ever interrupted, so the others never have a handler."""

    depth = 0
    handler: Callable[[int, FrameType | None], object] | None = None
    pending = False


_thread = _ThreadState()


def _note(_number: int, _frame: FrameType | None) -> None:
    _thread.pending = True


def hold() -> None:
    """Start a hold. Holds nest, and each needs its `release`."""
    if not _thread.depth:
        _thread.handler, _thread.pending = None, False
        # The handler is looked up each time, because a kernel changes it around every message.
        if threading.current_thread() is threading.main_thread() and callable(found := signal.getsignal(signal.SIGINT)):
            _thread.handler = found
            signal.signal(signal.SIGINT, _note)
    _thread.depth += 1


def release() -> None:
    _thread.depth -= 1
    if not _thread.depth and _thread.handler:
        signal.signal(signal.SIGINT, _thread.handler)
        check()


@contextmanager
def held() -> Iterator[None]:
    hold()
    try:
        yield
    finally:
        release()


def check() -> None:
    """Raise an interrupt that was held back. Waits and long work call this where an error would be safe too."""
    if _thread.pending and _thread.handler:
        _thread.pending = False
        _thread.handler(signal.SIGINT, None)
