"""Turns what DuckDB fetched into cells for a page, or into a frame for the notebook."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import UnavailableError
from ..wire import encode, time_zone
from .statement import Column

_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def cells(values: pa.ChunkedArray, column: Column) -> list[Any]:
    if column.type == "datetime":
        unit = _NANOSECONDS[values.type.unit]
        return [None if at is None else _moment(at * unit, column.zone) for at in values.cast(pa.int64()).to_pylist()]
    if column.type == "date":
        return [None if days is None else _day(days) for days in values.cast(pa.int32()).to_pylist()]
    if column.type == "duration":
        return [encode(_duration(value), "duration") for value in values.to_pylist()]
    if values.type == pa.float32():
        values = values.cast(pa.string()).cast(pa.float64())
    return [encode(value, column.type) for value in values.to_pylist()]


def as_frame(table: pa.Table, columns: Mapping[str, Column]) -> Any:
    try:
        import pandas as pd
    except ImportError:
        raise UnavailableError("A DataFrame needs pandas: `pip install pandas`.") from None

    def series(values: pa.ChunkedArray, column: Column) -> Any:
        if column.type == "duration":
            return pd.Series(map(_duration, values.to_pylist()), dtype="timedelta64[us]")
        if column.order:
            texts = values.cast(pa.string())
            return pd.Series(
                pd.Categorical(texts.to_pandas(), column.ordered(texts.unique().to_pylist()), ordered=True)
            )
        if column.zone:
            return values.cast(pa.timestamp(values.type.unit, column.zone)).to_pandas()
        if column.type == "integer":
            try:
                values = pc.cast(values, pa.int64())
            except pa.ArrowInvalid:
                return pd.Series([None if value is None else int(value) for value in values.to_pylist()], dtype=object)
        # With a gap, NumPy's integers would become floats, and lose digits.
        nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()} if values.null_count else {}
        return values.to_pandas(date_as_object=False, types_mapper=nullable.get)

    return pd.DataFrame({key: series(table[at], column) for at, (key, column) in enumerate(columns.items())})


def _moment(nanoseconds: int, zone: str | None) -> str | None:
    """Python's datetime ends at microseconds. A time outside the years 1 to 9999, such as infinity, is missing."""
    microseconds, rest = divmod(nanoseconds, 1000)
    with suppress(OverflowError):
        moment = _EPOCH + timedelta(microseconds=microseconds)
        moment = moment.astimezone(time_zone(zone)) if zone else moment.replace(tzinfo=None)
        text = moment.isoformat(timespec="microseconds" if rest else "auto")
        return f"{text[:26]}{rest:03}{text[26:]}" if rest else text
    return None


def _day(days: int) -> str | None:
    with suppress(OverflowError):
        return (date(1970, 1, 1) + timedelta(days)).isoformat()
    return None


def _duration(value: Any) -> timedelta | None:
    """A month counts as 30 days, as it does when DuckDB compares intervals."""
    return value and timedelta(value.months * 30 + value.days, microseconds=value.nanoseconds // 1000)
