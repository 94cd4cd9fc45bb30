"""Lets whoever asked for slow work call it off, from another thread."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar

from .errors import UnavailableError

T = TypeVar("T")

cancel_token: ContextVar[Future[None] | None] = ContextVar("cancel_token", default=None)
"""It gets a result once the caller on this thread no longer wants an answer."""


def cancellable(work: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
    """The same work, for any loop, but it stops when this thread's caller calls it off."""
    return _until(stop, work) if (stop := cancel_token.get()) else work


def run_apart(work: Coroutine[Any, Any, T]) -> T:
    """Wait for cancellable work on a loop of its own, since a kernel's thread already runs one."""
    with ThreadPoolExecutor(1) as worker:
        return worker.submit(asyncio.run, cancellable(work)).result()


async def _until(stop: Future[None], work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.ensure_future(work)

    def cancel(_: object) -> None:
        with suppress(RuntimeError):  # The work is over and its loop is closed.
            task.get_loop().call_soon_threadsafe(task.cancel)

    stop.add_done_callback(cancel)
    try:
        return await task
    except asyncio.CancelledError:
        if stop.done():
            raise UnavailableError("It was cancelled.") from None
        raise
