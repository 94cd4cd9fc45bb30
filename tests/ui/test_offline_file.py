"""An exported HTML file gives the figures that the kernel and pandas give."""

import base64
import gzip
import json
import random
import re
from dataclasses import asdict
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from playwright.sync_api import expect

from design_studio_nb import InvalidInputError
from tests.support.sales import CANARY, PAGE, comparable, every_type, random_query, sales

ASK = """async (_, all) => {
  const found = [];
  for (const [name, query, inputs] of all) {
    for (const [key, value] of Object.entries(inputs)) await notebook.set(key, value);
    found.push(await notebook.query(name, query).catch(error => ({error: error.message})));
  }
  return JSON.parse(JSON.stringify(found, (_, it) => typeof it == "bigint" || Math.abs(it) == 1 / 0 ? String(it) : it));
}"""
QUERIES = {
    "by_day": """select leaves::date as day, count(*) as n, sum(fare) as fare, median(delay) as delay,
        avg((delay <= 15)::int) as rate, max(id) as id, min(leaves) as earliest
        from trips join kinds on kind = code
        where ($kinds is null or label in $kinds) and ($least is null or delay >= $least) and kind >= 'mid'
        group by all""",
    "others": "select * from trips where $kinds is null or kind not in $kinds",
    "merged": """select kind, n from (select unnest(['mid', 'odd', 'high', 'low']) as kind, 1 as n)
        left join (select distinct kind from trips) using (kind) where coalesce($least < $most, true)""",
    "rates": """select delay, (delay - $least + 1) / (delay - ($most - 1)) as rate from trips
        where kind = coalesce($kinds, 'low') and delay < 20""",
    "per_kind": "select kind, sum(secret) as total from trips group by all",
    "one_kind": "select * from per_kind where $kinds is null or list_contains($kinds, kind::varchar)",
}


def content_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path(path).read_text(), re.DOTALL)[1])


def opened(studio_page, made):
    studio_page.page.context.set_offline(True)
    studio_page.page.goto(made.path.as_uri())
    return studio_page.page.frame_locator("iframe")


def trips(rows=300):
    """They cross the end of summer time in New York."""
    chance = np.random.default_rng(5)
    return pd.DataFrame(
        {
            "id": 2**53 + np.arange(rows),
            "leaves": pd.date_range("2026-10-29 20:10", periods=rows, freq="35min", tz="America/New_York"),
            "kind": pd.Categorical(chance.choice(["low", "mid", "high", None], rows), ["low", "mid", "high"], True),
            "delay": np.where(chance.random(rows) < 0.1, np.nan, chance.integers(-5, 60, rows)),
            "fare": [Decimal(int(cents)) / 100 for cents in chance.integers(1, 10**6, rows)],
            "score": chance.choice([0.1, np.inf, np.nan, -np.inf], rows, p=[0.94, 0.02, 0.02, 0.02]),
            "takes": [timedelta(seconds=int(seconds) / 4) for seconds in chance.integers(-(10**5), 10**6, rows)],
            "secret": chance.integers(1, 1000, rows),
            "unused": CANARY,
        }
    )


def test_the_engine_in_a_file_agrees_with_the_kernel_and_with_pandas(studio_page, adopt, tmp_path):
    script = """// text int float money flag day at 2026; id leaves kind delay fare score takes; kinds least; target
    notebook.query("t"); notebook.query("trips"); notebook.query("by_day"); notebook.query("one_kind");
    notebook.query("kpi"); notebook.query("merged"); notebook.query("rates"); // n earliest rate total; most"""
    listed = "<p data-nb-rows=others data-nb-value=.id data-nb-query='{\"limit\":1}'></p>"
    design = adopt({"index.html": f"<!doctype html>{listed}<script>{script}</script>"})
    frame, kinds = trips(), pd.DataFrame({"code": ["low", "mid", "high"], "label": ["L", "it's", None]})
    design.bind(t=every_type(), trips=frame, kinds=kinds, kpi={"target": 5, CANARY: 6})
    for name, sql in QUERIES.items():
        design.write(f"queries/{name}.sql", sql)
    made = design.export(tmp_path / "all.html", data=True)
    root = opened(studio_page, made).locator("html")

    streams = content_of(made)["data"]["engine"]["database"]["rows"].values()
    held = [pa.ipc.open_stream(gzip.decompress(base64.b64decode(rows))).read_all() for rows in streams]
    assert CANARY not in str([table.to_pydict() for table in held]) + json.dumps(content_of(made)["data"]["catalogue"])
    assert "It holds every row of trips: id, leaves, kind, delay, fare, score, takes." in made.notes

    chance = random.Random(11)
    asked = [("t", random_query(chance), {}) for _ in range(200)]
    asked += [("t", {"where": where}, {}) for where in ({"flag": 1}, {"day": "2026-01"}, {"at": {"le": "2026-03"}})]
    asked += [("t", {"search": {"text": "B", "columns": ["text", "day"]}, "total_only": True, "limit": 3}, {})]
    measures = {name: f"{name}(takes)" for name in ("sum", "min", "max")}
    asked += [("trips", {"group": ["kind"], "measures": measures, "where": {"takes": {"gt": "-1 h 30 min"}}}, {})]
    asked += [("trips", {"where": {"kind": {"gt": "low"}}, "select": ["leaves", "kind"], "sort": ["-kind"]}, {})]
    spread = {name: f"{name}(delay)" for name in ("p5", "median", "p95")}
    for group in ("bin(delay)", "bin(delay, 2.5)", "bin(fare)", "bin(score)"):
        asked += [("trips", {"group": [group, "kind"], "measures": spread, "where": {"kind": "low"}}, {})]
    asked += [("t", {"group": ["bin(2026, 7)"], "measures": {"n": "count()"}}, {})]
    asked += [("kpi", {"select": ["target"]}, {})]
    for inputs in (
        {"kinds": ["it's", None], "least": "2.5"},
        {"kinds": "it's", "least": 7},
        {"kinds": "", "least": ""},
    ):
        asked += [("by_day", {}, inputs)]
    for inputs in ({"kinds": ["mid", None]}, {"kinds": "low"}):
        asked += [("others", {"select": ["id"]}, inputs), ("one_kind", {"sort": ["kind"]}, inputs)]
    for query in ({"sort": ["-kind"]}, {"group": ["kind"]}, {"measures": {"n": "max(kind)"}}):
        asked += [("merged", query, {"least": "9", "most": "10"})]
    even = str(int(frame.delay[(frame.kind == "mid") & (frame.delay < 20)].max()) + 1)  # A rate is then 0 / 0.
    asked += [("rates", {"sort": ["-rate", "delay"]}, {"kinds": ["mid"], "least": even, "most": [even]})]
    for (name, query, inputs), found in zip(asked, root.evaluate(ASK, asked), strict=True):
        assert "error" not in found, (name, query, inputs)
        expected = asdict(design.data.query(name, inputs=inputs, **query))
        found |= {"names": expected["names"], "rows": [[row[at] for at in expected["names"]] for row in found["rows"]]}
        for key in ("columns", "orders", "pages"):
            assert found[key] == expected[key], (name, query)
        assert comparable(found) == comparable(expected), (name, query, inputs)

    measures = {"n": "count()", "fare": "sum(fare)", "id": "max(id)", "delay": "mean(delay)", "score": "max(score)"}
    asked = [("trips", {"group": ["day(leaves)"], "measures": measures | {"last": "max(leaves)"}}, {})]
    days, named = root.evaluate(ASK, [*asked, ("by_day", {}, {"kinds": "", "least": "2.5"})])
    for row, (day, part) in zip(days["rows"], frame.groupby(frame.leaves.dt.date), strict=True):
        assert (row["leaves"], row["n"], row["last"]) == (str(day), len(part), part.leaves.max().isoformat())
        assert (Decimal(row["fare"]), int(row["id"])) == (part.fare.sum(), part.id.max())
        assert (row["delay"], float(row["score"])) == pytest.approx((part.delay.mean(), part.score.max()))
    kept = frame[(frame.kind >= "mid") & (frame.delay >= 2.5)]
    for row, (day, part) in zip(named["rows"], kept.groupby(kept.leaves.dt.date), strict=True):
        assert (row["day"], Decimal(row["fare"])) == (str(day), part.fare.sum())
        assert (row["delay"], row["rate"]) == pytest.approx((part.delay.median(), (part.delay <= 15).mean()))

    wrong = [("trips", {"select": ["unused"]}, {}), ("by_day", {}, {"least": [1, 2]}), ("t", {"limit": 0}, {})]
    errors = [found["error"] for found in root.evaluate(ASK, wrong)]
    assert all(map(str.__contains__, errors, ['no column "unused"', "several values", "malformed"]))


ZONED = {
    "spans": """select id, lands - leaves as there, leaves - lands as back, epoch(lands) - epoch(leaves) as seconds,
        date_diff('hour', leaves, lands) as hours, date_diff('minute', leaves, lands) as minutes,
        date_diff('day', leaves, lands) as days, date_diff('week', leaves, lands) as weeks,
        date_sub('hour', leaves, lands) as whole, lands > leaves as later, hour(leaves) as h,
        strftime(leaves, '%d %H') as at,
        leaves + interval '1 day 2 hours' as on_, leaves - interval 25 hour as ago, leaves + interval 1 month as next,
        leaves - interval 1 day as before, leaves + (lands - leaves) as again, date_trunc('hour', leaves) as start,
        date_trunc('minute', lands) as minute, time_bucket(interval 2 hour, leaves) as bucket,
        greatest(leaves, lands) as last,
        lag(leaves) over (order by id) as previous, leaves::timestamp::timestamptz as read_back
        from legs where $since is null or leaves >= $since""",
    "days": """with chosen as (select * exclude (unused) from legs where $picked is null or leaves in $picked),
        daily as (select leaves::date as leaves, max(c.lands) as lands, count(*) as n from chosen c group by all)
        select year(leaves) * 1000 + dayofyear(leaves) as id, n, extract(hour from lands) as at, lands
        from daily where lands < (select max(lands) from legs) order by all""",
}


def test_zoned_times_give_the_kernels_figures_across_a_change_of_the_clocks(studio_page, adopt, tmp_path):
    words = " ".join(set(re.findall(r"\w+", " ".join(ZONED.values()))) - {"unused"})
    script = f'notebook.query("spans"); notebook.query("days"); // {words}'
    design = adopt({"index.html": f"<!doctype html><script>{script}</script>"})
    starts = [pd.Timestamp(day, tz="America/New_York") for day in ("2026-10-30 22:30", "2026-03-06 22:30")]
    leaves = pd.Series([start + pd.Timedelta(minutes=30 * step) for start in starts for step in range(110)] + [None])
    takes = pd.to_timedelta(
        np.random.default_rng(3).choice([-50, -24, -1, 0.5, 1, 3, 23, 24, 25, 49], len(leaves)), "h"
    )
    leaves, takes = leaves.dt.as_unit("us"), takes.as_unit("us")
    design.bind(legs=pd.DataFrame({"id": leaves.index, "leaves": leaves, "lands": leaves + takes, "unused": CANARY}))
    for name, sql in ZONED.items():
        design.write(f"queries/{name}.sql", sql)
    made = design.export(tmp_path / "all.html", data=True)
    assert made.notes == ["It holds every row of legs: id, leaves, lands."]

    twice = ["2026-11-01T01:30:00-04:00", "2026-11-01 01:00"]
    asked = [("spans", {"sort": ["id"]}, {"since": since}) for since in ("", "2026-11-01", *twice)]
    asked += [("days", {}, {"picked": picked}) for picked in ("", twice)]
    root = opened(studio_page, made).locator("html")
    for (name, query, inputs), found in zip(asked, root.evaluate(ASK, asked), strict=True):
        expected = design.data.query(name, inputs=inputs, **query)
        assert expected.rows
        assert found.get("rows", found) == [dict(zip(expected.names, row, strict=True)) for row in expected.rows]

    # No trial would show these, since the rows that they differ on come only with an input.
    for column in ("age(lands, leaves)", "leaves::varchar", "list(leaves) over ()"):
        design.write("queries/days.sql", f"select {column} as at from legs where id = $picked")
        with pytest.raises(InvalidInputError, match=r"queries/days\.sql gives a zoned time to"):
            design.export(tmp_path / "refused.html", data=True)


def test_few_choices_are_answered_beforehand_and_kept_across_pages(studio_page, adopt, tmp_path):
    design = adopt(
        {"index.html": PAGE + '<a href="two.html">Two</a>', "two.html": PAGE.replace("<h1>Sales", "<h1>Two")}
    )
    design.bind(sales=pd.DataFrame(sales() | {"unused": [CANARY] * 3}))
    made = design.export(tmp_path / "shop.html", data=True)
    assert content_of(made)["data"]["engine"] is None
    assert CANARY not in made.path.read_text()
    page = opened(studio_page, made)
    expect(page.locator("#chart .mark-rect path")).to_have_count(2)
    page.locator("#next").dblclick()
    expect(page.locator(".name")).to_have_text(["Item a"])
    page.locator("select").select_option("Item south")
    expect(page.locator(".name")).to_have_text(["Item b"])
    for control in ("#again", "#rate"):
        expect(page.locator(control)).to_be_disabled()
    page.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Two")
    expect(page.locator("select")).to_have_value("Item south")
    expect(page.locator(".name")).to_have_text(["Item b"])
    expect(studio_page.page.get_by_role("note")).to_have_count(0)

    page = opened(studio_page, design.export(tmp_path / "sample.html"))
    expect(page.locator("#count")).to_have_text(re.compile(r"^\d\d+$"))
    expect(studio_page.page.get_by_role("note")).to_have_text("Sample data")


def test_kpis_charts_and_single_selects_need_no_rows(studio_page, adopt, tmp_path):
    mine = """data-nb-query='{"where":{"team":{"input":"team"},"year":{"input":"year"}}}'"""
    markup = f"""<!doctype html><div data-nb-select="staff.team" data-nb-input="team">Team</div>
    <div data-nb-select="staff.year" data-nb-input="year" data-nb-default="last">Year</div>
    <div data-nb-kpi="mean(staff.pay)" data-nb-compare="before.pay" data-nb-trend="year" {mine}>Pay</div>
    <div data-nb-chart="staff" data-nb-mark="histogram" data-nb-x="pay" {mine} style="height:200px"></div>"""
    design = adopt(
        {"index.html": markup, "queries/before.sql": "select avg(pay) as pay from staff where year = $year - 1"}
    )
    staff = {"team": ["a", "a", None, None, "a"], "year": [2026] * 4 + [2025], "pay": [1111, 3333, 5555, 7777, 2222]}
    design.bind(staff=pd.DataFrame(staff))
    made = design.export(tmp_path / "pay.html", data=True)
    assert content_of(made)["data"]["engine"] is None
    assert "7777" not in json.dumps(content_of(made)["data"]["answers"])
    page = opened(studio_page, made)
    expect(page.locator(".nb-figure, .nb-change b")).to_have_text(["4,444", "+100.0%"])
    page.get_by_label("Team").select_option(index=2)
    expect(page.locator(".nb-figure, .nb-change b")).to_have_text(["6,666", "+200.0%"])
    expect(page.locator(".role-mark path")).to_have_count(2)
    expect(page.locator("[data-nb-state=ready]")).to_have_count(4)

    page = opened(studio_page, design.export(tmp_path / "a.html", data="results", inputs={"team": "a"}))
    expect(page.locator(".nb-figure")).to_have_text("2,222")
    expect(page.locator("option")).to_have_text(["All", "a", "2026"])


def test_share_gives_what_is_on_screen(studio_page, adopt, tmp_path):
    design = adopt({"index.html": re.sub(r'<div id="chart".*?</div>', "", PAGE, flags=re.DOTALL)})
    design.bind(sales=pd.DataFrame(sales()))
    page = studio_page.show(design).preview
    expect(page.locator(".name")).to_have_count(2)
    page.locator("select").select_option("Item south")
    expect(page.locator(".name")).to_have_text(["Item b"])
    studio_page.button("Share").click()
    dialog = studio_page.ui.get_by_role("dialog")
    expect(dialog.locator(".share-open")).to_contain_text("In sales: name, region, units")
    expect(dialog).to_contain_text(f'.export("{design.slug}-snapshot.html", data="results")')
    expect(dialog).to_contain_text("a copy of every row of the columns that it uses in: sales")
    with studio_page.page.expect_download() as download:
        studio_page.button("Download: HTML snapshot").dblclick()
    expect(dialog).to_contain_text("It holds the results that its pages show.")
    studio_page.button("Write the folder").dblclick()
    expect(dialog).to_contain_text(f"{design.slug}-app and started it once", timeout=60_000)
    expect(dialog).to_contain_text(f'.ship("{design.slug}-app-2", data=True)')
    assert [path.parent.name for path in design.workspace.path.glob("*/app.ipynb")] == [f"{design.slug}-app"]
    assert studio_page.looks("share") == []

    made = design.export(tmp_path / "twin.html", data="results")
    assert content_of(made)["data"]["catalogue"] == content_of(download.value.path())["data"]["catalogue"]
    assert made.size < 1_000_000
    assert not re.search("Item c|Item north", made.path.read_text())
    assert "Item south" not in design.export(tmp_path / "sample.html").path.read_text()
    page = opened(studio_page, made)
    expect(page.locator(".name")).to_have_text(["Item b"])
    expect(page.locator("select")).to_have_value("Item south")
    expect(page.locator("select")).to_be_disabled()
    expect(page.locator("select")).to_have_css("opacity", "1")  # It says what the figures are of.


def test_a_feeds_rows_keep_the_inputs_that_chose_them(studio_page, adopt, tmp_path):
    design = adopt({"index.html": PAGE})
    app, rows = design.widget(), pd.DataFrame(sales())
    app.feed(lambda region: {"sales": rows[rows.region == region] if region else rows})
    app.inputs.region = "Item north"
    page = opened(studio_page, design.export(tmp_path / "north.html", data=True, inputs={}))
    expect(page.locator("#total")).to_have_text("30")
    expect(page.locator("select")).to_have_value("Item north")
    expect(page.locator("select")).to_be_disabled()
