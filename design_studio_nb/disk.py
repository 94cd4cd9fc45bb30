"""Durable file replacement, file locks, and disk failures as errors that name their cause."""

import errno
import math
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from . import interrupts
from .errors import InvalidInputError, StorageError

STAGED_PREFIX = ".design-studio-staged-"

_NEXT_STEP = {
    errno.ENOSPC: "The disk is full. Free some space and try again.",
    errno.EDQUOT: "Your disk quota is used up. Free some space and try again.",
    errno.EROFS: "The disk is read-only. Copy the workspace to a writable place.",
    errno.EACCES: "Permission was denied. Check the folder's owner and mode.",
    errno.EPERM: "Permission was denied. Check the folder's owner and mode.",
}


@contextmanager
def disk_errors(action: str) -> Iterator[None]:
    """Turn an OSError into a StorageError that starts "Could not <action>"."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not {action}. {_NEXT_STEP.get(error.errno or 0, error)}") from error


@contextmanager
def file_lock(lock: Path | FileLock, seconds: float = math.inf) -> Iterator[None]:
    """Exclude other processes. An interrupt ends the wait for the lock, and is held back once that is over."""
    lock, deadline = FileLock(lock) if isinstance(lock, Path) else lock, time.monotonic() + seconds
    with interrupts.held():
        while True:
            try:
                lock.acquire(interrupts.WAIT_SECONDS, poll_interval=0.002)
                break
            except Timeout:
                interrupts.check()
                if time.monotonic() > deadline:
                    raise
        try:
            yield
        finally:
            lock.release()


def given_path(path: str | os.PathLike[str], start: str | Path = ".") -> Path:
    """The real, absolute form of a path that someone named on this machine. It need not exist."""
    try:
        found = Path(start, os.path.expanduser(path)).resolve()
        found.exists()
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", error)
        raise InvalidInputError(
            f"{os.fspath(path)[:200]!r} cannot be used as a path: {reason}. Name another."
        ) from None
    return found


def create(path: str | Path, data: bytes) -> None:
    """Write a new file that will be synced soon."""
    with open(path, "xb") as file:
        file.write(data)
        if sys.platform == "linux":  # This sets the disk writing at once, beside whatever comes before the sync.
            file.flush()
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def stage(folder: Path, data: bytes, like: Path) -> Path:
    """Write bytes to a hidden file with the permissions of `like`. Sync it, then rename it over that."""
    staged = folder / f"{STAGED_PREFIX}{secrets.token_hex(8)}"
    try:
        create(staged, data)
        with suppress(FileNotFoundError, NotADirectoryError):
            if stat.S_ISREG(mode := like.stat().st_mode):
                staged.chmod(stat.S_IMODE(mode))
    except BaseException:
        staged.unlink(missing_ok=True)
        raise
    return staged


def sync_files(paths: Iterable[str | Path]) -> None:
    """Wait until files are on the disk."""
    for path in paths:
        _sync(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)


def sync_folder(folder: str | Path) -> None:
    """Make renames in a folder durable. Windows cannot open folders, and journals them itself."""
    if os.name == "posix":
        _sync(folder, os.O_RDONLY)


def _sync(path: str | Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def replace_file(path: Path, data: bytes) -> None:
    """Replace one untracked file so that readers see all of the old bytes or all of the new."""
    with disk_errors(f"save {path.name}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        staged = stage(path.parent, data, path)
        try:
            sync_files([staged])
            os.replace(staged, path)
        except OSError:
            staged.unlink(missing_ok=True)
            raise
        sync_folder(path.parent)
