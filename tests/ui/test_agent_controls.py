"""The deck, usage, workflow and skin panels."""

import json
import time
from pathlib import Path

from playwright.sync_api import expect

from design_studio_nb import settings
from design_studio_nb.agent.usage.ledger import LedgerEntry, record
from tests.support.scripted_model import say


def open_panel(studio_page, name):
    studio_page.button("Workbench").click()
    studio_page.ui.get_by_role("menuitem", name=name).click()


def enter(studio_page, label, value):
    field = studio_page.ui.get_by_label(label, exact=True)
    field.fill(value)
    field.blur()


def upload(studio_page, button, name, text):
    with studio_page.page.expect_file_chooser() as chooser:
        studio_page.button(button).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_the_deck_is_edited_previewed_and_sent(studio_page, ws, design, model):
    studio_page.show(design)
    open_panel(studio_page, "Prompt deck")
    studio_page.button("Knowledge").click()
    book = {"entries": {"0": {"key": ["logo"], "comment": "Logo", "content": "Keep clear space around it."}}}
    upload(studio_page, "Import a lorebook", "book.json", json.dumps(book))
    expect(studio_page.ui.get_by_label("Use Logo")).to_be_checked()
    studio_page.button("Dismiss").click()
    studio_page.button("Add").click()
    enter(studio_page, "Text", "Prices are in euros.")
    enter(studio_page, "Keys", "/(/")
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("not a regular expression")
    enter(studio_page, "Keys", "checkout\nbasket")
    studio_page.eventually(lambda: ws.deck.cards.knowledge[-1].keys == ["checkout", "basket"])
    studio_page.ui.get_by_text("Matching, groups and timing").click()
    assert studio_page.looks("deck") == []
    studio_page.button("Options").click()
    studio_page.ui.get_by_label("Override the model's sampling").check()
    enter(studio_page, "Temperature", "0.3")
    studio_page.ui.get_by_label("capture", exact=True).uncheck()
    studio_page.eventually(lambda: ws.deck.cards.tools_off == ["capture"])
    studio_page.screenshot("deck-options")

    studio_page.button("Preview").click()
    enter(studio_page, "Request to preview", "Tidy the checkout")
    expect(studio_page.ui.get_by_text("Knowledge: checkout, basket")).to_be_visible()
    shown = studio_page.ui.locator(".deck-preview pre").all_text_contents()
    studio_page.screenshot("deck-preview")
    model.play(say("Done."))
    studio_page.ui.get_by_label("Message the design agent").fill("Tidy the checkout")
    studio_page.button("Send").click()
    [body] = studio_page.eventually(lambda: model.requests)
    assert ([message["content"] for message in body["messages"]], body["temperature"]) == (shown[:2], 0.3)

    ws.deck.path.write_text("{")
    studio_page.button("Knowledge").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("The last good deck stays in force")
    studio_page.button("Set the file aside").click()
    expect(studio_page.button("Add")).to_be_enabled()


def test_usage_with_the_price_and_effort_of_the_picker(studio_page, ws, design, model):
    for ago in (1, 2, 5, 9, 20, 40, 41, 90):
        when = time.time() - ago * 86400
        record(LedgerEntry(when, "review", "old", str(ws.path), "shop", "", 900 * ago, 100, 300, 0.01, True))
    studio_page.show(design)
    studio_page.ui.locator("button.model").click()
    studio_page.ui.get_by_text("Set your own price").click()
    expect(studio_page.ui.get_by_text("Unknown", exact=True)).to_be_visible()
    enter(studio_page, "Input", "2")
    enter(studio_page, "Output", "10")
    expect(studio_page.ui.get_by_text("$2.00 in, $10.00 out")).to_be_visible()
    studio_page.ui.get_by_label("Effort").select_option("low")
    studio_page.eventually(lambda: settings.load().reasoning_effort == "low")
    studio_page.screenshot("picker-terms")
    studio_page.button("Cancel").click()
    open_panel(studio_page, "Usage")
    model.play(say("It is warmer now."))
    design.ask("Make it warmer").wait()
    studio_page.button("Model").click()
    expect(studio_page.ui.get_by_role("row", name="scripted")).to_contain_text("$0.0025")
    assert studio_page.looks("usage") == []
    with studio_page.page.expect_download() as download:
        studio_page.button("Export CSV").click()
    assert len(Path(download.value.path()).read_text("utf-8-sig").splitlines()) == 7
    studio_page.button("Conversations").click()
    studio_page.ui.locator(".past-turn summary").click()
    expect(studio_page.ui.locator(".past-turn")).to_contain_text("It is warmer now.")
    studio_page.screenshot("usage-conversations")
    studio_page.button("Budget").click()
    enter(studio_page, "Dollars per day", "5")
    studio_page.eventually(lambda: settings.load().budget_per_day == 5)
    studio_page.screenshot("usage-budget")


def test_a_workflow_is_wired_and_run(studio_page, ws, design, model):
    def step(name):
        return studio_page.ui.locator(".flow-step").filter(has=studio_page.page.get_by_text(name, exact=True))

    studio_page.show(design)
    open_panel(studio_page, "Workflows")
    studio_page.button("Start from an example").click()
    step("Check").click()
    studio_page.button("Delete the step").click()
    step("Export design").click()
    studio_page.button("Add a step").click()
    studio_page.ui.get_by_role("option", name="Ask", exact=True).click()
    enter(studio_page, "Request", "Polish it")
    step("Ask").locator("i").drag_to(step("Fork"))
    studio_page.button("Dry run").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("fork → apply_style → export_design → ask → fork")
    studio_page.screenshot("workflow-cycle")
    studio_page.button("Disconnect Ask from Fork").click()
    studio_page.ui.get_by_role("checkbox", name="Export design").uncheck()
    studio_page.ui.get_by_role("checkbox", name="Apply style-2").check()
    studio_page.button("Dry run").click()
    expect(studio_page.ui.get_by_text("Order: Fork → Fork-2 → Apply style → Apply style-2")).to_be_visible()
    model.play(held := say("Polished.", hold=0))
    studio_page.button("Run").click()
    expect(step("Ask").get_by_role("button")).to_have_attribute("aria-description", "Running")
    assert studio_page.looks("workflow") == []
    held.release.set()
    expect(studio_page.ui.get_by_text("6 of 6 steps done")).to_be_visible()
    assert len(list((ws.path / "exports").iterdir())) == 2
    step("Export design").click()
    expect(studio_page.ui.get_by_text("Wrote exports/shop-light")).to_be_visible()
    step("Apply style").click()
    studio_page.ui.get_by_role("combobox", name="Style", exact=True).select_option(label="Glass")
    studio_page.eventually(lambda: "glass" in ws.workflows["Light and dark"].path.read_text())
    studio_page.screenshot("workflow-style")
    file = ws.workflows["Light and dark"].path
    graph = file.read_text()
    file.write_text("{")
    expect(studio_page.ui.get_by_role("alert")).to_contain_text(file.name)
    style = studio_page.ui.get_by_role("combobox", name="Style", exact=True)
    style.select_option(label="Ledger")
    studio_page.button("Dry run").click()
    studio_page.eventually(lambda: studio_page.page.evaluate("sent.filter(it => it.op == 'dry_run').length") == 3)
    file.write_text(graph)
    expect(style.locator(":checked")).to_have_text("Glass")
    expect(studio_page.ui.get_by_role("alert")).to_have_count(0)
    file.write_text(graph.replace("glass", "ledger"))
    expect(style.locator(":checked")).to_have_text("Ledger")
    expect(studio_page.ui.get_by_role("alert")).to_have_count(0)
    studio_page.button("Delete the workflow").click()
    studio_page.button("Delete").click()
    studio_page.button("Start from an example").click()
    expect(step("Check")).to_be_visible()
    expect(studio_page.ui.get_by_text("steps done")).to_have_count(0)


def test_skins_colour_the_studio_and_are_remembered(studio_page, ws, design, model):
    studio_page.show(design)
    open_panel(studio_page, "Skins")
    studio_page.button("Dark").click()
    expect(studio_page.ui).to_have_css("color-scheme", "dark")
    studio_page.button("Monochrome").click()
    expect(studio_page.ui).to_have_css("background-color", "rgb(255, 255, 255)")
    assert studio_page.looks("skin-monochrome") == []
    upload(studio_page, "From a CSS token file", "Paper.css", ":root { --bg: #fffdf0; --accent: #c2410c }")
    expect(studio_page.ui).to_have_css("background-color", "rgb(255, 253, 240)")
    studio_page.button("From a style").click()
    studio_page.ui.get_by_role("option", name=", Dark").nth(20).click()
    expect(studio_page.ui).to_have_css("color-scheme", "dark")
    studio_page.screenshot("skin-style")
    assert studio_page.accessibility_faults() == []
    studio_page.page.reload()
    expect(studio_page.ui).to_have_css("color-scheme", "dark")
    ws.skins.use("jupyter")
    expect(studio_page.ui).to_have_css("color-scheme", "light")
