"""Every line that a file has had, in order, with the edit that added it and those that removed it.

Comparing two versions cannot tell equal lines apart. Here each edit keeps its own lines, wherever later edits move
them, and taking an edit back is switching it off.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from .linediff import LineDifference

ORIGINAL = 0


@dataclass(frozen=True)
class _Run:
    """Lines that share their fate. Edits are numbered in the order that they were made."""

    count: int
    added_by: int
    removed_by: tuple[int, ...] = ()


@dataclass(frozen=True)
class Span:
    """The present lines from `start` up to `end` that stand where an edit did. Unless `intact`, they have changed."""

    start: int
    end: int
    intact: bool


class LineHistory:
    def __init__(self, lines: int) -> None:
        self.active = frozenset([ORIGINAL])
        self.edits = ORIGINAL
        self._runs = [_Run(lines, ORIGINAL)]

    def lines(self, active: frozenset[int]) -> int:
        return sum(run.count for run in self._runs if _shown(run, active))

    def apply(self, differences: Sequence[LineDifference]) -> list[int]:
        """Add the differences of one version, in order, and return their numbers."""
        rest, done, line, numbers = deque(self._runs), list[_Run](), 0, []

        def take(count: int) -> list[_Run]:
            taken = []
            while count:
                run = rest.popleft()
                if _shown(run, self.active):
                    if run.count > count:
                        rest.appendleft(replace(run, count=run.count - count))
                        run = replace(run, count=count)
                    count -= run.count
                taken.append(run)
            return taken

        for difference in differences:
            self.edits += 1
            numbers.append(self.edits)
            done += take(difference.start - line)
            removed = take(difference.removed)
            if difference.whole:
                removed += rest
                rest.clear()
            else:  # Lines that an earlier edit deleted just before these are not this edit's.
                first = next((i for i, run in enumerate(removed) if run.count and _shown(run, self.active)), 0)
                done, removed = done + removed[:first] if first else done, removed[first:]
            done += [replace(run, removed_by=(*run.removed_by, self.edits)) for run in removed]
            done.append(_Run(difference.added, self.edits))
            line = difference.start + difference.removed
        self._runs = [*done, *rest]
        self.active |= set(numbers)
        return numbers

    def spans(self, active: frozenset[int]) -> dict[int, Span]:
        """Where each of these edits stands, with only them switched on."""
        starts: dict[int, int] = {}
        ends: dict[int, int] = {}
        own: dict[int, int] = {}
        covered: set[int] = set()
        line = 0
        for run in self._runs:
            removers = [edit for edit in run.removed_by if edit in active]
            owners = [run.added_by, *removers] if run.added_by in active else removers
            shown = run.count if _shown(run, active) else 0
            if run.count:  # The empty run of a deletion has nothing for a later edit to change.
                covered.update(owners[:-1] if run.added_by in active else ())
            for edit in owners:
                starts.setdefault(edit, line)
                ends[edit] = line + shown
            own[run.added_by] = own.get(run.added_by, 0) + shown
            line += shown
        spans = {}
        for edit, start in starts.items():
            intact = edit not in covered and ends[edit] - start == own.get(edit, 0)
            spans[edit] = Span(start, ends[edit], intact)
        return spans

    def successors(self, edit: int) -> Iterable[int]:
        """The edits that removed lines of this one."""
        return {
            later
            for run in self._runs
            if edit == run.added_by or edit in run.removed_by
            for later in run.removed_by
            if later > edit and later in self.active
        }


def _shown(run: _Run, active: frozenset[int]) -> bool:
    return run.added_by in active and active.isdisjoint(run.removed_by)
