"""Reading and editing the text files of a tracked folder."""

from collections.abc import Mapping
from pathlib import Path

from ..errors import AccessError, InvalidInputError, NotFoundError
from ..source.text import Text, encode_whole, is_binary, replace_once
from ..store.folder import Folder, check_hash
from ..store.paths import contain, is_studio_file, normalise
from ..store.repository import content_hash
from .byte_order_marks import marked_where_needed
from .history import Snapshot
from .operations.declaration import operation


class TrackedFiles:
    """What a design and a target project have in common. `name` stands for the folder in messages."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.folder = folder
        self.path: Path = folder.root
        self.lock = folder.lock
        self._name = name

    @operation("files", "view")
    def files(self) -> list[str]:
        """List the design's files."""
        return sorted(path for path in self.folder.scan() if not is_studio_file(path))

    def read_bytes(self, path: str, revision: str | None = None) -> bytes:
        """A file's bytes, now or at a revision."""
        if revision:
            data = self.folder.read_at(self.folder.find(revision).tree, normalise(path))
        else:
            data = self.folder.read(path)
        if data is None:
            raise NotFoundError(f"{self._name} has no file {path}. Its files include {', '.join(self.files()[:8])}.")
        return data

    @operation("read", "view")
    def read(self, path: str, revision: str | None = None) -> str:
        """Read a text file, as it is now or as it was at a revision such as r3."""
        return _text(path, self.read_bytes(path, revision)).value

    def hash(self, path: str) -> str:
        """The hash to give as `expect`, so that a write is refused if the file has changed since."""
        return content_hash(self.read_bytes(path))

    @operation("write", "edit", writes=True)
    def write(self, path: str, content: str | bytes, expect: str | None = None) -> Snapshot:
        """Create or replace a file. With `expect`, only if the file still has that hash ("" for no file)."""
        if not isinstance(content, str | bytes):
            raise InvalidInputError(f"The content of {path} must be text or bytes, not {type(content).__name__}.")
        self.check_path(path)
        label, expected = f"Wrote {normalise(path)}", None if expect is None else {path: expect}
        if isinstance(content, bytes):  # They are stored exactly as given.
            return Snapshot(self.folder, self.folder.write({path: content}, label, expected))
        return self.save({path: encode_whole(content, self.folder.read(path))}, label, expected)

    @operation("edit", "edit", writes=True)
    def edit(self, path: str, old: str, new: str, expect: str | None = None) -> Snapshot:
        """Replace the one place where `old` stands in a file. No match, or more than one, is refused."""
        with self.folder.writing():
            data = self.read_bytes(path)
            if expect is not None:
                check_hash(path, content_hash(data), expect)
            file = _text(path, data)
            edited = file.encode(replace_once(file, old, new))
            return self.save({path: edited}, f"Edited {normalise(path)}", {path: content_hash(data)})

    @operation("remove", "edit", writes=True)
    def remove(self, path: str, expect: str | None = None) -> Snapshot:
        """Delete a file. History keeps it."""
        with self.folder.writing():
            return self.save({path: None}, f"Removed {normalise(path)}", {path: expect or self.hash(path)})

    def save(self, files: Mapping[str, bytes | None], label: str, expect: Mapping[str, str] | None = None) -> Snapshot:
        """Write and remove several files as one step."""
        for path in files:
            self.check_path(path)
        return Snapshot(self.folder, self.folder.write(marked_where_needed(self.folder, files), label, expect))

    def check_path(self, path: str) -> str:
        """Return the path in its normal form, or raise if callers may not use that file."""
        if is_studio_file(inside := contain(self.path, path)):
            raise AccessError(f"{inside} belongs to the Studio. Use the operations on pages and designs instead.")
        return inside


def _text(path: str, data: bytes) -> Text:
    if is_binary(data):
        raise InvalidInputError(f"{path} is not text. In Python, read_bytes gives its content.")
    return Text.decode(data)
