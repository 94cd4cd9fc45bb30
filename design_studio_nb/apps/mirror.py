"""Keeps the views' picture of a running app up to date."""

import threading

from ..core.session.session import Session
from ..errors import StudioError
from ..signals import Lock
from .app import App
from .events import AppFrame, AppJob, AppState
from .navigation import Destination
from .node import Bounds
from .screen import Screen
from .targets.connections import SavedConnections

SHOWN_LOG_CHARACTERS = 20_000
SOURCE_SECONDS = 2
"""How often the project is searched for edits while something is selected."""


class Mirror:
    """It sends a frame or a state only if it differs from the one sent last."""

    def __init__(self, app: App, session: Session) -> None:
        self._app, self._session = app, session
        self._reading = threading.Lock()
        self._sending = Lock()
        self._read_error: str | None = None
        self._sent: AppState | None = None
        self._sent_frame: str | None = None
        self._compared: object = None
        """The screen, baseline and connection that `_changes` and `_screens` were worked out for."""
        self._changes: list[Bounds] | None = None
        self._screens: list[Destination] = []

    def poll(self, everything: bool) -> None:
        """Refresh on a worker. With `everything`, what was sent before is sent again."""
        if everything:
            self._sent = self._sent_frame = None
        threading.Thread(target=self._poll, name="design-studio-mirror", daemon=True).start()

    def refresh(self, read: bool = True) -> None:
        """Read the app's screen, and send what has changed."""
        try:
            if read and self._app.saved.active:
                self._app.screen()
            self._read_error = None
        except StudioError as error:
            self._read_error = str(error)
        self.send()

    def send(self) -> None:
        with self._sending:
            if self._app.design is not self._session.design:
                return
            screen = self._app.latest if self._app.saved.active else None
            if screen and screen.id != self._sent_frame:
                self._sent_frame = screen.id
                self._session.send(AppFrame.of(screen))
            self._send_if_new(self._state(screen))

    def _poll(self) -> None:
        reads = self._reading.acquire(blocking=False)
        try:
            # A slow device must not hold up the form, a build's log or the news that it is slow.
            if self._sent is None or not reads or self._app.doing:
                self.send()
            if reads:
                self.refresh()
        except StudioError as error:
            # The panel falls back on its empty form. Polls repeat, so the cause is reported once.
            with self._sending, self._session.reporting():
                if self._send_if_new(AppState(self._app.design.id, SavedConnections(), trouble=str(error))):
                    raise
        finally:
            if reads:
                self._reading.release()

    def _send_if_new(self, state: AppState) -> bool:
        if is_new := state != self._sent:
            self._sent = state
            self._session.send(state)
        return is_new

    def _state(self, screen: Screen | None) -> AppState:
        app, saved, job = self._app, self._app.saved, self._app.job
        if self._compared != (compared := (screen and screen.id, app.baseline and app.baseline.id, saved)):
            self._changes = app.changes(screen) if screen and app.baseline else None
            self._screens = app.screens(screen) if screen and not screen.intruder else []
            self._compared = compared
        selection, pins = app.selection_and_pins(SOURCE_SECONDS)
        return AppState(
            design=app.design.id,
            saved=saved,
            connected=app.connected,
            verbs=list(app.verbs),
            frame=screen.id if screen else None,
            trouble=(self._read_error or app.stall) if saved.active else None,
            doing=app.doing,
            warning=screen.warning if screen else None,
            selection=selection,
            pins=pins,
            changes=self._changes,
            screens=self._screens,
            job=AppJob(job.status, job.built, job.log[-SHOWN_LOG_CHARACTERS:], job.error) if job else None,
        )
