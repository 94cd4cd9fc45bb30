"""Files that come from outside a design: read by path, and given a safe, free name."""

import os
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from ...disk import disk_errors, given_path
from ...errors import NotFoundError
from ...source.text import well_formed
from ...store.limits import check_file_size
from ..naming import numbered

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_MAX_STEM_BYTES = 180


def read_outside(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    """The name and content of a file on this machine."""
    path, name = given_path(source), well_formed(Path(source).name)
    if not path.is_file():
        raise NotFoundError(f"{path} is not a file. Check the path.")
    with disk_errors(f"read {path}"):
        check_file_size(name, path.stat().st_size)
        return name, path.read_bytes()


def free_path(folder: str, name: str, taken: Collection[str]) -> str:
    """A path for a file of this name that replaces nothing, even on a disk that ignores case."""
    given = PurePosixPath(_UNSAFE.sub("-", unicodedata.normalize("NFC", name)).replace("\\", "/"))
    stem = given.stem.strip(". ").encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or "file"
    used = {path.casefold() for path in taken}
    paths = (f"{folder}/{free}{given.suffix[:16]}" for free in numbered(stem))
    return next(path for path in paths if path.casefold() not in used)
