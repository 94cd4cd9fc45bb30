"""Divides a table, a list or preformatted text that is too long for one slide."""

import secrets
from collections.abc import Callable, Sequence
from math import ceil

import turbohtml
from turbohtml import Element

MAX_PARTS = 12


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
    starts = _starts([size(item) for item in items] or [1] * len(pieces), room)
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
        parts.append(root.inner_html.replace(f"<!--{mark}-->", "\n".join(pieces[start:end])))
    return parts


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
