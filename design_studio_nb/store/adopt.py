"""Copies an existing folder, zip or HTML file into a new design, under the inclusion rule and the limits."""

import os
import posixpath
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from ..errors import AccessError, InvalidInputError, NotFoundError
from ..source.html import parse_html
from ..source.references import referenced_paths
from ..source.text import Text, encoding_of, well_formed
from .limits import MAX_ADOPTED_BYTES, MIB, check_file_count, check_file_size
from .paths import BRIEF, RECORD, STUDIO_FOLDER, included, normalise, tracked

PAGE_SUFFIXES = (".html", ".htm")
_UTF8_NAMES = 0x800
# What zip tools write names in, by language: Western, Chinese, Japanese, Korean, Russian, Central European.
_CODE_PAGES = ("utf-8", "cp850", "cp1252", "gbk", "cp950", "cp932", "cp949", "cp866", "cp852")
_CODE_SUFFIXES = (*PAGE_SUFFIXES, ".css", ".js", ".mjs")
_SAMPLED_FILES = 100
_ROOTED_NAME = re.compile(r"""["'`(=]/([^/"'`()?#\s>]+)""")
_CLIMBING_NAME = re.compile(r"""\.\./([^/"'`()?#\s>]+)(?<!\.\.)""")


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
        return _copy(source, _page_items(source, store), target)
    try:
        with zipfile.ZipFile(source) as archive:
            return _copy(source, _zip_items(archive), target, packed=True)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise InvalidInputError(f"{source.name} is not a folder, an HTML file or a readable zip: {error}") from error


def _copy(source: Path, items: Iterator[_Item], target: Path, packed: bool = False) -> list[str]:
    files: dict[str, _Item] = {}
    skipped, total = [], 0
    for item in items:
        if item.path == RECORD:  # The new design has a record of its own.
            continue
        if item.open is None or not tracked(item.path):
            skipped.append(well_formed(item.path))
            continue
        if item.path in files:
            raise InvalidInputError(f"{source.name} holds {item.path} twice. Unpack it and adopt the folder.")
        files[item.path] = item
        total += item.size
        check_file_size(item.path, item.size)
        check_file_count(len(files))
        if total > MAX_ADOPTED_BYTES:
            raise InvalidInputError(
                f"{source.name} unpacks to over {MAX_ADOPTED_BYTES // MIB:,} MiB. Adopt less of it."
            )
    if not any(path.lower().endswith(PAGE_SUFFIXES) for path in files):
        raise InvalidInputError(f"{source.name} has no HTML page. Adopt the built site, such as its dist folder.")
    root = _site_root(files, packed)
    for item in files.values():
        if not (item.open and item.path.startswith(root) and tracked(path := item.path.removeprefix(root))):
            skipped.append(item.path)
            continue
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        with item.open() as reader, open(target / path, "wb") as writer:
            shutil.copyfileobj(reader, writer)
    return sorted(skipped)


def _site_root(files: dict[str, _Item], packed: bool) -> str:
    """The inner folder that a host would serve, such as public/ beside a README, or "" for the whole.

    It holds an index and every other page, and uses nothing outside itself. A folder, unlike a zip, was chosen as the
    root by the person, so it gives way only if the site's /rooted addresses need that.
    """
    root = _wrapping_folder([path for path in files if path.lower().endswith(PAGE_SUFFIXES)])
    inside = {path.removeprefix(root).partition("/")[0] for path in files if path.startswith(root)}
    outside = {name for path in files if not path.startswith(root) for name in path.removeprefix(root).split("/")}
    if not root or inside.isdisjoint(["index.html", "index.htm"]) or not outside.isdisjoint([STUDIO_FOLDER, BRIEF]):
        return ""
    code = _sample_of_code(item for path, item in files.items() if path.startswith(root))
    rooted = set(_ROOTED_NAME.findall(code))
    uses_outside = (rooted | set(_CLIMBING_NAME.findall(code))) & (outside - inside)
    return root if not uses_outside and (packed or rooted & inside) else ""


def _sample_of_code(items: Iterable[_Item]) -> str:
    """The text of a site's first pages, stylesheets and scripts, in which to look for the names of files."""
    texts = []
    for item in islice((item for item in items if item.path.lower().endswith(_CODE_SUFFIXES)), _SAMPLED_FILES):
        if item.open:
            with item.open() as reader:
                texts.append(unquote(Text.decode(reader.read(MIB)).value))
    return "\n".join(texts)


def _page_items(page: Path, store: Path) -> Iterator[_Item]:
    """A page, with the folder that a browser saves beside it: Shop_files, or Shop-Dateien in another language."""
    yield _Item(page.name, page.stat().st_size, partial(_open, page))
    used = {path.partition("/")[0] for path in referenced_paths(parse_html(page.read_bytes()), page.name)}
    for name in sorted(used.intersection(os.listdir(page.parent)) - {page.name}):
        beside = page.parent / name
        if name.startswith(page.stem) and included(name) and beside.is_dir() and not beside.is_symlink():
            yield from _folder_items(page.parent, f"{name}/", store)
        else:
            yield _Item(name)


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
    items = [
        _Item(m.filename, m.file_size, None if stat.S_ISLNK(m.external_attr >> 16) else partial(archive.open, m))
        for m in archive.infolist()
    ]
    # Many zip tools write names in the system's code page and do not say so. zipfile read those as cp437.
    unlabelled = {
        m.filename: m.filename.encode("cp437")
        for m in archive.infolist()
        if not (m.flag_bits & _UTF8_NAMES or m.filename.isascii())
        and m.filename == m.orig_filename.replace(os.sep, "/")
    }
    names = _decoded_names(unlabelled, _sample_of_code(items)) if unlabelled else {}
    items = [replace(item, path=names.get(item.path, item.path)) for item in items]
    items = [item for item in items if not item.path.endswith(("/", "\\"))]
    try:
        # macOS stores an accent apart from its letter and finds the file either way. Pages have them joined.
        paths = [unicodedata.normalize("NFC", normalise(item.path)) for item in items]
    except AccessError as error:
        raise InvalidInputError(f"The zip was refused, because one of its paths escapes: {error}") from error
    wrapper = _wrapping_folder([path for path in paths if included(path)])
    for item, path in zip(items, paths, strict=True):
        yield replace(item, path=path.removeprefix(wrapper))


def _decoded_names(names: dict[str, bytes], code: str) -> dict[str, str]:
    """The names in the code page that makes most of them ones that the site's code uses.

    A few names are too little text to tell an encoding from, so that guess only decides between equals. It knows no
    Western code page of DOS, and takes those for Windows ones.
    """
    guess = encoding_of(b"\n".join(names.values()))
    readings = []
    for codec in _CODE_PAGES if guess.lower().startswith(("windows-", "iso-")) else (guess, *_CODE_PAGES):
        with suppress(UnicodeDecodeError, LookupError):
            readings.append({key: name.decode(codec) for key, name in names.items()})

    def used(reading: dict[str, str]) -> int:
        parts = {part for name in islice(reading.values(), _SAMPLED_FILES) for part in name.split("/")}
        return sum(unicodedata.normalize("NFC", part) in code for part in parts if not part.isascii())

    return max(readings, key=used)


def _wrapping_folder(paths: list[str]) -> str:
    shared = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
    return f"{shared}/" if shared else ""
