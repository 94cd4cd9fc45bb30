"""What the comm loader sends: one page or file, with the files that it needs and no others."""

from collections import deque
from dataclasses import dataclass, field
from functools import lru_cache

from .packing import PackedFile, Read, References, mapped_path, pack_file, pack_page
from .serve import file_page, follow_link, media_type, missing_page

MAX_PARCEL_BYTES = 64 * 1024 * 1024
EARLY_MEDIA_BYTES = 256 * 1024
_CACHED_BYTES = 2 * 1024 * 1024

_pack_cached = lru_cache(maxsize=64)(pack_file)


@dataclass
class Parcel:
    """A file that is None does not exist. `imports` maps bare specifiers to files, and `notes` are what cannot work."""

    html: str | None = None
    files: dict[str, PackedFile | None] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def page_parcel(read: Read, path: str) -> tuple[str, Parcel]:
    """The page that a path leads to, which for a folder is its index, and that page's parcel."""
    path, data = follow_link(read, path)
    if data is not None and media_type(path) != "text/html":
        data = file_page(path, data)
    html, found = pack_page(path, missing_page(path) if data is None else data, True, missing=data is None)
    parcel = Parcel(html, notes=found.notes)
    _gather(parcel, read, found, data)
    room = EARLY_MEDIA_BYTES
    for media in dict.fromkeys(found.media):  # The frame asks for the rest once it has started.
        if media not in parcel.files and room > 0:
            content = read(media)
            room -= len(content or b"")
            if room >= 0:
                parcel.files[media] = None if content is None else pack_file(media, content)[0]
    return path, parcel


def file_parcel(read: Read, path: str) -> Parcel:
    _gather(parcel := Parcel(), read, References(path, needs=[path]), None)
    return parcel


def _gather(parcel: Parcel, read: Read, start: References, page: bytes | None) -> None:
    waiting, room = deque([start]), MAX_PARCEL_BYTES
    while waiting:
        found = waiting.popleft()
        mapped = {name: path for name in found.bare if page and (path := mapped_path(name, page, start.file))}
        parcel.imports |= mapped
        for path in (*found.needs, *mapped.values()):
            if path in parcel.files:
                continue
            parcel.files[path] = None
            if (data := read(path)) is not None and len(data) > room:
                parcel.notes.append(f"{path} was left out: at most {MAX_PARCEL_BYTES >> 20} MiB load at a time.")
            elif data is not None:
                room -= len(data)
                parcel.files[path], inside = (_pack_cached if len(data) < _CACHED_BYTES else pack_file)(path, data)
                waiting.append(inside)
