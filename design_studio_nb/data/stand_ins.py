"""Made-up rows for a shape. They derive from column names and types alone, so they can be shown to anyone."""

import math
import re
import zlib
from collections.abc import Callable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, Any, get_args
from urllib.parse import quote

from ..core.preview.site import State
from .bound import Bound, Catalogue, Offer
from .figures import Figure
from .shape import ColumnType, Schema, Shape
from .wire import Result, duration_text, parse_duration

if TYPE_CHECKING:
    from .sql.statement import Source

STATES: tuple[State, ...] = get_args(State)

ROWS = 48
_KINDS_OF_TEXT = 6
_FRACTION = re.compile(r"share|ratio\b|\brate\b|margin|fraction|probability")
_UNIQUE = re.compile(r"\b(id|name|title|email|description|note|comment)\b")
_LONG = "with an unusually long label that runs on, and Donaudampfschifffahrtsgesellschaft"
_EXTREMES: dict[ColumnType, list[Any]] = {
    "integer": [987_654_321_098, 0, -987_654_321],
    "number": [9_876_543_210.987, 0.000001, -987_654_321.5, 0],
    "decimal": ["9876543210.99", "0.00", "-987654321.99"],
    "date": ["2099-12-31", "1970-01-01"],
    "datetime": ["2099-12-31T23:59:59", "1970-01-01T00:00:00"],
}
_FIGURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 360"><g fill="none" stroke="#888" stroke-width="2">'
    '<path d="M40 20v300h580"/><path d="m60 270 110-80 110 40 110-110 110 30 100-90" stroke-dasharray="8 6"/></g>'
    '<text x="60" y="48" fill="#888" font-family="sans-serif" font-size="20">Stand-in figure</text></svg>'
)


_READERS: dict[ColumnType, Callable[[Any], Any]] = {
    "number": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "duration": parse_duration,
}


def stand_in_tables(schema: Schema, state: State, queries: Mapping[str, str]) -> dict[str, Bound]:
    """What SQL reads in the place of these bindings, in a design with these named queries."""
    return {name: _bound(name, shape.model_dump_json(), state) for name, shape in schema.items()}


def stand_in_catalogue(schema: Schema) -> Catalogue:
    """With the rows themselves, for an exported file."""
    return Catalogue({name: stand_in(shape.named or shape) for name, shape in schema.items()}, python=False)


@lru_cache(maxsize=256)
def _bound(name: str, shape_json: str, state: State) -> Bound:
    offer = stand_in(shape := Shape.model_validate_json(shape_json), state)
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


def stand_in(shape: Shape, state: State = "real") -> Offer:
    version = f"{state}-{zlib.crc32(str(shape).encode())}"
    if shape.kind == "figure":
        return Offer(shape, version, False, figure=Figure("image", f"data:image/svg+xml,{quote(_FIGURE)}"))
    count = 0 if state == "empty" else 1 if state == "one" or shape.kind == "value" else ROWS
    cells = [[_cell(name, kind, row, state) for row in range(count)] for name, kind in shape.columns.items()]
    return Offer(shape, version, False, Result(shape.columns, [list(row) for row in zip(*cells, strict=True)], count))


def _cell(name: str, kind: ColumnType, row: int, state: State) -> Any:
    seed, words = zlib.crc32(name.encode()), " ".join(re.findall(r"[^\W_]+", name)).lower()
    if state == "nulls" and (row == 0 or (row + seed) % 3 == 0):
        return None
    if state == "extremes" and kind in _EXTREMES:
        return _EXTREMES[kind][row % len(_EXTREMES[kind])]
    if kind in ("text", "other"):
        number = row if _UNIQUE.search(words) else (row + row // (_KINDS_OF_TEXT + seed % 3)) % _KINDS_OF_TEXT
        return f"{words.capitalize() or 'Text'} {number + 1}" + f" {_LONG}" * (state == "longest")
    if kind == "boolean":
        return (row + seed) % 3 > 0
    if kind in ("date", "datetime"):
        moment = datetime(2026, 1, 5, 9, 30) + timedelta(days=3 * row, hours=row % 8)
        return moment.isoformat()[: 10 if kind == "date" else None]
    level = 0.55 + 0.25 * math.sin(row / 4 + seed % 7) + 0.15 * math.sin(row * 2.4 + seed % 11)
    if kind == "duration":
        return duration_text(timedelta(minutes=round(level * 300)))
    if kind == "integer":
        return 2020 + row % 6 if "year" in words else 1001 + row if _UNIQUE.search(words) else round(level * 80)
    value = level if _FRACTION.search(words) else level * 100
    return f"{value:.2f}" if kind == "decimal" else round(value, 2)
