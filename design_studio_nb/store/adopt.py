"""Copies an existing folder, zip or HTML file into a new design, under the inclusion rule and the limits."""

import os
import posixpath
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from ..errors import AccessError, InvalidInputError, NotFoundError
from ..source.text import Text, well_formed
from .limits import MAX_ADOPTED_BYTES, MIB, check_file_count, check_file_size
from .paths import included, normalise, tracked

PAGE_SUFFIXES = (".html", ".htm")
_UTF8_NAMES = 0x800


@dataclass(frozen=True)
class _Item:
    """A file to copy. Without `open` it is only listed as skipped."""

    path: str
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None


def copy_source(source: Path, target: Path, store: Path) -> list[str]:
    """Copy `source` into the empty folder `target`, and return what was skipped. `store` is never copied."""
    if source.is_dir():
        return _copy(source, _folder_items(source, "", store), target)
    if not source.is_file():
        raise NotFoundError(f"{source} does not exist. Give a folder, a zip or an HTML file.")
    if source.suffix.lower() in PAGE_SUFFIXES:
        return _copy(source, iter([_Item(source.name, source.stat().st_size, partial(_open, source))]), target)
    try:
        with zipfile.ZipFile(source) as archive:
            return _copy(source, _zip_items(archive), target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise InvalidInputError(f"{source.name} is not a folder, an HTML file or a readable zip: {error}") from error


def _copy(source: Path, items: Iterator[_Item], target: Path) -> list[str]:
    files: dict[str, Callable[[], IO[bytes]]] = {}
    skipped, total = [], 0
    for item in items:
        if item.open is None or not tracked(item.path):
            skipped.append(well_formed(item.path))
            continue
        if item.path in files:
            raise InvalidInputError(f"{source.name} holds {item.path} twice. Unpack it and adopt the folder.")
        files[item.path] = item.open
        total += item.size
        check_file_size(item.path, item.size)
        check_file_count(len(files))
        if total > MAX_ADOPTED_BYTES:
            raise InvalidInputError(
                f"{source.name} unpacks to over {MAX_ADOPTED_BYTES // MIB:,} MiB. Adopt less of it."
            )
    if not any(path.lower().endswith(PAGE_SUFFIXES) for path in files):
        raise InvalidInputError(f"{source.name} has no HTML page. Adopt the built site, such as its dist folder.")
    for path, open_file in files.items():
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        with open_file() as reader, open(target / path, "wb") as writer:
            shutil.copyfileobj(reader, writer)
    return sorted(skipped)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _folder_items(root: Path, folder: str, store: Path) -> Iterator[_Item]:
    with os.scandir(root / folder) as entries:
        for entry in entries:
            path, real = folder + entry.name, Path(entry.path)
            if entry.is_symlink():  # A link to an included file of the same site is copied as that file.
                real = Path(os.path.realpath(real))
                if not (real.is_relative_to(root) and real.is_file() and included(real.relative_to(root).as_posix())):
                    yield _Item(path)
                    continue
            if entry.is_dir() and included(path) and real != store:
                yield from _folder_items(root, path + "/", store)
            elif entry.is_file():
                yield _Item(path, entry.stat().st_size, partial(_open, real))
            else:
                yield _Item(path)


def _zip_items(archive: zipfile.ZipFile) -> Iterator[_Item]:
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    # Many zip tools write names in the system's encoding and do not say so. zipfile read those as cp437.
    unlabelled = [member.filename.encode("cp437") for member in members if not member.flag_bits & _UTF8_NAMES]
    decoded = iter(Text.decode(b"\n".join(name.replace(b"\n", b" ") for name in unlabelled)).value.split("\n"))
    try:
        paths = [normalise(m.filename if m.flag_bits & _UTF8_NAMES else next(decoded)) for m in members]
    except AccessError as error:
        raise InvalidInputError(f"The zip was refused, because one of its paths escapes: {error}") from error
    # macOS stores an accent apart from its letter and finds the file either way. Pages, as typed, have them joined.
    paths = [unicodedata.normalize("NFC", path) for path in paths]
    wrapper = _wrapping_folder([path for path in paths if included(path)])
    for member, path in zip(members, paths, strict=True):
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        yield _Item(path.removeprefix(wrapper), member.file_size, None if is_link else partial(archive.open, member))


def _wrapping_folder(paths: list[str]) -> str:
    shared = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
    return f"{shared}/" if shared else ""
