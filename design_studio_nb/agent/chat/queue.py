"""Lets one turn at a time run on a design, in any process."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from .storage import try_lock

if TYPE_CHECKING:
    from .run import Run

_RETRY_SECONDS = 0.1


class TurnQueue:
    def __init__(self, lock_file: Path) -> None:
        self.runs: list[Run] = []
        """The turns of this process that are running or queued, oldest first."""
        self._lock_file = lock_file
        self._claims: dict[Run, FileLock] = {}
        self._joining = threading.Lock()

    def join(self, run: "Run", may_wait: bool) -> bool:
        """Add a run, and say whether it can start now. One that cannot and may not wait is left out."""
        with self._joining:
            starts = not self.runs and self._claim_for(run)
            if starts or may_wait:
                self.runs.append(run)
            return starts

    def wait_for_turn(self, run: "Run") -> bool:
        """Block until the run may start. Return False if it was cancelled."""
        while run not in self._claims and not run.cancelled.wait(_RETRY_SECONDS):
            if self.runs[0] is run:
                self._claim_for(run)
        return not run.cancelled.is_set()

    def leave(self, run: "Run") -> None:
        if claim := self._claims.pop(run, None):
            claim.release()
        self.runs.remove(run)

    def is_busy(self) -> bool:
        """Whether a turn is running on the design, here or in another process."""
        if claim := try_lock(self._lock_file):
            claim.release()
        return claim is None

    def _claim_for(self, run: "Run") -> bool:
        if claim := try_lock(self._lock_file):
            self._claims[run] = claim
        return claim is not None
