"""Bound data in a browser: the page API, the widget, stress states and the offline file."""

import re

import altair
import ipywidgets
import pandas as pd
import plotly.graph_objects
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import expect

from design_studio_nb.core.preview.access import grant_for
from design_studio_nb.core.preview.grants import mint
from design_studio_nb.data import data_panel as binding
from design_studio_nb.data.page_data import PageData
from design_studio_nb.widget import embedded_session as embedded
from tests.support.sales import PAGE, sales

FRAME = 'iframe[title="Design preview"]'


@pytest.fixture
def shop(adopt):
    return adopt({"index.html": PAGE})


def shown(studio_page, widget):
    studio_page.display(widget)
    return studio_page.page.frame_locator(FRAME).first.frame_locator(FRAME)


def test_binding_in_the_studio(studio_page, shop):
    page = studio_page.show(shop).preview
    expect(page.locator("#total")).to_have_text("123")
    shop.bind(sales=pd.DataFrame(sales("<i>x</i>")))
    expect(page.locator(".name")).to_have_text(["<i>x</i> b", "<i>x</i> c"])
    expect(page.locator("#chart .mark-rect path")).to_have_count(2)
    expect(page.locator("#chart .mark-rect path").first).to_have_css("fill", "rgb(204, 0, 68)")
    expect(page.locator(".sample, #made-up").filter(visible=True)).to_have_count(0)
    studio_page.in_preview("window.kept = true")
    for _ in range(3):
        page.locator("#next").press("Enter")
    expect(page.locator(".name")).to_have_text(["<i>x</i> a"])
    page.locator("select").select_option("<i>x</i> north")
    expect(page.locator(".units")).to_have_text(["20", "10"])
    shop.bind(sales=pd.DataFrame(sales("<i>x</i>", [2**53 + 1, 1, 2])))
    expect(page.locator("#total")).to_have_text("9,007,199,254,740,996")
    expect(page.locator(".units")).to_have_text(["9007199254740993", "2"])
    assert studio_page.in_preview("window.kept")
    studio_page.page.reload()
    expect(page.locator("select")).to_have_value("<i>x</i> north")
    expect(page.locator(".units")).to_have_text(["9007199254740993", "2"])

    studio_page.button("Data").click()
    expect(studio_page.ui.get_by_text("3 rows")).to_be_visible()
    studio_page.pick("tr:nth-child(2) .units")
    expect(studio_page.ui.get_by_text("Bound to sales.units")).to_be_visible()
    assert studio_page.studio.selection.bound == "sales.units"
    assert studio_page.looks("data") == []
    studio_page.page.keyboard.press("Escape")
    page.locator("select").select_option("")
    for state, selector in [("Empty", "#empty"), ("Loading", "#loading"), ("Error", "#error")]:
        studio_page.command(f"Data state: {state}")
        expect(page.locator("section p:visible")).to_have_id(selector[1:])
        expect(page.locator("tr:visible")).to_have_count(0)
    for state, selector, text in [("One row", "#count", "1"), ("Longest labels", ".name", "unusually long")]:
        studio_page.command(f"Data state: {state}")
        expect(page.locator(selector).first).to_contain_text(text)
    studio_page.command("Data state: Real data")
    expect(page.locator("#count")).to_have_text("3")
    assert studio_page.errors == []


def test_the_widget_is_two_way_and_outlives_a_failing_callback(studio_page, shop):
    app, slider, pressed = shop.widget(), ipywidgets.IntSlider(3), []
    ipywidgets.link((slider, "value"), (app.inputs, "rate"))
    app.feed(lambda rate: {"sales": pd.DataFrame(sales(units=[rate] * 3))})
    page = shown(studio_page, app)
    expect(page.locator("#total")).to_have_text("9")
    expect(page.locator("#again")).to_be_disabled()
    slider.value = 5
    expect(page.locator("#rate")).to_have_value("5")
    page.locator("#rate").fill("20")
    expect(page.locator("#total")).to_have_text("60")
    assert slider.value == 20

    app.on("again", lambda value, rate: pressed.append((value, rate)) or 1 / (len(pressed) - 1))
    page.locator("#again").click()
    expect(studio_page.page.locator("summary")).to_have_text("ZeroDivisionError: division by zero")
    expect(page.locator("#again")).not_to_have_attribute("aria-busy", "true")
    page.locator("#again").click()
    expect(studio_page.page.locator("summary")).to_have_count(0)
    assert pressed == [("7", 20)] * 2
    expect(page.locator("#again")).to_have_attribute("title", "Once more")
    page.locator("select").select_option("Item south")
    studio_page.eventually(lambda: app.inputs.region == "Item south")


def test_a_named_query_follows_its_input_and_its_file_and_a_bad_one_leaves_the_page_alive(studio_page, adopt):
    page = """<!doctype html><input data-nb-input="least" aria-label="Least"><b data-nb-value="middle.units"></b>
    <i data-nb-value="count(sales)"></i>"""
    sql = "select median(units) as units from sales where $least is null or units >= $least"
    design = adopt({"index.html": page, "queries/middle.sql": sql})
    design.bind(sales=pd.DataFrame(sales()))
    frame = shown(studio_page, design.widget())
    expect(frame.locator("b")).to_have_text("20")
    frame.locator("input").fill("10.4")
    expect(frame.locator("b")).to_have_text("25")
    runaway = "select count(*) as units from range(1000000000000) where random() < $least"
    for text, state in [("select nothing from sales", "error"), (runaway, "loading")]:
        design.write("queries/middle.sql", text)
        expect(frame.locator("b")).to_have_attribute("data-nb-state", state)
    design.write("queries/middle.sql", sql.replace("median", "max"))
    expect(frame.locator("b")).to_have_text("30")
    expect(frame.locator("input")).to_have_value("10.4")
    expect(frame.locator("i")).to_have_text("3")


def test_figures_of_three_libraries_take_the_theme(studio_page, design):
    import matplotlib

    boxes = "".join(f'<div id={name} data-nb-figure={name} style="height:200px"></div>' for name in ("m", "p", "a"))
    design.write("html/index.html", f"<!doctype html>{boxes}")
    theme = design.workspace.add_example("dashboard").theme()
    with matplotlib.rc_context(theme.matplotlib):
        [line] = (drawn := Figure()).subplots().plot([1, 2])
    bars = plotly.graph_objects.Figure(plotly.graph_objects.Bar(y=[1, 2]), {"template": theme.plotly})
    chart = altair.Chart(pd.DataFrame(sales())).mark_bar().encode(x="name", y="units").configure(**theme.altair)
    design.bind(m=drawn, p=bars, a=chart)
    page = shown(studio_page, design.widget())
    assert line.get_color() == "#ffd23f"
    expect(page.locator("#m img")).to_be_visible()
    for mark in ("#p .point path", "#a .mark-rect path"):
        expect(page.locator(mark).first).to_have_css("fill", "rgb(255, 210, 63)")


def test_the_offline_file_keeps_order_and_gaps_and_runs_no_query_string(studio_page, adopt, tmp_path):
    page = """<!doctype html><b data-nb-value="max(t.level)"></b>
    <p data-nb-rows="t" data-nb-query='{"where":{"level":{"ge":"mid"}},"sort":["level"]}'
       data-nb-value=".price" data-nb-format="currency:EUR"></p>
    <div data-nb-chart="t" data-nb-x="level" data-nb-y="n" data-nb-format="percent"
         data-nb-query='{"group":["level"],"measures":{"n":"count()"}}'></div>"""
    design, levels = adopt({"index.html": page}), pd.Categorical(["high", "low", "mid"], ["low", "mid", "high"], True)
    design.bind(t=pd.DataFrame({"level": levels, "price": [None, 1, 2.5]}))
    studio_page.page.goto(design.export(tmp_path / "out.html", data=True).path.as_uri())
    frame = studio_page.page.frame_locator("iframe")
    expect(frame.locator("b")).to_have_text("high")
    expect(frame.locator("p")).to_have_text(["€2.50", "\N{EN DASH}"])
    expect(frame.locator(".role-axis-label").filter(has_text="low").locator("text")).to_have_text(
        list(levels.categories)
    )
    expect(frame.locator("svg")).to_contain_text("100%")

    # A page's query string ends up in the text of the loader's blank page.
    query = "?%22%3E%3Cscript%3Ewindow.injected=true%3C/script%3E"
    studio_page.page.evaluate("query => location.hash = `#/index.html${query}`", query)
    studio_page.page.reload()
    expect(frame.locator("b")).to_have_text("high")
    assert frame.locator("html").evaluate("() => [location.href.includes('injected'), window.injected]") == [True, None]


def test_a_page_arrives_with_the_answers_to_its_first_queries(studio_page, shop, monkeypatch):
    monkeypatch.setattr(binding, "AHEAD_SECONDS", 60)
    monkeypatch.setattr(embedded, "OPERATIONS", embedded.OPERATIONS - {"load_page", "page_queries"})
    shop.edit(
        "index.html", "</main>", """<i data-nb-value="sales.name" data-nb-query='{"sort":["units"]}'></i></main>"""
    )
    shop.bind(sales=pd.DataFrame(sales()))
    app = shop.widget()
    app.inputs.region = "Item north"
    page = shown(studio_page, app)
    expect(page.locator("[data-nb-state=ready]")).to_have_count(6)
    expect(page.locator(".units")).to_have_text(["20", "10"])
    expect(page.locator("i")).to_have_text("Item a")


def test_no_figure_is_computed_before_its_filters_have_their_defaults(studio_page, adopt, monkeypatch):
    page = """<!doctype html><b data-nb-value="count(kept)"></b>
    <div data-nb-dates="t.day" data-nb-input="day" data-nb-default="2d">Day</div>
    <div data-nb-select="t.team" data-nb-input="team" data-nb-default="last">Team</div>"""
    sql = "from t where ($day_from is null or day >= $day_from) and ($team is null or team in $team)"
    design = adopt({"index.html": page, "queries/kept.sql": sql})
    design.bind(t=pd.DataFrame({"day": pd.date_range("2026-03-01", periods=4), "team": list("abab")}))
    asked, attempt = [], PageData.attempt
    monkeypatch.setattr(PageData, "attempt", lambda *given: asked.append(given[1]) or attempt(*given))
    expect(shown(studio_page, design.widget()).locator("b")).to_have_text("1")
    assert [query.inputs for query in asked if query.name == "kept"] == [{"day_from": "2026-03-03", "team": ["b"]}]

    asked.clear()  # A tab of its own has no kernel, and gets stand-ins from the server.
    studio_page.page.goto(f"{studio_page.host.url}design-studio/_tab/{mint(grant_for(design))}/index.html")
    expect(studio_page.page.frame_locator("iframe").locator("b")).to_have_text(re.compile(r"\d"))
    assert [sorted(query.inputs) for query in asked if query.name == "kept"] == [["day_from", "team"]]


def test_rows_that_are_bound_while_a_page_starts_replace_those_that_it_came_with(studio_page, shop, monkeypatch):
    def rebinding(*given, start_of=binding.start_of):
        shop.bind(sales=pd.DataFrame(sales(units=[1, 1, 1])))
        return start_of(*given)

    monkeypatch.setattr(binding, "start_of", rebinding)
    shop.bind(sales=pd.DataFrame(sales()))
    expect(shown(studio_page, shop.widget()).locator("#total")).to_have_text("3")


def test_the_widget_outlives_a_move_in_its_document(studio_page, shop):
    shop.bind(sales=pd.DataFrame(sales()))
    page = shown(studio_page, shop.widget())
    expect(page.locator("#total")).to_have_text("60")
    studio_page.page.evaluate("document.body.append(view)")
    shop.bind(sales=pd.DataFrame(sales(units=[1, 1, 1])))
    expect(page.locator("#total")).to_have_text("3")


def test_series_stack_in_their_own_order_and_a_query_keeps_a_long_integer(studio_page, adopt):
    page = """<!doctype html><style>:root{--chart-1:#100;--chart-2:#200;--chart-3:#300}</style>
    <b data-nb-rows="t" data-nb-query='{"where":{"id":9007199254740993}}' data-nb-value=".level"></b>
    <div data-nb-chart="t" data-nb-x="team" data-nb-y="n" data-nb-color="level"
         data-nb-query='{"group":["team","level"],"measures":{"n":"count()"},"sort":["n"]}'></div>"""
    design, levels = adopt({"index.html": page}), ["low", "mid", "high"]
    rows = {"level": pd.Categorical(["high", "mid", "mid", *["low"] * 3], levels), "id": range(2**53, 2**53 + 6)}
    design.bind(t=pd.DataFrame(rows | {"team": "a"}))
    frame = shown(studio_page, design.widget())
    expect(frame.locator(".role-legend-label text")).to_have_text(levels)
    upwards = """bars => bars.sort((a, b) => b.getBBox().y - a.getBBox().y)
        .map(bar => [getComputedStyle(bar).fill, Object.values(bar.__data__.tooltip)])"""
    assert frame.locator(".mark-rect path").evaluate_all(upwards) == [
        [f"rgb({17 * (at + 1)}, 0, 0)", ["a", str(3 - at), level]] for at, level in enumerate(levels)
    ]
    assert frame.locator("b").text_content() == "mid"


def test_python_starts_a_slider_without_a_value_where_the_browser_does(studio_page, adopt):
    ranges = ["", "min=1 max=4", "min=0 max=1 step=0.1", "min=-3 max=4 step=any", "min=5 max=2", "max=10 step=15"]
    page = "".join(f"<input type=range data-nb-input=r{at} {given}>" for at, given in enumerate(ranges))
    studio_page.page.set_content(page)
    inputs = adopt({"index.html": page}).widget().inputs
    standing = studio_page.page.locator("input").evaluate_all("all => all.map(slider => slider.valueAsNumber)")
    assert [getattr(inputs, f"r{at}") for at in range(len(ranges))] == standing
