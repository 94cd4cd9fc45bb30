"""A temporary folder for private rows, and the script that deletes it once its owner is gone.

Exit handlers do not run in a kernel that is killed, so something outside it has to watch.
"""

import shutil
import subprocess
import sys
import tempfile
import weakref
from pathlib import Path


def temporary_folder(owner: object, prefix: str) -> Path:
    """It is deleted when `owner` is collected or this process ends, however that happens."""
    folder = Path(tempfile.mkdtemp(prefix=prefix))
    # Jupyter kills a kernel's whole process group, so the watcher has a session of its own.
    watcher = subprocess.Popen(
        [sys.executable, "-I", "-S", __file__, folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    weakref.finalize(owner, _delete, folder, watcher)
    return folder


def _delete(folder: Path, watcher: "subprocess.Popen[bytes]") -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with watcher:
        watcher.kill()


if __name__ == "__main__":
    sys.stdin.buffer.read()  # Nothing is ever written. It returns when the process at the other end is gone.
    shutil.rmtree(sys.argv[1], ignore_errors=True)
