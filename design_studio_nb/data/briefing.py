"""What a model or a coding agent is told about bound data."""

import json
from collections.abc import Iterable
from importlib.resources import files
from typing import TYPE_CHECKING

from ..source.markdown import fenced
from .shape import Schema
from .stand_ins import stand_in

if TYPE_CHECKING:
    from .data import Data

STAND_IN_ROWS = 2
_ROW_CHARACTERS = 8000
_NOTEBOOK_OUTPUTS = (
    "The out_ figures are the saved outputs of the person's notebook, in its order and named after its headings. One "
    "that ends in _chart, _table or _text is a single output of its cell, and _slide_2 a part of long ones. "
    "Place them with data-nb-figure; each fits "
    "the height that you give it. A report made from the notebook has all its text, with each figure in its place, in "
    "html/index.html. Take findings only from that text, or from cells that the person adds to the "
    "request, and keep its MathML as it is. For slides, link css/style.css and css/slides.css, which style "
    "`main.slides[data-nb-static] > section.slide`: `.title` holds an h1 and a `p.lead`, and the others an h2 and a "
    "`.body` with `.text` and a `figure`."
)


def page_api() -> str:
    return files(__package__).joinpath("page_api.md").read_text(encoding="utf-8")


def schema_text(schema: Schema) -> str:
    return "\n".join(f"- {name}: {shape}" for name, shape in schema.items())


def data_briefing(data: "Data") -> str:
    """Empty if nothing is bound. Its rows are stand-ins. Those that the person shared are added by `TurnSight`."""
    if not (schema := data.schema):
        return ""
    parts = [
        f"The notebook has bound this data:\n{schema_text(schema)}",
        "Its rows are private unless shared. Checks show made-up stand-ins, and so does a capture unless it says "
        "otherwise. Draw no conclusion from them, and never write their values into the page.",
    ]
    parts += [_NOTEBOOK_OUTPUTS] * any(shape.outputs for shape in schema.values())
    for item in data:
        if not item.shared and (made_up := stand_in(item.shape).table):
            parts += [
                f"The form of the rows of {item.name}, in stand-ins, which adapt to your joins and filters:",
                _rows(made_up.rows[:STAND_IN_ROWS]),
            ]
    return "\n\n".join(parts)


def _rows(rows: Iterable[object]) -> str:
    return fenced("\n".join(json.dumps(row, ensure_ascii=False) for row in rows)[:_ROW_CHARACTERS])
