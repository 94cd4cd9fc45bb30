"""Runs a shipped notebook's cells once, in a process of their own. That process runs this module."""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..cancellation import cancel_token
from ..environment import child_environment
from ..errors import InvalidInputError, UnavailableError
from ..kill_with_parent import tethered

_POLL_SECONDS = 0.1
_ADVICE = {
    "FileNotFoundError": "Copy a file that the code reads with files=[…].",
    "NameError": "The shipped code must define or import everything that it uses.",
}


def start_once(folder: Path, cells: list[str]) -> set[str]:
    """Raise with the cause if a cell fails. Gives the top-level modules that the cells after the first one loaded."""
    environment = {name: value for name, value in child_environment().items() if not name.startswith("VOILA_")}
    with tempfile.TemporaryDirectory(prefix="design-studio-trial-") as scratch:
        given, outcome = Path(scratch, "cells.json"), Path(scratch, "outcome.json")
        given.write_text(json.dumps(cells), encoding="utf-8")
        command = tethered([sys.executable, "-m", __name__, str(given), str(outcome)])
        quiet = subprocess.DEVNULL
        environment |= {"MPLBACKEND": "agg"}
        with subprocess.Popen(command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet) as process:
            try:
                while not (outcome.exists() or process.poll() is not None):
                    if (stop := cancel_token.get()) and stop.done():
                        raise UnavailableError("It was cancelled.")
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_POLL_SECONDS)
            finally:  # The code may have left threads that would never end.
                process.terminate()
        ended = {"type": "Exit", "message": f"Python ended with status {process.returncode}."}
        found = json.loads(outcome.read_bytes()) if outcome.exists() else ended
    if "type" in found:
        advice = [_ADVICE.get(found["type"]), "If it can only start where it will be served, pass check=False."]
        cause = f"The dashboard did not start, so nothing was shipped. {found['type']}: {found['message']}"
        raise InvalidInputError("\n".join(filter(None, [cause, *advice])))
    return set(found["modules"])


def _run(cells: list[str]) -> dict[str, object]:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    class Shell(InteractiveShell):
        def enable_gui(self, gui: object = None) -> None:
            """`%matplotlib inline` calls this, and needs no window."""

    shell: Any = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    before: set[str] = set()
    for cell in cells:
        result = shell.run_cell(cell)
        if (error := result.error_before_exec or result.error_in_exec) is not None:
            return {"type": type(error).__name__, "message": str(error)[:2000]}
        before = before or _loaded()
    return {"modules": sorted(_loaded() - before)}


def _loaded() -> set[str]:
    return {name.partition(".")[0] for name in list(sys.modules)}


if __name__ == "__main__":
    _cells, _outcome = map(Path, sys.argv[1:])
    _cells.write_text(json.dumps(_run(json.loads(_cells.read_bytes()))), encoding="utf-8")
    _cells.replace(_outcome)
