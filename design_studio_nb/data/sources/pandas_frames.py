"""Takes in a pandas frame, sharing its memory wherever Arrow has the same layout. The frame is left as it is."""

from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa

from .in_memory import MemorySource
from .python_values import as_array
from .scanned import Binding, check_names, unique_names

_MAX_UNORDERED_CATEGORIES = 1000
_CONVERTED_BY_ARROW = ("string", "boolean", "integer")
_COPIES_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3


def pandas_source(frame: Any, binding: Binding) -> MemorySource:
    """The index becomes columns, unless it only counts the rows."""
    # A later edit must not reach these rows, whose results are cached. While this copy lives, pandas edits elsewhere.
    frame = frame.copy(deep=not _COPIES_ON_WRITE)
    labels = [label_text(label) for label in frame.columns]
    if labels:
        check_names(labels, binding.name)
    columns = {label: frame.iloc[:, position].reset_index(drop=True) for position, label in enumerate(labels)}
    levels = [
        (label, values)
        for label, values in _index_levels(frame.index)
        if not (label in columns and columns[label].equals(values))
    ]
    names = unique_names((label for label, _ in levels), taken=labels)
    columns = dict(zip(names, (values for _, values in levels), strict=True)) | columns
    columns = {label: _uncoded(column) for label, column in columns.items()}
    orders = {label: order for label, column in columns.items() if (order := _own_order(column))}
    table = pa.table({label: _array(item) for label, item in columns.items()})
    return MemorySource(table, binding, orders, "pandas", owner=frame)


def label_text(label: object) -> str:
    return "_".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)


def _index_levels(index: Any) -> list[tuple[str, Any]]:
    # The labels that grouping gives can be 0, 1, 2 as well, but they are never a RangeIndex.
    counts = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    if index.nlevels == 1 and index.name is None and (counts or not len(index)):
        return []
    return [
        (
            label_text(title) if title is not None else "index" if index.nlevels == 1 else f"level_{level}",
            pd.Series(index.get_level_values(level).array),
        )
        for level, title in enumerate(index.names)
    ]


def _uncoded(column: Any) -> Any:
    """Categories that are numbers, booleans or times compare as such, unless they were given another order."""
    if isinstance(column.dtype, pd.IntervalDtype):  # As text, (20, 50] would come before (5, 20].
        column = column.astype("category")
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    values = column.cat.categories
    if pd.api.types.infer_dtype(values) == "string":
        return column
    if values.dtype.kind not in "iufbMm" or (column.cat.ordered and not values.is_monotonic_increasing):
        return column.cat.rename_categories(unique_names(map(str, values)))
    nullable = pd.array(values.to_numpy()) if values.dtype.kind in "iub" else values.array
    return pd.Series(nullable.take(column.cat.codes.to_numpy(), allow_fill=True))


def _own_order(column: Any) -> list[str] | None:
    """The categories, unless they are in the order of their text."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return None
    order = column.cat.categories.tolist()
    meant = column.cat.ordered or len(order) <= _MAX_UNORDERED_CATEGORIES
    return order if meant and order != sorted(order) else None


def _array(column: Any) -> Any:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.astype("string")
    elif isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if not pd.api.types.is_object_dtype(column) or pd.api.types.infer_dtype(column) in _CONVERTED_BY_ARROW:
        with suppress(pa.ArrowException, OverflowError, UnicodeError):  # Such as complex numbers, or very long ones.
            return pa.array(column, from_pandas=True)
    return as_array(column.tolist())
