"""A target project's files as our own agent may use them. The docstrings are the tools' descriptions."""

from ...agent.file_tools import file_list, part_of, refuse_elision
from ...errors import AccessError, ConflictError, InvalidInputError, NotFoundError
from ...source.text import Text, encode_whole, is_binary, replace_once
from ...store.folder import ABSENT, Folder
from ...store.paths import contain
from ...store.repository import content_hash
from ...store.steps import step


class ProjectFiles:
    """Only what the project's history tracks, so that every write can be reviewed and reverted."""

    def __init__(self, folder: Folder, label: str, key: str) -> None:
        self._folder, self._label, self._key = folder, label, key
        self._seen: dict[str, str] = {}

    def list_files(self, folder: str = "") -> str:
        """List the project's files, or those under one folder. Ignored files and dot files are left out."""
        return file_list(sorted(self._folder.scan()), folder)

    def read_file(self, path: str, offset: int = 0) -> str:
        """Read a text file of the project. A long one comes in parts, from the character `offset`."""
        file, self._seen[path] = self._text(path := self.inside(path))
        return part_of(file.value, max(offset, 0))

    def write_file(self, path: str, content: str) -> str:
        """Create a file in the project, or replace all of one that you have read. Give its complete content."""
        if self._folder.read(path := self.inside(path)) is None:
            return self._write(path, encode_whole(content, None), ABSENT)
        if path not in self._seen:
            raise ConflictError(f"{path} exists and you have not read it. Read it first, or use edit_file.")
        old = self._text(path)[0]
        refuse_elision(path, old.value, content)
        return self._write(path, old.encode(old.with_newlines(content)), self._seen[path])

    def edit_file(self, path: str, old: str, new: str) -> str:
        """Replace the one place in a project file where the exact text `old` stands. Both texts are literal."""
        refuse_elision(path, old, new)
        file, current = self._text(path := self.inside(path))
        return self._write(path, file.encode(replace_once(file, old, new)), current)

    def sync(self) -> None:
        """Record what a command changed."""
        self._folder.sync()

    def inside(self, path: str) -> str:
        try:
            inside = contain(self._folder.root, path)
        except AccessError:
            inside = None
        if inside is None or not self._folder.tracks(inside):
            raise AccessError(
                f"{path} is outside the project, ignored by git, a dot file or part of a design. "
                "Give the relative path of an ordinary project file."
            )
        return inside

    def _text(self, path: str) -> tuple[Text, str]:
        if (data := self._folder.read(path)) is None:
            raise NotFoundError(f"The project has no file {path}. List its files.")
        if is_binary(data):
            raise InvalidInputError(f"{path} is not text. Use a command to copy or inspect it.")
        return Text.decode(data), content_hash(data)

    def _write(self, path: str, data: bytes, expected: str) -> str:
        with step(self._label, author="agent", key=self._key):
            self._folder.write({path: data}, self._label, {path: expected})
        if expected in (ABSENT, self._seen.get(path)):  # Matching one passage does not show that it knows the rest.
            self._seen[path] = content_hash(data)
        return f"Wrote {path}."
