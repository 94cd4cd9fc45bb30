"""Tells open panels that the stored state which they show has changed, whoever changed it."""

import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ... import settings
from ...store.workspace_dir import FOLDER_NAME
from ..designs.library import recent_workspaces
from ..operations.declaration import WIDGET, operation
from .events import Event
from .part import SessionPart
from .session import Session

Topic = Literal[
    "designs", "other_designs", "chats", "names", "deck", "workflows", "settings", "usage", "skins", "presets", "styles"
]

_DESIGNS = (
    "[a-z0-9]*/_studio/design.json",
    "_studio/history.git/refs/designs/*",
    "_studio/trash",
    "_studio/exported/*",
)
_IN_WORKSPACE: dict[Topic, tuple[str, ...]] = {
    "designs": ("[a-z0-9]*/", *_DESIGNS),
    "chats": ("_studio/chats/*/",),
    "names": ("_studio/names/*",),
    "deck": ("deck.json", "_studio/deck.id"),
    "workflows": ("*.workflow.json",),
}
_IN_HOME: dict[Topic, str] = {
    "settings": "settings.json",
    "usage": "usage/*",
    "skins": "skins/*",
    "presets": "presets/*",
    "styles": "styles/*",
}
_PAUSE_SECONDS = 0.5
_SHARE_OF_A_CORE = 0.02


@dataclass(frozen=True)
class StoredChanged(Event):
    """How often each topic has changed while it was followed."""

    changes: dict[str, int]
    kind: Literal["stored"] = "stored"


class StoredState(SessionPart):
    """Compares file sizes and times, but only for topics that a panel follows and while a view is on a screen."""

    events = (StoredChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._lock = threading.Lock()
        self._followers: Counter[Topic] = Counter()
        self._seen: dict[Topic, object] = {}
        self._changes: Counter[str] = Counter()
        self._viewed = self._polling = False
        self._due = threading.Event()
        session.listen_always(session.called, lambda _: self._due.set())  # A person's own change shows at once.

    @operation("follow", "edit", via=WIDGET)
    def follow(self, topic: Topic, following: bool = True) -> None:
        """Start or stop hearing of changes to a kind of stored state."""
        with self._lock:
            self._followers = +(self._followers + Counter({topic: 1 if following else -1}))
            if topic not in self._followers:
                self._seen.pop(topic, None)
            elif topic not in self._seen:
                self._seen[topic] = self._fingerprint(topic)
        self.viewed(self._viewed)

    def _check(self) -> None:
        with self._lock:
            now = {topic: self._fingerprint(topic) for topic in self._seen}
            if changed := [topic for topic in now if now[topic] != self._seen[topic]]:
                self._seen = now
                self._changes.update(changed)
                self.send_state()

    def send_state(self) -> None:
        if self._changes:
            self.session.send(StoredChanged(dict(self._changes)))

    def viewed(self, viewed: bool) -> None:
        with self._lock:
            self._viewed = viewed
            if viewed and self._seen and not self._polling:
                self._polling = True
                threading.Thread(target=self._poll, name="design-studio-stored-state", daemon=True).start()

    def _poll(self) -> None:
        while self._still_needed():
            self._due.clear()
            started = time.thread_time()
            self._check()
            self._due.wait(max(_PAUSE_SECONDS, (time.thread_time() - started) / _SHARE_OF_A_CORE))

    def _still_needed(self) -> bool:
        with self._lock:
            self._polling = self._viewed and bool(self._seen)
            return self._polling

    def _fingerprint(self, topic: Topic) -> object:
        root, found = self.session.workspace.root, set()
        if topic == "other_designs":
            places = [(Path(path, FOLDER_NAME), pattern) for path in recent_workspaces() for pattern in _DESIGNS]
        elif topic in _IN_HOME:
            places = [(settings.home(), _IN_HOME[topic])]
        else:
            places = [(root, pattern) for pattern in _IN_WORKSPACE[topic]]
        for folder, pattern in places:
            with suppress(OSError):  # A file went just now, which the next look sees.
                for path in folder.glob(pattern):
                    status = path.lstat()
                    found.add((path, status.st_mtime_ns, status.st_size, status.st_ino))
        return found
