"""Divides a table, a list, a paragraph or preformatted text that is too long for one slide."""

import re
import secrets
from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil
from unicodedata import east_asian_width

import turbohtml
from turbohtml import Element, Range, Text

MAX_PARTS = 12
_MOST_HEAD_LINES = 6
_RULE = re.compile(r"[-=+|: ─-╿]*[-=─━═]{3}[-=+|: ─-╿]*")
_NUMBER = re.compile(r"(?<!\S)-?\d[\d.,]*(?!\S)")
_SENTENCE_END = re.compile(r"[.!?][\"”’)]*\s+|[。！？][”’）」]*")
_WORD_END = re.compile(r"\s+|[\u3000-\u9fff\uff0c]")


def split_html(html: str, room: int, size: Callable[[Element], int] = lambda _: 1) -> list[str]:
    """The parts, of about `room` rows, items or lines each. `size` says how many one row or item counts for.

    Each part keeps what is around the rows, such as a table's head. What has none of the three stays whole.
    """
    root, mark = turbohtml.parse_fragment(html), secrets.token_hex(8)
    holders = root.select("tbody:not(tbody *)") or root.select(":scope > :is(ul, ol)")
    holders = holders or root.select(":scope > pre > code") or root.select(":scope > pre")
    if len(holders) != 1:
        return [html]
    holder = holders[0]
    items = holder.select(":scope > :is(tr, li)")
    pieces = [item.html for item in items] or holder.inner_html.rstrip("\n").split("\n")
    sizes = [size(item) for item in items] or [1] * len(pieces)
    if items:
        has_head = holder.tag != "tbody" or root.select_one("thead")
        head = 0 if has_head else next((at for at, row in enumerate(items) if not _is_head_row(row)), 0)
    else:
        head = 0 if holder.select_one("*") or holder.tag == "code" else _head_lines(holder.text.split("\n"))
    head = head if head <= _MOST_HEAD_LINES else 0
    repeated, pieces, items = pieces[:head], pieces[head:], items[head:]
    starts = _starts(sizes[head:], max(1, room - sum(sizes[:head])))
    if len(starts) == 1:
        return [html]
    if holder.tag == "tbody":
        for start, row in _with_spanning_cells(items, starts).items():
            pieces[start] = row
    given = holder.attr("start") or ""
    first, parts = int(given) if given.isdecimal() else 1, []
    for child in list(holder.children):
        child.extract()
    holder.insert_adjacent_html("afterbegin", f"<!--{mark}-->")
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        if holder.tag == "ol":
            holder.attrs["start"] = str(first + start)
        parts.append(root.inner_html.replace(f"<!--{mark}-->", "\n".join(repeated + pieces[start:end])))
    return parts


def split_text(block: Element, room: int) -> list[Element]:
    """Copies of a block that share its text, with at most about `room` columns each. Sentences stay whole if they fit.

    Emphasis goes on in the next part. A link, a formula and code are never cut.
    """
    rest, parts = turbohtml.parse_fragment(block.html).select(":scope > *")[0], []
    while (left := columns(rest.text)) > room and (cut := _cut(rest, left // ceil(left / room), room)):
        before = Range(rest)
        before.set_end(*cut)
        parts.append(part := Element(rest.tag, dict(rest.attrs)))
        part.extend(list(before.extract_contents().children))
        rest.attrs.pop("id", None)
    return [*parts, rest]


def columns(text: str) -> int:
    """The width of a text in Latin letters. A Chinese, Japanese or Korean character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _cut(block: Element, wanted: int, room: int) -> tuple[Text, int] | None:
    """The end of a sentence, or else of a word, that is nearest to the `wanted` column."""
    for ending in (_SENTENCE_END, _WORD_END):
        found, start = [], 0
        for node in (node for node in block.descendants if isinstance(node, Text)):
            if start > room:
                break
            if not node.closest("a, code, math, table"):
                ends = (end.end() for end in ending.finditer(node.data[:room]))
                found += [(start + columns(node.data[:end]), node, end) for end in ends]
            start += columns(node.data)
        if fitting := [place for place in found if wanted / 2 <= place[0] <= room]:
            return min(fitting, key=lambda place: abs(place[0] - wanted))[1:]
    return None


def _is_head_row(row: Element) -> bool:
    return not row.select_one("td:not(:empty)")


def _head_lines(lines: list[str]) -> int:
    """How many lines of printed text name the columns of a table. It is 0 for other text."""
    top, body = lines[:_MOST_HEAD_LINES], lines[_MOST_HEAD_LINES : 2 * _MOST_HEAD_LINES]
    if len(set(map(len, body))) != 1 and len(set(map(columns, body))) != 1:
        return 0
    for at, (above, line) in enumerate(pairwise(top), 2):
        if _RULE.fullmatch(line) and above.strip() and not _RULE.fullmatch(above):
            return at
    # pandas draws no rule. Its columns' names may follow a label, and its index's name has a line that is else empty.
    first = next(
        (at for at, line in enumerate(top) if len(line) == len(body[0]) or columns(line) == columns(body[0])), 0
    )
    names, below = top[first], top[first + 1 : first + 2]
    if below and below[0].endswith("  ") and not body[0].endswith(" "):
        return first + 2
    is_unlike_rows = names[:1] == " " != body[0][:1] or (_NUMBER.search(body[0]) and not _NUMBER.search(names))
    return first + 1 if is_unlike_rows and len(names) >= len(body[0]) // 2 else 0


def _starts(sizes: Sequence[int], room: int) -> list[int]:
    """Parts of even size, so that the last is not a single row. Past the most parts, the last has all the rest."""
    even = ceil(sum(sizes) / max(1, ceil(sum(sizes) / room)))
    starts, used = [0], 0
    for index, size in enumerate(sizes):
        if used and (used >= even or used + size > room) and len(starts) < MAX_PARTS:
            starts, used = [*starts, index], 0
        used += size
    return starts


def _with_spanning_cells(rows: Sequence[Element], starts: Sequence[int]) -> dict[int, str]:
    """The first row of each part, with the cells that reach into it from above, as a data frame's outer index does."""
    found: dict[int, str] = {}
    above: list[tuple[int, int, Element]] = []  # A cell's column, and the first row below it.
    for index, row in enumerate(rows[: starts[-1] + 1]):
        waiting, above, column = [item for item in above if item[1] > index], [], 0
        own = row.select(":scope > :is(th, td)")
        while waiting or own:
            if waiting and (waiting[0][0] <= column or not own):
                above.append(waiting.pop(0))
            else:
                above.append((column, index + _span(own[0], "rowspan"), own.pop(0)))
            column += _span(above[-1][2], "colspan")
        if index in starts:
            for _, end, cell in above:
                if cell.attr("rowspan"):
                    cell.attrs["rowspan"] = str(end - index)
            found[index] = f"<tr>{''.join(cell.html for *_, cell in above)}</tr>"
    return found


def _span(cell: Element, name: str) -> int:
    return int(value) if (value := cell.attr(name) or "").isdecimal() else 1
