"""Takes in a pandas, polars or pyarrow table, sharing its memory."""

from collections import Counter
from typing import Any

import narwhals as nw
from narwhals.dependencies import is_pandas_dataframe, is_pandas_series, is_pyarrow_table

from ..errors import InvalidInputError, UnavailableError
from .shape import ColumnType

MAX_COLUMNS = 500

_NULLABLE = {"boolean": "boolean", "integer": "Int64", "floating": "float64", "mixed-integer-float": "float64"}


def as_frame(given: Any, name: str) -> nw.DataFrame[Any] | None:
    """None for anything that is not a table."""
    if is_pandas_series(given):
        given = given.to_frame("value" if given.name is None else given.name)
    if is_pandas_dataframe(given):
        given = _tidy_pandas(given, name)
    elif is_pyarrow_table(given):
        _check_names(given.column_names, name)
    found = nw.from_native(given, pass_through=True, allow_series=True)
    if isinstance(found, nw.LazyFrame):
        raise InvalidInputError(f"{name} is a lazy frame. Bind its rows, as collect() gives them.")
    if isinstance(found, nw.Series):
        found = found.alias(found.name or "value").to_frame()
    if not isinstance(found, nw.DataFrame):
        return None
    if not 0 < len(found.columns) <= MAX_COLUMNS:
        raise InvalidInputError(f"{name} has {len(found.columns):,} columns. Bind from 1 to {MAX_COLUMNS}.")
    return found.clone() if found.implementation.is_polars() else found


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
            frame[label] = frame[label].cat.rename_categories(str)
        elif isinstance(dtype, pd.PeriodDtype):
            frame[label] = frame[label].astype("string")
        elif pd.api.types.is_object_dtype(dtype) and (typed := _typed(frame[label], f"{name}.{label}")) is not None:
            frame[label] = typed
    return frame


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
