"""A first dashboard of a table that is far larger than one fetch from its database."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from design_studio_nb.data.databases import connections
from design_studio_nb.data.page_data import PageData, QueryProblem, query_for
from design_studio_nb.data.usage import usage_of

pytestmark = pytest.mark.integration

AT = np.arange(20_000)
DAYS = pd.Timestamp("2024-01-10") + pd.to_timedelta(AT % 700, "D")
SALES = pd.DataFrame(
    {
        "region": np.array(["North", "South", "West"])[AT % 3],
        "remark": [f"remark {at}" for at in AT],
        "revenue": AT % 997 * 0.25,
        "rating": AT % 5,
        "returned": AT % 7 == 0,
    }
)
PERIOD = {"day_from": "2025-03-01", "day_to": "2025-08-31"}
TIMES = {
    "date": ({"day": DAYS.date}, PERIOD),
    "instant": ({"day": DAYS.tz_localize("UTC") + pd.to_timedelta(AT % 59, "min")}, PERIOD),
    "year": ({"year": DAYS.year}, {"year": ["2025"]}),
    "year and month": ({"year": DAYS.year, "month": (DAYS.month + 1) // 2}, {"year": ["2025"]}),
    "no time": ({}, {}),
}


def shown(design, inputs):
    """The rows of every query that the page makes."""
    data = PageData(design.site(), design.data.schema, design.data.current(), viewer=True)
    offers, views = data.catalogue().bindings, usage_of(design.site()).views
    answers = [data.attempt(query_for(view, offers[view.name], inputs)) for view in views]
    assert [answer.message for answer in answers if isinstance(answer, QueryProblem)] == []
    return [
        [[float(f"{cell:.12g}") if isinstance(cell, float) else cell for cell in row] for row in answer.rows]
        for view, answer in zip(views, answers, strict=True)
        if "group" in view.query or "sort" not in view.query  # Each source breaks a table's ties in its own way.
    ]


@pytest.mark.parametrize("time", TIMES)
def test_every_query_is_computed_in_the_database(design, database, monkeypatch, time):
    monkeypatch.setattr(connections, "MAX_FETCHED_ROWS", 750)
    columns, period = TIMES[time]
    frame, chosen = SALES.assign(**columns), {"region": ["North", "West"], **period}
    design.bind(sales=database.table(pa.Table.from_pandas(frame), "many_sales"))
    design.add_dashboard("sales")
    assert design.elements('[data-nb-mark="histogram"]')
    found = [shown(design, inputs) for inputs in ({}, chosen)]

    revenue, kpis = frame.revenue.where(frame.region != "South"), design.data.frame("sales_kpis", inputs=chosen)
    if period == PERIOD:
        days = DAYS.to_series(index=AT)
        inside = revenue[days.between(*PERIOD.values())]
        assert kpis.revenue[0] == inside.sum()
        assert kpis.revenue_before[0] == revenue[days.between("2024-09-01", "2025-02-28")].sum()
        trend = design.data.frame("sales_trend", inputs=chosen)
        assert trend.revenue.tolist() == inside.groupby(days.dt.month).sum().tolist()
    elif period:
        assert [kpis.revenue_before[0], kpis.revenue[0]] == revenue.groupby(frame.year).sum().tolist()
    else:
        assert kpis.revenue[0] == revenue.sum()

    design.bind(sales=frame)
    local = [shown(design, inputs) for inputs in ({}, chosen)]
    assert found == local
