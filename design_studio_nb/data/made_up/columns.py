"""The made-up cells of one column, from its name, its type and what the design's queries expect of it.

Times and durations are handled as seconds, so that all but text and booleans lie on one line of numbers.
"""

import math
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any

from ...core.preview.site import State
from ..query import Days, filter_value
from ..shape import ColumnType
from ..wire import duration_text
from .hints import ColumnTest, Hints

ROWS = 48
_KINDS = 6
_ROWS_FOR_A_FILTER = 3
_MOST_VALUES = 24
_DAY = 86_400
_START = datetime(2026, 1, 5)
_LARGEST = 2**62
_UNIQUE = re.compile(r"\b(id|name|title|email|description|note|comment)\b")
_LONG = "with an unusually long label that runs on, and Donaudampfschifffahrtsgesellschaft"
_RANGES: dict[str, tuple[float, float]] = {
    r"percent|\bpct\b": (0, 100),
    r"\b(lat|latitude)\b": (25, 50),
    r"\b(lon|lng|longitude)\b": (-125, -70),
    r"\bage\b": (18, 80),
    r"\bmonth$": (1, 12),
    r"\bquarter$": (1, 4),
    r"\bhour$": (0, 23),
    r"\b(rating|stars)\b": (1, 5),
    r"\b(delay|change|delta|diff)\b": (-30, 60),
    r"\b(salary|income)\b": (30_000, 120_000),
    r"\b(revenue|sales|budget|distance)\b": (200, 3000),
}
_FRACTION = re.compile(r"share|ratio\b|\brate\b|margin|fraction|probability|discount")
_EXTREMES: dict[ColumnType, list[Any]] = {
    "integer": [987_654_321_098, 0, -987_654_321],
    "number": [9_876_543_210.987, 0.000001, -987_654_321.5, 0],
    "decimal": ["9876543210.99", "0.00", "-987654321.99"],
    "date": ["2099-12-31", "1970-01-01"],
    "datetime": ["2099-12-31T23:59:59", "1970-01-01T00:00:00"],
}


@dataclass(frozen=True)
class _Test:
    """Each span is the first and the last value that equals one of those compared with, as a day has many moments."""

    operator: str
    spans: list[tuple[Any, Any]]
    missing: bool

    def passes(self, value: Any) -> bool:
        if value is None:
            return self.missing and self.operator == "eq"
        if self.operator == "contains":
            return any(str(first) in str(value) for first, _ in self.spans)
        inside = any(first <= value <= last for first, last in self.spans)
        below, above = any(value < first for first, _ in self.spans), any(value > last for _, last in self.spans)
        results = {"eq": inside, "ne": not inside, "lt": below, "le": below or inside, "gt": above}
        return results.get(self.operator, above or inside)


class StandInColumn:
    """The first rows pass the design's filters, in turn. The others lie on both sides of each comparison."""

    def __init__(self, name: str, kind: ColumnType, hints: Hints) -> None:
        self._kind: ColumnType = "text" if kind == "other" else kind
        self._hints = hints
        self._seed = zlib.crc32((hints.key or name).encode())
        self._words = " ".join(re.findall(r"[^\W_]+", hints.key or name)).lower()
        self._tests = [self._test(item) for item in hints.comparisons]
        self._marks = [end for test in self._tests for span in test.spans for end in span]
        named = (span for test in self._tests if test.operator in ("eq", "ne", "contains") for span in test.spans)
        middles = (first if first == last else first + (last - first) / 2 for first, last in named)
        self._named = list(dict.fromkeys(map(self._snapped, middles)))[:_MOST_VALUES]
        self._filter_rows = min(_ROWS_FOR_A_FILTER * len(hints.filters), ROWS * 2 // 3)
        self._distinct = hints.unique or (not hints.key and bool(_UNIQUE.search(self._words)))

    def cells(self, count: int, state: State) -> list[Any]:
        values = self._keys() if self._hints.key or self._distinct else [self._usual(row) for row in range(ROWS)]
        passing = self._pass_filters(values)
        return [self._cell(values[row], row, state, row in passing) for row in range(count)]

    def _keys(self) -> list[Any]:
        """Row n of a table that looks up refers to row n of the lookup table, as far as filters use those rows."""
        if self._kind == "text":
            made: list[Any] = [self._label(row) for row in range(ROWS)]
        elif self._kind == "integer" and "year" not in self._words and not self._range_by_name():
            bounded = any(test.operator in ("lt", "le", "gt", "ge") for test in self._tests)
            start = round(min(self._marks)) - _KINDS // 2 if bounded and self._marks else 1001
            made = list(range(start, start + ROWS))
        else:
            made = [self._usual(row) for row in range(ROWS)]
        keys = list(dict.fromkeys([*self._named, *made]))
        used = len(keys) if self._distinct else min(len(keys), max(_KINDS, len(self._named) + 1))
        apart = [row + self._hints.earlier_roles * (1 + row // used % 3) for row in range(ROWS)]
        return [keys[row % len(keys) if row < self._filter_rows else apart[row] % used] for row in range(ROWS)]

    def _usual(self, row: int) -> Any:
        seed, kind = self._seed, self._kind
        if row > 1 and (row + seed) % (7, 11)[seed % 2] == 0 and any(test.missing for test in self._tests):
            return None  # Each column has its gaps in other rows, and not all in one category.
        if kind == "boolean":
            return (row + seed) % 3 > 0
        if kind == "text":
            kinds = max(_KINDS, len(self._named) + 1)
            number = (row + row // (kinds + seed % 3)) % kinds
            return self._named[number] if number < len(self._named) else self._label(number)
        if self._named and row % 2:
            return self._named[row // 2 % len(self._named)]
        low, high = self._range()
        if kind in ("date", "datetime"):
            day = (low + (high - low) * row / (ROWS - 1)) // _DAY * _DAY
            return self._snapped(day + (9.5 + row % 8) * 3600)
        if kind == "integer" and "year" in self._words:
            return round(low + (high - low) * (row % 6) / 5)
        level = 0.55 + 0.25 * math.sin(row / 4 + seed % 7) + 0.15 * math.sin(row * 2.4 + seed % 11)
        if self._marks:  # Thresholds near either end need rows beyond them too.
            level = {ROWS - 4: 0, ROWS - 2: 1}.get(row, (level - 0.15) / 0.8)
        return self._snapped(low + (high - low) * level)

    def _label(self, number: int) -> str:
        if self._hints.read_as_time:
            return (_START + timedelta(days=28 * number)).date().isoformat()
        if self._hints.read_as_number:
            return str(20 + (self._seed + 37 * number) % 80)
        return f"{self._words.capitalize() or 'Text'} {number + 1}"

    def _range_by_name(self) -> tuple[float, float] | None:
        return next((found for words, found in _RANGES.items() if re.search(words, self._words)), None)

    def _range(self) -> tuple[float, float]:
        """What the name suggests, unless the values that it is compared with lie elsewhere."""
        timed = self._kind in ("date", "datetime")
        low: float
        high: float
        if timed:
            low, high = -423 * _DAY * self._hints.years, 141 * _DAY
        elif self._kind == "duration":
            low, high = 0, 300 * 60
        elif self._kind == "integer":
            low, high = (2020, 2025) if "year" in self._words else self._range_by_name() or (0, 80)
        else:
            low, high = self._range_by_name() or (0, 1 if _FRACTION.search(self._words) else 100)
        if not self._marks:
            return low, high
        least, most = min(self._marks), max(self._marks)
        if timed or "year" in self._words:
            room = max((most - least) / 4, (high - low) / 2)
            return least - room, most + room
        room = max((most - least) / 2, abs(most) / 2) or (high - low) / 4
        return min(low, least - room) if least <= low else low, most + room if most >= high else high

    def _pass_filters(self, values: list[Any]) -> set[int]:
        """Changes the first rows so that each passes one filter, and gives those that it concerns."""
        filters, passing = self._hints.filters, set()
        for row in range(0 if self._hints.unique else self._filter_rows):
            tests = [self._test(item) for item in filters[row % len(filters)]]
            if tests := [test for test in tests if test.spans or test.missing]:
                tried = [*values[row:], *self._near_marks(), None]
                values[row] = next((v for v in tried if all(test.passes(v) for test in tests)), values[row])
                passing.add(row)
        return passing

    def _near_marks(self) -> list[Any]:
        if self._kind in ("text", "boolean"):
            return self._marks
        marks, step = sorted(self._marks), _DAY if self._kind in ("date", "datetime") else 1
        between = [(first + second) / 2 for first, second in pairwise(marks)]
        return [self._snapped(mark + side) for mark in between + marks for side in (0, step, -step)]

    def _test(self, item: ColumnTest) -> _Test:
        spans = []
        for text in filter(None, item.values):
            with suppress(ValueError, ArithmeticError):  # The query reports a value that does not fit.
                spans.append(self._span(text, item.year))
        return _Test(item.operator, spans, None in item.values)

    def _span(self, text: str, year: bool) -> tuple[Any, Any]:
        timed = self._kind in ("date", "datetime")
        if year and timed:
            value = Days(date(int(text), 1, 1), date(int(text) + 1, 1, 1))
        else:
            value = filter_value(text[:10] if self._kind == "date" else text, self._kind)
        if isinstance(value, Days):
            first, after = (_seconds(datetime.combine(day or date.max, time())) for day in (value.first, value.after))
            return first, after - 1
        point: Any = _seconds(value) if isinstance(value, datetime) else value
        point = point.total_seconds() if isinstance(point, timedelta) else point
        point = float(point) if isinstance(point, Decimal) else point
        if not isinstance(point, str) and abs(point) > (_LARGEST if self._kind == "integer" else 1e13):
            raise OverflowError
        return point, point

    def _snapped(self, value: Any) -> Any:
        """The nearest value that the type holds."""
        if self._kind in ("text", "boolean"):
            return value
        if self._kind in ("date", "datetime"):
            value = min(max(value, _seconds(datetime(1, 1, 2))), _seconds(datetime(9999, 12, 31)))
            return value // _DAY * _DAY if self._kind == "date" else round(value)
        if self._kind == "number":
            return value if value in self._marks else round(value, 2)
        if self._kind == "duration":
            return value if value in self._marks else round(value / 60) * 60
        return round(value, 2) if self._kind == "decimal" else min(max(round(value), -_LARGEST), _LARGEST)

    def _cell(self, value: Any, row: int, state: State, passes_a_filter: bool) -> Any:
        kind, free = self._kind, not passes_a_filter and value not in self._named
        if value is None or (state == "nulls" and (row == 0 or (row + self._seed) % 3 == 0)):
            return None
        if state == "extremes" and kind in _EXTREMES and free and not self._hints.key:
            return _EXTREMES[kind][row % len(_EXTREMES[kind])]
        if kind == "text":
            is_converted = self._hints.read_as_time or self._hints.read_as_number
            grows = state == "longest" and value not in self._marks and not is_converted
            return f"{value} {_LONG}" if grows else value
        if kind in ("date", "datetime"):
            return (_START + timedelta(seconds=value)).isoformat()[: 10 if kind == "date" else None]
        if kind == "duration":
            return duration_text(timedelta(seconds=value))
        return f"{value:.2f}" if kind == "decimal" else value


def _seconds(moment: datetime) -> float:
    return (moment.replace(tzinfo=None) - _START).total_seconds()
