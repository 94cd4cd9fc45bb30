"""The markup of a first dashboard. It is kept short, since an agent reads it whole before refining it."""

import json
from html import escape

from ..shape import NUMERIC
from . import names
from .fields import TableField
from .layout import ChartPanel, Metric
from .queries import DashboardQueries

_TOP = 10
_ENGLISH = {
    "lang": "en",
    "overview": "Overview",
    "count": "Records",
    "sum": "{}",
    "total": "Total {}",
    "mean": "Average {}",
    "max": "Highest {}",
    "share": "{} (share)",
    "distinct": "Distinct {} values",
    "trend": "{} over time",
    "breakdown": "{} by {}",
    "top": f"{{}} by {{}}, top {_TOP}",
    "spread": "Distribution of {}",
    "table": "Details",
}
_CHINESE = {
    "lang": "zh-CN",
    "overview": "概览",
    "count": "记录数",
    "sum": "{}",
    "total": "{}合计",
    "mean": "平均{}",
    "max": "最高{}",
    "share": "{}占比",
    "distinct": "不同{}数",
    "trend": "{}趋势",
    "breakdown": "各{1}的{0}",
    "top": f"各{{1}}的{{0}}（前 {_TOP}）",
    "spread": "{}分布",
    "table": "明细",
}
_NO_TITLE = ("df", "data", "frame", "table", "tbl", "result", "raw", "clean")


class DashboardPage:
    """Its headings are made of column names, so its own words are in the language of most of those."""

    def __init__(self, queries: DashboardQueries) -> None:
        self._queries, self._layout = queries, queries.layout
        chinese = [bool(names.HAN.search(field.column)) for field in self._layout.fields]
        self._words = _CHINESE if 2 * sum(chinese) > len(chinese) else _ENGLISH
        subject = [word for word in queries.table.split("_") if word.lower().rstrip("0123456789") not in _NO_TITLE]
        self.title = names.heading(" ".join(subject)).strip() or self._words["overview"]

    def markup(self, stylesheets: list[str]) -> str:
        layout = self._layout
        filters = [*filter(None, [layout.time]), *layout.filters]
        lines = [
            "<!doctype html>",
            f'<html lang="{self._words["lang"]}">',
            "<head>",
            '  <meta charset="utf-8">',
            '  <meta name="viewport" content="width=device-width, initial-scale=1">',
            f"  <title>{escape(self.title)}</title>",
            *(f'  <link rel="stylesheet" href="{escape(address)}">' for address in stylesheets),
            "</head>",
            "<body>",
            "  <header>",
            f"    <h1>{escape(self.title)}</h1>",
            *_group('<div class="filters">', [*map(self._filter, filters)]),
            "  </header>",
            "  <main>",
            *_group('<div class="kpis">', [*map(self._kpi, layout.kpis)]),
            *_group('<div class="charts">', [line for panel in layout.panels for line in self._panel(panel)]),
            *self._table(),
            "  </main>",
            "</body>",
            "</html>",
        ]
        return "\n".join(lines) + "\n"

    def _filter(self, field: TableField) -> str:
        column, given = f"{self._queries.source}.{field.name}", self._queries.inputs[field.name]
        default = self._layout.period if field == self._layout.time else None
        if field.role == "date":
            return _element("div", field.label, dates=column, input=given, default=default)
        return _element("div", field.label, select=column, input=given, default=default, multiple="")

    def _kpi(self, metric: Metric) -> str:
        value, timed = f"{self._queries.name('kpis')}.{metric.name}", self._layout.time
        return _element(
            "div",
            self._label(metric, alone=True),
            kpi=value,
            compare=f"{value}_before" if timed else None,
            trend=f"{self._queries.sparklines}.{metric.name}" if timed else None,
            format=_format(metric) or _decimals(metric),
            good=_good(metric) if timed else None,
        )

    def _panel(self, panel: ChartPanel) -> list[str]:
        metric, by = panel.metric, panel.by
        settings: dict[str, str | None] = {"chart": self._queries.rows}
        if panel.kind == "trend":
            title = self._words["trend"].format(self._label(metric))
            mark = "line" if metric.function == "mean" else None
            settings = {"chart": self._queries.name("trend"), "mark": mark, "x": by.name, "y": metric.name}
            settings["incomplete"] = "incomplete" if self._queries.marks_incomplete else None
        elif panel.kind == "spread":
            title = self._words["spread"].format(names.inside_sentence(by.label))
            settings |= {"mark": "histogram", "x": by.name}
        else:
            # Numbers keep their own order along x. Names are ranked down the side, where they have room.
            ranked = by.type not in NUMERIC
            cut = ranked and by.facts.variety != "few"
            title = self._words["top" if cut else "breakdown"]
            title = title.format(self._label(metric), names.inside_sentence(by.label))
            measure = f"{metric.function}({metric.field.name if metric.field else ''})"
            query = {"sort": [f"-{measure}"], **({"limit": _TOP} if cut else {})}
            settings |= {"x": measure, "y": by.name} if ranked else {"x": by.name, "y": measure}
            settings["filter"] = self._queries.inputs.get(by.name)
            settings["query"] = json.dumps(query, ensure_ascii=False, separators=(",", ":")) if ranked else None
        chart = _element("div", "", title, **settings, format=None if panel.kind == "spread" else _format(metric))
        is_wide = panel.kind == "trend" and panel == self._layout.panels[0]
        look = ' class="wide"' if is_wide else ' class="other"' * (metric != self._layout.kpis[0])
        return [f"<section{look}>", f"  <h2>{escape(title)}</h2>", f"  {chart}", "</section>"]

    def _table(self) -> list[str]:
        layout = self._layout
        lead = layout.kpis[0].field if layout.kpis[0].field in layout.columns else None
        lead = lead if lead and lead.role == "amount" else None
        # The names of months would be sorted by the alphabet.
        part = layout.part_of_year if layout.part_of_year and layout.part_of_year.type in NUMERIC else None
        order = [f"-{field.name}" for field in (layout.time, part, lead) if field]
        query = json.dumps({"sort": order}, ensure_ascii=False, separators=(",", ":")) if order else None
        opening = _element("div", "", table=self._queries.rows, query=query).removesuffix("</div>")
        columns = [
            _element("b", field.label, column=field.name, format=_cell_format(field), bar="" if field == lead else None)
            for field in layout.columns
        ]
        return _group(opening, [f"<h2>{self._words['table']}</h2>", *columns])

    def _label(self, metric: Metric, alone: bool = False) -> str:
        if metric.field is None:
            return self._words["count"]
        kind: str = "share" if metric.field.role == "flag" else metric.function
        kind = "total" if alone and kind == "sum" and not metric.field.is_named(names.TOTAL) else kind
        return names.sentence(self._words[kind].format(names.inside_sentence(metric.field.label)))


def _format(metric: Metric) -> str | None:
    if metric.function in ("mean", "max") and metric.field and metric.field.is_percentage:
        return "percent:1"
    is_large = metric.function in ("mean", "max") and metric.field and metric.field.facts.large
    return "compact" if metric.function == "sum" or is_large else None


def _decimals(metric: Metric) -> str | None:
    if metric.function != "mean" or metric.field is None or metric.field.facts.variety in (None, "one"):
        return None
    return "number:3" if metric.field.facts.span == "fraction" else "number:1"


def _good(metric: Metric) -> str | None:
    """A change is coloured only where the name says which way is better."""
    if metric.field and metric.field.is_named(names.UNWANTED):
        return "down"
    return None if metric.field and metric.field.is_named(names.TAKINGS) else "none"


def _cell_format(field: TableField) -> str | None:
    if field.role == "date":
        return "date" if field.type != "date" and field.facts.midnights else None
    if field.role != "amount":
        return None
    if field.facts.span == "fraction":
        return "percent:1" if field.is_percentage else None
    return "number:2" if field.facts.variety and field.facts.span is None else "number"


def _element(tag: str, text: str, label: str | None = None, **settings: str | None) -> str:
    """Each setting is a `data-nb-` attribute. One that is None is left out, and an empty one has no value."""

    def attribute(key: str, value: str) -> str:
        written = f"'{value}'" if key == "query" else f'"{escape(value)}"'  # A query holds only plain names.
        return f" data-nb-{key}={written}" if value else f" data-nb-{key}"

    attributes = "".join(attribute(key, value) for key, value in settings.items() if value is not None)
    named = f' aria-label="{escape(label)}"' if label else ""
    return f"<{tag}{attributes}{named}>{escape(text)}</{tag}>"


def _group(opening: str, lines: list[str]) -> list[str]:
    return [f"    {opening}", *(f"      {line}" for line in lines), "    </div>"] if lines else []
