"""How much of a slide a cell's outputs need, and their parts if they need several slides."""

from dataclasses import dataclass, field, replace
from math import ceil

import turbohtml

from ..data.figures import Figure
from .outputs import Output
from .splitting import split_html

SLIDE_LINES = 13
"""Lines of text under a slide's heading. The space after a block counts as one."""
SHORT_LINES = 4
# Outputs shrink to fit, and at these lengths can still be read.
_MOST_ROWS = 20
_MOST_PRINTED_LINES = 27
_PRINTED_LINE_HEIGHT = 0.75
_WIDE_CHARACTERS = 60
_CELL_PADDING = 3


@dataclass
class SlidePart:
    """Outputs that share a slide. A chart takes whatever room is left, so it adds nothing to `lines`."""

    outputs: list[Output] = field(default_factory=list)
    lines: int = 0
    is_wide: bool = False

    @property
    def has_chart(self) -> bool:
        return any(output.kind == "chart" for output in self.outputs)

    @property
    def is_like_text(self) -> bool:
        """Whether it goes among the paragraphs. Otherwise it is the slide's figure."""
        if self.has_chart or self.is_wide:
            return not self.has_chart and self.lines <= SLIDE_LINES - SHORT_LINES
        has_table = any(output.kind == "table" for output in self.outputs)
        return self.lines <= SHORT_LINES + (0 if has_table else 2)

    def joined(self, other: "SlidePart") -> "SlidePart":
        return SlidePart(self.outputs + other.outputs, self.lines + other.lines, self.is_wide or other.is_wide)

    def fits_with(self, other: "SlidePart") -> bool:
        if self.has_chart and other.has_chart:
            return False
        fewer = min(self.lines, other.lines)
        if self.has_chart or other.has_chart:
            return self.lines + other.lines <= SHORT_LINES + 2
        return self.lines + other.lines <= SLIDE_LINES + 2 or (fewer <= 2 and self.lines + other.lines <= _MOST_ROWS)


def slide_parts(outputs: list[Output]) -> list[SlidePart]:
    """A few lines that are printed before a chart or a table are its label, and stay with it."""
    labelled: list[SlidePart] = []
    for part in (_measured(piece) for output in outputs for piece in _pieces(output)):
        is_label = labelled and not labelled[-1].has_chart and labelled[-1].lines <= SHORT_LINES
        labelled.append(labelled.pop().joined(part) if is_label else part)
    parts: list[SlidePart] = []
    for part in labelled:
        parts.append(parts.pop().joined(part) if parts and parts[-1].fits_with(part) else part)
    return parts


def _pieces(output: Output) -> list[Output]:
    if output.kind not in ("table", "text"):
        return [output]
    pieces = split_html(output.figure.content, _MOST_ROWS if output.kind == "table" else _MOST_PRINTED_LINES)
    return [replace(output, figure=Figure("html", html)) for html in pieces]


def _measured(output: Output) -> SlidePart:
    if output.kind == "chart":
        return SlidePart([output])
    root = turbohtml.parse_fragment(output.figure.content)
    root.remove("script, style")
    if rows := root.select("tr"):
        widths = (sum(len(cell.text.strip()) + _CELL_PADDING for cell in row.select("th, td")) for row in rows)
        return SlidePart([output], len(rows) + 1, max(widths) > _WIDE_CHARACTERS)
    if root.select_one("img, svg"):
        return SlidePart([output], SLIDE_LINES)
    lines = (
        [line for line in root.to_text().splitlines() if line] if not root.select_one("pre") else root.text.split("\n")
    )
    if len(lines) <= SHORT_LINES:  # These wrap.
        return SlidePart([output], 1 + sum(1 + len(line) // _WIDE_CHARACTERS for line in lines))
    return SlidePart([output], 1 + ceil(len(lines) * _PRINTED_LINE_HEIGHT), max(map(len, lines)) > _WIDE_CHARACTERS)
