"""A column of Python objects as an Arrow array. Values that share no type become text."""

import json
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Context, Decimal
from numbers import Integral, Real
from typing import Any
from uuid import UUID

import pyarrow as pa

from ...errors import InvalidInputError
from .scanned import DECIMAL_DIGITS, summable_places

_KINDS: list[tuple[Any, str]] = [
    (str | UUID | time, "text"),
    (bool, "boolean"),
    (Integral, "integer"),
    (Decimal, "decimal"),
    (Real, "number"),
    (datetime, "datetime"),
    (date, "date"),
    (timedelta, "duration"),
    (list | tuple | Mapping, "nested"),
]


def as_python(value: Any) -> Any:
    """NumPy's arrays and scalars as Python's, and every kind of missing value as None."""
    if type(value).__module__ == "numpy":
        if value.dtype.kind == "f" and value.dtype.itemsize < 8:  # Widened directly, 0.1 would become 0.10000000149.
            value = value.astype(str).astype(float)
        value = (value.astype(f"{value.dtype.kind}8[us]") if value.dtype.kind in "Mm" else value).tolist()
    if isinstance(value, float | Decimal):
        return None if (value.is_nan() if isinstance(value, Decimal) else math.isnan(value)) else value
    return None if type(value).__name__ in ("NAType", "NaTType") else value


def kind_of(kind: type) -> str | None:
    return next((name for base, name in _KINDS if issubclass(kind, base)), None)


def as_array(given: Sequence[Any]) -> pa.Array:
    values = [as_python(value) for value in given]
    present = [value for value in values if value is not None]
    kinds = set(map(kind_of, set(map(type, present))))

    def each(convert: Any, kind: pa.DataType | None = None) -> pa.Array:
        return pa.array([None if value is None else convert(value) for value in values], kind)

    if kinds in (set(), {"boolean"}, {"date"}, {"duration"}):
        return pa.array(values)
    if kinds == {"integer"} and min(present) >= -(2**63) and max(present) < 2**63:
        return each(int, pa.int64())
    if kinds == {"integer"} and min(present) >= 0 and max(present) < 2**64:
        return each(int, pa.uint64())
    if kinds <= {"integer", "number", "decimal"}:
        exact = "number" not in kinds or "decimal" in kinds
        if exact and (decimals := _decimals(values)) is not None:
            return decimals
        if kinds != {"integer"}:
            return each(float, pa.float64())
    if kinds <= {"date", "datetime"}:
        zones = {getattr(value, "tzinfo", None) and str(value.tzinfo) for value in present}
        if len(zones) == 1:
            return each(lambda value: value if isinstance(value, datetime) else datetime.combine(value, time()))
        if None not in zones:
            return each(lambda value: value.astimezone(UTC))
    return each(_as_text, pa.string())


def _decimals(values: Sequence[Any]) -> pa.Array | None:
    """None if no decimal type holds them."""
    numbers = [None if value is None else Decimal(str(value)) for value in values]
    present = [number for number in numbers if number is not None]
    if not all(number.is_finite() for number in present):
        return None
    whole = max(1, *(number.adjusted() + 1 for number in present))
    written = max(0, *(-int(number.as_tuple().exponent) for number in present))
    if whole > DECIMAL_DIGITS:
        return None
    places = summable_places(whole + 1, written) if whole < DECIMAL_DIGITS else 0
    unit, context = Decimal(1).scaleb(-places), Context(prec=DECIMAL_DIGITS)
    rounded = [None if number is None else number.quantize(unit, context=context) for number in numbers]
    return pa.array(rounded, pa.decimal128(min(DECIMAL_DIGITS, whole + 1 + places), places))


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple | Mapping):
        try:
            value = json.dumps(value, default=str, ensure_ascii=False)
        except (ValueError, TypeError, RecursionError):
            raise InvalidInputError("A nested value holds itself, or keys that are not text. Flatten it.") from None
    return str(value).encode(errors="replace").decode()
