"""Streams the shared terminal to the views, once one has opened it."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...core.session.throttle import Throttle
from .terminal import Cells, Terminal, TerminalState

MESSAGE_CHARACTERS = 48_000


@dataclass(frozen=True)
class TerminalChanged(Event):
    """`number` counts messages, and is 0 where the output starts afresh. `skipped` output came too fast to show."""

    number: int
    skipped: bool
    text: str
    state: TerminalState
    kind: Literal["terminal"] = "terminal"


class TerminalPanel(SessionPart):
    events = (TerminalChanged,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._throttle = Throttle(self._send)
        self._terminal: Terminal | None = None
        self._watching = ExitStack()
        self._afresh = True
        self._number = self._position = 0

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        until_closed.callback(self._stop)

    def send_state(self) -> None:
        self._afresh = True
        if self._terminal:
            self._throttle.poke()

    @operation("terminal_open", "host", via=WIDGET)
    def open(self, rows: Cells, columns: Cells) -> None:
        """Start the shell if need be, and send its output from the start."""
        terminal = self.session.scope.design.part(Terminal)
        terminal.resize(rows, columns)
        terminal.console.start()
        if self._terminal is None:
            self._terminal = terminal
            self._watching.callback(terminal.console.changed.connect(self._throttle.poke))
        self.send_state()

    def _stop(self) -> None:
        self._terminal = None
        self._watching.close()

    def _send(self) -> bool:
        if (terminal := self._terminal) is None:
            return False
        if self._afresh:
            self._afresh, self._number, self._position = False, 0, 0
        text, end = terminal.console.since(self._position)
        start, sent = end - len(text), text[:MESSAGE_CHARACTERS]
        self.session.send(TerminalChanged(self._number, start > self._position, sent, terminal.state))
        self._number, self._position = self._number + 1, start + len(sent)
        return self._position < end
