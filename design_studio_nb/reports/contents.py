"""A notebook as a design takes it in: its figures by name, and what the person should know about them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import reduce
from hashlib import blake2b

from ..data.bound import Bound
from ..data.shape import Shape
from ..store.limits import MIB
from ..store.record import KnownCell
from .cell_names import name_cells
from .notebook_file import SavedNotebook
from .outputs import Output, as_figure, notice, outputs_of
from .slide_parts import SlidePart, slide_parts

MAX_FIGURES = 800
MAX_OUTPUT_BYTES = 64 * MIB
_MAX_SLIDES_OF_A_CELL = 60
_LISTED_CELLS = 8


class NotebookContents:
    """`outputs` and `names` are by a cell's number. `known` finds the cells again in a later save.

    For `slides`, `parts` has each cell's outputs as they go on slides, by the name that they are bound under.
    """

    def __init__(self, notebook: SavedNotebook, known: Sequence[KnownCell], slides: bool) -> None:
        self.notebook, self.slides = notebook, slides
        self.outputs: dict[int, list[Output]] = {}
        room = MAX_OUTPUT_BYTES
        for cell in (cell for cell in notebook.cells if cell.shows_outputs):
            outputs = outputs_of(cell)
            if (size := sum(len(output.figure.content) for output in outputs)) > room:
                outputs, size = [notice(f"The outputs pass {MAX_OUTPUT_BYTES // MIB} MiB here. Clear some.")], 0
            self.outputs[cell.number], room = outputs, room - size
        showing = [number for number, outputs in self.outputs.items() if outputs]
        self._unnamed = showing[MAX_FIGURES // 2 :]
        names, self.known = name_cells(notebook.cells, known, set(showing[: MAX_FIGURES // 2]))
        self.names = {number: name for number, name in names.items() if number in self.outputs}
        self.parts = {number: self._parts(number) for number in self.names if slides}

    def _parts(self, number: int) -> dict[str, SlidePart]:
        name, parts = self.names[number], slide_parts(self.outputs[number])
        if len(parts) == 1 or len(parts) > _MAX_SLIDES_OF_A_CELL:
            return {name: reduce(SlidePart.joined, parts)}
        return {f"{name}_slide_{count}": part for count, part in enumerate(parts, 1)}

    def figures(self, shown: Collection[str] = ()) -> dict[str, Bound]:
        """One for each cell. A cell with several outputs also has one for each, as has a name that is `shown`."""
        found = {name: bound_outputs(self.outputs[number]) for number, name in self.names.items()}
        for parts in self.parts.values():
            found |= {name: bound_outputs(part.outputs) for name, part in parts.items() if name not in found}
        for number in self.names:
            for name, output in self.single_outputs(number).items():
                if name in shown or (len(self.outputs[number]) > 1 and len(found) < MAX_FIGURES):
                    found[name] = bound_outputs([output])
        return found

    def single_outputs(self, number: int) -> dict[str, Output]:
        """They are counted by kind, so that a chart keeps its name when its cell starts to print."""
        counts: Counter[str] = Counter()
        found = {}
        for output in (output for output in self.outputs[number] if output.kind != "notice"):
            counts[output.kind] += 1
            ordinal = f"_{counts[output.kind]}" if counts[output.kind] > 1 else ""
            found[f"{self.names[number]}_{output.kind}{ordinal}"] = output
        return found

    @property
    def outline(self) -> str:
        """A hash of what pages are written from, which changes when they would be written differently."""
        return self._hash([(name, part.is_like_text) for named in self.parts.values() for name, part in named.items()])

    def has_outline(self, outline: str) -> bool:
        """Slides that were written before outputs were measured have an outline without their layout."""
        return outline in (self.outline, self._hash([]))

    def _hash(self, layout: Sequence[object]) -> str:
        cells = [cell for cell in self.notebook.cells if cell.is_included]
        parts: list[object] = [
            (cell.prose, cell.front_matter, self.names.get(cell.number), cell.options)
            for cell in cells
            if cell.prose or cell.front_matter or cell.number in self.names
        ]
        return blake2b(repr([*parts, *layout]).encode(), digest_size=6).hexdigest()

    @property
    def notes(self) -> list[str]:
        """The outputs that cannot be shown, and why."""
        cells = defaultdict(list, {f"Only {MAX_FIGURES // 2} cells can show outputs.": list(self._unnamed)})
        for number, outputs in self.outputs.items():
            for text in dict.fromkeys(output.text for output in outputs if output.kind == "notice"):
                cells[text].append(number)
        return [f"{cell_list(numbers).capitalize()}: {text}" for text, numbers in cells.items() if numbers]


def bound_outputs(outputs: list[Output]) -> Bound:
    """Its version follows its content, so that a save redraws only what changed."""
    figure, kinds = as_figure(outputs), dict.fromkeys(output.kind for output in outputs if output.kind != "notice")
    shape = Shape(kind="figure", outputs=" and ".join(kinds) or "nothing")
    return Bound(shape, figure=figure, version=blake2b(figure.content.encode(), digest_size=6).hexdigest())


def cell_list(numbers: Sequence[int]) -> str:
    more = f" and {len(numbers) - _LISTED_CELLS} more" if len(numbers) > _LISTED_CELLS else ""
    return f"cell{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LISTED_CELLS]))}{more}"
