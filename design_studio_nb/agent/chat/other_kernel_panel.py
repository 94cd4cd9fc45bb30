"""Follows a turn that another process is running, such as the kernel that the app had before a reload."""

import threading
from contextlib import ExitStack

from ...core.design import BaseDesign
from ...core.session.part import SessionPart
from .chat import Chat
from .chat_panel import ChatPanel
from .turn import Turn

_POLL_SECONDS = 0.5
_FOLLOWED_TURNS = 10


class OtherKernelPanel(SessionPart):
    """No signal crosses processes, so the stored turn is read again until it has ended."""

    _closed: threading.Event
    _follower: threading.Thread | None = None

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self._closed, self._follower = threading.Event(), None
        until_closed.callback(self._closed.set)

    def send_state(self) -> None:
        design = self.session.design
        following = self._follower and self._follower.is_alive()
        if design and self.session.may("turns") and not following and _running_elsewhere(design.part(Chat)):
            self._follower = threading.Thread(
                target=self._follow, args=(design.part(Chat), self._closed), name="design-studio-follow", daemon=True
            )
            self._follower.start()

    def _follow(self, chat: Chat, closed: threading.Event) -> None:
        with self.session.reporting():
            shown = _running_elsewhere(chat)
            self.session.part(ChatPanel).send_state()
            while shown and not closed.wait(_POLL_SECONDS):
                if (running := _running_elsewhere(chat)) != shown:
                    shown = running
                    self.session.part(ChatPanel).send_state()


def _running_elsewhere(chat: Chat) -> list[Turn]:
    turns, own = chat.turns(limit=_FOLLOWED_TURNS), {run.turn.id for run in list(chat.runs)}
    return [item.turn for item in turns if item.turn.status in ("running", "queued") and item.turn.id not in own]
