"""The one lock of a workspace."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType

from filelock import FileLock, Timeout

from ..disk import disk_errors, file_lock
from ..errors import ConflictError
from ..signals import Lock

LOCK_SECONDS = 120


class WorkspaceLock:
    """Excludes every other thread and process. It can be nested, and signals and interrupts wait for its release.

    `prepare` runs whenever this process has taken it.
    """

    def __init__(self, history: Path, prepare: Callable[[], None]) -> None:
        self.threads = Lock()
        """Excludes other threads alone and creates no file. It guards the store's own caches."""
        self._processes = FileLock(history.parent / "locks" / "history.lock", thread_local=False)
        self._objects = str(history / "objects")
        self._prepare = prepare
        self._held: list[ExitStack] = []

    def __enter__(self) -> None:
        with ExitStack() as stack:
            stack.enter_context(self.threads)
            stack.enter_context(disk_errors("save to the workspace"))
            # While `threads` is held, only this thread can be the holder of the file lock.
            if not (self._processes.is_locked or self._read_only()):
                try:
                    stack.enter_context(file_lock(self._processes, LOCK_SECONDS))
                except Timeout:
                    raise ConflictError(
                        "Another process has held the workspace's lock for two minutes. Stop it."
                    ) from None
                self._prepare()
            self._held.append(stack.pop_all())

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._held.pop().__exit__(kind, error, trace)

    def _read_only(self) -> bool:
        """Then no snapshot can be written, nor the lock's own file. Reading needs neither."""
        return not os.access(self._objects, os.W_OK) and os.path.exists(self._objects)
