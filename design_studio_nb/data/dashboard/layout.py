"""Chooses what a first dashboard shows."""

from dataclasses import dataclass
from typing import Literal

from . import names
from .facts import RowReader
from .fields import Role, TableField

_KPIS, _FILTERS, _CHARTS, _TABLE_COLUMNS = 4, 3, 5, 8


@dataclass(frozen=True)
class Metric:
    """Without a `field`, it counts the rows."""

    function: Literal["sum", "mean", "max", "count", "distinct"]
    field: TableField | None = None

    @classmethod
    def of(cls, field: TableField) -> "Metric":
        return cls("sum" if field.role == "amount" and field.adds_up else "mean", field)

    @property
    def name(self) -> str:
        """Its column in the queries."""
        if self.field is None:
            return "records"
        return self.field.name if self == Metric.of(self.field) else f"{self.field.name}_{self.function}"


@dataclass(frozen=True)
class ChartPanel:
    """A chart of a metric by a field. A `spread` is the histogram of the metric's own field."""

    kind: Literal["trend", "breakdown", "spread"]
    metric: Metric
    by: TableField


@dataclass(frozen=True)
class DashboardLayout:
    """`period` is the default of the filter on `time`."""

    time: TableField | None
    period: str | None
    part_of_year: TableField | None
    """Where `time` is a year, the month, quarter or week that shows how much of each year the data covers."""
    filters: list[TableField]
    kpis: list[Metric]
    panels: list[ChartPanel]
    columns: list[TableField]
    fields: list[TableField]
    """All that any of these use, in the table's order."""


def layout_of(fields: list[TableField], rows: RowReader | None) -> DashboardLayout:
    def having(*roles: Role) -> list[TableField]:
        return sorted((field for field in fields if field.role in roles), key=lambda field: field.facts.sparse)

    times = sorted(having("date", "year"), key=lambda field: (field.is_named(names.MINOR_DATE), field.role == "year"))
    time = times[0] if times else None
    categories = sorted(having("category"), key=_clarity)
    amounts = sorted(having("amount"), key=_importance)
    # A rate, such as of survival or churn, says more than a number whose name says nothing.
    telling = [field for field in amounts if field.adds_up or field.is_named(names.OUTCOME)][:2]
    metrics = [*map(Metric.of, dict.fromkeys([*telling, *having("flag")[:1], *amounts]))]
    keys = [field for field in having("key", "label") if field.facts.variety and field.facts.repeats]
    kpis = _kpis(metrics, time, keys if time else [*keys, *categories])
    lead = kpis[0]

    groups = [*categories[:2], *having("label")[:1], *categories[2:], *having("label")[1:]]
    breakdowns = [panel for field in groups if (panel := _breakdown(field, lead, first=field == groups[0]))]
    panels = [*([ChartPanel("trend", lead, time)] if time else []), *breakdowns[: 3 if amounts else _CHARTS]]
    spreads = [
        ChartPanel("spread", Metric.of(field), field)
        for field in amounts
        if field.facts.variety in (None, "some", "many")
    ]
    trends = [ChartPanel("trend", metric, time) for metric in [m for m in metrics if m != lead][:2]] if time else []
    panels = [*panels, *trends[:1], *spreads[:1], *trends[1:], *spreads[1:]][: _CHARTS + (not time)]

    filters = categories[:_FILTERS] or [field for field in having("flag") if field.type == "boolean"][:1]
    measured = [metric.field for metric in kpis if metric.field]
    ranked = [*times[:1], *having("label")[:1], *having("key")[:1], *measured, *filters, *(p.by for p in panels)]
    shown = list(dict.fromkeys([*ranked, *(field for field in fields if field.role != "nothing")]))[:_TABLE_COLUMNS]
    shown = shown or fields[:_TABLE_COLUMNS]
    part = _part_of_year(time, fields)
    used = {*shown, *ranked, part, *(panel.metric.field for panel in panels)}
    columns = sorted((f for f in fields if f in shown), key=lambda field: (field != time, field.role == "amount"))
    period = _period(time, part, rows)
    return DashboardLayout(time, period, part, filters, kpis, panels, columns, [f for f in fields if f in used])


def _part_of_year(time: TableField | None, fields: list[TableField]) -> TableField | None:
    parts = (f for f in fields if f.role in ("category", "label", "key", "detail") and f.facts.variety != "many")
    named = (field for field in parts if names.PART_OF_YEAR.fullmatch(names.words_of(field.column)))
    return next(named, None) if time and time.role == "year" else None


def _kpis(metrics: list[Metric], time: TableField | None, counted: list[TableField]) -> list[Metric]:
    """The first is the one that the page is about. Rows are counted unless there is just one for each time."""
    count, first = Metric("count"), metrics[0].field if metrics else None
    if first is None or first.facts.sparse:
        chosen = [count, *metrics]
    else:
        chosen = metrics if time and not time.facts.repeats else [*metrics[: _KPIS - 1], count]
    spare = [Metric("distinct", field) for field in counted]
    if first and first.role == "amount" and first.facts.variety != "one":
        spare[1:1] = [Metric("mean", first), Metric("max", first)]
    taken = {metric.name.lower() for metric in metrics}
    return [*chosen, *(metric for metric in spare if metric.name.lower() not in taken)][:_KPIS]


def _breakdown(field: TableField, lead: Metric, first: bool) -> ChartPanel | None:
    """Means come after the sizes of the groups. Among many groups the highest means are only those of the smallest."""
    facts, count = field.facts, Metric("count")
    if lead.function == "mean" and facts.repeats and not facts.even and (first or facts.variety != "few"):
        return ChartPanel("breakdown", count, field)
    return None if lead == count and facts.variety != "few" and facts.even else ChartPanel("breakdown", lead, field)


def _importance(field: TableField) -> tuple[bool, ...]:
    takings = field.adds_up and field.is_named(names.TAKINGS)
    total = field.adds_up and field.is_named(names.TOTAL)
    return field.facts.sparse, not takings, not total, not field.adds_up, not field.is_named(names.OUTCOME)


def _clarity(field: TableField) -> tuple[bool, ...]:
    """Text that was not read may be dates or amounts, if its name says so."""
    is_doubtful = not field.facts.variety and (field.is_named(names.DATE) or field.adds_up)
    return is_doubtful, field.facts.sparse, field.type != "text", field.facts.variety != "few"


def _period(time: TableField | None, part: TableField | None, rows: RowReader | None) -> str | None:
    if time is None:
        return None
    if time.role == "year":
        is_full = rows is None or rows.last_year_is_full(time.expression, part.expression if part else None)
        return "last" if is_full else None
    return rows.usual_period(time.expression) if rows and time.facts.variety else "12m"
