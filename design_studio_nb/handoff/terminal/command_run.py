"""Takes one of an agent's commands through the guard, its turn, approval and the shell."""

import secrets
import shlex
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from ... import settings
from ...agent.chat import permissions
from ...agent.chat.turn import Choice, NoteItem, Permission
from ...agent.models.providers import model_variables
from ...errors import StudioError
from .command import ShellCommand
from .console import Console

ANSWER_SECONDS = 20
BUSY_SECONDS = 30.0
"""How long a command waits for a running program, which may be a server that never ends."""
_POLL_SECONDS = 0.1
_CHOICES = [Choice("run", "Run", True), Choice("decline", "Decline", False)]
_BEHIND_PERSON = (
    "A program that the person started, such as a dev server, still has the terminal. "
    "They can stop it, or run it in the background or in another terminal."
)
_BEHIND_AGENT = "Your earlier command still has the terminal, which runs one at a time. Wait for it or end it."

Tell = Callable[[NoteItem | Permission | None], None]
"""Adds something to the agent's turn, or with None says that the turn has changed."""


class CommandRun:
    """It runs on a thread of its own. `done` resolves to `command`, and never to an error."""

    def __init__(
        self,
        console: Console,
        command: ShellCommand,
        folder: Path,
        timeout: float | None,
        tell: Tell,
        starting: Callable[[], object],
    ) -> None:
        self.command, self._starting = command, starting
        self.done: Future[ShellCommand] = Future()
        self.done.set_running_or_notify_cancel()
        self._console, self._folder, self._timeout, self._tell = console, folder, timeout, tell
        self._cancelled = threading.Event()
        with console.condition:
            console.queue.append(self.command)
        threading.Thread(target=self._work, name="design-studio-command", daemon=True).start()

    def wait(self, timeout: float | None = None) -> ShellCommand:
        """The command, once it is over."""
        return self.done.result(timeout)

    def cancel(self) -> None:
        """Withdraw the command, or end its process group if it has started."""
        self._cancelled.set()

    def _work(self) -> None:
        from .guard import refusal

        console, command = self._console, self.command
        try:
            withheld = model_variables(settings.load())
            if reason := refusal(command.text, self._folder, withheld):
                command.outcome, command.note = "refused", reason
            elif self._take_turn() and self._approved():
                self._starting()
                if self._hand_over(withheld):
                    self._follow()
        except (StudioError, OSError) as error:
            command.note = str(error)
        finally:
            with console.condition:
                command.outcome = command.outcome or "cancelled"
                console.queue = [other for other in console.queue if other is not command]
                if console.holder is command:
                    console.holder, console.question, console.muted = None, None, False
                console.commanded.emit(command)
                console.notify()
            self.done.set_result(command)

    def _until(self, ready: Callable[[], object], limit: Callable[[], bool] = lambda: False) -> bool:
        """Wait, under the console's lock. False if the command was withdrawn meanwhile."""
        console, command, deadline = self._console, self.command, time.monotonic() + ANSWER_SECONDS
        while command.outcome is None:
            if self._cancelled.is_set() and console.withdraw(command, "cancelled", "It was cancelled."):
                break
            if ready():
                return True
            if limit() and time.monotonic() > deadline:
                console.withdraw(command, "cancelled", "The shell did not answer. Look at the terminal, and ~/.bashrc.")
            console.condition.wait(_POLL_SECONDS)
        return False

    def _take_turn(self) -> bool:
        console, idle = self._console, time.monotonic()

        def free() -> bool:
            nonlocal idle
            console.start()
            if not console.occupied:
                idle = time.monotonic()
            elif time.monotonic() - idle > BUSY_SECONDS:
                console.withdraw(self.command, "cancelled", _BEHIND_AGENT if console.holder else _BEHIND_PERSON)
                return False
            return console.driver == "nobody" and console.queue[0] is self.command and console.ready

        if console.occupied:
            self._tell(
                NoteItem(f"A program is running in the terminal. The agent waits up to {BUSY_SECONDS:g} s for it.")
            )
        elif console.person_drives:
            self._tell(NoteItem("The person is driving the terminal. The agent waits until it is handed back."))
        with console.condition:
            console.notify()
            if not self._until(free, lambda: not console.prompts and not console.person_drives):
                return False
            console.holder = console.queue.pop(0)
            console.notify()
            return True

    def _approved(self) -> bool:
        console, command = self._console, self.command
        if not settings.load().approve_commands:
            return True
        question = Permission(secrets.token_hex(8), f"Run a command in {self._folder}", command.text, _CHOICES)
        answer = permissions.ask(question)
        self._tell(question)
        with console.condition:
            console.question = question
            console.notify()
            if self._until(answer.done) and answer.result() != "run":
                command.outcome, command.note = "declined", "The person declined it."
            console.question = None
        answer.cancel()
        self._tell(None)
        return command.outcome is None

    def _hand_over(self, withheld: list[str]) -> bool:
        console, command = self._console, self.command
        with console.condition:
            if not self._until(lambda: console.ready) or (shell := console.shell) is None:
                return False
            if console.half_typed:  # The agent's command must not be added to the end of the person's.
                prompts, console.half_typed = console.prompts, False
                shell.write("\x03")
                if not self._until(lambda: console.prompts > prompts, lambda: True):
                    return False
            # In a bash of its own, the person's aliases cannot change its meaning, nor its `exit` end their shell.
            shell.offer(
                f"cd -- {shlex.quote(str(self._folder))} || exit\nexport PAGER=cat GIT_PAGER=cat\n"
                f"unset {' '.join(withheld)}\n"
                f'exec "$BASH" -c -- {shlex.quote(command.text)} bash\n'
            )
            console.muted = True
            return self._until(lambda: command.executed, lambda: True)

    def _follow(self) -> None:
        console, command, started = self._console, self.command, time.monotonic()
        stopped = None
        with console.condition:
            while command.outcome is None:
                late = self._timeout is not None and time.monotonic() - started > self._timeout
                if (late or self._cancelled.is_set()) and console.shell and not console.shell.in_foreground:
                    stopped = f"It was ended after {self._timeout:g} s." if late else "It was ended on request."
                    console.shell.send_signal("SIGKILL")
                console.condition.wait(_POLL_SECONDS)
            if stopped:
                command.outcome, command.note = "stopped", stopped
