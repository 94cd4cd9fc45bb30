"""One file's steps replayed into a weave, which places each hunk that an agent or an outside editor made."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .journal import Entry
from .line_history import LineHistory, Span
from .linediff import LineDifference, count_lines, differences, split_lines
from .repository import Repository

REVERT_KEY = "revert "
"""A step that reverts hunks has this key, followed by their ids. So history alone says which are reverted."""


class FileVersion(NamedTuple):
    """A step, and the file's hash before and after it."""

    step: Entry
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Edit:
    """A hunk. Its id stays the same while its turn goes on to change other lines."""

    id: str
    number: int
    path: str
    version: FileVersion
    difference: LineDifference


class FileHunks:
    def __init__(self, repository: Repository, path: str, first: FileVersion) -> None:
        self.path = path
        self.versions: list[FileVersion] = []
        self._repository = repository
        self._weave = LineHistory(differences(repository, first.old, first.new)[0])
        self._edits: dict[str, Edit] = {}
        self._states = {first.old: self._weave.active}

    def add(self, version: FileVersion) -> None:
        step, weave = version.step, self._weave
        named = (step.key or "").removeprefix(REVERT_KEY).split() if (step.key or "").startswith(REVERT_KEY) else []
        if reverted := [self._edits[name] for name in named if name in self._edits]:
            weave.active = self._without(reverted, weave.active)
        elif step.author == "person" and step.kind != "edit" and version.new in self._states:
            weave.active = self._states[version.new]
        else:
            self._weave_in(version)
        self._states[version.new] = weave.active
        self.versions.append(version)

    def standing(self) -> list[tuple[Edit, Span]]:
        """The hunks of others that have not been taken back, and where each is now."""
        weave, now = self._weave, self.versions[-1].new
        spans, found = weave.spans(weave.active), []
        for edit in self._edits.values():
            if edit.number in weave.active and edit.version.step.author != "person":
                span = spans[edit.number]
                intact = now == edit.version.new if edit.difference.whole else span.intact and now is not None
                found.append((edit, Span(span.start, span.end, intact)))
        return found

    def present(self, edit: Edit) -> bytes:
        """The lines that now stand in a hunk's place."""
        weave, now = self._weave, self.versions[-1].new
        spans = weave.spans(weave.active)
        around = [spans[number] for number in (edit.number, *weave.successors(edit.number))]
        lines = split_lines(self._repository.blob(now) if now else b"")
        return b"".join(lines[min(span.start for span in around) : max(span.end for span in around)])

    def revert(self, edits: Sequence[Edit]) -> bytes | Edit | None:
        """The file without these hunks (None is no file), or the first hunk whose own lines have changed since."""
        now, active = self.versions[-1].new, self._weave.active
        data = self._repository.blob(now) if now else None
        for number in sorted({edit.version.step.number for edit in edits}, reverse=True):
            batch = [edit for edit in edits if edit.version.step.number == number]
            version = batch[0].version
            if batch[0].difference.whole:
                if data != (self._repository.blob(version.new) if version.new else None):
                    return batch[0]
                data = self._repository.blob(version.old) if version.old else None
            else:
                spans, lines = self._weave.spans(active), split_lines(data or b"")
                for edit in sorted(batch, key=lambda edit: edit.number, reverse=True):
                    span = spans[edit.number]
                    if data is None or not span.intact:
                        return edit
                    lines[span.start : span.end] = [edit.difference.before]
                data = b"".join(lines)
            active = self._without(batch, active)
            if count_lines(data or b"") != self._weave.lines(active):  # A last line without an end would join another.
                return batch[0]
        return data

    def _without(self, edits: Sequence[Edit], active: frozenset[int]) -> frozenset[int]:
        whole = min((edit.number for edit in edits if edit.difference.whole), default=self._weave.edits + 1)
        return frozenset(number for number in active if number < whole) - {edit.number for edit in edits}

    def _weave_in(self, version: FileVersion) -> None:
        weave, found = self._weave, differences(self._repository, version.old, version.new)[1]
        undone = self._undone_by(version, found) if version.step.author == "person" else {}
        numbers = weave.apply(found)
        for index, (number, difference) in enumerate(zip(numbers, found, strict=True)):
            if index in undone:  # An edit and its exact opposite cancel out.
                weave.active -= {number, undone[index]}
                continue
            place = f"{version.step.base} {self.path} {difference.start} {difference.removed} "
            content = (version.new or "").encode() if difference.whole else difference.after
            name = hashlib.sha256(place.encode() + content).hexdigest()[:14]
            self._edits[name] = Edit(name, number, self.path, version, difference)

    def _undone_by(self, version: FileVersion, found: list[LineDifference]) -> dict[int, int]:
        """Which of these differences put back exactly what a standing hunk replaced, as undoing a turn does."""
        active, swaps = self._weave.active, {(item.after, item.before) for item in found}
        alike = [
            edit
            for edit in self._edits.values()
            if edit.number in active and (edit.difference.before, edit.difference.after) in swaps
        ]
        spans = self._weave.spans(active) if alike else {}
        opposites = {
            (span.start, edit.difference.after, edit.difference.before): edit.number
            for edit in alike
            if (span := spans[edit.number]).intact
            and (not edit.difference.whole or (edit.version.new, edit.version.old) == (version.old, version.new))
        }
        keys = enumerate((item.start, item.before, item.after) for item in found)
        return {index: opposites[key] for index, key in keys if key in opposites}
