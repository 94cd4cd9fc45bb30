"""Takes in a pandas, polars or pyarrow table, sharing its memory."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import narwhals as nw
from narwhals.dependencies import get_pandas, is_pandas_dataframe, is_pandas_series, is_pyarrow_table

from ..errors import InvalidInputError, UnavailableError
from .shape import ColumnType

MAX_COLUMNS = 500

_NULLABLE = {"boolean": "boolean", "integer": "Int64", "floating": "float64", "mixed-integer-float": "float64"}


def as_frame(given: Any, name: str) -> nw.DataFrame[Any] | None:
    """None for anything that is not a table."""
    if (pd := get_pandas()) and isinstance(given, pd.Index | pd.api.extensions.ExtensionArray):
        given = pd.Series(given)
    if is_pandas_series(given):
        given = given.to_frame("value" if given.name is None else given.name)
    if is_pandas_dataframe(given):
        given = _tidy_pandas(given, name)
    elif is_pyarrow_table(given):
        _check_names(given.column_names, name)
        given = _tidy_arrow(given)
    found = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        raise InvalidInputError(f"{name} is a lazy frame. Bind its rows, as collect() gives them.")
    if isinstance(found, nw.Series):
        found = found.alias(found.name or "value").to_frame()
    if not isinstance(found, nw.DataFrame):
        return None
    if not 0 < len(found.columns) <= MAX_COLUMNS:
        raise InvalidInputError(f"{name} has {len(found.columns):,} columns. Bind from 1 to {MAX_COLUMNS}.")
    check_plain_names(found, found.columns, name)
    return found.clone() if found.implementation.is_polars() else found


def check_plain_names(frame: nw.DataFrame[Any], columns: Iterable[str], owner: str) -> None:
    for column in columns if frame.implementation.is_polars() else ():
        if column == "*" or (column.startswith("^") and column.endswith("$")):
            raise InvalidInputError(
                f"{owner} has a column {column[:80]!r}, which polars reads as a pattern. Rename it."
            )


def own_order(series: nw.Series[Any]) -> list[str] | None:
    """The categories of a pandas categorical or a polars Enum, unless they are in the order of their text."""
    if isinstance(dtype := series.dtype, nw.Enum):
        order = list(dtype.categories)
    elif dtype == nw.Categorical and series.implementation.is_pandas_like():
        order = series.to_native().cat.categories.tolist()
    else:
        return None
    return None if order == sorted(order) else order


def column_types(frame: nw.DataFrame[Any]) -> dict[str, ColumnType]:
    return {column: _type(dtype) for column, dtype in frame.schema.items()}


def _type(dtype: nw.dtypes.DType) -> ColumnType:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "decimal" if dtype.is_decimal() else "number"
    if dtype in (nw.String, nw.Categorical, nw.Enum):
        return "text"
    if dtype in (nw.Date, nw.Datetime):
        return "date" if dtype == nw.Date else "datetime"
    return "boolean" if dtype == nw.Boolean else "other"


def _check_names(names: list[str], name: str) -> None:
    if repeated := [column for column, count in Counter(names).items() if count > 1]:
        raise InvalidInputError(f"{name} has more than one column named {repeated[0]!r}. Rename or drop one.")


def _tidy_arrow(table: Any) -> Any:
    """A dictionary column counts as text, so one that holds anything else is decoded."""
    from pyarrow import types

    for position, column in enumerate(table.schema):
        if types.is_dictionary(column.type) and types.is_primitive(column.type.value_type):
            table = table.set_column(position, column.name, table[position].cast(column.type.value_type))
    return table


def _tidy_pandas(given: Any, name: str) -> Any:
    """The index becomes columns, unless it only numbers the rows. The person's frame is left as it is."""
    import pandas as pd

    frame, index = given.copy(deep=False), given.index
    labels = [_label(label) for label in frame.columns]
    _check_names(labels, name)
    frame.columns, frame.index = labels, pd.RangeIndex(len(frame))
    if index.nlevels > 1 or index.name is not None or (len(index) and not pd.api.types.is_integer_dtype(index)):
        for level, title in reversed(list(enumerate(index.names))):
            label = _label(title) if title is not None else "index" if index.nlevels == 1 else f"level_{level}"
            values = pd.Series(index.get_level_values(level).array)
            if not (label in frame and frame[label].equals(values)):
                _check_names([label, *frame.columns], f"With its index, {name}")
                frame.insert(0, label, values)
    for label, dtype in frame.dtypes.items():
        if isinstance(dtype, pd.CategoricalDtype) and pd.api.types.infer_dtype(dtype.categories) != "string":
            frame[label] = _uncoded(frame[label])
        elif isinstance(dtype, pd.PeriodDtype):
            frame[label] = frame[label].astype("string")
        elif pd.api.types.is_object_dtype(dtype) and (typed := _typed(frame[label], f"{name}.{label}")) is not None:
            frame[label] = typed
    return frame


def _uncoded(column: Any) -> Any:
    """Categories that are numbers, booleans or times compare as such, unless they were given another order."""
    import pandas as pd

    values = column.cat.categories
    if values.dtype.kind not in "iufbM" or (column.cat.ordered and not values.is_monotonic_increasing):
        return column.cat.rename_categories(str)
    nullable = pd.array(values.to_numpy()) if values.dtype.kind in "iub" else values.array
    return pd.Series(nullable.take(column.cat.codes.to_numpy(), allow_fill=True))


def _label(label: object) -> str:
    return "_".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)


def _typed(column: Any, name: str) -> Any:
    """A column of Python objects in a type that can be queried, or None to leave it as it is."""
    import pandas as pd

    found = pd.api.types.infer_dtype(column, skipna=True)
    if found in ("string", "empty"):
        return None if nw.from_native(column, series_only=True).dtype == nw.String else column.astype("string")
    try:
        if found in _NULLABLE:
            return column.astype(_NULLABLE[found])
        if found == "datetime":
            return pd.to_datetime(column)
        if found in ("decimal", "date"):
            import pyarrow

            return pd.Series(pd.arrays.ArrowExtensionArray(pyarrow.array(column, from_pandas=True)))
    except ImportError:
        raise UnavailableError(f"{name} holds Python {found}s, which need pyarrow: `pip install pyarrow`.") from None
    except (ValueError, TypeError, OverflowError):
        raise InvalidInputError(
            f"{name} holds {found} values that fit no one type, such as several time zones or integers past 64 bits. "
            "Convert the column first."
        ) from None
    if len(kinds := sorted({kind.__name__ for kind in set(map(type, column.dropna()))})) > 1:
        raise InvalidInputError(f"{name} mixes {' and '.join(kinds)}. Convert it to one type, as with astype(str).")
    return None
