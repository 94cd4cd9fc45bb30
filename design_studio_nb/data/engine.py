"""Runs a checked query on a frame, in the frame's own library."""

import operator
from collections.abc import Callable
from datetime import date, datetime, time
from functools import reduce
from numbers import Real
from typing import Any

import narwhals as nw

from ..errors import InvalidInputError, StudioError
from .frames import check_plain_names, own_order
from .query import MAX_ROWS, Columns, Plan, plan
from .shape import ColumnType
from .wire import Result, as_written, encode, narrowed

MAX_CELLS = 100_000
MAX_CHARACTERS = 8_000_000
_PERIODS = {"year": "1y", "month": "1mo", "day": "1d", "hour": "1h"}
_ROW = "__design_studio_row"

Frame = nw.DataFrame[Any]


def run(frame: Frame, columns: Columns, name: str, query: object) -> Result:
    checked = plan(query, columns, name)
    check_plain_names(frame, checked.measures, f"The query of {name}")
    try:
        return _run(frame, checked, name)
    except StudioError:
        raise
    except Exception as error:  # A library's message may quote rows, and an unexpected error would be logged.
        raise InvalidInputError(
            f"{frame.implementation} could not run this query of {name} ({type(error).__name__}). "
            "Check that its values fit the columns' types."
        ) from None


def whole(frame: Frame, columns: Columns) -> Result:
    cells = [_cells(frame[column], kind) for column, kind in columns.items()]
    return Result(dict(columns), [list(row) for row in zip(*cells, strict=True)], len(frame))


def _run(frame: Frame, query: Plan, name: str) -> Result:
    grouped = bool(query.groups or query.measures)
    measured = [column for _, column in query.measures.values() if column is not None]
    needed = [*query.groups, *measured] if grouped else [*query.columns, *query.sort]
    kept = frame[:, list(dict.fromkeys(needed or frame.columns[:1]))]
    if query.conditions:
        kept = kept.filter(reduce(operator.and_, (_mask(frame[column], *test) for column, *test in query.conditions)))
    if grouped:
        kept = _grouped(kept, query, name)
    total = len(kept)
    size = query.limit or max(total, 1)
    if (rows := min(size, total)) > MAX_ROWS or rows * len(query.columns) > MAX_CELLS:
        raise InvalidInputError(
            f"This query of {name} gives more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Add a limit, a group or a select."
        )
    pages = max(1, -(-total // size))
    start = ((page := min(query.page, pages)) - 1) * size
    keys = query.sort | {column: False for column in query.groups if column not in query.sort}
    shown = kept[_order(kept, keys, start + size)[start:]] if keys and total else kept[start : start + size]
    found = whole(shown, query.columns)
    if sum(len(cell) for row in found.rows for cell in row if isinstance(cell, str)) > MAX_CHARACTERS:
        raise InvalidInputError(f"This query of {name} gives too much text. Lower its limit, or select fewer columns.")
    orders = {
        column: list(filter(set(shown[column].to_list()).__contains__, order))
        for column in query.groups
        if (order := own_order(frame[column]))
    }
    return Result(found.columns, found.rows, total, page, pages, orders)


def _present(series: nw.Series[Any]) -> nw.Series[Any]:
    """NaN counts as missing in every library, as it does in pandas. Categories with no own order sort as text."""
    if series.implementation.is_pandas_like():
        return series
    if series.dtype.is_float():
        return series.fill_nan(None)
    return series.cast(nw.String) if series.dtype == nw.Categorical else series


def _mask(series: nw.Series[Any], name: str, value: Any) -> nw.Series[Any]:
    if name in ("lt", "le", "gt", "ge") and (order := own_order(series)):
        if value not in order:
            raise InvalidInputError(f"{series.name} has its own order, and the value for {name} is not in it.")
        holds, bound = getattr(operator, name), order.index(value)
        return _mask(series, "in", [item for position, item in enumerate(order) if holds(position, bound)])
    series = _present(series)
    by_code = series.implementation.is_pandas_like() and name in ("eq", "ne", "in")
    if series.dtype in (nw.Categorical, nw.Enum) and not by_code:
        series = series.cast(nw.String)
    if name == "ne":
        return ~_mask(series, "eq", value)
    if name == "in":
        if series.dtype in (nw.String, nw.Categorical, nw.Enum) and None not in value and value:
            return series.is_in(value).fill_null(False)
        return reduce(operator.or_, (_mask(series, "eq", item) for item in value), series.is_null() & False)
    if value is None:
        return series.is_null()
    if name == "contains":
        found = series.str.to_lowercase().str.contains(value.lower(), literal=True)
    else:
        if isinstance(value, datetime):
            series, value = _on_one_clock(series, value)
        elif isinstance(value, date) and series.dtype == nw.Datetime:
            series, value = series.dt.replace_time_zone(None).dt.truncate("1d"), datetime.combine(value, time())
        elif isinstance(value, bool):
            series, value = series.cast(nw.Int8), int(value)
        elif series.dtype.is_integer() and series.dtype not in (nw.Int64, nw.UInt64):
            series = series.cast(nw.Int64)
        elif bits := _narrow_bits(series):
            series, value = series.cast(nw.Float64), narrowed(value, bits)
        compare: Callable[[Any, Any], nw.Series[Any]] = getattr(operator, name)
        found = compare(series, value)
    return found.fill_null(False).cast(nw.Boolean)


def _on_one_clock(series: nw.Series[Any], value: datetime) -> tuple[nw.Series[Any], datetime]:
    """A time without an offset means the column's own wall clock."""
    if getattr(series.dtype, "time_zone", None) and (offset := value.utcoffset()) is not None:
        series, value = series.dt.convert_time_zone("UTC"), value - offset
    return series.dt.replace_time_zone(None), value.replace(tzinfo=None)


def _grouped(frame: Frame, query: Plan, name: str) -> Frame:
    """Columns are renamed by position on the way, so that a measure may be named after the column that it sums."""
    inputs, totals = [], [nw.len().alias(_ROW)]
    for number, (column, period) in enumerate(query.groups.items()):
        key = _present(frame[column])
        if period:
            wall = key.cast(nw.Datetime("ms")) if key.dtype == nw.Date else key.dt.replace_time_zone(None)
            key = wall.dt.truncate(_PERIODS[period])
        inputs.append(key.alias(f"g{number}"))
    keys = [key.name for key in inputs]
    results, guards = [nw.col(key).alias(column) for key, column in zip(keys, query.groups, strict=True)], []
    for number, (alias, (function, source)) in enumerate(query.measures.items()):
        values, side = nw.col(f"m{number}"), nw.col(f"s{number}")
        if source is None:
            results.append(nw.col(_ROW).alias(alias))
            continue
        series, result = _measurable(_present(frame[source]), function), values
        inputs.append(series.alias(f"m{number}"))
        totals.append(values.n_unique() if function == "distinct" else getattr(values, function)())
        if function == "distinct":
            inputs.append(series.is_null().cast(nw.Int8).alias(f"s{number}"))
            totals.append(side.max())
            result = values - side.fill_null(0)
        elif function == "sum" and series.dtype.is_integer() and _may_overflow(series):
            inputs.append((series // 2**16).alias(f"s{number}"))
            totals.append(side.sum())
            guards.append((f"s{number}", source))
        results.append((result.fill_null(0) if function == "sum" else result).alias(alias))
    source_frame = frame.select(*inputs) if inputs else frame
    made = source_frame.group_by(*keys).agg(*totals) if keys else source_frame.select(*totals)
    for guard, source in guards:
        if any(abs(high or 0) >= 2**47 - len(frame) // 2 - 1 for high in made[guard].drop_nulls().to_list()):
            raise InvalidInputError(f"The sum of {name}.{source} does not fit 64 bits. Bind it as floats or decimals.")
    return made.select(*results)


def _measurable(series: nw.Series[Any], function: str) -> nw.Series[Any]:
    if series.dtype in (nw.Categorical, nw.Enum) and function in ("min", "max"):
        return series.cast(nw.Enum(order) if (order := own_order(series)) else nw.String)
    if function in ("sum", "mean") and series.dtype == nw.Float32:
        return _widened(series)
    if function == "mean":
        return series.cast(nw.Float64)
    if function == "sum" and series.dtype not in (nw.Int64, nw.UInt64, nw.Float64, nw.Decimal):
        return series.cast(nw.Float64 if series.dtype.is_float() else nw.Int64)
    return series


def _narrow_bits(series: nw.Series[Any]) -> int | None:
    return {"Float16": 16, "Float32": 32}.get(str(series.dtype))


def _widened(series: nw.Series[Any]) -> nw.Series[Any]:
    """32-bit floats as the decimals that their cells show, wherever seven digits give those, so that sums add up."""
    wide = series.cast(nw.Float64)
    scale = 10.0 ** (6 - wide.abs().clip(1e-16, 1e6).log(10).floor())
    short = (wide * scale).round() / scale
    return short.zip_with((short.cast(nw.Float32) == series).fill_null(False), wide)


def _may_overflow(series: nw.Series[Any]) -> bool:
    return series.count() > 0 and max(-int(series.min()), int(series.max())) * len(series) >= 2**63


def _order(frame: Frame, keys: dict[str, bool], count: int) -> list[int]:
    """The positions of the first rows in this order. Ties keep the frame's order, so that pages never overlap."""
    ranked = frame.select(*(_present(frame[column]) for column in keys)).with_row_index(_ROW)
    first, descending = next(iter(keys.items()))
    values = ranked[first]
    if len(ranked) > 4 * MAX_ROWS and values.dtype.is_numeric():
        # The first rows of a sample bound those of the whole, which spares sorting nearly all of it.
        sample = values.gather_every(50).drop_nulls().sort(descending=descending)
        if len(sample) >= count:
            ranked = ranked.filter(_mask(values, "ge" if descending else "le", sample.item(count - 1)))
    ordered = ranked.sort(*keys, _ROW, descending=[*keys.values(), False], nulls_last=True)
    return [int(position) for position in ordered[_ROW].head(count).to_list()]


def _cells(series: nw.Series[Any], kind: ColumnType) -> list[Any]:
    values, missing = series.to_list(), series.is_null().to_list()
    if bits := _narrow_bits(series):
        values = [as_written(float(value), bits) if isinstance(value, Real) else value for value in values]
    cells = [
        encode(None if absent and not (kind == "number" and isinstance(value, float)) else value, kind)
        for value, absent in zip(values, missing, strict=True)
    ]
    if kind == "datetime" and series.implementation.is_polars() and series.dtype == nw.Datetime("ns", _zone(series)):
        # Python's datetime, which polars gives, ends at microseconds.
        for row, nanoseconds in enumerate(series.dt.nanosecond().to_list()):
            if nanoseconds and nanoseconds % 1000:
                text = values[row].isoformat(timespec="microseconds")
                cells[row] = f"{text[:26]}{nanoseconds % 1000:03}{text[26:]}"
    return cells


def _zone(series: nw.Series[Any]) -> str | None:
    return getattr(series.dtype, "time_zone", None)
