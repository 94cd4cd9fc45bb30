"""The cells that a person adds to a request, exactly as a model gets them."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InvalidInputError, NotFoundError
from ..source.markdown import fenced
from ..store.record import KnownCell
from .cell_names import name_cells
from .contents import cell_list
from .notebook_file import SavedNotebook
from .outputs import outputs_of

MAX_EXCERPT_CHARACTERS = 60_000
OUTPUT_CHARACTERS = 4000
MAX_PICTURES = 8
_RASTERS = ("data:image/png;", "data:image/jpeg;", "data:image/gif;", "data:image/webp;")


@dataclass(frozen=True)
class CellExcerpt:
    """`pictures` are outputs, as data addresses."""

    path: str
    cells: list[int]
    outputs: bool
    text: str
    pictures: list[str]

    @property
    def label(self) -> str:
        return f"{self.path}: {cell_list(self.cells)}, {'with' if self.outputs else 'without'} outputs"

    def picture_bytes(self) -> list[bytes]:
        return [base64.b64decode(address.partition(",")[2]) for address in self.pictures]


def excerpt_of(
    notebook: SavedNotebook, path: str, numbers: Sequence[int], outputs: bool, known: Sequence[KnownCell]
) -> CellExcerpt:
    """`known` are the cells whose outputs the design has as figures."""
    chosen = [cell for cell in notebook.cells if cell.number in numbers]
    if missing := sorted(set(numbers) - {cell.number for cell in chosen}):
        raise NotFoundError(f"{path} has no {cell_list(missing)}. Choose the cells again.")
    names, _ = name_cells(notebook.cells, known, ())
    parts = [f"The person added these cells of the notebook {path}, {'with' if outputs else 'without'} their outputs."]
    pictures: list[str] = []
    for cell in chosen:
        is_code, name = cell.cell_type == "code", names.get(cell.number) if cell.shows_outputs else None
        parts += [f"Cell {cell.number}" + f", whose output is the bound figure {name}" * bool(name) + ":"]
        parts += [fenced(cell.source.strip("\n"), notebook.language if is_code else "markdown")]
        for output in outputs_of(cell) if outputs else ():
            if output.text:
                is_cut = len(output.text) > OUTPUT_CHARACTERS
                parts += ["The start of its output:" if is_cut else "Its output:"]
                parts += [fenced(output.text[:OUTPUT_CHARACTERS])]
            elif output.figure.content.startswith(_RASTERS) and len(pictures) < MAX_PICTURES:
                pictures.append(output.figure.content)
                parts += [f"Its output is the attached image {len(pictures)}."]
            else:
                parts += ["Its output is a picture that is not attached."]
    if len(text := "\n\n".join(parts)) > MAX_EXCERPT_CHARACTERS:
        raise InvalidInputError(
            f"Those cells have {len(text):,} characters, and a request takes {MAX_EXCERPT_CHARACTERS:,}. Choose fewer."
        )
    return CellExcerpt(path, [cell.number for cell in chosen], outputs, text, pictures)
