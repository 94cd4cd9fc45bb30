"""Bash on a pseudo-terminal, and the marks by which it says what it is doing."""

import atexit
import codecs
import os
import re
import secrets
import select
import shlex
import shutil
import signal
import sys
import tempfile
import threading
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Protocol

from ...environment import SECRET_NAME, child_environment
from ...errors import InvalidInputError, UnavailableError

MAX_UNREAD_INPUT = 1024 * 1024
_TICK_SECONDS = 0.25
_BREATH_SECONDS = 0.001
_LONGEST_MARK = 10_000


class Observer(Protocol):
    """Called on the shell's own thread."""

    def printed(self, text: str) -> None: ...
    def marked(self, kind: str, status: str, entry: str) -> None: ...
    def ticked(self) -> None: ...
    def ended(self) -> None: ...


def available() -> bool:
    return sys.platform != "win32" and shutil.which("bash") is not None


class Shell:
    def __init__(self, folder: Path, size: tuple[int, int], observer: Observer) -> None:
        if not available():
            raise UnavailableError("The terminal needs bash on Linux or macOS. On Windows, run Jupyter in WSL.")
        if not folder.is_dir():
            raise UnavailableError(f"The terminal cannot start in {folder}, which is not a folder. Create it.")
        from ptyprocess import PtyProcess

        self._observer, self._private = observer, Path(tempfile.mkdtemp(prefix="design-studio-terminal-"))
        key = f"7770;{secrets.token_hex(8)}"
        self._opening = f"\x1b]{key};"
        self._mark = re.compile(rf"\x1b\]{key};(\w+);(\d*);([^\x07]*)\x07")
        script = (files("design_studio_nb.handoff.terminal") / "startup.bash").read_text(encoding="utf-8")
        names = f"__studio_folder={shlex.quote(str(self._private))}\n__studio_key='{key}'\n"
        names += f"__studio_secret_name={shlex.quote(SECRET_NAME.pattern)}\n"
        (self._private / "startup").write_text(names + script, encoding="utf-8")
        self._process = PtyProcess.spawn(
            ["bash", "--rcfile", str(self._private / "startup"), "-i"],
            cwd=str(folder),
            env=child_environment() | {"TERM": "xterm-256color", "PWD": str(folder), "DESIGN_STUDIO_TERMINAL": "1"},
            dimensions=size,
            preexec_fn=_restore_signals,
        )
        os.set_blocking(self._process.fd, False)
        os.set_inheritable(self._process.fd, False)
        self._using = threading.RLock()
        self._unread, self._open = b"", True
        self._reader = threading.Thread(target=self._read, name="design-studio-terminal", daemon=True)
        self._reader.start()
        atexit.register(self.close)

    @property
    def in_foreground(self) -> bool:
        """Whether the shell itself, and no program that it started, has the terminal."""
        return bool(self._foreground() == self._process.pid)

    def write(self, text: str) -> None:
        """Never blocks: what a program is not reading yet is kept for it."""
        with self._using:
            if len(self._unread) + len(text) > MAX_UNREAD_INPUT:
                raise InvalidInputError("That is more than 1 MB of input that nothing has read. Put it in a file.")
            self._unread += text.encode(errors="replace")
            if self._open and self._unread:
                with suppress(OSError):  # If it is full, the reader tries again. If it has ended, the reader says so.
                    self._unread = self._unread[os.write(self._process.fd, self._unread) :]

    def offer(self, script: str) -> None:
        """Ask the shell, which must be at an empty prompt, to run a script."""
        (self._private / "job").write_text(script, encoding="utf-8")
        self.write(" __studio_run\r")

    def withdraw(self) -> bool:
        """True if the offered script has not started, in which case it never will."""
        try:
            (self._private / "job").unlink()
        except FileNotFoundError:
            return False
        return True

    def resize(self, rows: int, columns: int) -> None:
        with self._using:
            if self._open:
                self._process.setwinsize(rows, columns)

    def send_signal(self, name: str) -> None:
        """To the process group that has the terminal."""
        if group := self._foreground():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.Signals[name])

    def close(self) -> None:
        """Hang up, as closing a terminal's window does."""
        self._open = False
        with suppress(ProcessLookupError):
            if not self._process.terminated:
                os.kill(self._process.pid, signal.SIGHUP)
        self._reader.join(5)

    def _foreground(self) -> int | None:
        with self._using, suppress(OSError):
            return os.tcgetpgrp(self._process.fd) if self._open else None
        return None

    def _read(self) -> None:
        descriptor, held = self._process.fd, ""
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        try:
            while self._open:
                writing = [descriptor] if self._unread else []
                readable, writable, _ = select.select([descriptor], writing, [], _TICK_SECONDS)
                if writable:
                    self.write("")
                if readable:
                    with suppress(BlockingIOError):
                        if not (data := os.read(descriptor, 65536)):
                            break
                        held = self._pass_on(held + decoder.decode(data))
                    time.sleep(_BREATH_SECONDS)  # A flood then waits for us, and leaves the kernel time of its own.
                elif not self._process.isalive():  # A background job may hold the terminal open.
                    break
                self._observer.ticked()
        except OSError:  # How Linux says that the other side has closed.
            pass
        finally:
            with self._using:
                self._open = False
            atexit.unregister(self.close)
            self._observer.ended()
            shutil.rmtree(self._private, ignore_errors=True)
            self._process.close(force=True)

    def _pass_on(self, text: str) -> str:
        """Return the start of a mark whose end has not arrived."""
        position = 0
        for mark in self._mark.finditer(text):
            self._observer.printed(text[position : mark.start()])
            self._observer.marked(mark[1], mark[2], mark[3])
            position = mark.end()
        cut = text.rfind("\x1b", position)
        if cut < 0 or len(text) - cut > _LONGEST_MARK or not self._opening.startswith(text[cut:][: len(self._opening)]):
            cut = len(text)
        self._observer.printed(text[position:cut])
        return text[cut:]


def _restore_signals() -> None:
    # An idle kernel ignores SIGINT, and Python ignores SIGPIPE. Every program in the shell would inherit that.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
