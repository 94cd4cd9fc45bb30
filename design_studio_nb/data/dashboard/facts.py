"""The little that a dashboard's layout takes from real rows.

Models read the page that results, so every fact here is a yes or no, or one of a few classes. No value or count leaves.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..bound import Bound
from ..databases import connections
from ..query import Query
from ..shape import NUMERIC, ColumnType
from ..sql.statement import identifier, literal
from ..sql.tables import TableQuery, Tables
from .amounts import AmountFormat, amount_format, amount_measures
from .names import DATE, IDENTIFIER, words_of

FEW, SOME = 12, 60
_EXACT_ROWS = 200_000
_FIRST_ROWS = 1000
_COUNTER_FROM_ROWS = 20
_LONG_TEXT = 50
_LARGE = 100_000
ISO_DATES = "iso"
_DATE_FORMATS = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%b %d %Y", "%b %d, %Y", "%d %b %Y", "%Y-%m")
_PERIODS = {"12m": 365, "90d": 90, "30d": 30, "7d": 7}


@dataclass(frozen=True)
class ColumnFacts:
    """The defaults are what is assumed of a column that was not read."""

    variety: Literal["none", "one", "few", "some", "many"] | None = None
    repeats: bool = True
    """Whether a value has two rows or more, on average."""
    even: bool = False
    """Whether its values have about equally many rows, so that counting them says nothing."""
    sparse: bool = False
    """Whether most of its values are missing, or nearly all are zero."""
    long: bool = False
    countless: bool = False
    """Whether it has too many values for its groups to be fetched from a database."""
    large: bool = False
    """Whether its numbers usually have six digits or more."""
    midnights: bool = False
    """Whether its times are only days."""
    span: Literal["flag", "fraction", "years", "counter", "whole"] | None = None
    date_format: str | None = None
    """Of text that is dates throughout."""
    amount_format: AmountFormat | None = None
    """Of text that is amounts throughout. The other facts are then those of the numbers."""


def as_time(sql: str, date_format: str) -> str:
    """Stand-ins are written the ISO way, so that is always understood too."""
    if date_format == ISO_DATES:
        return f"try_cast({sql} as timestamp)"
    return f"try_strptime({sql}, [{literal(date_format)}, '%Y-%m-%d'])"


class RowReader:
    """Columns are named as SQL knows them."""

    def __init__(self, name: str, bound: Bound) -> None:
        self._name, self._bound, self._table = name, bound, identifier(name)
        self._rows = bound.rows if bound.rows is not None else self._ask({"rows": "count(*)"})["rows"]

    def facts(self, columns: Mapping[str, ColumnType]) -> dict[str, ColumnFacts]:
        if not self._rows:
            return {}
        amounts = self._amount_formats([name for name, kind in columns.items() if kind == "text"])
        found = self._ask_each({name: self._measures(name, kind, amounts.get(name)) for name, kind in columns.items()})
        return {name: replace(self._facts(found[name]), amount_format=amounts.get(name)) for name in columns}

    def database_facts(self, columns: Mapping[str, ColumnType]) -> dict[str, ColumnFacts]:
        """Only what keeps the page's queries small, since the other facts would need the rows to be fetched."""
        most = connections.MAX_FETCHED_ROWS // 10
        texts = [name for name, kind in columns.items() if kind == "text" and not IDENTIFIER.search(words_of(name))]
        if self._rows <= most or not texts:
            return {}
        found = self._ask({name: f"count(distinct {identifier(name)})" for name in texts})
        return {name: ColumnFacts(countless=found[name] > most) for name in texts}

    def usual_period(self, time: str) -> str | None:
        """The longest preset that has enough rows to show, and a like period before it to compare with."""
        table = f"(select {time}::date as day, max({time}::date) over () - {time}::date as age from {self._table})"
        measures: dict[object, str] = {"oldest": "max(age)"}
        for preset, days in _PERIODS.items():
            measures[preset, "days"] = f"count(distinct day) filter (age < {days})"
            measures[preset, "rows"] = f"count(*) filter (age < {days})"
            measures[preset, "before"] = f"count(*) filter (age >= {days} and age < {2 * days})"
        found = self._ask(measures, table)

        def suits(preset: str) -> bool:
            days, rows, before = (found[preset, key] for key in ("days", "rows", "before"))
            return bool(found["oldest"] >= 2 * _PERIODS[preset] - 1 and days >= 5 and rows / 4 <= before <= rows * 4)

        return next(filter(suits, _PERIODS), None)

    def last_year_is_full(self, year: str, part: str | None) -> bool:
        """Whether the latest year can stand for the table, as in yearly figures, and unlike in years of birth."""
        counts = f"count(*) as size, {f'count(distinct {part})' if part else 1} as parts"
        table = f"(select {year} as year, {counts} from {self._table} where {year} is not null group by 1)"
        full = "arg_max(size, year) >= 0.7 * max(size) and arg_max(parts, year) >= median(parts) and count(*) > 1"
        return bool(self._ask({"full": full}, table)["full"])

    def _amount_formats(self, texts: list[str]) -> dict[str, AmountFormat]:
        """The first rows rule out most columns, so that few are matched whole."""
        asked = {name: amount_measures(identifier(name)) for name in texts if not IDENTIFIER.search(words_of(name))}
        first = self._ask_each(asked, f"(from {self._table} limit {_FIRST_ROWS})")
        found = self._ask_each({name: asked[name] for name in asked if {first[name]["."], first[name][","]} != {False}})
        return {name: written for name in found if (written := amount_format(found[name]))}

    def _measures(self, name: str, kind: ColumnType, amount: AmountFormat | None) -> dict[str, str]:
        sql, exact = identifier(name), self._rows <= _EXACT_ROWS
        if amount:
            sql, kind = amount.as_number(sql), "number"
        measures = {
            "present": f"count({sql})",
            "distinct": f"count(distinct {sql})" if exact else f"approx_count_distinct({sql})",
        }
        if kind in NUMERIC:
            number = f"{sql}::double"
            measures |= {"low": f"min({number})", "high": f"max({number})", "size": f"avg(abs({number}))"}
            measures["nonzero"] = f"count(nullif({number}, 0))"
            measures["whole"] = f"bool_and({number} = floor({number}))"
        elif kind in ("date", "datetime"):
            measures["midnights"] = f"bool_and({sql} = {sql}::date)"
            measures["yearly"] = f"bool_and(dayofyear({sql}) = 1)"
        elif kind == "text":
            measures["length"] = f"avg(length({sql}::varchar))"
            measures |= {"entropy": f"entropy({sql}::varchar)"} if exact else {}
            if DATE.search(words_of(name)):
                measures["midnights"] = f"bool_and({sql}::varchar not like '%:%')"
                time = as_time(f"{sql}::varchar", ISO_DATES)
                measures[ISO_DATES] = f"count({time})"
                measures["yearly"] = f"count(*) filter (dayofyear({time}) = 1) = count({sql})"
                measures |= {form: f"count(try_strptime({sql}::varchar, {literal(form)}))" for form in _DATE_FORMATS}
        return measures

    def _facts(self, found: Mapping[str, Any]) -> ColumnFacts:
        present, distinct = found["present"], found["distinct"]
        if not present:
            return ColumnFacts("none")
        # Where both 01/02 and 02/01 would fit, any choice is a guess, so the column stays text.
        formats = [form for form in (ISO_DATES, *_DATE_FORMATS) if found.get(form) == present]
        return ColumnFacts(
            variety="one" if distinct == 1 else "few" if distinct <= FEW else "some" if distinct <= SOME else "many",
            repeats=present >= 2 * distinct,
            even=(found.get("entropy") or 0) >= 0.97 * math.log2(max(2, distinct)),
            sparse=present < self._rows / 2 or found.get("nonzero", present) < present / 10,
            long=found.get("length", 0) > _LONG_TEXT,
            large=found.get("size", 0) >= _LARGE,
            midnights=bool(found.get("midnights")),
            span="years" if found.get("yearly") and distinct > 1 else _span(found),
            date_format=formats[0] if len(formats) == 1 or ISO_DATES in formats else None,
        )

    def _ask_each(self, asked: Mapping[str, Mapping[str, str]], table: str | None = None) -> dict[str, dict[str, Any]]:
        """The measures of several columns, in one query."""
        listed = {(name, key): sql for name, measures in asked.items() for key, sql in measures.items()}
        found = self._ask(listed, table) if listed else {}
        return {name: {key: found[name, key] for key in measures} for name, measures in asked.items()}

    def _ask(self, measures: Mapping[Any, str], table: str | None = None) -> dict[Any, Any]:
        listed = ", ".join(f"{sql} as m{at}" for at, sql in enumerate(measures.values()))
        query = f"{self._name}_facts"
        tables = Tables({self._name: self._bound}, {query: f"select {listed} from {table or self._table}"})
        answer, _ = tables.whole(TableQuery(query, Query(), {}))
        return {key: answer[at][0].as_py() for at, key in enumerate(measures)}


def _span(found: Mapping[str, Any]) -> Literal["flag", "fraction", "years", "counter", "whole"] | None:
    if "low" not in found:
        return None
    low, high, present = found["low"], found["high"], found["present"]
    if not found["whole"]:
        return "fraction" if low >= -1 and high <= 1 else None
    if (low, high) == (0, 1):
        return "flag"
    if low >= 1700 and high <= 2100:
        return "years"
    counts = present >= _COUNTER_FROM_ROWS and high - low + 1 == present and found["distinct"] >= 0.7 * present
    return "counter" if counts else "whole"
