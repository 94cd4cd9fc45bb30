"""Takes in plain values. Each becomes a small table, so that pages, stand-ins and contracts treat all data alike."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from ..errors import InvalidInputError
from .shape import ColumnType, Shape
from .wire import Result, encode

MAX_CELLS = 100_000
MAX_FIELDS = 40
MAX_DEPTH = 6
_FIELD = re.compile(r"[a-z][A-Za-z0-9_]*")
_TYPES: list[tuple[Any, ColumnType]] = [
    (str, "text"),
    (bool, "boolean"),
    (Integral, "integer"),
    (Decimal, "decimal"),
    (Real, "number"),
    (datetime, "datetime"),
    (date, "date"),
    (list | tuple | Mapping, "other"),
]


def as_table(given: Any, name: str) -> tuple[Shape, Result]:
    given = _plain(given)
    single, columns = False, {}
    if isinstance(given, list | tuple):
        if given and all(isinstance(row, Mapping) for row in given):
            columns = {str(key): [row.get(key) for row in given] for key in {k: 0 for row in given for k in row}}
        else:
            columns = {"value": list(given)}
    elif isinstance(given, Mapping) and not _is_record(given):
        # Keys such as customers' names are data, and so must not become part of the schema.
        columns = {"key": list(given), "value": list(given.values())}
        name += " (a table of key and value, since its keys are not field_names)"
    elif isinstance(given, Mapping) and _are_columns(lists := [_plain(item) for item in given.values()]):
        columns = dict(zip(given, lists, strict=True))
    else:
        fields = _fields(given, "") if isinstance(given, Mapping) else [("value", given)]
        single, columns = True, {key: [value] for key, value in fields}
    if sum(map(len, columns.values())) > MAX_CELLS:
        raise InvalidInputError(f"{name} has more than {MAX_CELLS:,} values. Bind it as a pandas or polars frame.")
    columns = {key: _gaps_as_none([_plain(value) for value in values]) for key, values in columns.items()}
    types = {key: _type(values, name if key == "value" else f"{name}.{key}") for key, values in columns.items()}
    cells = [[_cell(value, types[key]) for value in values] for key, values in columns.items()]
    rows = [list(row) for row in zip(*cells, strict=True)]
    return Shape(kind="value" if single else "table", columns=types), Result(types, rows, len(rows))


def _plain(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's, and the missing values of pandas as None."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__module__ != "numpy":
        return value
    if value.dtype.kind == "f" and value.dtype.itemsize < 8:  # Widened directly, 0.1 would become 0.10000000149.
        return value.astype(str).astype(float).tolist()
    return (value.astype("datetime64[us]") if value.dtype.kind == "M" else value).tolist()


def _gaps_as_none(values: list[Any]) -> list[Any]:
    """NaN is how pandas leaves a gap among values that are not numbers, as in `to_dict("records")`."""
    cleared = [None if isinstance(value, float) and math.isnan(value) else value for value in values]
    numbers = all(value is None or (isinstance(value, Real) and not isinstance(value, bool)) for value in cleared)
    return values if numbers else cleared


def _is_record(given: Mapping[Any, Any]) -> bool:
    return 0 < len(given) <= MAX_FIELDS and all(isinstance(key, str) and _FIELD.fullmatch(key) for key in given)


def _are_columns(values: Sequence[Any]) -> bool:
    return all(isinstance(item, list | tuple) for item in values) and len(set(map(len, values))) == 1


def _fields(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping) and _is_record(value) and prefix.count(".") < MAX_DEPTH:
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _type(values: Sequence[Any], name: str) -> ColumnType:
    found: set[ColumnType] = set()
    for kind in set(map(type, values)) - {type(None)}:
        if (known := next((column for base, column in _TYPES if issubclass(kind, base)), None)) is None:
            raise InvalidInputError(
                f"{name} holds a {kind.__name__}, which cannot be bound. Bind a pandas, polars or pyarrow table, "
                "plain values, or a matplotlib, Plotly or Altair figure."
            )
        found.add(known)
    if found in ({"integer", "number"}, {"integer", "decimal"}):
        found.remove("integer")
    if len(found) > 1:
        raise InvalidInputError(f"{name} mixes {' and '.join(sorted(found))} values. Convert them to one type.")
    return next(iter(found), "text")


def _cell(value: Any, kind: ColumnType) -> Any:
    if kind == "other" and value is not None:
        try:
            value = json.dumps(value, default=str, ensure_ascii=False)
        except (ValueError, TypeError, RecursionError):
            raise InvalidInputError("A nested value holds itself, or keys that are not text. Flatten it.") from None
    return encode(value, kind)
