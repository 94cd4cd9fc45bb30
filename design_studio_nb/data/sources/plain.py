"""Takes in plain values. Each becomes a small table, so that pages, stand-ins and contracts treat all data alike."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from ...errors import InvalidInputError
from .in_memory import MemorySource
from .python_values import as_array, as_python, kind_of
from .scanned import Binding

MAX_CELLS = 100_000
MAX_FIELDS = 40
MAX_DEPTH = 6
_FIELD = re.compile(r"[a-z][A-Za-z0-9_]*")


def plain_source(given: Any, binding: Binding) -> MemorySource:
    given = as_python(given)
    if isinstance(given, list | tuple):
        if given and all(isinstance(row, Mapping) for row in given):
            keys = {key: None for row in given for key in row}
            return _source({str(key): [row.get(key) for row in given] for key in keys}, binding)
        return _source({"value": given}, binding)
    if not isinstance(given, Mapping):
        return _source({"value": [given]}, binding)
    if _has_field_names(given) and _are_columns(given):
        return _source({key: as_python(values) for key, values in given.items()}, binding)
    # Keys such as customers' names are data, and so must not become part of the schema.
    return _source({"key": list(given), "value": list(given.values())}, binding)


def fields_source(given: Any, binding: Binding) -> MemorySource | None:
    """A dict as one row with a column for each key, which is what `kpi.target` reads. None for anything else."""
    if not (isinstance(given, Mapping) and _has_field_names(given)) or _are_columns(given):
        return None
    return _source({key: [value] for key, value in _fields(given, "")}, binding)


def is_scalar(given: Any) -> bool:
    return given is None or (getattr(given, "ndim", 0) == 0 and kind_of(type(as_python(given))) not in (None, "nested"))


def _source(columns: Mapping[str, Sequence[Any]], binding: Binding) -> MemorySource:
    if sum(map(len, columns.values())) > MAX_CELLS:
        raise InvalidInputError(f"{binding.name} has more than {MAX_CELLS:,} values. Bind it as a frame.")
    for kind in {type(as_python(value)) for values in columns.values() for value in values} - {type(None)}:
        if kind_of(kind) is None:
            raise InvalidInputError(
                f"{binding.name} holds a {kind.__name__}, which cannot be bound. Bind a frame, an array, the Path of "
                "a Parquet or CSV file, plain values, or a matplotlib, Plotly or Altair figure."
            )
    return MemorySource(pa.table({key: as_array(values) for key, values in columns.items()}), binding)


def _has_field_names(given: Mapping[Any, Any]) -> bool:
    return 0 < len(given) <= MAX_FIELDS and all(isinstance(key, str) and _FIELD.fullmatch(key) for key in given)


def _are_columns(given: Mapping[str, Any]) -> bool:
    values = list(map(as_python, given.values()))
    return all(isinstance(item, list | tuple) for item in values) and len(set(map(len, values))) == 1


def _fields(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, Mapping) and _has_field_names(value) and prefix.count(".") < MAX_DEPTH:
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
