"""A script that runs a command and ends it, with all that it started, when the given process is gone.

Exit handlers do not run in a kernel that is killed, so something outside it has to watch.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_WATCH_SECONDS = 0.2


def tethered(command: list[str]) -> list[str]:
    return [sys.executable, "-P", __file__, str(os.getpid()), *command]


def end_descendants(pid: int) -> None:
    with suppress(psutil.Error):
        for process in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                process.kill()


def _main(owner_pid: int, command: list[str]) -> int:
    stopped: list[int] = []
    signal.signal(signal.SIGTERM, lambda number, _: stopped.append(number))
    owner = psutil.Process(owner_pid)
    try:
        child = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(f"Could not run {command[0]}: {error.strerror}", file=sys.stderr)
        return 127
    with suppress(psutil.Error):
        while child.poll() is None and not stopped and owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_WATCH_SECONDS)
    end_descendants(os.getpid())
    if sys.platform != "win32":  # Its group also holds those whose parent has already gone.
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    return child.wait()


if __name__ == "__main__":
    sys.exit(_main(int(sys.argv[1]), sys.argv[2:]))
