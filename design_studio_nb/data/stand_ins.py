"""Made-up rows for a shape. They derive from names, types and the design's own text, so anyone may see them."""

import json
import zlib
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, get_args
from urllib.parse import quote

from ..core.preview.site import State
from .bound import Bound, Offer
from .figures import Figure
from .made_up.columns import ROWS, StandInColumn
from .made_up.hints import Hints, hints_of
from .shape import ColumnType, Schema, Shape
from .usage import DesignUsage
from .wire import Result, parse_duration

if TYPE_CHECKING:
    from .sql.statement import Source

STATES: tuple[State, ...] = get_args(State)

SAMPLE_MARK = "Sample data"
"""What marks stand-ins wherever they show outside the Studio's own preview."""
_FIGURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 360"><g fill="none" stroke="#888" stroke-width="2">'
    '<path d="M40 20v300h580"/><path d="m60 270 110-80 110 40 110-110 110 30 100-90" stroke-dasharray="8 6"/></g>'
    '<text x="60" y="48" fill="#888" font-family="sans-serif" font-size="20">Stand-in figure</text></svg>'
)
_TABLE = f"<table><thead><tr><th>Stand-in table<th>A<th>B<tbody>{'<tr><th>Row<td>0<td>0' * 5}</table>"


_READERS: dict[ColumnType, Callable[[Any], Any]] = {
    "number": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "duration": parse_duration,
}


def stand_in_tables(schema: Schema, state: State, usage: DesignUsage) -> dict[str, Bound]:
    """What SQL reads in the place of these bindings, in a design that asks this of them."""
    hints = _hints(schema, usage)
    return {name: _bound(name, shape.model_dump_json(), state, hints[name]) for name, shape in schema.items()}


def _hints(schema: Schema, usage: DesignUsage) -> dict[str, tuple[Hints, ...]]:
    found = hints_of(schema, usage)
    return {name: tuple(found.get((name, key), Hints()) for key in shape.columns) for name, shape in schema.items()}


@lru_cache(maxsize=256)
def _bound(name: str, shape_json: str, state: State, hints: tuple[Hints, ...]) -> Bound:
    offer = stand_in(shape := Shape.model_validate_json(shape_json), state, hints)
    named = stand_in(shape.named, state).table if shape.named else None
    source, named_source = (_source(name, table) if table else None for table in (offer.table, named))
    return Bound(shape, source, named_source, offer.figure, real=False, version=offer.version)


def _source(name: str, table: Result) -> "Source":
    import pyarrow as pa

    from .sources.in_memory import MemorySource
    from .sources.scanned import Binding

    def values(position: int, kind: ColumnType) -> list[Any]:
        read = _READERS.get(kind, lambda cell: cell)
        return [None if row[position] is None else read(row[position]) for row in table.rows]

    columns = {key: values(position, kind) for position, (key, kind) in enumerate(table.columns.items())}
    return MemorySource(pa.table(columns), Binding(name, table.columns))


def _figure(shape: Shape) -> Figure:
    picture = Figure("image", f"data:image/svg+xml,{quote(_FIGURE)}")
    if shape.outputs is None:
        return picture
    parts = {"chart": picture, "table": Figure("html", _TABLE), "text": Figure("html", "<pre>Stand-in text</pre>")}
    return Figure("outputs", json.dumps([vars(parts[word]) for word in shape.outputs.split() if word in parts]))


def stand_in(shape: Shape, state: State = "real", hints: tuple[Hints, ...] = ()) -> Offer:
    """`hints` has an entry for each column, or none."""
    count = 0 if state == "empty" else 1 if state == "one" or shape.kind == "value" else ROWS
    columns = zip(shape.columns.items(), hints or [Hints()] * len(shape.columns), strict=True)
    cells = [StandInColumn(name, kind, expected).cells(count, state) for (name, kind), expected in columns]
    version = f"{state}-{zlib.crc32(f'{shape} {cells}'.encode(errors='replace'))}"
    if shape.kind == "figure":
        return Offer(shape, version, False, figure=_figure(shape))
    return Offer(shape, version, False, Result(shape.columns, [list(row) for row in zip(*cells, strict=True)], count))
