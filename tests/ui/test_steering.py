"""The deck, usage, workflow and skin panels."""

import json
import time
from pathlib import Path

from playwright.sync_api import expect

from design_studio_nb import settings
from design_studio_nb.agent.usage.ledger import LedgerEntry, record
from tests.support.scripted_model import say


def open_panel(screen, name):
    screen.button("Workbench").click()
    screen.ui.get_by_role("menuitem", name=name).click()


def enter(screen, label, value):
    field = screen.ui.get_by_label(label, exact=True)
    field.fill(value)
    field.blur()


def upload(screen, button, name, text):
    with screen.page.expect_file_chooser() as chooser:
        screen.button(button).click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_the_deck_is_edited_previewed_and_sent(screen, ws, design, model):
    screen.show(design)
    open_panel(screen, "Prompt deck")
    screen.button("Knowledge").click()
    book = {"entries": {"0": {"key": ["logo"], "comment": "Logo", "content": "Keep clear space around it."}}}
    upload(screen, "Import a lorebook", "book.json", json.dumps(book))
    expect(screen.ui.get_by_label("Use Logo")).to_be_checked()
    screen.button("Dismiss").click()
    screen.button("Add").click()
    enter(screen, "Text", "Prices are in euros.")
    enter(screen, "Keys", "/(/")
    expect(screen.ui.get_by_role("alert")).to_contain_text("not a regular expression")
    enter(screen, "Keys", "checkout\nbasket")
    screen.eventually(lambda: ws.deck.cards.knowledge[-1].keys == ["checkout", "basket"])
    screen.ui.get_by_text("Matching, groups and timing").click()
    assert screen.looks("deck") == []
    screen.button("Options").click()
    screen.ui.get_by_label("Override the model's sampling").check()
    enter(screen, "Temperature", "0.3")
    screen.ui.get_by_label("capture", exact=True).uncheck()
    screen.eventually(lambda: ws.deck.cards.tools_off == ["capture"])
    screen.screenshot("deck-options")

    screen.button("Preview").click()
    enter(screen, "Request to preview", "Tidy the checkout")
    expect(screen.ui.get_by_text("Knowledge: checkout, basket")).to_be_visible()
    shown = screen.ui.locator(".deck-preview pre").all_text_contents()
    screen.screenshot("deck-preview")
    model.play(say("Done."))
    screen.ui.get_by_label("Message the design agent").fill("Tidy the checkout")
    screen.button("Send").click()
    [body] = screen.eventually(lambda: model.requests)
    assert ([message["content"] for message in body["messages"]], body["temperature"]) == (shown[:2], 0.3)

    ws.deck.path.write_text("{")
    screen.button("Knowledge").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("The last good deck stays in force")
    screen.button("Set the file aside").click()
    expect(screen.button("Add")).to_be_enabled()


def test_usage_with_the_price_and_effort_of_the_picker(screen, ws, design, model):
    for ago in (1, 2, 5, 9, 20, 40, 41, 90):
        when = time.time() - ago * 86400
        record(LedgerEntry(when, "review", "old", str(ws.path), "shop", "", 900 * ago, 100, 300, 0.01, True))
    screen.show(design)
    screen.ui.locator("button.model").click()
    screen.ui.get_by_text("Set your own price").click()
    expect(screen.ui.get_by_text("Unknown", exact=True)).to_be_visible()
    enter(screen, "Input", "2")
    enter(screen, "Output", "10")
    expect(screen.ui.get_by_text("$2.00 in, $10.00 out")).to_be_visible()
    screen.ui.get_by_label("Effort").select_option("low")
    screen.eventually(lambda: settings.load().reasoning_effort == "low")
    screen.screenshot("picker-terms")
    screen.button("Cancel").click()
    open_panel(screen, "Usage")
    model.play(say("It is warmer now."))
    design.ask("Make it warmer").wait()
    screen.button("Model").click()
    expect(screen.ui.get_by_role("row", name="scripted")).to_contain_text("$0.0025")
    assert screen.looks("usage") == []
    with screen.page.expect_download() as download:
        screen.button("Export CSV").click()
    assert len(Path(download.value.path()).read_text("utf-8-sig").splitlines()) == 7
    screen.button("Conversations").click()
    screen.ui.locator(".past-turn summary").click()
    expect(screen.ui.locator(".past-turn")).to_contain_text("It is warmer now.")
    screen.screenshot("usage-conversations")
    screen.button("Budget").click()
    enter(screen, "Dollars a day", "5")
    screen.eventually(lambda: settings.load().budget_per_day == 5)
    screen.screenshot("usage-budget")


def test_a_workflow_is_wired_and_run(screen, ws, design, model):
    def step(name):
        return screen.ui.locator(".flow-step").filter(has=screen.page.get_by_text(name, exact=True))

    screen.show(design)
    open_panel(screen, "Workflows")
    screen.button("Start from an example").click()
    step("Check").click()
    screen.button("Delete the step").click()
    step("Export design").click()
    screen.button("Add a step").click()
    screen.ui.get_by_role("option", name="Ask", exact=True).click()
    enter(screen, "Request", "Polish it")
    step("Ask").locator("i").drag_to(step("Fork"))
    screen.button("Dry run").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("fork → apply_style → export_design → ask → fork")
    screen.screenshot("workflow-cycle")
    screen.button("Disconnect Ask from Fork").click()
    screen.ui.get_by_role("checkbox", name="Export design").uncheck()
    screen.ui.get_by_role("checkbox", name="Apply style-2").check()
    screen.button("Dry run").click()
    expect(screen.ui.get_by_text("Order: Fork → Fork-2 → Apply style → Apply style-2")).to_be_visible()
    model.play(held := say("Polished.", hold=0))
    screen.button("Run").click()
    expect(step("Ask").get_by_role("button")).to_have_attribute("aria-description", "Running")
    assert screen.looks("workflow") == []
    held.release.set()
    expect(screen.ui.get_by_text("6 of 6 steps done")).to_be_visible()
    assert len(list((ws.path / "exports").iterdir())) == 2


def test_skins_colour_the_studio_and_are_remembered(screen, ws, design, model):
    screen.show(design)
    open_panel(screen, "Skins")
    screen.button("Dark").click()
    expect(screen.ui).to_have_css("color-scheme", "dark")
    screen.button("Monochrome").click()
    expect(screen.ui).to_have_css("background-color", "rgb(255, 255, 255)")
    assert screen.looks("skin-monochrome") == []
    upload(screen, "From a CSS token file", "Paper.css", ":root { --bg: #fffdf0; --accent: #c2410c }")
    expect(screen.ui).to_have_css("background-color", "rgb(255, 253, 240)")
    screen.button("From a style").click()
    screen.ui.get_by_role("option", name=", Dark").nth(20).click()
    expect(screen.ui).to_have_css("color-scheme", "dark")
    screen.screenshot("skin-style")
    assert screen.accessibility_faults() == []
    screen.page.reload()
    expect(screen.ui).to_have_css("color-scheme", "dark")
    ws.skins.use("jupyter")
    expect(screen.ui).to_have_css("color-scheme", "light")
