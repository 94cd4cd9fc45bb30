"""Files that come from outside a design: read by path, and given a safe, free name."""

import os
import re
import unicodedata
from collections.abc import Collection
from itertools import count
from pathlib import Path, PurePosixPath

from ..disk import disk_errors
from ..errors import NotFoundError
from ..store.limits import check_file_size

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_MAX_STEM_BYTES = 180


def read_outside(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    """The name and content of a file on this machine."""
    path = Path(source).expanduser()
    if not path.is_file():
        raise NotFoundError(f"{path} is not a file. Check the path, which starts from {Path.cwd()} if it is relative.")
    with disk_errors(f"read {path}"):
        check_file_size(path.name, path.stat().st_size)
        return path.name, path.read_bytes()


def free_path(folder: str, name: str, taken: Collection[str]) -> str:
    """A path for a file of this name that replaces nothing, even on a disk that ignores case."""
    given = PurePosixPath(_UNSAFE.sub("-", unicodedata.normalize("NFC", name)).replace("\\", "/"))
    stem = given.stem.strip(". ").encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or "file"
    used = {path.casefold() for path in taken}
    paths = (f"{folder}/{stem}{f'-{number}' * (number > 1)}{given.suffix[:16]}" for number in count(1))
    return next(path for path in paths if path.casefold() not in used)
