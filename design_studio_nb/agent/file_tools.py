"""File tools for a model. They track the hash of each file that it read, so a stale write is refused."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated, TypeVar

from pydantic import Field

from ..core.design import BaseDesign
from ..core.files import TrackedFiles
from ..core.fonts.font_changes import is_bundled_file
from ..core.operations.declaration import BUILDER, MODELS, operation
from ..errors import ConflictError, InvalidInputError
from ..source.text import Text, is_binary
from ..store.folder import ABSENT
from ..store.paths import TOKENS
from ..store.repository import content_hash
from ..store.steps import step
from .named_assets import supply_named

READ_CHARACTERS = 48_000
LISTED_FILES = 400
LISTED_MATCHES = 60
_AROUND_MATCH = 100

T = TypeVar("T")

_COMMENT_START = r"(?:<!--|/\*|//|^\s*\[?(?=\.\.\.|…))"
_ELISION = re.compile(
    _COMMENT_START + r"[^\n]{0,80}?(?:rest of|rest (?:is |remains? |stays? )?(?:unchanged|the same)|unchanged|same as "
    r"(?:before|above)|(?:existing|remaining|previous|other) (?:code|content|styles?|markup|html|css|rules|sections?)"
    r"|omitted|truncated|for brevity|其余|保持不变|省略)|(?:<!--|/\*|//)\s*(?:\.\.\.|…)\s*(?:-->|\*/|$)",
    re.IGNORECASE | re.MULTILINE,
)


class FileTools:
    """`seen` holds each file's hash as the model last saw it."""

    def __init__(self, files: TrackedFiles) -> None:
        self._files = files
        self.seen: dict[str, str] = {}

    def note_read(self, path: str) -> None:
        self.seen[path] = self._files.folder.hash(path) or ABSENT

    def observe(self, call: Callable[[], T]) -> T:
        """Run any tool. The files that it creates count as read, and so does the token file if it returns that."""
        folder = self._files.folder
        before = folder.listing(folder.sync())
        result = call()
        after = folder.listing(folder.head())
        self.seen |= {path: after[path] for path in after.keys() - before.keys()}
        restyled = isinstance(result, str) and TOKENS in after and after[TOKENS] != before.get(TOKENS)
        if restyled and Text.decode(folder.blob(after[TOKENS])).value.strip() in str(result):
            self.seen[TOKENS] = after[TOKENS]
        return result

    @operation("list_files", "view", via=MODELS + BUILDER)
    def list_files(self, folder: str = "") -> str:
        """List the files, or those under one folder."""
        return _file_list(self._files.files(), folder)

    @operation("search_files", "view", via=MODELS)
    def search_files(self, text: Annotated[str, Field(min_length=1)]) -> str:
        """Find literal text in all files, in any case."""
        found = list(islice(self._matches(re.compile(re.escape(text), re.IGNORECASE)), LISTED_MATCHES + 1))
        more = ["… and more. Search for a longer text."] * (len(found) > LISTED_MATCHES)
        return "\n".join([*found[:LISTED_MATCHES], *more]) or "No file has that text."

    @operation("read_file", "view", via=MODELS + BUILDER)
    def read_file(self, path: str, offset: Annotated[int, Field(ge=0)] = 0, revision: str | None = None) -> str:
        """Read a text file, now or at a revision such as r3."""
        path = self._files.check_path(path)
        with self._files.folder.lock:
            before = self._files.folder.hash(path)
            if revision is None:  # Learning that a file is gone counts as reading it.
                self.seen[path] = before or ABSENT
            text = self._files.read(path, revision)
        return _part_of(text, offset)

    @operation("write_file", "edit", writes=True, via=MODELS + BUILDER)
    def write_file(self, path: str, content: str) -> str:
        """Create a file, or replace all of one that you have read."""
        path = self._files.check_path(path)
        with self._files.folder.writing(), step():
            if (existing := self._files.folder.read(path)) is not None:
                if path not in self.seen:
                    raise ConflictError(f"{path} exists and you have not read it. Read it first, or use edit_file.")
                old = Text.decode(existing)
                _refuse_elision(path, old.value, content)
                content = old.with_newlines(content)
            expected = ABSENT if existing is None else self.seen[path]
            self._saw(path, self._files.write(path, content, expected).stamp)
            return " ".join([f"Wrote {path}.", *self._supply(path, existing)])

    @operation("edit_file", "edit", writes=True, via=MODELS + BUILDER)
    def edit_file(self, path: str, old: str, new: str) -> str:
        """Replace the one place where the exact text `old` stands."""
        path = self._files.check_path(path)
        _refuse_elision(path, old, new)
        with self._files.folder.writing(), step():
            before = self._files.folder.read(path)
            stamp = self._files.edit(path, old, new, self.seen.get(path)).stamp
            if path in self.seen:  # Matching one passage does not show that it knows the rest.
                self._saw(path, stamp)
            return " ".join([f"Edited {path}.", *self._supply(path, before)])

    @operation("delete_file", "edit", writes=True, via=MODELS)
    def delete_file(self, path: str) -> str:
        """Delete a file or a page."""
        path = self._files.check_path(path)
        self._files.remove(path, self.seen.get(path))
        self.seen.pop(path, None)
        return f"Deleted {path}."

    def _matches(self, pattern: re.Pattern[str]) -> Iterator[str]:
        """The first match of each line, with as much of the line as is near it."""
        for path in self._files.files():
            if is_bundled_file(path) or is_binary(data := self._files.folder.read(path) or b""):
                continue
            text, line, counted, listed = Text.decode(data).value.replace("\r\n", "\n"), 1, 0, 0
            for match in pattern.finditer(text):
                start, end = match.span()
                line, counted = line + text.count("\n", counted, start), start
                if line != listed:
                    before = text[max(0, start - _AROUND_MATCH) : start].rpartition("\n")[2]
                    after = text[end : end + _AROUND_MATCH].partition("\n")[0]
                    yield f"{path}:{line}: {(before + match.group() + after).strip()}"
                    listed = line

    def _supply(self, path: str, before: bytes | None) -> list[str]:
        """Add the icons, photo slots and fonts that a design's file names. That makes no file stale for the model."""
        if not isinstance(design := self._files, BaseDesign):
            return []
        files, notes = supply_named(design, path, before)
        if files:
            known = [each for each in files if each in self.seen and self.seen[each] == design.folder.hash(each)]
            stamp = design.save(files, f"Wrote {path}").stamp
            for each in known:
                self._saw(each, stamp)
        return notes

    def _saw(self, path: str, tree: str) -> None:
        self.seen[path] = content_hash(self._files.folder.read_at(tree, path) or b"")


def _file_list(files: list[str], folder: str) -> str:
    prefix = posixpath.normpath(f"/{folder}").strip("/")
    paths = [path for path in files if not prefix or path.startswith(f"{prefix}/")]
    more = f"\n… and {len(paths) - LISTED_FILES} more. Name a folder." if len(paths) > LISTED_FILES else ""
    return "\n".join(paths[:LISTED_FILES]) + more if paths else "No files."


def _part_of(text: str, offset: int) -> str:
    if not text.strip():
        return "[The file is empty.]"
    if not text[offset:].strip():
        return f"[The file has {len(text)} characters, and no text from offset {offset}.]"
    end = offset + READ_CHARACTERS
    more = f"\n[The file has {len(text)} characters. Read on with offset={end}.]" if end < len(text) else ""
    return text[offset:end] + more


def _refuse_elision(path: str, old: str, new: str) -> None:
    if len(new) < 0.8 * len(old):
        for marker in _ELISION.finditer(new):
            if marker.group() not in old:
                raise InvalidInputError(
                    f"Refused: {marker.group().strip()!r} stands in for content of {path}, which would be lost. "
                    "Give the complete text, or change only the parts that differ with edit_file."
                )
