"""How one stored version of a file differs from another, in lines of raw bytes."""

import io
from dataclasses import dataclass
from functools import lru_cache

import pygit2
from pygit2.enums import DiffOption

from .repository import Repository


@dataclass(frozen=True)
class LineDifference:
    """`removed` lines from line `start` (counted from 0) became `added` lines at `new_start`.

    One of a `whole` file, which was created, deleted or has no lines to speak of, carries no bytes.
    """

    start: int
    removed: int
    new_start: int
    added: int
    before: bytes = b""
    after: bytes = b""
    whole: bool = False


def split_lines(data: bytes) -> list[bytes]:
    """Lines as git counts them, each with its end."""
    return io.BytesIO(data).readlines()


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + (data[-1:] not in (b"", b"\n"))


@lru_cache(maxsize=2048)
def differences(repository: Repository, old: str | None, new: str | None) -> tuple[int, list[LineDifference]]:
    """How many lines the old version has, and what changed. None is no file."""
    before, after = (repository.blob(blob) if blob else b"" for blob in (old, new))
    size = count_lines(before)
    if not (old and new) or b"\0" in before[:8000] or b"\0" in after[:8000]:
        return size, [LineDifference(0, size, 0, count_lines(after), whole=True)]
    return size, line_differences(before, after)


def line_differences(before: bytes, after: bytes) -> list[LineDifference]:
    flags = DiffOption.FORCE_TEXT | DiffOption.INDENT_HEURISTIC
    found = []
    for hunk in pygit2.Patch.create_from(before, after, flag=flags, context_lines=0).hunks:
        lines = hunk.lines
        removed, added = (b"".join(line.raw_content for line in lines if line.origin == sign) for sign in "-+")
        # git names the line before a side that is empty.
        start, new_start = hunk.old_start - bool(hunk.old_lines), hunk.new_start - bool(hunk.new_lines)
        found.append(LineDifference(start, hunk.old_lines, new_start, hunk.new_lines, removed, added))
    return found
