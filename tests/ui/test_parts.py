"""The parts that need no script, inputs across pages, downloads, and edits that keep a page's state."""

import csv
from datetime import date, timedelta
from importlib.resources import files

import pandas as pd
import pytest
from playwright.sync_api import expect

from design_studio_nb.data import data_panel
from design_studio_nb.export.view_inputs import ViewInputs
from design_studio_nb.widget import embedded_session
from tests.ui.test_data import shown

WHERE = """"where":{"region":{"input":"region"},"day":{"ge":{"input":"day_from"},"le":{"input":"day_to"}},
  "units":{"ge":{"input":"units_from"}},"late":{"input":"late"},"kind":{"input":"kind"}}"""
HEAD = """<!doctype html><html lang="en"><title>Sales</title><link rel="stylesheet" href="token.css"><style>
body{margin:24px;background:var(--bg);color:var(--text);font-family:var(--font-body)}main{display:grid;gap:16px}</style>"""
HOME = f"""{HEAD}<main><h1>Sales</h1><div>
<div data-nb-select="sales.region" data-nb-input="region" data-nb-multiple>Region</div>
<div data-nb-dates="sales.day" data-nb-input="day">Period</div>
<div data-nb-range="sales.units" data-nb-input="units">Units</div></div>
<p><label><input type="checkbox" data-nb-input="late">Late</label>
<label><input type="checkbox" data-nb-input="kind" value="a">Kind a</label>
<label><input type="checkbox" data-nb-input="kind" value="b">Kind b</label></p>
<div data-nb-kpi="sum(sales.units)" data-nb-compare="goal" data-nb-trend="month(day)"
     data-nb-query='{{{WHERE}}}'>Units sold</div>
<div data-nb-table="sales" data-nb-query='{{{WHERE}}}' data-nb-link="detail.html?item=.name"><h2>Orders</h2>
<b data-nb-column="name">Name</b><b data-nb-column="day">Day</b><b data-nb-column="units" data-nb-bar>Count</b></div>
<a href="token.css" download>Tokens</a></main>"""
DETAIL = f"""{HEAD}<main><h1><output data-nb-input="item"></output></h1>
<div data-nb-select="sales.region" data-nb-input="region">Region</div>
<b data-nb-value="sum(sales.units)" data-nb-query='{{{WHERE}}}'></b>
<section data-nb-rows="sales" data-nb-query='{{"group":["region"]}}'><h2 data-nb-value=".region"></h2>
<i data-nb-rows="sales" data-nb-value=".units"
   data-nb-query='{{"where":{{"region":{{"input":".region"}}}},"sort":["-units"],"limit":2}}'></i></section></main>"""
ROWS = pd.DataFrame(
    {
        "name": ["=1+1", *(f'Item "{n}", é' for n in range(1, 90))],
        "region": ["north", "south", None] * 30,
        "day": [date(2026, 1, 1) + timedelta(n) for n in range(90)],
        "units": range(90),
        "late": [n % 5 == 0 for n in range(90)],
        "kind": ["a", "b"] * 45,
    }
)


@pytest.fixture
def shop(adopt):
    tokens = files("design_studio_nb.core.designs").joinpath("starter/css/token.css").read_text(encoding="utf-8")
    design = adopt({"index.html": HOME, "detail.html": DETAIL, "token.css": tokens})
    design.bind(sales=ROWS, goal=2000)
    return design


def expect_total(page, rows):
    expect(page.locator(".nb-figure")).to_have_text(f"{rows.units.sum():,}")


def choose_regions(page, *names):
    """By keyboard, since Playwright misses what it clicks in a preview that is scaled."""
    page.locator(".nb-opener").press("Enter")
    for name in names:
        page.get_by_label(name, exact=True).press("Space")
    page.locator(".nb-opener").press("Escape")


def downloaded(browser_page, control):
    with browser_page.expect_download() as waiting:
        control.press("Enter")
    return waiting.value.path().read_text(encoding="utf-8-sig")


@pytest.mark.parametrize("host", ["studio", "dashboard", "export"])
def test_the_same_clicks_give_pandas_figures_everywhere(studio_page, shop, tmp_path, host):
    if host == "export":
        studio_page.page.goto(shop.export(tmp_path / "shop.html", data=True).path.as_uri())
        page = studio_page.page.frame_locator("iframe")
    elif host == "dashboard":
        studio_page.page.add_init_script("addEventListener('DOMContentLoaded', () => document.body.dataset.voila = 1)")
        page = shown(studio_page, shop.widget())
    else:
        page = studio_page.show(shop).preview
    expect_total(page, ROWS)
    expect(page.locator(".nb-change")).to_have_text("+100.3% vs previous")
    page.get_by_role("button", name="Next").press("Enter")
    expect(page.locator(".nb-pager span")).to_have_text("11\N{EN DASH}20 of 90")
    expect(page.locator(".nb-bar").last).to_have_css("--nb-share", str(19 / 89))
    choose_regions(page, "north", "(missing)")
    expect(page.locator(".nb-pager span")).to_have_text("1\N{EN DASH}10 of 60")
    rows = ROWS[ROWS.region != "south"]
    _, *lines = csv.reader(downloaded(studio_page.page, page.get_by_text("Download CSV")).splitlines())
    assert [line[0] for line in lines] == ["'=1+1", *rows.name[1:]]

    page.get_by_label("Late").press("Space")
    expect_total(page, rows[rows.late])
    page.get_by_label("Late").press("Space")
    page.get_by_label("Kind b").press("Space")
    page.get_by_label("Period", exact=True).select_option("30d")
    page.get_by_label("Units from").fill("65")
    rows = rows[(rows.kind == "b") & (rows.units >= 65)]
    expect_total(page, rows)
    expect(page.get_by_label("Period from")).to_have_value("2026-03-02")
    assert "--accent" in downloaded(studio_page.page, page.get_by_text("Tokens"))
    page.get_by_role("button", name="Count").press("Enter")
    page.get_by_role("button", name="Count").press("Enter")
    expect(page.locator(".nb-bar").first).to_have_text("89")

    if host == "studio":
        page.locator("tbody a").first.press("Enter")
    else:
        page.locator(".nb-bar").first.click()
    expect(page.locator("output")).to_have_text('Item "89", é')
    expect(page.locator("b")).to_have_text(str(rows.units.sum()))
    expect(page.locator("i")).to_have_text(["87", "84", "88", "85", "89", "86"])
    if host != "studio":
        assert "#/detail.html?" in studio_page.page.url
        studio_page.page.evaluate("location.hash = '#/index.html?region=south'")
        expect_total(page, ROWS[ROWS.region == "south"])


def test_edits_and_rebinding_keep_what_still_holds(studio_page, shop):
    page = studio_page.show(shop).preview
    expect_total(page, ROWS)
    choose_regions(page, "north", "south")
    page.get_by_label("Search: Orders").fill('"7')
    expect(page.locator("tbody tr")).to_have_count(8)
    studio_page.in_preview("window.kept = true")
    shop.edit("index.html", ">Count</b>", '>Sold</b><b data-nb-column="kind">Kind</b>')
    expect(page.locator("th")).to_have_text(["Name", "Day", "Sold", "Kind"])
    shop.edit("index.html", "<h1>Sales</h1>", '<h1>All <i data-nb-value="count(sales)"></i></h1>')
    expect(page.locator("h1")).to_have_text("All 90")
    shop.edit("index.html", "Units sold", "Sold units")
    expect(page.locator("[data-nb-kpi]")).to_contain_text("Sold units")
    expect_total(page, ROWS.dropna())
    expect(page.locator("tbody tr")).to_have_count(8)
    assert studio_page.in_preview("window.kept")
    studio_page.screenshot("parts-light")

    shop.bind(sales=ROWS[ROWS.region != "south"])
    expect(page.locator(".nb-opener")).to_have_text("north")
    dark = ":root{--bg:#111418;--panel:#1a1f26;--text:#e8ecf1;--muted:#9aa5b3;--border:#2c343f;--accent:#7cc4ff;"
    shop.write("token.css", dark + "--ok:#5fd38d;--err:#ff8a80;--font-body:sans-serif}")
    expect(page.get_by_label("Period from")).to_have_css("color-scheme", "dark")
    studio_page.screenshot("parts-dark")
    studio_page.pick("[data-nb-column=kind]")
    assert studio_page.eventually(lambda: studio_page.studio.selection).html == '<b data-nb-column="kind">Kind</b>'
    assert studio_page.errors == []


def test_new_elements_are_patched_in_unless_a_script_looks_for_them(studio_page, shop):
    shop.write("app.js", 'for (const tip of document.querySelectorAll(".tip")) tip.textContent = "Filled";')
    shop.edit("index.html", "</main>", '</main><script src="app.js"></script>')
    page = studio_page.show(shop).preview
    expect_total(page, ROWS)
    studio_page.in_preview("window.kept = true")
    shop.edit("index.html", "</h1>", '</h1><aside class="note"><i data-nb-value="count(sales)"></i></aside>')
    expect(page.locator("aside")).to_have_text("90")
    assert studio_page.in_preview("window.kept")
    shop.edit("index.html", "</aside>", '<em class="tip"></em></aside>')
    expect(page.locator("em")).to_have_text("Filled")


def test_a_snapshot_links_only_the_row_whose_page_it_holds(studio_page, shop, tmp_path):
    made = shop.export(tmp_path / "shop.html", data="results", inputs={"item": ROWS.name[3]})
    studio_page.page.goto(made.path.as_uri())
    page = studio_page.page.frame_locator("iframe")
    expect(page.locator(".nb-bar").last).to_have_css("--nb-share", str(9 / 89))
    expect(page.locator("tbody a[href]")).to_have_text([ROWS.name[3]])
    page.locator("tbody a[href]").click()
    expect(page.locator("output")).to_have_text(ROWS.name[3])


def test_an_export_has_the_page_of_a_table_that_is_on_screen(studio_page, shop, tmp_path):
    page = studio_page.show(shop).preview
    expect(page.get_by_role("status")).to_contain_text("of 90")
    page.get_by_role("button", name="Next").press("Enter")
    studio_page.eventually(lambda: 2 in shop.part(ViewInputs).last.values())
    studio_page.page.goto(shop.export(tmp_path / "shop.html", data="results").path.as_uri())
    expect(studio_page.page.frame_locator("iframe").get_by_role("status")).to_have_text("11\N{EN DASH}20 of 90")


def test_python_foresees_the_queries_of_every_part(studio_page, shop, monkeypatch):
    monkeypatch.setattr(data_panel, "AHEAD_SECONDS", 60)
    monkeypatch.setattr(embedded_session, "OPERATIONS", embedded_session.OPERATIONS - {"page_queries"})
    page = shown(studio_page, shop.widget())
    expect(page.locator("[data-nb-state=ready]")).to_have_count(5)
    expect(page.locator(".nb-trend path")).to_have_count(1)
    expect(page.locator(".nb-better")).to_be_visible()
