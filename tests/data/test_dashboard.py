import re

import numpy as np
import pandas as pd
import polars as pl
import pytest

from design_studio_nb.checks.real_rows import real_row_findings
from design_studio_nb.core.version import Version
from design_studio_nb.data.dashboard.dashboard import Dashboards
from design_studio_nb.data.page_data import PageData, PageQuery, QueryProblem, query_for
from design_studio_nb.data.usage import usage_of
from design_studio_nb.errors import InvalidInputError, NotFoundError

ROWS = 800
AT = np.arange(ROWS)
ORDERS = pd.DataFrame(
    {
        "Order ID": AT + 918_273_000,
        "Order Date": (pd.Timestamp("2023-10-24") + pd.to_timedelta(AT, "D")).strftime("%m/%d/%Y"),
        "built": 1987 + AT % 30,
        "group": np.array(["canary-a", "canary-a", "canary-b", None])[AT % 4],
        "customer": [f"canary-{at % 300}" for at in AT],
        'Sales "net" ($)': AT * 7.31,
        "unit_price": 3.77 + AT % 41,
    }
)
TABLES = {
    "no_date": ORDERS.drop(columns=["Order Date", "built"]),
    "no_number": ORDERS[["group", "customer"]],
    "one_row": ORDERS.head(1),
    "no_rows": ORDERS.head(0),
    "years": pd.DataFrame({"Year": [*(2000.0 + AT[:59] % 6), None], "rate": AT[:60] / 60, "ok": AT[:60] % 3 > 0}),
    "wide": pd.DataFrame({f"{at}": AT[:30] * 1.5 for at in range(199)} | {"day": pd.date_range("2026", periods=30)}),
    "销售": pd.DataFrame(
        {
            "日期": pd.date_range("2026-03-01", periods=48, freq="h", tz="Asia/Shanghai"),
            "地区": pd.Categorical(["华东", "华北", "华北"] * 16, ["华北", "华东"], ordered=True),
            "销售额": AT[:48],
        }
    ),
    "order": pd.DataFrame(
        {name: ["x", "x", "y"] * 10 for name in ("select", "a.b; c", "</b><script>'")}
        | dict.fromkeys(("records", "A", "a", "-sum(x)", " ", "{step}"), AT[:30] * 0.5)
        | {"lists": [[1]] * 30, "none": None, "took": pd.to_timedelta(AT[:30], "h")}
    ),
    "lazy": pl.LazyFrame({"kind": ["a", "a", "b"] * 10, "score": [1.5, float("nan"), float("inf")] * 10}),
    "series": pd.Series([1.5, 2.5], index=["a", "b"], name="canary"),
}


def failures(design, real):
    """Of every query that the design's markup makes."""
    data = PageData(design.site(), design.data.schema, design.data.current() if real else {}, viewer=True)
    offers = data.catalogue().bindings
    answers = [data.attempt(query_for(view, offers[view.name], {})) for view in usage_of(design.site()).views]
    assert answers
    return [answer for answer in answers if isinstance(answer, QueryProblem)]


def texts(design, selector):
    return [element.text for element in design.elements(selector)]


def all_files(design):
    return "".join(design.read(path) for path in design.files() if not path.startswith("assets/"))


def test_columns_play_fitting_parts_and_the_figures_are_those_of_pandas(design):
    design.bind(orders=ORDERS)
    design.add_dashboard("orders")
    assert texts(design, "[data-nb-kpi]")[:2] == ['Total sales "net" ($)', "Average unit price"]
    assert texts(design, ".filters > *") == ["Order date", "Group"]
    assert design.part(Dashboards).topics().category == "group"
    assert not re.search(r"(sum|avg|mean)\((order_id|built)|canary|918273|1987|2025|3\.77", all_files(design))
    assert failures(design, real=True) == failures(design, real=False) == []
    assert real_row_findings(Version.at(design, None)) == []
    made_up = PageData(design.site(), design.data.schema).attempt(PageQuery(id="a", name="orders_trend", query={}))
    assert len(made_up.rows) > 1  # The stand-ins of a column of text are dates too.

    days, sales = pd.to_datetime(ORDERS["Order Date"]), ORDERS['Sales "net" ($)'].where(ORDERS.group == "canary-a")
    for first, last, before in [
        ("2025-01-01", "2025-12-31", ("2024-01-01", "2024-12-31")),
        ("2025-03-01", "2025-03-07", ("2025-02-22", "2025-02-28")),
        ("2024-01-01", "2024-12-31", None),
    ]:
        inputs = {"order_date_from": first, "order_date_to": last, "group_value": ["canary-a"]}
        [kpis] = design.data.frame("orders_kpis", inputs=inputs).to_dict("records")
        assert kpis["sales_net"] == pytest.approx(sales[days.between(first, last)].sum())
        expected = sales[days.between(*before)].sum() if before else float("nan")
        assert kpis["sales_net_before"] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("column", "cells", "label"),
    [
        ("Paid ($)", AT * 1.5, "Total paid ($)"),
        ("amount_unpaid", AT * 1.5, "Total amount unpaid"),
        ("uric_acid", AT * 1.5, "Average uric acid"),
        ("is_paid", AT % 2, "Is paid (share)"),
        ("sessionid", AT * 7, "Records"),
        ("用户ID", AT * 7, "记录数"),
    ],
    ids=["paid", "unpaid", "acid", "flag", "id", "chinese id"],
)
def test_an_ordinary_word_that_ends_in_id_is_no_identifier(design, column, cells, label):
    design.bind(claims=pd.DataFrame({column: cells}))
    design.add_dashboard("claims")
    assert texts(design, "[data-nb-kpi]")[0] == label


@pytest.mark.parametrize(
    ("cells", "label", "figure"),
    [
        (["$1,234.50", "-$20.00", "($4.50)", "$ 90", " ", None], "Total amount ($)", 1300),
        (["1.234,50 €", "-34,50\u00a0€"], "Total amount (€)", 1200),
        (["£1,234", "£6"], "Total amount (£)", 1240),
        (["1,234.5", "0.5"], "Total amount", 1235),
        (["0.5%", "1%"], "Average amount (%)", 0.75),
        (["1.234 €", "2.500 €"], "Records", 2),
        (["$5", "€5"], "Records", 2),
        (["12", "3.10"], "Records", 2),
        (["$5"] * 1000 + ["$5k"], "Records", 1001),
    ],
)
def test_text_is_an_amount_only_if_every_cell_can_be_read_in_one_way(design, cells, label, figure):
    design.bind(bills=pd.DataFrame({"Amount": cells}))
    design.add_dashboard("bills")
    assert texts(design, "[data-nb-kpi]")[0] == label
    assert design.data.frame("bills_kpis").iloc[0, 0] == figure
    made_up = PageData(design.site(), design.data.schema).attempt(PageQuery(id="a", name="bills_kpis", query={}))
    assert None not in made_up.rows[0]


@pytest.mark.parametrize("name", TABLES)
def test_every_query_runs_on_an_awkward_table(design, name):
    design.bind(**{name: TABLES[name]})
    page = design.add_dashboard(name)
    assert failures(design, real=True) == []
    assert not design.elements("script")
    assert "canary" not in all_files(design)
    assert len(design.read(page.path)) < 4500
    if name == "years":
        kpis = design.data.frame("years_kpis", inputs={"year": ["2005"]})
        assert (kpis.records[0], kpis.records_before[0]) == (9, 10)
    if name == "销售":
        assert texts(design, "h2")[:2] == ["销售额趋势", "各地区的销售额"]
        assert design.data.frame("销售_trend")["销售额"].tolist() == list(range(48))


SHOP_HOURS = [time for time in pd.date_range("2026-03-01", "2026-03-20 23:00", freq="h") if 9 <= time.hour <= 18]


@pytest.mark.parametrize(
    ("days", "inputs", "incomplete"),
    [
        (pd.date_range("2025-01-01", "2025-12-31"), {}, []),
        (pd.date_range("2025-01-20", "2025-12-29"), {}, ["2025-01-01", "2025-12-01"]),
        (pd.date_range("2025-01-01", "2025-12-31"), {"day_from": "2025-03-02", "day_to": "2025-09-30"}, ["2025-03-01"]),
        (pd.bdate_range("2025-03-01", "2025-11-30"), {}, []),
        (pd.date_range("2025-01-01", "2025-12-01", freq="MS"), {"day_to": "2025-12-01"}, []),
        (pd.date_range("2000-01-31", "2015-04-30", freq="ME"), {}, ["2015-01-01"]),
        (SHOP_HOURS, {}, []),
        (SHOP_HOURS[:-5], {}, ["2026-03-20"]),
    ],
)
def test_a_step_is_incomplete_if_the_period_or_the_end_of_the_data_cuts_it(design, days, inputs, incomplete):
    design.bind(log=pd.DataFrame({"day": days, "units": 1}))
    design.add_dashboard("log")
    trend = design.data.frame("log_trend", inputs=inputs)
    assert trend.day[trend.incomplete].dt.strftime("%Y-%m-%d").tolist() == incomplete
    assert design.data.frame("log_sparklines", inputs=inputs).day.tolist() == trend.day[~trend.incomplete].tolist()


def test_a_year_that_lacks_months_is_marked_and_compared_with_no_other(design):
    months = pd.date_range("2020-01", "2023-10", freq="MS")
    design.bind(homes=pd.DataFrame({"Unnamed: 0": range(46), "year": months.year, "month": months.month, "sales": 1}))
    design.add_dashboard("homes")
    assert failures(design, real=True) == failures(design, real=False) == []
    assert design.data.frame("homes_trend").incomplete.tolist() == [False, False, False, True]
    before = [design.data.frame("homes_kpis", inputs={"year": [year]}).sales_before[0] for year in ("2022", "2023")]
    assert (before[0], pd.isna(before[1])) == (12, True)
    assert not design.elements("[data-nb-default]")
    assert texts(design, "[data-nb-column]") == ["Year", "Month", "Sales"]
    assert '{"sort":["-year","-month","-sales"]}' in all_files(design)


def test_an_unnamed_index_of_dates_is_headed_date(design):
    design.bind(air=pd.DataFrame({"ozone": AT * 0.5}, index=pd.date_range("2024", periods=ROWS)))
    design.add_dashboard("air")
    assert texts(design, "[data-nb-column], [data-nb-dates]") == ["Date", "Date", "Ozone"]


def test_it_is_one_step_and_replaces_only_an_untouched_starter(design):
    design.bind(orders=ORDERS, goal=3)
    stamp = design.stamp
    assert design.add_dashboard("orders").path == "html/index.html"
    design.history.undo()
    assert design.stamp == stamp

    design.edit("html/index.html", "New design", "Mine")
    for path in ("queries/orders_kpis.sql", "css/pages/orders.css"):
        design.write(path, "select 1 as mine")
    for _ in range(2):
        before = {path: design.read_bytes(path) for path in design.files()}
        page = design.add_dashboard("orders")
        assert before == {path: design.read_bytes(path) for path in before}
    assert [item.name for item in design.pages][1:] == ["Orders", "Orders 2"]
    assert 'data-nb-input="order_date_2"' in design.read(page.path)
    with pytest.raises(InvalidInputError, match="goal is a value"):
        design.add_dashboard("goal")
    with pytest.raises(NotFoundError, match="Nothing is bound as 'other'"):
        design.add_dashboard("other")


def test_without_reading_rows_two_tables_of_one_shape_give_the_same_files(ws):
    def files(slug, frame, **options):
        (design := ws.create(slug, title="Same")).bind(orders=frame)
        design.add_dashboard("orders", **options)
        return all_files(design)

    assert files("a", ORDERS, read_rows=False) == files("b", ORDERS.head(1), read_rows=False) != files("c", ORDERS)
