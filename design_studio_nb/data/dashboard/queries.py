"""The SQL of a first dashboard.

Rows are only filtered and grouped, and are never joined to a summary, so that a database can compute every query.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from .fields import TableField, quoted
from .layout import DashboardLayout, Metric

QUERY_KINDS = ("columns", "chosen", "period", "coverage", "trend", "sparklines", "kpis")

_DAYS_BEFORE = """\
-- The period beside an equally long one before it. There is no comparison unless the data covers all of that.
with bounds as (
  select min({time})::date as earliest, ${input}_from::date as first_day,
    coalesce(${input}_to::date, max({time})::date) as last_day,
    if(day(first_day) = 1 and last_day - first_day > 90,
      to_months(datediff('month', first_day, last_day)::int + 1), to_days((last_day - first_day)::int + 1)) as step
  from {source}
), earlier as (
  select * from {chosen}
  where {time}::date >= (select first_day - step from bounds where first_day - step >= earliest)
    and {time}::date < (select last_day + 1 - step from bounds)
)
"""
_YEAR_BEFORE = """\
-- One chosen year beside the one before it in the data.{unless}
with this_year as (
  select min({time}) as chosen_year from {period} having count(distinct {time}) = 1
), year_before as (
  select max({time}) as previous_year from {source} where {time} < (select chosen_year from this_year)
), earlier as (
  select * from {chosen}
  where {time} = (select previous_year from year_before)
)
"""
_BOTH_COMPLETE = """
  having not exists (
    select 1 from {coverage} as years, this_year, year_before
    where incomplete and years.{time} in (chosen_year, previous_year))"""
_YEAR_COVERAGE = """\
-- The first or last year is incomplete if it has fewer values of {part} than a year usually has.
select {time}, {time} in (min({time}) over (), max({time}) over ())
  and count(distinct {part}) < median(count(distinct {part})) over () as incomplete
from {source} where {time} is not null group by 1"""
_TIME_COVERAGE = """\
-- The first and last time in each hour that has rows.
select min({time}::timestamp) as earliest, max({time}::timestamp) as latest
from {source} where {time} is not null
group by date_trunc('hour', {time}::timestamp)"""
_TREND = """\
-- Its steps follow the length of the period. One is incomplete if the period leaves out some of its rows, or if the
-- data starts later or ends sooner in it than in nearly all other steps, which allows for weekends and monthly data.
with steps as (
  select case when days > 3000 then 'year' when days > 100 then 'month'{hours} else 'day' end as grain
  from (select max({time})::date - min({time})::date as days from {period})
), totals as (
  select date_trunc((select grain from steps), {time}::timestamp) as {time}, {plotted}
  from {period} where {time} is not null group by 1
), margins as (
  select date_trunc(grain, earliest) as step, epoch(any_value(('1 ' || grain)::interval)) / 50 as slack,
    min(epoch(earliest) - epoch(date_trunc(grain, earliest))) as late,
    min(epoch(date_trunc(grain, earliest) + ('1 ' || grain)::interval) - epoch(latest)) as early,
    bool_or(earliest::date < ${input}_from::date or earliest::date > ${input}_to::date) as is_cut
  from {coverage}, steps group by 1
), ends as (
  select step, is_cut
    or step = min(step) over () and late - slack > quantile_disc(late, 0.95) over others
    or step = max(step) over () and early - slack > quantile_disc(early, 0.95) over others as incomplete
  from margins
  window others as (order by step rows between unbounded preceding and unbounded following exclude current row)
)
select *, {time} in (select step from ends where incomplete) as incomplete from totals order by 1"""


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
    def marks_incomplete(self) -> bool:
        """Whether the trend says which steps the data covers only in part. A year alone does not show that."""
        return bool((time := self.layout.time) and (time.role == "date" or self.layout.part_of_year))

    @property
    def sparklines(self) -> str:
        return self.name("sparklines" if self.marks_incomplete else "trend")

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
        kpis, panels = self.layout.kpis, self.layout.panels
        tables = {"source": self.source, "chosen": self._chosen, "period": self.rows, "coverage": self.name("coverage")}
        parts = {key: quoted(name) for key, name in tables.items()}
        parts |= {"time": time.name, "input": self.inputs[time.name]}
        parts["plotted"] = _listed(list(dict.fromkeys([*kpis, *(p.metric for p in panels if p.kind == "trend")])))
        found = self._by_year(time, parts) if time.role == "year" else _by_date(time, parts)
        having = _BOTH_COMPLETE.format(**parts) if self.layout.part_of_year else ""
        found["kpis"] += (
            f"select * from (select {_listed(kpis)} from {parts['period']})\n"
            f"left join (select {_listed(kpis, before=True)} from earlier{having}) on true"
        )
        if self.marks_incomplete:
            found["sparklines"] = f"select * from {quoted(self.name('trend'))} where not incomplete order by 1"
        return found

    def _by_year(self, time: TableField, parts: Mapping[str, str]) -> dict[str, str]:
        """Its `kpis` is only the start of that query, which names the `earlier` rows."""
        totals = "select {time}, {plotted}\nfrom {chosen}\nwhere {time} is not null\ngroup by 1".format(**parts)
        period = f"select * from {parts['chosen']}\nwhere {self._among(time)}"
        if not (part := self.layout.part_of_year):
            before = _YEAR_BEFORE.format(**parts, unless="")
            return {"period": period, "trend": f"{totals} order by 1", "kpis": before}
        return {
            "period": period,
            "coverage": _YEAR_COVERAGE.format(**parts, part=part.name),
            "trend": f"select * from ({totals})\njoin {parts['coverage']} using ({time.name}) order by 1",
            "kpis": _YEAR_BEFORE.format(**parts, unless=" There is no comparison with an incomplete year."),
        }


def _by_date(time: TableField, parts: Mapping[str, str]) -> dict[str, str]:
    """Its `kpis` is only the start of that query, which names the `earlier` rows."""
    given, ends = parts["input"], (("from", ">="), ("to", "<="))
    test = "\n  and ".join(f"(${given}_{e} is null or {time.name}::date {op} ${given}_{e}::date)" for e, op in ends)
    return {
        "period": f"select * from {parts['chosen']}\nwhere {test}",
        "coverage": _TIME_COVERAGE.format(**parts),
        "trend": _TREND.format(**parts, hours=" when days < 3 then 'hour'" * (time.type != "date")),
        "kpis": _DAYS_BEFORE.format(**parts),
    }


def _listed(metrics: list[Metric], before: bool = False) -> str:
    def sql(metric: Metric) -> str:
        if (field := metric.field) and metric.function != "distinct":
            value = field.name + "::int" * (field.type == "boolean")
            return f"{'avg' if metric.function == 'mean' else metric.function}({value})"
        counted = f"count(distinct {field.name})" if field else "count(*)"
        return f"nullif({counted}, 0)" if before else counted

    return ", ".join(f"{sql(metric)} as {metric.name}{'_before' * before}" for metric in metrics)
