"""Three-way merge of texts by lines. Unlike in git, edits of neighbouring lines do not conflict."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from ...store.linediff import line_differences

_COMPARED_LINES = 10
_COMPARED_CHARACTERS = 120


@dataclass(frozen=True, order=True)
class LineEdit:
    """The lines from `start` up to `end`, counted from 0, become `text`."""

    start: int
    end: int
    text: str

    def overlaps(self, other: "LineEdit") -> bool:
        return self.start < other.end and other.start < self.end


def line_edits(before: str, after: str) -> list[LineEdit]:
    found = line_differences(before.encode(errors="surrogatepass"), after.encode(errors="surrogatepass"))
    return [
        LineEdit(item.start, item.start + item.removed, item.after.decode(errors="surrogatepass")) for item in found
    ]


def merge(base: str, mine: str, theirs: str, mine_wins: bool) -> str | None:
    """`base` with both sides' edits. Where both changed the same lines, the result is None unless `mine_wins`."""
    lines = _lines(base + "\n")  # With an end on the last line, adding a line after it does not change it.
    own, other = (line_edits(base + "\n", side + "\n") for side in (mine, theirs))
    other = sorted(set(other) - set(own))
    if any(a.overlaps(b) or (a.start, a.end) == (b.start, b.end) for a in own for b in other):
        if not mine_wins:
            return None
        own, other = ([part for edit in side for part in _by_line(edit, lines)] for side in (own, other))
        other = [edit for edit in other if not any(edit == kept or edit.overlaps(kept) for kept in own)]
    for edit in sorted(own + other, reverse=True):
        lines[edit.start : edit.end] = [edit.text]
    return "".join(lines).removesuffix("\n")


def _lines(text: str) -> list[str]:
    return [line + "\n" for line in text.split("\n")[:-1]]


def _by_line(edit: LineEdit, base: list[str]) -> Iterator[LineEdit]:
    """Split an edit at each line that it rewrote, so that a conflict costs as few of its lines as possible."""
    added, start = _lines(edit.text), edit.start
    for number in range(edit.start, edit.end):
        candidates = [line[:_COMPARED_CHARACTERS] for line in added[:_COMPARED_LINES]]
        in_step = start == number and len(added) == edit.end - number
        if (
            alike := candidates[:1]
            if in_step
            else get_close_matches(base[number][:_COMPARED_CHARACTERS], candidates, 1)
        ):
            position = candidates.index(alike[0])
            if position or start < number:
                yield LineEdit(start, number, "".join(added[:position]))
            yield LineEdit(number, number + 1, added[position])
            added, start = added[position + 1 :], number + 1
    if added or start < edit.end:
        yield LineEdit(start, edit.end, "".join(added))
