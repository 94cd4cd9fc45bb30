"""What both widgets share: the translation between comm messages and a session."""

import logging
import threading
import time
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Literal

from ..errors import InvalidInputError, StudioError
from .outbox import Outbox
from .view_traits import ViewTraits

if TYPE_CHECKING:
    from ..core.session.events import Event

_RESEND_PAUSES = (0.3, 0.7, 2.0, 5.0)
_GATHER_SECONDS = 0.1
"""How long the replies to calls that came together wait for one another."""


def sized(height: int | Literal["window"] | None) -> dict[str, Any]:
    """The traits that give a widget its height."""
    if height == "window":
        return {"_dom_classes": ["design-studio-window"]}
    if height is not None and (isinstance(height, bool) or not isinstance(height, int) or height <= 0):
        raise InvalidInputError(f'height must be a number of pixels or "window", not {height!r}.')
    return {"layout": {"height": f"{height}px"}} if height else {}


class SessionWidget(ViewTraits):
    """A subclass sets `_session` before it calls this constructor."""

    _displayed = False

    def __init__(self, **traits: Any) -> None:
        self._outbox = Outbox(lambda message: self.send(message))
        super().__init__(**traits)
        self._slow: dict[str, Future[None]] = {}
        self._showing: set[str] = set()
        self.on_msg(self._receive)

    def _send_event(self, event: "Event") -> None:
        if self._displayed or self._session.view_appeared.is_set():
            self._outbox.send({"event": event.dump()})

    def _receive(self, _: object, message: Any, _buffers: object) -> None:
        calls = message.get("calls") if isinstance(message, dict) else None
        if not isinstance(calls, list):
            self._dispatch(message)
            return
        deadline = time.monotonic() + _GATHER_SECONDS
        with self._outbox.gathering(_GATHER_SECONDS):
            for worker in [worker for worker in map(self._dispatch, calls) if worker]:
                worker.join(deadline - time.monotonic())

    def _dispatch(self, message: Any) -> threading.Thread | None:
        """Gives the thread that works on a slow call."""
        if isinstance(message, dict) and isinstance(message.get("view"), str):
            (self._showing.add if message.get("showing") else self._showing.discard)(message["view"])
            self._session.set_viewed(bool(self._showing))
        elif isinstance(message, dict) and isinstance(message.get("id"), str):
            entry = self._session.workspace.operations().get(str(message.get("op")))
            if message.get("cancel"):
                if stop := self._slow.pop(message["id"], None):
                    stop.set_result(None)
            elif entry and entry.slow and self._session.may(entry.name):
                self._outbox.send({"id": message["id"], "started": True})
                work = (message, self._slow.setdefault(message["id"], Future()))
                worker = threading.Thread(target=self._answer_slowly, args=work, name="design-studio-call", daemon=True)
                worker.start()
                return worker
            else:
                self._answer(message)
        return None

    def _answer_slowly(self, message: dict[str, Any], stop: Future[None]) -> None:
        from ..cancellation import cancel_token

        cancel_token.set(stop)
        self._answer(message)
        self._slow.pop(message["id"], None)

    def _answer(self, message: dict[str, Any]) -> None:
        reply: dict[str, Any] = {"id": message["id"]}
        try:
            reply["result"] = self._session.call(message.get("op"), message.get("args", {}))
        except Exception as error:  # A failure is a reply too, or the view would wait for ever.
            if not isinstance(error, StudioError):
                logging.getLogger(__name__).exception("The operation %s failed", message.get("op"))
            reply["error"] = {"type": type(error).__name__, "message": str(error)}
        self._outbox.send(reply)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if not self._displayed:
            self._displayed = True
            threading.Thread(target=self._send_state_unasked, name="design-studio-first-state", daemon=True).start()
        return super()._repr_mimebundle_(**kwargs)

    def _send_state_unasked(self) -> None:
        # Under Run All a view's hello waits behind every later cell, but what a thread sends arrives at once.
        for pause in _RESEND_PAUSES:
            if self._session.view_appeared.wait(pause):
                return
            self._session.send_state()

    def close(self) -> None:
        """Stop watching, end the preview's grant and remove the views. A running turn finishes on its own."""
        if hasattr(self, "comm") and hasattr(self, "_session"):
            self._session.close()
            super().close()
