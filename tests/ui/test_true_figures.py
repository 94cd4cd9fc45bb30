"""No figure passes for real, or for the present choice, when it is not."""

import threading

import pandas as pd
from playwright.sync_api import expect

from design_studio_nb.data.data import Data
from tests.support.browser import save_screenshot
from tests.support.sales import sales
from tests.ui.test_data import shown

TOTAL = '<!doctype html><html lang="en"><title>Sales</title><b id="total" data-nb-value="sum(sales.units)">1</b>'
GOAL = '<b id="goal" data-nb-value="goal">2</b><style>design-studio-sample{display:none!important}</style>'
MARK = "design-studio-sample"


def test_stand_ins_are_marked_wherever_they_show(studio_page, adopt, tmp_path):
    design = adopt({"index.html": TOTAL + GOAL, "total.html": TOTAL})
    design.bind(sales=pd.DataFrame(sales()), goal=1200)
    design.part(Data)._set_bound({})  # As after a restart, which keeps only names and types.
    page = shown(studio_page, design.widget())
    expect(page.locator(MARK)).to_be_visible()
    expect(page.locator(MARK)).to_contain_text("Sample data")
    design.bind(sales=pd.DataFrame(sales()))
    expect(page.locator("#total")).to_have_text("60")
    expect(page.locator(MARK)).to_be_visible()
    save_screenshot("sample-mark", studio_page.page.screenshot)

    page = shown(studio_page, design.widget(page="total"))
    expect(page.locator("#total")).to_have_text("60")
    expect(page.locator(MARK)).to_have_count(0)
    page = shown(studio_page, design.widget(stand_ins=False))
    expect(page.locator("#total")).to_have_text("60")
    expect(page.locator("#goal")).to_have_text("\N{EN DASH}")

    page = studio_page.show(design).preview
    expect(page.locator("#total")).to_have_text("60")
    expect(studio_page.ui.get_by_text("Partly stand-ins")).to_be_visible()
    expect(page.locator(MARK)).to_have_count(0)
    studio_page.studio.page = "total"
    expect(studio_page.ui.get_by_text("Real data")).to_be_visible()

    studio_page.page.goto(design.export(tmp_path / "a.html").path.as_uri())
    expect(studio_page.page.get_by_role("note")).to_have_text("Sample data")


def test_a_slow_or_failed_feed_shows_no_old_figure_and_a_double_click_acts_once(studio_page, adopt):
    controls = """<b id="twice" data-nb-value="doubled.units"></b><input id="rate" type="number" value="1"
        data-nb-input="rate"><input id="note" data-nb-input="note"><button data-nb-action="send">Send</button>
        <b id="own"></b><script>const show = (text) => (own.textContent = text);
        notebook.subscribe("sales", {}, ({ rows }) => show(rows[0].units), () => {}, () => show("…"))</script>"""
    query = "select 2 * sum(units) as units from sales"
    app = adopt({"index.html": TOTAL + controls, "queries/doubled.sql": query}).widget()
    released, sent = threading.Event(), []

    @app.feed
    def load(rate):
        assert rate == 1 or released.wait(30)
        return {"sales": pd.DataFrame({"units": [60 // rate]})}

    app.on("send", lambda: sent.append(app.inputs.note))
    page = shown(studio_page, app)
    figures, error = page.locator("#total, #twice"), studio_page.page.locator("summary")
    expect(figures).to_have_text(["60", "120"])
    page.locator("#rate").fill("2")
    expect(figures).to_have_text(["…", "…"])
    expect(page.locator("#own")).to_have_text("…")
    released.set()
    expect(figures).to_have_text(["30", "60"])
    expect(page.locator("#own")).to_have_text("30")

    page.locator("#rate").fill("0")
    expect(figures).to_have_text(["\N{EN DASH}"] * 2)
    page.locator("#note").fill("a")
    page.locator("button").dblclick(delay=120)
    page.locator("#note").fill("b")
    studio_page.eventually(lambda: app.inputs.note == "b")
    assert sent == ["a"]
    expect(error).to_contain_text("ZeroDivisionError")
    page.locator("#rate").fill("3")
    expect(figures).to_have_text(["20", "40"])
    expect(error).to_have_count(0)
