"""Keeps new letters readable in a site of an older encoding, where a browser reads an unlabelled file as its page."""

from codecs import BOM_UTF8
from collections.abc import Mapping
from functools import cache

from ..source.text import declares_encoding, is_in_older_encoding
from ..store.adopt import PAGE_SUFFIXES
from ..store.folder import Folder

_CAN_DECLARE = (*PAGE_SUFFIXES, ".css")


def marked_where_needed(folder: Folder, files: Mapping[str, bytes | None]) -> dict[str, bytes | None]:
    """A file that is UTF-8 for the first time gets a byte-order mark, which outranks its page and its host."""

    @cache
    def has_older_files() -> bool:
        paths = (path for path in {*folder.scan(), *files} if path.lower().endswith(_CAN_DECLARE))
        return any(is_in_older_encoding((files[path] if path in files else folder.read(path)) or b"") for path in paths)

    def needs_mark(path: str, data: bytes) -> bool:
        if not path.lower().endswith((*_CAN_DECLARE, ".js")) or data.isascii() or data.startswith(BOM_UTF8):
            return False
        if is_in_older_encoding(data) or (path.lower().endswith(_CAN_DECLARE) and declares_encoding(data)):
            return False
        return (folder.read(path) or b"").isascii() and has_older_files()

    return {
        path: BOM_UTF8 + data if data and folder.is_site and needs_mark(path, data) else data
        for path, data in files.items()
    }
