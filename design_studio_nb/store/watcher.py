"""Notices edits from any editor: at once through the system's events, and by polling for network disks."""

import atexit
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The documented backend of `watchfiles.watch`, which unlike it takes a new step and timeout for each wait.
from watchfiles._rust_notify import RustNotify

from ..errors import StudioError
from ..signals import Signal
from .folder import Folder
from .half_written import JUDGED_SUFFIXES, looks_cut_short
from .paths import EDIT_REQUEST, RECORD
from .repository import Delta, difference

VIEWED_STEP_MS = 2
RELAXED_STEP_MS = 50
"""How often the system's events are collected while a view is showing, and while none is."""
SNAPSHOT_SECONDS = 0.05
CUT_SHORT_SECONDS = 0.5
"""How long a file that looks cut short must stay the same before it is believed."""
POLL_SECONDS = 1.0
POLL_SHARE = 0.004
"""The share of one core that polling may use. A large design is polled less often."""


class _Events:
    """The system's events under a folder. Where there are none to be had, it only waits."""

    def __init__(self, root: str, enabled: bool) -> None:
        self.wake = threading.Event()
        self.stopped = False
        self._root = root
        self._notify: RustNotify | None = None
        if enabled:
            with suppress(OSError, RuntimeError):  # Out of system watches, polling alone finds every edit.
                self._notify = RustNotify([root], False, False, 0, True, True)

    def wait(self, seconds: float, step_ms: int) -> set[str]:
        """The paths that changed, or none once the time is up or `wake` is set."""
        changes: set[tuple[int, str]] | str = set()
        if self._notify is None:
            self.wake.wait(seconds)
        else:
            try:
                changes = self._notify.watch(step_ms, step_ms, max(1, int(seconds * 1000)), self.wake)
            except (OSError, RuntimeError):
                self.close()
        self.wake.clear()
        if isinstance(changes, str):
            return set()
        return {path[len(self._root) + 1 :].replace(os.sep, "/") for _, path in changes}

    def stop(self) -> None:
        self.stopped = True
        self.wake.set()

    def close(self) -> None:
        if self._notify:
            self._notify.close()
        self._notify = None


class Watcher:
    """One per folder, running while anyone is inside `watching()`."""

    def __init__(self, folder: Folder, system_events: bool = True) -> None:
        self._system_events = system_events
        self.trouble: Signal[StudioError | None] = Signal()
        """Why the folder cannot be followed, and None once it can again."""
        self.side_file_changed: Signal[str] = Signal()
        """A file outside history changed: the design's record or its parked requests."""
        self._folder = folder
        self._users = 0
        self._viewers: set[object] = set()
        self._lock = threading.Lock()
        self._events: _Events | None = None
        self._doubted: Delta = {}
        self._failure: str | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._events is None:
                self._events = _Events(str(self._folder.root), self._system_events)
                threading.Thread(
                    target=self._run, args=[self._events], name="design-studio-watcher", daemon=True
                ).start()
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users and self._events:
                    self._events.stop()
                    self._events = None

    @property
    def step_ms(self) -> int:
        return VIEWED_STEP_MS if self._viewers else RELAXED_STEP_MS

    def set_viewed(self, viewer: object, viewed: bool) -> None:
        """Say whether someone is looking at the folder. While nobody is, watching is slower and cheaper."""
        (self._viewers.add if viewed else self._viewers.discard)(viewer)
        if events := self._events:
            events.wake.set()

    def _run(self, events: _Events) -> None:
        thread = threading.current_thread()

        def finish() -> None:  # A thread that returns from Rust while Python is exiting aborts the process.
            events.stop()
            thread.join(1)

        atexit.register(finish)
        try:
            self._follow(events)
        finally:
            events.close()
            atexit.unregister(finish)

    def _follow(self, events: _Events) -> None:
        side_files: set[str] = set()
        due = time.monotonic() + POLL_SECONDS
        while not events.stopped:
            paths = events.wait(max(0, due - time.monotonic()), self.step_ms)
            if events.stopped:
                return
            side_files |= paths & {RECORD, EDIT_REQUEST}
            if tracked := set(filter(self._folder.tracks, paths)):
                self._announce(tracked)
                due = time.monotonic() + SNAPSHOT_SECONDS
            elif paths and not self._doubted:
                due = min(due, time.monotonic() + SNAPSHOT_SECONDS)
            if time.monotonic() >= due:
                while side_files:
                    self.side_file_changed.emit(side_files.pop())
                pause = self._record()
                due = time.monotonic() + pause

    def _announce(self, paths: set[str]) -> None:
        """Show at once the files that are plainly whole. The others wait for the snapshot."""
        if whole := [path for path in paths if path.lower().endswith(JUDGED_SUFFIXES) and not self._cut_short(path)]:
            with self._reporting():
                self._folder.announce(whole)

    def _record(self) -> float:
        """Snapshot outside edits, unless one may be half of a save. Returns the seconds until the next look."""
        folder, started = self._folder, time.thread_time()
        doubted, self._doubted = self._doubted, {}
        with self._reporting():
            if not folder.is_recorded():
                edits = difference(folder.listing(folder.head()), folder.scan())
                cut_short = {path: blob for path, blob in edits.items() if self._cut_short(path)}
                if cut_short.items() - doubted.items():
                    self._doubted = cut_short
                    return CUT_SHORT_SECONDS
                folder.sync()
        return min(10.0, max(POLL_SECONDS, (time.thread_time() - started) / POLL_SHARE))

    def _cut_short(self, path: str) -> bool:
        try:
            return looks_cut_short(path, self._folder.read(path))
        except StudioError:  # The snapshot says why it cannot be read.
            return True

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        failure = None
        try:
            yield
        except StudioError as error:
            failure = error
        if (message := str(failure) if failure else None) != self._failure:
            self._failure = message
            self.trouble.emit(failure)
