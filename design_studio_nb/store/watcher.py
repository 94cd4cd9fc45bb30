"""Notices edits from any editor: at once through the system's events, and by polling for network disks."""

import os
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from watchdog import events
from watchdog.observers import Observer

from ..errors import StudioError
from ..signals import Signal
from .folder import Folder
from .paths import EDIT_REQUEST, RECORD

OPEN_FILE_SECONDS = 0.03
"""Quiet time before showing a file that its writer has not closed. Only Linux reports closing."""
EMPTY_FILE_SECONDS = 0.25
"""Quiet time before showing an empty or missing file, which is usually one half of a save."""
SNAPSHOT_SECONDS = 0.05
POLL_SECONDS = 1.0
POLL_SHARE = 0.004
"""The share of one core that polling may use. A large design is polled less often."""

_FINISHED = (events.FileClosedEvent, events.FileMovedEvent)
_EVENTS: list[type[events.FileSystemEvent]] = [
    *_FINISHED,
    events.FileModifiedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    """One per folder, running while anyone is inside `watching()`."""

    def __init__(self, folder: Folder, system_events: bool = True) -> None:
        self._system_events = system_events
        self.trouble: Signal[StudioError | None] = Signal()
        """Why the folder cannot be followed, and None once it can again."""
        self.side_file_changed: Signal[str] = Signal()
        """A file outside history changed: the design's record or its parked requests."""
        self._folder = folder
        self._users = 0
        self._lock = threading.Lock()
        self._events: queue.SimpleQueue[events.FileSystemEvent | None] = queue.SimpleQueue()
        self._failure: str | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        with self._lock:
            self._users += 1
            if self._users == 1:
                self._start()
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._events.put(None)
                    self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._events.put(event)

    def _start(self) -> None:
        self._events = queue.SimpleQueue()
        self._observer = Observer()
        self._observer.schedule(self, str(self._folder.root), recursive=True, event_filter=_EVENTS)
        if self._system_events:
            with suppress(OSError):  # Out of system watches, polling alone finds every edit.
                self._observer.start()
        threading.Thread(target=self._run, args=(self._events,), name="design-studio-watcher", daemon=True).start()

    def _run(self, inbox: "queue.SimpleQueue[events.FileSystemEvent | None]") -> None:
        unsettled: set[str] = set()
        wait = POLL_SECONDS
        while True:
            try:
                event = inbox.get(timeout=wait)
            except queue.Empty:
                unsettled.clear()
                started = time.thread_time()
                with self._reporting():
                    if not self._folder.is_recorded():
                        self._folder.sync()
                wait = min(10.0, max(POLL_SECONDS, (time.thread_time() - started) / POLL_SHARE))
                continue
            if event is None:
                return
            paths = {self._relative(path) for path in (event.src_path, event.dest_path) if path}
            if isinstance(event, (*_FINISHED, events.FileDeletedEvent)):
                for path in paths & {RECORD, EDIT_REQUEST}:
                    self.side_file_changed.emit(path)
            if not (paths := {path for path in paths if self._folder.tracks(path)}):
                wait = min(wait, EMPTY_FILE_SECONDS)
                continue
            whole = {path for path in paths if isinstance(event, _FINISHED) and self._has_content(path)}
            unsettled = (unsettled | paths) - whole
            if whole:
                with self._reporting():
                    self._folder.announce(whole)
            if not unsettled:
                wait = SNAPSHOT_SECONDS
            else:
                recent = paths - whole or list(unsettled)[:20]
                wait = OPEN_FILE_SECONDS if all(map(self._has_content, recent)) else EMPTY_FILE_SECONDS

    def _relative(self, path: str | bytes) -> str:
        return os.fsdecode(path)[len(str(self._folder.root)) + 1 :].replace(os.sep, "/")

    def _has_content(self, path: str) -> bool:
        try:
            return (self._folder.root / path).stat().st_size > 0
        except OSError:
            return False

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
