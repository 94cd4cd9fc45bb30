"""Which folder holds a design's id, and so its history and chats, when copies of the folder carry that id too."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..disk import replace_file
from ..errors import StorageError


class Holder(NamedTuple):
    """A folder as it was last opened. A rename keeps its inode, and a copy gets another."""

    slug: str
    inode: int | None = None

    def likeness(self, root: Path) -> Callable[[str], tuple[bool, bool, int]]:
        """Ranks folders by how likely each is to be this one. Failing all else, a copy has the longer name."""
        return lambda slug: (slug == self.slug, (root / slug).stat().st_ino == self.inode, -len(slug))


def read_holder(note: Path) -> Holder | None:
    try:
        slug, inode = note.read_text(encoding="ascii").split()
        return Holder(slug, int(inode))
    except (OSError, ValueError):  # Without a note, the latest snapshot names the folder.
        return None


def note_holder(note: Path, folder: Path) -> None:
    if read_holder(note) != (holder := Holder(folder.name, folder.stat().st_ino)):
        with suppress(StorageError):  # A read-only workspace can still be opened.
            replace_file(note, f"{holder.slug} {holder.inode}\n".encode())
