"""A connection that stays alive and comes back by itself."""

import atexit
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ...errors import StudioError, UnavailableError
from ..screen import Screen
from .target import Action, ConnectionLostError, NoAnswerError, Target, Verb

T = TypeVar("T")

PING_SECONDS = 20.0


@contextmanager
def _unless_lost() -> Iterator[None]:
    """Pass over a lost connection, which the next call opens again. A server that hangs is reported."""
    try:
        yield
    except NoAnswerError:
        raise
    except ConnectionLostError:
        pass


class Link:
    """It closes itself once `wanted` says no, which is how a disconnect in another process reaches it."""

    def __init__(self, target: Target, wanted: Callable[[], bool]) -> None:
        self.target = target
        self.up = False
        self.doing: Verb | None = None
        """The action that is under way."""
        self._may_reopen = True
        self._wanted = wanted
        self._turn = threading.RLock()
        self._closed = threading.Event()
        atexit.register(self.close)
        threading.Thread(target=self._keep_alive, name="design-studio-app", daemon=True).start()

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def open(self, launch: bool = False, then: Callable[[], None] = lambda: None) -> None:
        """`then` runs before `wanted` is next asked."""
        with self._turn:
            if not self.up and not self.closed:
                if not self._may_reopen:
                    raise UnavailableError("The connection is being changed. Try again once that is done.")
                self.target.open(launch)
                self.up = True
            if self.closed:
                self.target.close()
                raise UnavailableError("The app was disconnected. Connect again to go on.")
            then()

    @contextmanager
    def not_reopening(self) -> Iterator[None]:
        """For while its successor opens. A device takes one session, so each would end the other's."""
        self._may_reopen = False
        try:
            yield
        finally:
            self._may_reopen = True

    def read(self) -> Screen:
        with self._turn:
            if self.up:
                with _unless_lost():
                    return self._use(self.target.read)
            return self._use(self.target.read)

    def act(self, action: Action) -> str:
        """Never repeated, since the first attempt may have arrived. A dead connection is replaced beforehand."""
        if action.verb not in self.target.verbs:
            can = f"It can {', '.join(self.target.verbs)}." if self.target.verbs else "It is read-only: use the phone."
            raise UnavailableError(f"{self.target.title} cannot {action.verb}. {can}")
        with self._turn:
            with _unless_lost():
                if self.up:
                    self._use(self.target.ping)
            self.doing = action.verb
            try:
                return self._use(lambda: self.target.act(action))
            finally:
                self.doing = None

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self.target.close()
        self.up = False

    def _use(self, call: Callable[[], T]) -> T:
        with self._turn:
            self.open()
            try:
                return call()
            except ConnectionLostError:
                self.up = False
                raise

    def _keep_alive(self) -> None:
        while not self._closed.wait(PING_SECONDS):
            # The next call that someone waits for meets the same fault, and reports it.
            with suppress(StudioError), self._turn:
                if self._wanted():
                    self._use(self.target.ping)
                else:
                    self.close()
