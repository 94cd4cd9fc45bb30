"""A long command, such as a build, with a log that can be followed."""

import subprocess
import threading
from collections import deque
from collections.abc import Callable
from typing import Literal

from ...errors import StudioError, UnavailableError
from .gradle import GradleCommand

JobStatus = Literal["running", "done", "failed", "cancelled"]

LOG_LINES = 2000
_LINE_CHARACTERS = 2000


class Job:
    """`then` runs once the command has succeeded, as the job's last part. That cannot be cancelled.

    >>> build = phone.build().wait()
    >>> print(build.log)
    """

    def __init__(
        self, command: GradleCommand, timeout: float | None = None, then: Callable[["Job"], None] | None = None
    ) -> None:
        from ...kill_with_parent import tethered

        self.status: JobStatus = "running"
        self.built = False
        """Whether Gradle has succeeded and `then` has begun."""
        self.error: str | None = None
        self._lines = deque([f"$ {' '.join(command.argv)}\n"], LOG_LINES)
        self._cancelled = False
        self._ended = threading.Event()
        self._process = subprocess.Popen(
            tethered(command.argv),
            cwd=command.folder,
            env=command.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        )
        threading.Thread(target=self._run, args=(timeout, then), name="design-studio-job", daemon=True).start()

    @property
    def log(self) -> str:
        """Its last lines."""
        return "".join(self._lines.copy())

    def say(self, line: str) -> None:
        self._lines.append(line)

    def cancel(self) -> None:
        self._cancelled = not self.built
        self._end()

    def wait(self, timeout: float | None = None) -> "Job":
        """Return the job once it is done or cancelled. Raise its error if it failed, or TimeoutError."""
        if not self._ended.wait(timeout):
            raise TimeoutError(f"It is still running after {timeout} s. Wait again, or cancel it.")
        if self.error:
            raise UnavailableError(self.error)
        return self

    def _end(self) -> None:
        from ...kill_with_parent import end_descendants

        if self._process.poll() is None:
            end_descendants(self._process.pid)
            self._process.terminate()

    def _follow(self) -> None:
        output = self._process.stdout
        assert output is not None
        with output:
            while line := output.readline(_LINE_CHARACTERS):
                self.say(line)

    def _run(self, timeout: float | None, then: Callable[["Job"], None] | None) -> None:
        # A daemon that the command left behind, such as adb's, may hold the pipe open for ever.
        (reader := threading.Thread(target=self._follow, name="design-studio-job-log", daemon=True)).start()
        try:
            code = self._process.wait(timeout)
            reader.join(2)
            if code and not self._cancelled:
                self.error = f"Gradle failed with exit code {code}: {self._cause()} Fix that and try again."
            elif then and not self._cancelled:
                self.built = True
                then(self)
        except subprocess.TimeoutExpired:
            self._end()
            self._process.wait()
            self.error = f"Gradle was stopped after {timeout:g} s. Read the log, or raise the build_timeout setting."
        except (StudioError, OSError) as error:
            self.error = str(error)
        finally:
            self.status = "failed" if self.error else "cancelled" if self._cancelled else "done"
            self._ended.set()

    def _cause(self) -> str:
        """The compiler's first error, else Gradle's summary, else the last line."""
        lines = [line.strip() for line in self.log.splitlines()[1:] if line.strip()] or ["it printed nothing"]
        causes = [line for line in lines if line.startswith("e: ")]
        causes += [lines[number + 1] for number, line in enumerate(lines[:-1]) if line == "* What went wrong:"]
        return (causes or lines[-1:])[0][:400].rstrip(".") + "."

    def __repr__(self) -> str:
        return f"<Job {self.status}{f': {self.error}' if self.error else ''}>"
