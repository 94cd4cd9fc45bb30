"""Translates a checked short-form query into SQL."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time
from typing import Any

from ..query import PERCENTILES, Bins, Days, Plan
from ..wire import time_zone
from .database import sql_zone
from .failures import QueryError
from .statement import Column, Parameters, literal

_SIGNS = {"eq": "=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BINS = 50
"""A round width gives a histogram from 20 to this many bins."""
_LISTED = 16
"""More choices than this are joined as a table."""


class ShortForm:
    """Result columns are named by position, so that a measure may be named after the column that it sums."""

    def __init__(self, plan: Plan, columns: Mapping[str, Column]) -> None:
        self._plan, self._columns = plan, columns
        self.parameters = Parameters()
        tests = [self._test(columns[key], operator, value) for key, operator, value in plan.conditions]
        if plan.search:
            text, keys = plan.search
            tests.append(" OR ".join(self._test(columns[key], "contains", text) for key in keys))
        if plan.bins:
            tests.append(f"isfinite({columns[plan.bins.column].sql}::DOUBLE)")
        self.where = f" WHERE {' AND '.join(f'({test})' for test in tests)}" if tests else ""
        self._made = {key: _group(columns[key], period) for key, period in plan.groups.items()}
        groups = list(self._made.values())
        if plan.bins:
            # The addition puts 0.3 in the bin that starts there, though 0.3 / 0.1 is just under 3.
            index = f"floor({columns[plan.bins.column].sql}::DOUBLE / nullif(__width, 0) + 5e-10)"
            edges = _bin_edges(plan.bins, index)
            groups = [*(sql for key, sql in self._made.items() if key not in edges), index, "__width"]
            self._made |= edges
        self._group_by = f" GROUP BY {', '.join(groups)}" if plan.groups else ""
        for alias, (function, key) in plan.measures.items():
            self._made[alias] = "count(*)" if key is None else _measure(function, columns[key])
        self._made = self._made or {key: column.sql for key, column in columns.items()}

    def rows(self, table: str, ties: list[str]) -> str:
        """`ties` orders the rows that the query's own sort does not. Groups end in one more column: their count."""
        plan, made = self._plan, self._made
        shown = [made[key] for key in plan.columns] + ["count(*) OVER ()"] * plan.grouped
        order = [f"{sql}{' DESC' * down} NULLS LAST" for key, down in plan.sort.items() for sql in self._keys(key)]
        order += [f"{sql} NULLS LAST" for key in plan.groups for sql in self._keys(key)] if plan.grouped else ties
        listed = ", ".join(f"{sql} AS __{position}" for position, sql in enumerate(shown or ["1"]))
        order_by = f" ORDER BY {', '.join(order)}" if order else ""
        return f"SELECT {listed} FROM {self._filtered(table)}{self._group_by}{order_by}"

    def count(self, table: str) -> str:
        rows = self._filtered(table)
        return (
            f"SELECT count(*) FROM {f'(SELECT count(*) FROM {rows}{self._group_by})' if self._plan.grouped else rows}"
        )

    def described(self, key: str, result: Column) -> Column:
        """A result column, with the zone and the order of the one that it is made from."""
        source = self._columns.get((self._plan.measures[key][1] or "") if key in self._plan.measures else key)
        order = source.order if source and result.is_plain_text else result.order
        return replace(result, zone=source.zone if source and result.zone else None, order=order)

    def _keys(self, key: str) -> list[str]:
        """What sorts a result column."""
        column = self._columns.get(key)
        return sort_keys(column) if column and self._made[key] == column.sql else [self._made[key]]

    def _filtered(self, table: str) -> str:
        if (bins := self._plan.bins) is None:
            return f"{table}{self.where}"
        value = f"{self._columns[bins.column].sql}::DOUBLE"
        width = f"SELECT {bins.width!r}::DOUBLE AS __width"
        if bins.width is None:
            least = f"coalesce(nullif(max({value}) - min({value}), 0) / {_BINS}, 1)"
            width = (
                f"SELECT greatest({int(bins.type == 'integer')}, power * CASE WHEN step <= power THEN 1 "
                "WHEN step <= 2 * power THEN 2 WHEN step <= 5 * power THEN 5 ELSE 10 END) AS __width "
                "FROM (SELECT *, 10 ** floor(log10(step)) AS power "
                f"FROM (SELECT {least} AS step FROM {table}{self.where}))"
            )
        return f"(SELECT *, ({width}) AS __width FROM {table}{self.where})"

    def _test(self, column: Column, operator: str, value: Any) -> str:
        if operator == "ne":
            return f"NOT coalesce({self._test(column, 'eq', value)}, false)"
        if operator == "in":
            return self._one_of(column, value)
        if value is None:
            return f"{column.sql} IS NULL"
        if operator == "contains":
            return f"contains(lower({column.sql}::VARCHAR), lower({self.parameters.add(value)}))"
        if isinstance(value, Days):
            start, end = (self._day(column, day) for day in (value.first, value.after))
            tests = {"lt": [f"< {start}"], "le": [f"< {end}"], "gt": [f">= {end}"], "ge": [f">= {start}"]}
            tests["eq"] = tests["ge"] + tests["le"]
            return " AND ".join(f"{column.sql} {test}" for test in tests[operator])
        if isinstance(value, datetime):
            if column.zone and value.tzinfo:
                return f"{column.sql} {_SIGNS[operator]} {self.parameters.add(value.isoformat())}::TIMESTAMPTZ"
            return f"{_wall_clock(column)} {_SIGNS[operator]} {self.parameters.add(value.replace(tzinfo=None))}"
        if column.order and operator != "eq":
            if value not in column.order:
                raise QueryError(f"{column.name} has its own order, and the value for {operator} is not in it.")
            return f"enum_code({column.ranked}) {_SIGNS[operator]} {self.parameters.add(column.order.index(value))}"
        cast = "::INTERVAL" if column.type == "duration" else ""
        return f"{_comparable(column)} {_SIGNS[operator]} {self.parameters.add(value)}{cast}"

    def _one_of(self, column: Column, values: list[Any]) -> str:
        if column.type in ("date", "datetime", "duration"):
            return " OR ".join(f"({self._test(column, 'eq', value)})" for value in values) or "false"
        tests = [f"{column.sql} IS NULL"] * (None in values)
        # A fraction equals no integer, and would make the others compare as floats.
        present = [item for item in values if item is not None and (column.type != "integer" or isinstance(item, int))]
        if len(present) > _LISTED:
            tests.append(f"{_comparable(column)} IN (SELECT unnest({self.parameters.add(present)}))")
        elif present:
            tests.append(f"{_comparable(column)} IN ({', '.join(map(self.parameters.add, present))})")
        return " OR ".join(tests) or "false"

    def _day(self, column: Column, day: date | None) -> str:
        """The moment at which a day starts on a column's own clock."""
        if day is None:
            return "'infinity'"
        if column.zone is None:
            return self.parameters.add(day if column.type == "date" else datetime.combine(day, time()))
        return f"{self.parameters.add(datetime.combine(day, time(), time_zone(column.zone)).isoformat())}::TIMESTAMPTZ"


def sort_keys(column: Column) -> list[str]:
    return list(dict.fromkeys([column.ranked, column.sql]))


def _comparable(column: Column) -> str:
    return f"{column.sql}::VARCHAR" if column.type == "text" and column.sql_type != "VARCHAR" else column.sql


def _wall_clock(column: Column) -> str:
    return f"timezone({literal(sql_zone(column.zone))}, {column.sql})" if column.zone else column.sql


def _group(column: Column, period: str | None) -> str:
    if period in (None, "bin"):
        return column.sql
    return f"date_trunc('{period}', {_wall_clock(column)})::{'TIMESTAMP' if period == 'hour' else 'DATE'}"


def _bin_edges(bins: Bins, index: str) -> dict[str, str]:
    edge = (
        "(({}) * __width)::HUGEINT"
        if bins.type == "integer"
        else "round(({}) * __width, 9 - floor(log10(__width))::INT)"
    )
    return {bins.column: edge.format(index), bins.end: edge.format(f"{index} + 1")}


def _measure(function: str, column: Column) -> str:
    # The compensated sum of floats gives 892745.03 where the plain one gives 892745.0299999989.
    value, exact = column.sql + "::INTEGER" * (column.type == "boolean"), "f" * (column.type == "number")
    if function == "sum" and column.type == "duration":
        return f"to_microseconds(coalesce(sum(epoch_us({value})), 0)::BIGINT)"
    if function == "sum":
        return f"coalesce({exact}sum({value}), 0)"
    if function in PERCENTILES:
        return f"quantile_cont({value}::DOUBLE, {PERCENTILES[function]})"
    if function == "mean":
        return f"{exact}avg({value})"
    if function in ("min", "max"):
        return f"{function}({column.ranked})"
    return f"count({'DISTINCT ' * (function == 'distinct')}{column.sql})"
