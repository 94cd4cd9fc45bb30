"""A tracked folder's files for a text editor: opening, previewing, and saving without overwriting."""

import base64
import posixpath
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Annotated, Literal

from pydantic import Field

from ...core.byte_order_marks import marked_where_needed
from ...core.operations.declaration import WIDGET, operation
from ...core.preview.serve import media_type
from ...errors import AccessError, InvalidInputError, NotFoundError
from ...source.prose import render_markdown
from ...source.text import Text, encode_whole, is_binary, split_line_ends
from ...store.folder import ABSENT, Folder
from ...store.limits import MIB
from ...store.paths import is_studio_file
from ...store.repository import content_hash
from .merge import LineEdit, line_edits, merge

Hash = Annotated[str, Field(pattern=r"^([0-9a-f]{40})?$")]

MAX_EDITED_BYTES = 4 * MIB
PIECE_BYTES = 3 * MIB
_NOISY_FOLDERS = {"__pycache__", "build", "dist", "coverage", "target"}
_NOISY_ENDINGS = (".map", ".pyc", ".class", ".log", ".lock", "-lock.json", "-lock.yaml", "Thumbs.db", "~")


@dataclass(frozen=True)
class Tree:
    """`noise` is what builds and tools leave behind."""

    files: list[str]
    noise: list[str]


@dataclass(frozen=True)
class Opened:
    """`text` has plain line feeds. It is None for a file that is binary or too large to edit.

    `edits` lead to it from the text that the caller had, if that is known.
    """

    path: str
    hash: str
    size: int
    media_type: str
    text: str | None
    edits: list[LineEdit] | None = None


@dataclass(frozen=True)
class SaveResult:
    """`file` is what is on disk now, and None if it was deleted. After a conflict nothing was written."""

    outcome: Literal["saved", "merged", "conflict"]
    file: Opened | None


class FileEditor:
    """
    >>> opened = design.editor.open("css/style.css")
    >>> design.editor.save(opened.path, opened.text + "a { color: red }", opened.hash).outcome
    'saved'
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    @operation("file_tree", "edit", via=WIDGET)
    def tree(self) -> Tree:
        """List the files, with build noise apart."""
        paths = sorted(path for path in self._folder.scan() if not is_studio_file(path))
        noise = {p for p in paths if p.endswith(_NOISY_ENDINGS) or _NOISY_FOLDERS.intersection(p.split("/")[:-1])}
        return Tree([path for path in paths if path not in noise], sorted(noise))

    @operation("open_file", "edit", via=WIDGET)
    def open(self, path: str, since: Hash = "") -> Opened:
        """Read a file for editing, with its edits since the version that has the hash `since`."""
        folder = self._folder
        with folder.lock:
            folder.sync()  # So that history holds the version that a later save is merged from.
            known = _editable(folder.blob(since)) if since and folder.has_blob(since) else None
            return _opened(path, self._read(path), known)

    @operation("save_file", "edit", writes=True, via=WIDGET)
    def save(self, path: str, text: str, base: Hash, over: Hash | None = None) -> SaveResult:
        """Save text that was edited from the version with the hash `base` ("" for a new file).

        What changed on disk meanwhile is merged in. If that touches the same lines, nothing is written, unless the
        file still has the hash `over`: then `text` wins in those lines.
        """
        folder = self._folder
        if is_studio_file(path := folder.contain(path)):
            raise AccessError(f"{path} belongs to the Studio and cannot be edited here.")
        with folder.writing():
            present = folder.listing(folder.sync()).get(path, ABSENT)
            if base and not folder.has_blob(base):
                raise InvalidInputError(f"History does not hold that version of {path}. Open the file again.")
            data = _as_before(Text.decode(folder.blob(base)), text) if base else encode_whole(text, None)
            if present != base and present != content_hash(data):
                if (merged := self._merged(base, text, present, over == present)) is not None:
                    data = merged
                elif over != present:
                    return SaveResult("conflict", _opened(path, self._read(path)) if present else None)
            folder.write(marked_where_needed(folder, {path: data}), f"Edited {path}", {path: present})
            return SaveResult("saved" if present == base else "merged", _opened(path, self._read(path), text))

    @operation("file_piece", "edit", via=WIDGET)
    def piece(self, path: str, offset: Annotated[int, Field(ge=0)] = 0) -> str:
        """As much of a file as fits one message, in base64."""
        return base64.b64encode(self._read(path)[offset : offset + PIECE_BYTES]).decode()

    @operation("render_markdown", "edit", via=WIDGET)
    def markdown(self, path: str, text: str) -> str:
        """Markdown as HTML that runs nothing and loads nothing."""

        def image(inside: str) -> str | None:
            kind = media_type(inside)
            data = self._folder.read(inside) if kind.startswith("image/") and self._folder.tracks(inside) else None
            return f"data:{kind};base64,{base64.b64encode(data).decode()}" if data and len(data) < MIB else None

        return render_markdown(text, posixpath.normpath(path), image)

    def _merged(self, base: str, text: str, present: str, mine_wins: bool) -> bytes | None:
        original, theirs = (_editable(self._folder.blob(blob)) if blob else None for blob in (base, present))
        if original is None or theirs is None:
            return None
        merged = merge(original, _with_line_feeds(text), theirs, mine_wins)
        return None if merged is None else _as_before(Text.decode(self._folder.blob(present)), merged)

    def _read(self, path: str) -> bytes:
        if (data := self._folder.read(path)) is None:
            raise NotFoundError(f"There is no file {path}. It may have been deleted.")
        return data


def _opened(path: str, data: bytes, known: str | None = None) -> Opened:
    text = _editable(data)
    edits = None if text is None or known is None else line_edits(known, text)
    return Opened(path, content_hash(data), len(data), media_type(path), text, edits)


def _editable(data: bytes) -> str | None:
    return _with_line_feeds(Text.decode(data).value) if len(data) <= MAX_EDITED_BYTES and not is_binary(data) else None


def _with_line_feeds(text: str) -> str:
    return "\n".join(split_line_ends(text)[0])


def _as_before(file: Text, text: str) -> bytes:
    """Edited text in the file's encoding. Where its line ends are mixed, each unchanged line keeps its own."""
    (old, old_ends), (new, _) = split_line_ends(file.value), split_line_ends(text)
    ends = [file.newline] * len(new)
    if len(set(old_ends)) > 1:
        for start, new_start, size in SequenceMatcher(None, old[:-1], new[:-1]).get_matching_blocks():
            ends[new_start : new_start + size] = old_ends[start : start + size]
    return file.encode("".join(line + end for line, end in zip(new, [*ends[:-1], ""], strict=True)))
