"""Charts in a browser: their figures, their labels, and the inputs that they set."""

from datetime import date

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from IPython.display import SVG, Markdown
from matplotlib.figure import Figure
from playwright.sync_api import expect

from tests.support.browser import save_screenshot
from tests.ui.test_data import shown

LIGHT = "--bg:#fff;--surface:#fff;--text:#1a1d24;--muted:#5b6270;--border:#dfe2e8;--accent:#2f5fd0"
DARK = "--bg:#14161b;--surface:#14161b;--text:#eceef2;--muted:#9aa1b0;--border:#2e323c;--accent:#7ea2ff"
CARRIERS = [
    f"{word} Airlines"
    for word in [
        "Ash",
        "Birch",
        "Cedar",
        "Elm",
        "Fir",
        "Hazel",
        "Larch",
        "Maple",
        "Oak",
        "Pine",
        "Rowan",
        "Teak",
        "Willow",
    ]
]
TIPS = "marks => marks.map(mark => mark.__data__.tooltip)"


@pytest.fixture(scope="module")
def flights():
    chance, count = np.random.default_rng(3), 4000
    places = pd.DataFrame(
        [
            ["JFK", "NY", -73.8, 40.6],
            ["LAX", "California", -118.4, 33.9],
            ["ORD", "IL", -87.9, 42],
            ["LHR", "?", 0, 51],
        ],
        columns=["airport", "state", "lon", "lat"],
    )
    columns = {
        "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(chance.integers(0, 180 * 24, count), "h"),
        "carrier": chance.choice([*CARRIERS, None], count),
        "cabin": chance.choice(["first", "coach"], count),
        "year": chance.integers(2019, 2023, count),
        "delay": chance.gamma(2, 12, count).round() - 10,
        "plan": chance.normal(12, 3, count),
        "country": chance.choice(["FR", "USA", "Brazil", "South Korea", "Atlantis"], count),
    }
    return places.sample(count, replace=True, random_state=1).reset_index(drop=True).assign(**columns)


def chart(name, table="flights", more="", **given):
    written = " ".join(f'data-nb-{key}="{value}"' for key, value in given.items())
    return f'<div id="{name}" aria-label="{name}" data-nb-chart="{table}" {written} {more}></div>'


def page_of(*parts, tokens=LIGHT):
    style = f""":root{{{tokens}}}body{{background:var(--bg);color:var(--text);font:14px sans-serif;
    display:grid;gap:14px;
    grid-template-columns:repeat(auto-fill,minmax(420px,1fr))}}body>div{{height:240px}}"""
    return f"<!doctype html><html lang=en><style>{style}</style>{''.join(parts)}"


SHEET = [
    chart("names", x="carrier"),
    chart("days", "three", x="day", y="n"),
    chart("dayline", "three", mark="line", x="day", y="n"),
    chart("years", mark="line", x="year", y="mean(plan)"),
    chart("stack", x="month(day)", color="carrier"),
    chart("grouped", mark="grouped-bar", x="year", color="cabin"),
    chart("two", mark="line", x="day(day)", y="Actual: mean(delay); Plan: mean(plan)", reference="Goal: 20"),
    chart("bins", mark="histogram", x="delay"),
    chart("heat", mark="heatmap", x="month(day)", y="airport", color="mean(delay)"),
    chart("box", mark="box", x="airport", y="delay"),
    chart("world", mark="map", x="country"),
    chart("states", mark="map", map="usa", x="state", color="mean(delay)"),
    chart("points", mark="map", map="usa", x="lon", y="lat", size="count()", label="airport"),
    chart("donut", mark="donut", x="airport"),
    chart("sideways", x="mean(delay)", y="carrier", reference="14"),
    '<div id="script" data-nb-mark="area" data-nb-x="at" data-nb-y="n"></div>',
    '<script>notebook.chart("#script", [{at: "2024-01-01", n: 1}, {at: "2024-02-01", n: 3}])</script>',
]


@pytest.mark.parametrize("tokens", [LIGHT, DARK], ids=["light", "dark"])
def test_every_kind_of_chart_has_pandas_figures_and_readable_labels(studio_page, adopt, flights, tokens):
    design = adopt({"index.html": page_of(*SHEET, tokens=tokens)})
    design.bind(flights=flights, three=pd.DataFrame({"day": pd.date_range("2026-03-02", periods=3), "n": [3, 5, 4]}))
    studio_page.page.set_viewport_size({"width": 1400 if tokens == LIGHT else 920, "height": 2100})
    page = shown(studio_page, design.widget(height=2080))
    expect(page.locator("[data-nb-state=ready]")).to_have_count(15)

    def labels(name, axis=0):
        found = page.locator(f"#{name} .role-axis-label").nth(axis).locator("text:not([opacity='0'])")
        return found.all_text_contents()

    def tips(name):
        return page.locator(f"#{name} .role-mark.mark-rect").first.locator("path").evaluate_all(TIPS)

    assert labels("names") == [*CARRIERS, "(missing)"]
    assert labels("days") == labels("dayline") == ["Mar 2", "Mar 3", "Mar 4"]
    assert page.locator("#days .mark-rect path").first.bounding_box()["width"] > 50
    assert labels("years") == ["2019", "2020", "2021", "2022"]
    assert float(labels("dayline", axis=1)[0]) == 0
    assert 11 < float(labels("years", axis=1)[0]) < 12
    assert labels("script") == ["Jan 2024", "Feb 2024"]
    fills = "all => all.map(symbol => getComputedStyle(symbol).fill)"
    assert len(set(page.locator("#stack .role-legend-symbol path").evaluate_all(fills))) == 14
    edge = page.locator("#stack").bounding_box()
    legend = page.locator("#stack .role-legend").bounding_box()
    assert legend["x"] + legend["width"] <= edge["x"] + edge["width"]
    expect(page.locator("#two .role-legend-label text")).to_have_text(["Actual", "Plan"])
    expect(page.locator("#two")).to_contain_text("Goal 20")
    bins = {float(tip["delay"]): int(tip["Count"]) for tip in tips("bins")}
    assert bins == (flights.delay // 5 * 5).value_counts().to_dict()
    quartiles = flights.groupby("airport").delay.quantile(0.75).to_dict()
    assert {tip["airport"]: float(tip["p75"]) for tip in tips("box")} == quartiles
    assert len(tips("heat")) == 24
    expect(page.locator("#world .role-title")).to_have_text("Not on the map: Atlantis")
    expect(page.locator("#points .role-title")).to_have_text("Not on the map: LHR")
    expect(page.locator("#points .mark-symbol path")).to_have_count(3)
    save_screenshot(f"charts-{'light' if tokens == LIGHT else 'dark'}", studio_page.page.screenshot)


def test_a_click_and_a_brush_filter_the_other_views_and_can_be_cleared(studio_page, adopt, flights):
    where = '{"carrier":{"input":"carrier"},"day":{"ge":{"input":"from"},"le":{"input":"to"}}}'
    query = f"""data-nb-query='{{"where":{where}}}'"""
    html = page_of(
        chart("names", "kept", query, x="carrier", filter="carrier"),
        chart("months", "kept", query, x="month(day)", brush="from to"),
        chart("bins", "kept", query, mark="histogram", x="bin(delay, 10)", brush="low high"),
        chart("points", "kept", query, mark="map", x="lon", y="lat", size="count()", label="airport", filter="port"),
        f'<b data-nb-value="count(kept)" {query}></b><i data-nb-rows="ports" data-nb-value=".airport"></i>',
    )
    design = adopt({"index.html": html})
    tests = (
        "($low is null or delay >= $low) and ($high is null or delay <= $high) and ($port is null or airport in $port)"
    )
    design.write("queries/kept.sql", f"select * from flights where {tests}")
    design.write("queries/ports.sql", "select distinct airport from kept")
    design.bind(flights=flights)
    studio_page.page.set_viewport_size({"width": 1000, "height": 800})
    page, mouse = shown(studio_page, app := design.widget(height=780)), studio_page.page.mouse

    def counts(kept):
        expect(page.locator("b")).to_have_text(str(kept.sum()))
        expect(page.locator("html")).not_to_have_attribute("data-nb-busy", "")

    def drag(name, first, last):
        start, end = (page.locator(f"#{name} .role-mark path").nth(at).bounding_box() for at in (first, last))
        mouse.move(start["x"] + start["width"] / 2, start["y"] + start["height"] - 1)
        mouse.down()
        mouse.move(end["x"] + end["width"] / 2, start["y"], steps=2)
        mouse.up()

    bars = page.locator("#names .role-mark path")
    bars.nth(1).dblclick()
    counts(birch := flights.carrier == CARRIERS[1])
    expect(page.locator("#names .role-mark path[opacity='0.25']")).to_have_count(13)
    drag("months", 1, 2)
    counts(birch & (spring := flights.day.dt.month.isin([2, 3])))
    assert (app.inputs.carrier, getattr(app.inputs, "from"), app.inputs.to) == (CARRIERS[1], "2026-02-01", "2026-03-31")
    drag("bins", 1, 2)
    counts(birch & spring & (short := flights.delay.between(0, 20, "left")))
    save_screenshot("charts-filtered", studio_page.page.screenshot)
    page.get_by_role("button", name="Clear the filter: Feb 1, 2026 – Mar 31, 2026").click()
    counts(birch & short)
    bars.last.click()
    counts(flights.carrier.isna() & short)
    bars.nth(1).click(modifiers=["Shift"])
    counts((flights.carrier.isna() | birch) & short)
    page.locator("#names select").select_option("All")
    page.get_by_role("button", name="Clear the filter: 0 – 20").click()
    counts(flights.day.notna())
    page.locator("#points .mark-symbol path").first.click()
    expect(page.locator("i")).to_have_text([flights.airport.mode()[0]])
    expect(page.locator("#points .mark-symbol path")).to_have_count(4)


def test_rich_displays_and_plotly_maps_show_without_running_their_text(studio_page, adopt):
    cell = "<img src=x onerror='window.ran=true'>cell"
    figures = {
        "styled": pd.DataFrame({"a": [cell]}).style.map(lambda _: "color: rgb(1, 2, 3)"),
        "prose": Markdown("**Bold** words"),
        "picture": SVG('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'),
        "world": go.Figure(go.Choropleth(locations=["FRA", "BRA"], z=[1, 2])),
        "states": go.Figure(go.Choropleth(locations=["NY"], z=[1], locationmode="USA-states"), {"geo_scope": "usa"}),
        "tiles": go.Figure(go.Scattermap(lon=[0], lat=[0])),
    }
    design = adopt({"index.html": page_of(*(f"<div id={name} data-nb-figure={name}></div>" for name in figures))})
    design.bind(**figures)
    page = shown(studio_page, design.widget())
    expect(page.locator("[data-nb-state=ready]")).to_have_count(len(figures))
    expect(page.locator("#styled td")).to_have_css("color", "rgb(1, 2, 3)")
    expect(page.locator("#styled [onerror]")).to_have_count(0)
    expect(page.locator("#prose strong")).to_have_text("Bold")
    expect(page.locator("#picture img")).to_be_visible()
    expect(page.locator("#world .choroplethlocation[d]")).to_have_count(2)
    expect(page.locator("#states .choroplethlocation[d]")).to_have_count(1)
    expect(page.locator("#tiles")).to_contain_text("needs tiles from the internet")
    assert {item.shape.kind for item in design.data} == {"figure"}


def test_the_offline_file_bins_and_ranks_the_rows_that_a_click_leaves(studio_page, adopt, flights, tmp_path):
    query = """data-nb-query='{"where":{"cabin":{"input":"cabin"}}}'"""
    bins, box = chart("bins", more=query, mark="histogram", x="delay"), chart("box", more=query, mark="box", y="delay")
    design = adopt({"index.html": page_of(chart("cabins", x="cabin", filter="cabin"), bins, box)})
    design.bind(flights=flights)
    studio_page.page.goto(design.export(tmp_path / "out.html", data=True).path.as_uri())
    page, delays = studio_page.page.frame_locator("iframe"), flights.delay[flights.cabin == "first"]
    page.locator("#cabins .role-mark path").last.click()
    expected = (delays // 5 * 5).value_counts().to_dict()
    bars = page.locator("#bins .role-mark path")
    studio_page.eventually(
        lambda: {float(tip["delay"]): int(tip["Count"]) for tip in bars.evaluate_all(TIPS)} == expected
    )
    middle = page.locator("#box .role-mark.mark-rect path").first
    studio_page.eventually(lambda: float(middle.evaluate_all(TIPS)[0]["p95"]) == round(delays.quantile(0.95), 2))


REDRAWN = """async () => {
  const [before, after] = [[5, 900, 70], [3, 2, 1]].map((amounts, turn) => amounts.flatMap((n, at) =>
    ["x", "y"].map((kind) => ({name: "abcd"[turn ? 3 - at : at], kind, n: kind == "x" ? n : 2 * n}))));
  // Each mark and label that can be seen, with its place.
  const shapes = (chart) => [...chart.querySelectorAll("svg :is(path, text, line)")].map((item) => {
    const [box, origin] = [item, chart].map((it) => it.getBoundingClientRect());
    const place = [box.x - origin.x, box.y - origin.y, box.width, box.height].map(Math.round);
    return box.width + box.height ? [item.textContent, item.getAttribute("fill"), ...place].join() : "";
  }).sort();
  const found = [];
  for (const kept of document.querySelectorAll("[data-nb-mark]")) {
    const fresh = document.body.appendChild(kept.cloneNode());
    await notebook.chart(kept, before);
    const first = kept.querySelector("svg");
    for (const chart of [kept, fresh]) await notebook.chart(chart, after);
    found.push([kept.querySelector("svg") == first, shapes(kept), shapes(fresh)]);
  }
  return found;
}"""


def test_a_chart_that_keeps_its_view_for_new_rows_looks_like_a_new_one(studio_page, adopt):
    settings = 'data-nb-x="name" data-nb-y="n" data-nb-color="kind" style="height:200px"'
    marks = ["bar", "grouped-bar", "line", "area", "point"]
    design = adopt({"index.html": page_of(*(f'<div data-nb-mark="{mark}" {settings}></div>' for mark in marks), "<b>")})
    page = studio_page.show(design).preview
    expect(page.locator("b")).to_be_attached()
    for mark, (same_view, kept, fresh) in zip(marks, page.locator("html").evaluate(REDRAWN), strict=True):
        assert (same_view, kept) == (True, fresh), mark
        assert any(shape.startswith("d,") for shape in kept)


def test_amounts_at_bars_months_in_order_and_a_change_too_small_to_show(studio_page, adopt):
    ranking = 'data-nb-chart="teams" data-nb-x="change" data-nb-y="team" data-nb-format="percent:1"'
    months = 'id="months" data-nb-chart="teams" data-nb-x="month" data-nb-y="sum(change)" data-nb-mark="line"'
    charts = "".join(f'<div {chart} style="height:300px;width:500px"></div>' for chart in (ranking, months))
    kpi = '<div data-nb-kpi="rate.now" data-nb-compare="rate.before" data-nb-format="percent">Rate</div>'
    design = adopt({"index.html": f"<!doctype html>{charts}{kpi}"})
    teams = {"team": ["a", "b", "c"], "change": [0.25, 0.1234, -0.1], "month": ["Apr", "Jan", "Feb"]}
    design.bind(teams=pd.DataFrame(teams), rate=[{"now": 0.395, "before": 0.3951}])
    page = studio_page.show(design).preview
    expect(page.locator(".nb-change b:not(.nb-worse)")).to_have_text("0.0 pts")
    expect(page.locator("#months .role-axis-label").first.locator("text")).to_have_text(["Jan", "Feb", "Apr"])
    amounts, bars = page.locator(".role-mark.mark-text text"), page.locator(".role-mark.mark-rect path")
    expect(amounts).to_have_text(["25.0%", "12.3%", "-10.0%"])
    edge = page.locator("svg").first.bounding_box()
    for amount, bar in zip(*([item.bounding_box() for item in group.all()] for group in (amounts, bars)), strict=True):
        assert bar["x"] + bar["width"] < amount["x"] < edge["x"] + edge["width"] - amount["width"] + 1
        assert bar["height"] <= 33
        assert bar["y"] < amount["y"] + amount["height"] / 2 < bar["y"] + bar["height"]


def test_durations_ids_dates_and_names_that_differ_only_at_their_ends(studio_page, adopt):
    charts = [
        chart("stores", "t", x="sum(n)", y="store", filter="store"),
        chart("waits", "t", x="mean(wait)", y="name"),
        chart("days", "t", x="day(day)", y="sum(n)"),
    ]
    kpis = [f'<div data-nb-kpi="{value}">A</div>' for value in ("max(t.day)", "mean(t.wait)", "t.code")]
    design = adopt({"index.html": page_of(*charts, *kpis)})
    columns = {
        "store": [7, 9, 9],
        "n": [10, 20, 30],
        "wait": pd.to_timedelta([600, 900, 901], "s"),
        "name": [f"The regional office of the northern district, floor {floor}" for floor in (1, 2, 2)],
        "day": [date(2026, 1, 1), date(2026, 3, 1), None],
        "code": "007",
    }
    design.bind(t=pd.DataFrame(columns))
    page = studio_page.show(design).preview
    expect(page.locator(".nb-figure")).to_have_text(["Mar 1, 2026", "13 min 20 s", "007"])
    expect(page.locator("#stores .role-mark.mark-text text")).to_have_text(["10", "50"])
    expect(page.locator("#stores option")).to_have_text(["All", "7", "9"])
    expect(page.locator("#waits .role-mark.mark-text text")).to_have_text(["10 min", "15.01 min"])
    expect(page.locator("#waits .role-axis-label text")).to_contain_text(["floor 1", "floor 2"])
    expect(page.locator("#days .role-axis-label text", has_text="(missing)")).to_have_attribute("opacity", "1")


def test_quarter_ends_tiny_amounts_and_a_loss_in_a_donut(studio_page, adopt):
    charts = [
        chart("ends", "t", x="end", y="n"),
        chart("tiny", "t", x="rate", y="k"),
        chart("donut", "t", mark="donut", x="k", y="n"),
    ]
    design = adopt({"index.html": page_of(*charts)})
    ends = pd.to_datetime(["2025-03-31", "2025-06-30", "2025-12-31"])
    design.bind(t=pd.DataFrame({"k": ["a", "b", "c"], "end": ends, "n": [5, -3, 2], "rate": [0.5, 0.000021, 0]}))
    page = studio_page.show(design).preview
    labels = page.locator("#ends .role-axis-label").first.locator("text")
    expect(labels).to_have_text(["Mar 31", "Jun 30", "Sep 30", "Dec 31"])
    expect(page.locator("#tiny .role-mark.mark-text text")).to_have_text(["0.5000", "0.000021", "0"])
    expect(page.locator("#donut .role-mark path")).to_have_count(2)
    expect(page.locator("#donut")).to_contain_text("Below zero, and left out: b")


def test_a_sort_of_the_axis_or_of_the_series_leaves_the_other_in_order(studio_page, adopt):
    shared = 'data-nb-chart="sales" data-nb-x="month" data-nb-y="Revenue: sum(revenue)" data-nb-color="year"'
    charts = "".join(
        f"""<div id="{key}" {shared} data-nb-query='{{"sort":["-{key}"]}}' style="height:300px"></div>"""
        for key in ("Revenue", "year")
    )
    design = adopt({"index.html": f"<!doctype html>{charts}"})
    sales = {"year": ["2025", "2025", "2026", "2026"], "month": ["Jan", "Feb", "Feb", "Apr"], "revenue": [1, 2, 3, 9]}
    design.bind(sales=pd.DataFrame(sales))
    page = studio_page.show(design).preview
    expect(page.locator("#Revenue .role-axis-label").first.locator("text")).to_have_text(["Apr", "Feb", "Jan"])
    expect(page.locator("#Revenue .role-legend-label text")).to_have_text(["2025", "2026"])
    expect(page.locator("#year .role-axis-label").first.locator("text")).to_have_text(["Jan", "Feb", "Apr"])
    expect(page.locator("#year .role-legend-label text")).to_have_text(["2026", "2025"])


def test_an_incomplete_step_is_faint_and_named_and_a_chart_without_marks_says_why(studio_page, adopt):
    steps = {"x": "day", "y": "n", "incomplete": "cut"}
    charts = [chart(mark, "steps", mark=mark, **steps) for mark in ("bar", "line", "area")]
    nothing = chart("nothing", "steps", """data-nb-query='{"where":{"n":0}}'""", **steps)
    design = adopt({"index.html": page_of(*charts, nothing)})
    days = pd.date_range("2026-01", periods=3, freq="MS")
    design.bind(steps=pd.DataFrame({"day": days, "n": [8, 9, 2], "cut": [False, False, True]}))
    page = studio_page.show(design).preview
    for mark in ("bar", "line", "area"):
        expect(page.locator(f"#{mark}")).to_contain_text("Only partly covered: Mar 2026")
    assert [bar.get_attribute("fill-opacity") for bar in page.locator("#bar .mark-rect path").all()] == [
        "1",
        "1",
        "0.35",
    ]
    dashed, solid = page.locator("#line .mark-line path").all()
    assert (dashed.get_attribute("stroke-dasharray"), solid.get_attribute("stroke-dasharray")) == ("4,4", None)
    assert [line.get_attribute("d").count("L") for line in (dashed, solid)] == [2, 1]
    studio_page.screenshot("charts-incomplete")

    def notes():
        return page.locator("[data-nb-chart]").evaluate_all(
            "all => all.map(it => getComputedStyle(it, '::after').content)"
        )

    assert notes() == ["none", "none", "none", '"No rows match."']
    studio_page.command("Data state: Loading")
    studio_page.eventually(lambda: notes() == ['"Loading…"'] * 4)


def test_figures_take_the_colours_of_a_dark_page_or_lie_on_a_card(studio_page, adopt):
    drawn, clear = Figure(), Figure(facecolor="none")
    for figure in (drawn, clear):
        figure.subplots().plot([1, 3, 2])
    figures = {
        "plain": go.Figure(go.Bar(y=[1, 3, 2]), {"title": "Plain"}),
        "inked": go.Figure(go.Scatter(y=[1, 3, 2], line_color="black"), {"paper_bgcolor": "rgba(0,0,0,0)"}),
        "drawn": drawn,
        "clear": clear,
    }
    design = adopt({"index.html": page_of(*(f"<div id={name} data-nb-figure={name}></div>" for name in figures))})
    design.bind(**figures)
    page = studio_page.show(design).preview
    title, cards = page.locator("#plain .gtitle"), page.locator("#inked > div, img")
    expect(title).to_have_css("fill", "rgb(26, 29, 36)")
    expect(page.locator("[data-nb-state=ready]")).to_have_count(len(figures))
    expect(cards.last).to_have_css("padding", "0px")
    design.edit("index.html", LIGHT, DARK)
    expect(title).to_have_css("fill", "rgb(236, 238, 242)")
    expect(page.locator("#plain .main-svg").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(cards).to_have_count(3)
    for card in cards.all():
        expect(card).to_have_css("background-color", "rgb(255, 255, 255)")
    studio_page.screenshot("figures-dark")
