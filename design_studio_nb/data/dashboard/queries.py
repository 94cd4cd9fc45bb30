"""The SQL of a first dashboard."""

from collections.abc import Mapping
from dataclasses import dataclass

from .fields import TableField, quoted
from .layout import DashboardLayout, Metric

QUERY_KINDS = ("columns", "chosen", "period", "trend", "kpis")

_DAYS_BEFORE = """\
-- The period beside an equally long one before it. There is no comparison unless the data covers all of that.
with bounds as (
  select min({time})::date as earliest, ${input}_from::date as first_day,
    coalesce(${input}_to::date, max({time})::date) as last_day,
    if(day(first_day) = 1 and last_day - first_day > 90,
      to_months(datediff('month', first_day, last_day)::int + 1), to_days((last_day - first_day)::int + 1)) as step
  from {source}
), earlier as (
  select * from {chosen}, bounds
  where first_day - step >= earliest and {time}::date >= first_day - step and {time}::date < last_day + 1 - step
)
"""
_YEAR_BEFORE = """\
-- One chosen year beside the one before it in the data.
with earlier as (
  select * from {chosen}
  where {time} = (
    select max({time}) from {source}
    where {time} < (select min({time}) from {period} having count(distinct {time}) = 1))
)
"""
_GRAIN = """\
-- Its steps follow the length of the period.
with steps as (
  select case when days > 3000 then 'year' when days > 100 then 'month'{hours} else 'day' end as grain
  from (select max({time})::date - min({time})::date as days from {period})
)
"""


@dataclass(frozen=True)
class DashboardQueries:
    """Each query is named `<prefix>_<kind>`. `inputs` has the input of each field that filters, by the field's name."""

    layout: DashboardLayout
    table: str
    prefix: str
    inputs: Mapping[str, str]

    @property
    def source(self) -> str:
        """The table with all the rows, under their plain names."""
        is_plain = all(field.expression == field.name for field in self.layout.fields)
        return self.table if is_plain else self.name("columns")

    @property
    def rows(self) -> str:
        """The table with the rows that pass every filter."""
        return self.name("period") if self.layout.time else self._chosen

    @property
    def _chosen(self) -> str:
        return self.name("chosen") if self._filtering else self.source

    @property
    def _filtering(self) -> list[TableField]:
        return [field for field in self.layout.fields if field.name in self.inputs and field != self.layout.time]

    def name(self, kind: str) -> str:
        return f"{self.prefix}_{kind}"

    def texts(self) -> dict[str, str]:
        """The SQL of each, by its name."""
        found = {"kpis": f"select {_listed(self.layout.kpis)}\nfrom {quoted(self.rows)}"}
        if self.source != self.table:
            listed = (f.name if f.expression == f.name else f"{f.expression} as {f.name}" for f in self.layout.fields)
            found["columns"] = "select\n  " + ",\n  ".join(listed) + f"\nfrom {quoted(self.table)}"
        if self._filtering:
            tests = "\n  and ".join(f"({self._among(field)})" for field in self._filtering)
            found["chosen"] = f"select * from {quoted(self.source)}\nwhere {tests}"
        if time := self.layout.time:
            found |= self._over_time(time)
        return {self.name(kind): f"{sql}\n" for kind, sql in found.items()}

    def _among(self, field: TableField) -> str:
        return f"${self.inputs[field.name]} is null or {field.name} in ${self.inputs[field.name]}"

    def _over_time(self, time: TableField) -> dict[str, str]:
        kpis, day, given = self.layout.kpis, time.name, self.inputs[time.name]
        source, chosen, period = map(quoted, (self.source, self._chosen, self.rows))
        parts = {"time": day, "input": given, "source": source, "chosen": chosen, "period": period}
        plotted = _listed(list(dict.fromkeys([*kpis, *(p.metric for p in self.layout.panels if p.kind == "trend")])))
        if time.role == "year":
            test, before = self._among(time), _YEAR_BEFORE
            trend = f"select {day}, {plotted}\nfrom {chosen}"
        else:
            ends = (("from", ">="), ("to", "<="))
            test = "\n  and ".join(f"(${given}_{e} is null or {day}::date {op} ${given}_{e}::date)" for e, op in ends)
            before = _DAYS_BEFORE
            trend = _GRAIN.format(**parts, hours=" when days < 3 then 'hour'" * (time.type != "date"))
            trend += f"select date_trunc(grain, {day}::timestamp) as {day}, {plotted}\nfrom {period}, steps"
        return {
            "period": f"select * from {chosen}\nwhere {test}",
            "trend": f"{trend}\nwhere {day} is not null\ngroup by 1 order by 1",
            "kpis": f"{before.format(**parts)}select * from\n  (select {_listed(kpis)} from {period}),\n"
            f"  (select {_listed(kpis, before=True)} from earlier)",
        }


def _listed(metrics: list[Metric], before: bool = False) -> str:
    def sql(metric: Metric) -> str:
        if (field := metric.field) and metric.function != "distinct":
            value = field.name + "::int" * (field.type == "boolean")
            return f"{'avg' if metric.function == 'mean' else metric.function}({value})"
        counted = f"count(distinct {field.name})" if field else "count(*)"
        return f"nullif({counted}, 0)" if before else counted

    return ", ".join(f"{sql(metric)} as {metric.name}{'_before' * before}" for metric in metrics)
