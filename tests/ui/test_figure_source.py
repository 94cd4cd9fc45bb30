"""Picking a figure shows its query, and the editor marks SQL errors."""

import pandas as pd
from playwright.sync_api import expect

PAGE = """<!doctype html><html lang="en"><title>Sales</title>
<select data-nb-input="region" aria-label="Region"><option value="">All<option>north</select>
<p id="total" data-nb-value="totals.units">0</p>
<div data-nb-kpi="totals.units" data-nb-compare="totals.units" data-nb-trend="sales.units">Units</div>"""
SQL = "select sum(units) as units\nfrom sales\nwhere $region is null or region = $region"


def test_a_picked_figure_shows_its_query_inputs_and_result(studio_page, adopt):
    design = adopt({"index.html": PAGE, "queries/totals.sql": SQL})
    design.bind(sales=pd.DataFrame({"region": ["north", "south"], "units": [7, 30]}))
    page = studio_page.show(design).preview
    expect(page.locator("#total")).to_have_text("37")
    page.locator("select").select_option("north")
    expect(page.locator("#total")).to_have_text("7")
    studio_page.pick("[data-nb-kpi]")
    studio_page.command("Inspect")
    source = studio_page.ui.locator(".query-source")
    expect(source.nth(1)).to_be_visible()
    expect(source.get_by_role("button", name="queries/totals.sql")).to_have_count(1)
    studio_page.page.keyboard.press("Escape")
    studio_page.pick("#total")
    expect(source).to_have_count(1)
    expect(source.locator("pre").first).to_have_text(SQL)
    expect(source.locator(".row")).to_have_text("$regionnorth")
    expect(source.locator("td")).to_have_text(["7"])
    imports, line = source.locator("pre").last.inner_text().splitlines()
    exec(imports, names := {})
    assert eval(line, names)["units"].tolist() == [7]
    studio_page.looks("figure-source")

    page.locator("body").evaluate("() => (window.kept = true)")
    design.write("queries/totals.sql", SQL.replace("sum(units)", "sum(units) * 2"))
    expect(page.locator("#total")).to_have_text("14")
    assert page.locator("body").evaluate("() => window.kept")

    design.write("queries/totals.sql", SQL.replace("from sales", "from salse"))
    expect(page.locator("#total")).to_have_attribute("data-nb-state", "error")
    studio_page.command("Reload")
    studio_page.eventually(lambda: not page.locator("body").evaluate("() => window.kept"))
    expect(page.locator("#total")).to_have_attribute("data-nb-origin", "totals.units")
    expect(source.locator(".error")).to_contain_text("queries/totals.sql, line 2")
    source.get_by_role("button", name="queries/totals.sql").click()
    expect(studio_page.ui.locator(".cm-lintRange-error")).to_have_text("from salse")
