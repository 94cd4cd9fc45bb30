"""Finds a notebook's code cells again after they were edited, moved or inserted, so that each keeps its name."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from hashlib import blake2b

from slugify import slugify

from ..core.naming import numbered
from ..store.record import KnownCell
from .notebook_file import NotebookCell

PREFIX = "out_"
_LEAST_LIKENESS = 0.5
_KEPT_WORDS = 48
_HEADING = re.compile(r"^#{1,6}[ \t]+(.+)$", re.MULTILINE)


def name_cells(
    cells: Sequence[NotebookCell], known: Sequence[KnownCell], wanted: Collection[int]
) -> tuple[dict[int, str], list[KnownCell]]:
    """The name of each cell that has one, by its number, and what to know next time. The `wanted` cells get one.

    A cell that has gone keeps its name, so that no other takes its place in a page, and undoing brings it back.
    """
    code = [cell for cell in cells if cell.cell_type == "code"]
    now = [_fingerprint(cell) for cell in code]
    pairs, taken = _pairs(known, now), {cell.name for cell in known}
    headings, names = _headings(cells), {}
    for index, cell in enumerate(code):
        name = known[pairs[index]].name if index in pairs else ""
        if not name and cell.number in wanted:
            # A name has no second word such as "chart", which would make it that of another cell's output.
            stem = slugify(now[index].label or headings[cell.number], max_length=32, word_boundary=True, separator="_")
            stem = re.sub("_(chart|table|text|slide)(?=_|$)", r"_\1s", stem)
            taken.add(name := next(free for free in numbered(PREFIX + (stem or "cell"), "_") if free not in taken))
        if name:
            names[cell.number] = now[index].name = name
    found = set(pairs.values())
    gone = [cell.model_copy(update={"words": ""}) for at, cell in enumerate(known) if cell.name and at not in found]
    return names, now + gone


def _headings(cells: Sequence[NotebookCell]) -> dict[int, str]:
    """The last heading above each cell."""
    found, heading = {}, ""
    for cell in cells:
        found[cell.number] = heading = [heading, *_HEADING.findall(cell.prose if cell.is_included else "")][-1]
    return found


def _fingerprint(cell: NotebookCell) -> KnownCell:
    """It is stored with the design, so it holds hashes of the code, and those of words are too short to read back."""
    words = sorted({f"{zlib.crc32(word.encode()) & 0xFFF:03x}" for word in re.findall(r"\w+", cell.source)})
    return KnownCell(
        id=cell.id,
        label=str(cell.options.get("label") or "") or None,
        code=blake2b(cell.source.strip().encode(), digest_size=4).hexdigest(),
        words=" ".join(words[:_KEPT_WORDS]),
    )


def _pairs(before: Sequence[KnownCell], now: Sequence[KnownCell]) -> dict[int, int]:
    """For each present cell that was there before, its former position. Surer signs are tried first."""
    pairs: dict[int, int] = {}

    def pair_by(key: Callable[[Sequence[KnownCell], int], object]) -> None:
        waiting, used = defaultdict(list), set(pairs.values())
        for old in (old for old in range(len(before)) if old not in used):
            waiting[key(before, old)].append(old)
        for new in (new for new in range(len(now)) if new not in pairs):
            if (sign := key(now, new)) and waiting[sign]:
                pairs[new] = waiting[sign].pop(0)

    pair_by(lambda cells, at: cells[at].id)
    keeps_ids = bool(pairs)
    pair_by(lambda cells, at: cells[at].label)
    # The cell above tells equal cells apart, such as two that say df.head().
    pair_by(lambda cells, at: (cells[at].code, cells[at - 1].code if at else ""))
    pair_by(lambda cells, at: cells[at].code)
    if keeps_ids:  # Then an edited cell has its id, and one that merely looks like a lost cell is another.
        return pairs
    used = set(pairs.values())
    lost = {old: set(cell.words.split()) for old, cell in enumerate(before) if old not in used and cell.words}
    fresh = {new: set(cell.words.split()) for new, cell in enumerate(now) if new not in pairs}
    ranked = sorted(
        (-likeness, abs(new - old), new, old)
        for new, words in fresh.items()
        for old, former in lost.items()
        if (likeness := len(words & former) / len(words | former)) >= _LEAST_LIKENESS
    )
    for *_, new, old in ranked:
        if new not in pairs and old not in used:
            pairs[new] = old
            used.add(old)
    return pairs
