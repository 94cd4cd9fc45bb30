"""The shared terminal's state: its shell, what it has printed, and who is driving."""

import re
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from ...agent.chat.turn import Permission
from ...signals import Condition, Signal
from .command import ShellCommand
from .shell import Shell

IDLE_SECONDS = 60.0
KEPT_CHARACTERS = 256_000
MAX_SHARED = 10
SETTLE_SECONDS = 0.08

Driver = Literal["person", "agent", "nobody"]

# What a terminal sends unasked or in answer to a program: its kind, the cursor's place, colours, focus.
_REPORTS = re.compile(r"(?:\x1b(?:\[[?>]?[\d;]*(?:[cRnt]|\$y)|\[[IO]|[\]P][^\x07\x1b]*(?:\x07|\x1b\\)))+")


class Console:
    """Everything here changes under `condition`. Listeners are called under it too, so they must not wait."""

    def __init__(self, folder: Callable[[], Path]) -> None:
        self.folder = folder
        self.condition = Condition()
        self._secrets: dict[str, str] = {}
        """The name of each secret that the shell has exported, by its value."""
        self.changed: Signal[None] = Signal()
        self.commanded: Signal[ShellCommand] = Signal()
        """A command has started or is over."""
        self.shell: Shell | None = None
        self.size = (24, 100)
        self.sharing = False
        self.shared: deque[ShellCommand] = deque(maxlen=MAX_SHARED)
        self.person_drives = False
        self.half_typed = False
        self.prompts = 0
        self.holder: ShellCommand | None = None
        """The agent's command whose turn it is, from its approval to its end."""
        self.queue: list[ShellCommand] = []
        self.question: Permission | None = None
        self.muted = False
        """While the shell is being handed a command, which it would echo."""
        self._prompting = False
        self._touched = 0.0
        self._own: ShellCommand | None = None
        self._own_shared = False
        self._text, self._count = "", 0

    @property
    def driver(self) -> Driver:
        return "person" if self.person_drives else "agent" if self.holder else "nobody"

    @property
    def at_prompt(self) -> bool:
        return self._prompting and self.shell is not None

    @property
    def occupied(self) -> bool:
        """A program is running, and not just the shell's start-up files."""
        return self.shell is not None and self.prompts > 0 and not self._prompting

    @property
    def ready(self) -> bool:
        """At its prompt, and for long enough that a line which the person typed ahead would have started."""
        settled = self._prompting and time.monotonic() - self._touched > SETTLE_SECONDS
        return settled and self.shell is not None and self.shell.in_foreground

    def start(self) -> Shell:
        with self.condition:
            if self.shell is None:
                self._prompting, self.half_typed, self.prompts = False, False, 0
                self.shell = Shell(self.folder(), self.size, self)
                self.notify()
            return self.shell

    def since(self, position: int) -> tuple[str, int]:
        """What is still kept of the output from a position on, and the position of its end."""
        with self.condition:
            return self._text[max(len(self._text) - (self._count - position), 0) :], self._count

    def type(self, text: str) -> None:
        with self.condition:
            if _REPORTS.fullmatch(text):
                if self.shell and not self.shell.in_foreground:
                    self.shell.write(text)
                return
            shell = self.start()
            self.take_over()
            shell.write(text)
            self.half_typed = not text.endswith(("\r", "\n", "\x03"))
            # Pasted lines wait at the prompt for Enter.
            if self._prompting and re.search("[\r\n]", text) and not text.startswith("\x1b[200~"):
                self._begin_own()
            self.notify()

    def take_over(self) -> None:
        with self.condition:
            if not self.person_drives:
                for command in self.queue:
                    self.preempt(command)
            self.person_drives, self._touched = True, time.monotonic()
            if (held := self.holder) and held.outcome is None and not self.preempt(held):
                held.note = "The person took over the terminal while it ran."
            self.notify()

    def hand_back(self) -> None:
        with self.condition:
            self.person_drives = False
            self.notify()

    def preempt(self, command: ShellCommand) -> bool:
        return self.withdraw(command, "preempted", "The person took over the terminal first. Send it again if need be.")

    def withdraw(self, command: ShellCommand, outcome: Literal["preempted", "cancelled"], note: str) -> bool:
        """End a command that has not started. False if it has."""
        offered = command is self.holder and self.muted
        if command.executed or (offered and self.shell and not self.shell.withdraw()):
            return False
        if offered:
            self.muted = False
        if command.outcome is None:
            command.outcome, command.note = outcome, note
        return True

    def notify(self) -> None:
        self.condition.notify_all()
        self.changed.emit(None)

    def printed(self, text: str) -> None:
        with self.condition:
            if text and not self.muted:
                if command := self._running() or self._own:
                    command.add_output(text)
                self._show(text)

    def marked(self, kind: str, status: str, entry: str) -> None:
        with self.condition:
            if kind == "agent" and (held := self.holder):
                held.executed, self.muted, self._prompting, self._own = True, False, False, None
                held.hidden = {**self._secrets, **held.hidden}
                lines = held.text.replace("\n", "\r\n")
                self._show(f"\x1b[?2004l\r\x1b[2K\x1b[1;35magent ❯\x1b[0;1m {lines}\x1b[0m\r\n")
                self.commanded.emit(held)
            elif kind == "secret":
                name, _, value = entry.partition("=")
                self._secrets[value.replace("\r\n", "\n").strip()] = name
            elif kind == "start" and not self.muted:
                self._begin_own()
            elif kind == "prompt":
                self._finish(int(status), entry)
                self._prompting, self._touched = True, time.monotonic()
                self.prompts += 1
            self.notify()

    def ticked(self) -> None:
        with self.condition:
            if self.person_drives and self._prompting and time.monotonic() - self._touched >= IDLE_SECONDS:
                self.hand_back()

    def ended(self) -> None:
        with self.condition:
            self.shell, self.muted, self.person_drives, self._own = None, False, False, None
            if (held := self.holder) and held.outcome is None:
                held.outcome, held.note = "stopped" if held.executed else "cancelled", "The shell ended."
            self._show("\r\n")
            self.notify()

    def _running(self) -> ShellCommand | None:
        held = self.holder
        return held if held and held.executed and held.outcome is None else None

    def _begin_own(self) -> None:
        self._prompting, self._own, self._own_shared = False, ShellCommand("", "person", executed=True), self.sharing

    def _finish(self, status: int, entry: str) -> None:
        own, self._own = self._own, None
        if held := self._running():
            held.status, held.outcome = status, "finished"
        # There is no entry for an empty line, or for one that starts with a space to stay private.
        elif own and self.prompts and entry:
            own.text, own.status, own.outcome = re.sub(r"^\s*\d+\*?\s+", "", entry), status, "finished"
            own.hidden = dict(self._secrets)
            if self.sharing and self._own_shared:
                self.shared.append(own)
            self.commanded.emit(own)

    def _show(self, text: str) -> None:
        self._text, self._count = (self._text + text)[-KEPT_CHARACTERS:], self._count + len(text)
        self.changed.emit(None)
