"""Deals a notebook's blocks out to slides."""

from dataclasses import dataclass, field
from itertools import groupby, takewhile

from .document import Block
from .slide_parts import SHORT_LINES, SLIDE_LINES

_LINES_BESIDE_A_FIGURE = 8
_SMALLEST_ROWS = 26
"""A slide holds so many rows of a table at its smallest, two for each line of text."""
_SPARE_LINES = 3
"""A full slide still has room for this much, which is kept for an output of a line or two."""


@dataclass
class _Slide:
    """It `continues` the one before if it only repeats that heading."""

    heading: str = ""
    continues: bool = False
    blocks: list[Block] = field(default_factory=list)

    @property
    def text(self) -> list[Block]:
        return [block for block in self.blocks if block.kind != "figure"]

    @property
    def figure(self) -> Block | None:
        return next((block for block in self.blocks if block.kind == "figure"), None)

    @property
    def is_stacked(self) -> bool:
        """Whether the text lies above and below the figure, which then has the whole width."""
        is_label = all(b.kind == "output" for b in self.text) and sum(b.lines for b in self.text) <= SHORT_LINES
        return bool(self.figure) and (is_label or any(block.is_wide for block in self.blocks))

    def has_room_for(self, block: Block) -> bool:
        if not self.blocks:
            return True
        if self.figure and block.kind in ("figure", "heading"):
            return False
        then = _Slide(blocks=[*self.blocks, block])
        lines = sum(item.lines for item in then.text)
        if then.figure and then.is_stacked:
            return lines <= SHORT_LINES and then.figure.lines + 2 * lines <= _SMALLEST_ROWS
        spare = _SPARE_LINES if block.kind == "output" and not block.is_wide else 0
        return lines <= (_LINES_BESIDE_A_FIGURE if then.figure else SLIDE_LINES) + spare


def slides_html(title: str, blocks: list[Block]) -> str:
    blocks = [block for block in blocks if block.cell.slide_type not in ("skip", "notes")]
    opening = _opening(blocks)
    slides = _dealt([block for block in blocks if not any(block is taken for taken in opening)])
    first = ['<section class="slide title">', title, *(block.html for block in opening), "</section>"]
    return "\n".join([*first, *map(_slide_html, slides)])


def _opening(blocks: list[Block]) -> list[Block]:
    """A short first text belongs to the title, also when a cell of imports above it printed something."""
    start = next((at for at, block in enumerate(blocks) if block.cell.cell_type != "code"), len(blocks))
    text = list(takewhile(lambda block: block.kind == "prose" and block.cell is blocks[start].cell, blocks[start:]))
    return text if sum(block.lines for block in text) <= _LINES_BESIDE_A_FIGURE else []


def _dealt(blocks: list[Block]) -> list[_Slide]:
    """A slide starts at a heading, a rule or a cell that Jupyter marks as one, and when the one before is full."""
    slides, cell = [_Slide(continues=True)], None
    for block in blocks:
        is_marked, cell = block.cell is not cell and block.cell.slide_type in ("slide", "subslide"), block.cell
        last = slides[-1]
        if block.kind == "heading" and block.level <= 3:
            slides.append(_Slide(f"<h2>{block.html.partition('>')[2].rpartition('<')[0]}</h2>"))
            continue
        if (block.kind == "rule" or is_marked) and last.blocks:
            slides.append(_Slide(last.heading, continues=True))
        elif block.kind != "rule" and not last.has_room_for(block) and not all(b.leads_in for b in last.blocks):
            slides.append(following := _Slide(last.heading, continues=True))
            while last.blocks[-1].leads_in:
                following.blocks.insert(0, last.blocks.pop())
        if block.kind != "rule":
            slides[-1].blocks.append(block)
    return [slide for slide in slides if slide.blocks or not slide.continues]


def _slide_html(slide: _Slide) -> str:
    if not slide.blocks:
        return "\n".join(['<section class="slide title">', slide.heading, "</section>"])
    is_stacked, body = bool(slide.text) and slide.is_stacked, []
    ordered = slide.blocks if is_stacked else sorted(slide.blocks, key=lambda block: block.kind == "figure")
    for is_figure, run in groupby(ordered, lambda block: block.kind == "figure"):
        written = [block.html for block in run]
        body += written if is_figure else ['<div class="text">', *written, "</div>"]
    opening = '<div class="body stacked">' if is_stacked else '<div class="body">'
    return "\n".join(filter(None, ['<section class="slide">', slide.heading, opening, *body, "</div>", "</section>"]))
