from playwright.sync_api import expect

from design_studio_nb import Studio
from tests.ui.test_parts import downloaded

CELL = """import pandas as pd
days = pd.date_range("2026-01-01", periods=70)
sales = pd.DataFrame({"day": days, "region": ["North", "North", "South", "East", "East"] * 14, "revenue": range(70)})
stores = sales.head(3)"""
DROP = """(target, name) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["item,units\\na,2\\nb,3\\n"], name));
    target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true, composed: true}));
}"""


def test_from_a_variable_to_a_dashboard_and_a_request(studio_page, design, run_cell, model):
    page, ui = studio_page.show(design), studio_page.ui
    page.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.button("Data").click()
    expect(ui.get_by_text("Frames and figures that your cells make")).to_be_visible()
    run_cell(CELL)
    expect(ui.get_by_text("70 × 3 · pandas DataFrame")).to_be_visible()
    page.screenshot("variables-unbound")
    ui.get_by_role("log").get_by_role("button", name="Make a dashboard of sales").dblclick()
    first = page.preview.locator("[data-nb-kpi]").first
    expect(first).to_contain_text("Total revenue1.6K+122.4% vs previous")
    assert len(design.pages) == 1
    expect(ui.get_by_text("A dashboard of your data")).to_have_count(0)
    page.button("Rank each region by revenue in sales").click()

    page.button("Copy as Python").click()
    expect(ui.get_by_text("to keep sales bound after a restart")).to_be_visible()
    assert page.page.evaluate("navigator.clipboard.readText()").endswith("['shop'].bind(sales=sales)")
    run_cell("sales = sales.assign(revenue=1)")
    expect(ui.get_by_text("The variable sales has changed")).to_be_visible()

    field = ui.get_by_role("textbox", name="Message the design agent")
    field.fill("Add @st")
    expect(ui.get_by_role("option")).to_have_text(["storespandas DataFrame"])
    assert page.looks("variables") == []
    field.press("Enter")
    expect(field).to_have_value("Add @stores ")
    expect(ui.get_by_text("Sending binds stores.")).to_be_visible()
    run_cell("del stores")
    expect(ui.get_by_text("The kernel has no variable stores now")).to_be_visible()
    page.button("Bind again").click()
    expect(first).to_contain_text("Total revenue300.0% vs previous")

    stamp = design.stamp
    ui.evaluate(DROP, "2026 Stock.csv")
    expect(ui.get_by_role("textbox", name="Name for 2026 Stock.csv")).to_have_value("data_2026_stock")
    page.screenshot("variables-drop")
    ui.get_by_role("dialog").get_by_role("button", name="Bind").click()
    expect(ui.get_by_text("2 rows")).to_be_visible()
    assert (design.stamp, list(design.data.schema), page.errors) == (stamp, ["sales", "data_2026_stock"], [])


def test_a_file_dropped_on_the_start_screen_becomes_a_dashboard(studio_page, ws, run_cell, model):
    run_cell(CELL)
    page = studio_page.display(Studio(workspace=ws))
    expect(page.button("Make a dashboard of stores")).to_be_visible()
    page.screenshot("variables-start")
    page.ui.locator(".start-options").evaluate(DROP, "stock.csv")
    page.ui.get_by_role("dialog").get_by_role("button", name="Bind").click()
    expect(page.preview.locator("[data-nb-kpi]").first).to_have_text("Total units5")
    assert not [path for path in ws["stock"].files() if path.endswith(".csv")]
    page.command("New design")
    page.ui.get_by_role("dialog").get_by_role("button", name="Make a dashboard of sales").click()
    expect(page.preview.locator("h1")).to_have_text("Sales")
    assert ws.slugs() == ["sales", "stock"]


def test_a_dashboard_does_not_join_the_example_and_its_python_hints_run(studio_page, ws, run_cell, tmp_path):
    run_cell(CELL)
    page = studio_page.display(Studio(workspace=ws))
    stamp = ws["dashboard"].stamp
    page.button("Make a dashboard of sales").click()
    expect(page.preview.locator("h1")).to_have_text("Sales")
    assert (len(ws["sales"].pages), ws["dashboard"].stamp) == (1, stamp)

    page.button("Share").click()
    hint = page.ui.get_by_role("dialog").locator("code", has_text="sales.zip")
    run_cell(hint.inner_text().replace("sales.zip", (tmp_path / "sales.zip").as_posix()))
    assert (tmp_path / "sales.zip").exists()
    page.page.keyboard.press("Escape")
    run_cell(f"from design_studio_nb import Studio\nmine = Studio('sales', workspace={str(ws.path)!r})")
    page.button("Share").click()
    expect(hint).to_have_text('mine.design.export("sales.zip")')


def test_after_a_restart_share_names_what_is_missing_and_binds_it(studio_page, design, run_cell):
    run_cell(CELL)
    design.bind(sales=run_cell.names["sales"])
    design.add_dashboard("sales")
    design.data.bound = {}  # As in a new kernel
    page = studio_page.show(design)
    page.button("Share").click()
    dialog = page.ui.get_by_role("dialog")
    expect(dialog).to_contain_text("Bind these first: sales")
    page.screenshot("share-after-restart")
    page.button("Use the variable sales").click()
    expect(dialog).to_contain_text("the columns that it uses in: sales")
    page.page.keyboard.press("Escape")
    expect(page.preview.locator("[data-nb-kpi]").first).to_contain_text("1.6K+122.4%")
    saved = downloaded(page.page, page.preview.get_by_text("Download CSV"))
    assert saved.splitlines()[1] == "2026-03-11,East,69"

    page.button("Styles").click()
    page.ui.get_by_role("button", name="Smoked glass").first.click()
    expect(page.preview.locator("[data-nb-dates]")).to_have_css("color-scheme", "dark")
