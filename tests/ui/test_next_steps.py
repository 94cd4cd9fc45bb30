"""Whatever state the Studio is in, it says what can be done, and that is in reach."""

import re
import shutil

from playwright.sync_api import expect

from design_studio_nb import Studio
from tests.support.scripted_model import Reply, say


def test_a_frozen_design_invites_no_change_and_a_pick_inspects(studio_page, design, model):
    studio_page.show(design)
    studio_page.button("Make it warmer and more editorial").click()
    field = studio_page.ui.get_by_role("textbox", name="Message the design agent")
    expect(field).to_be_focused()
    design.freeze()
    expect(studio_page.ui.get_by_role("log")).to_have_text(re.compile("^This design is frozen"))
    expect(field).to_be_disabled()
    studio_page.pick("h1")
    expect(studio_page.ui.get_by_role("region", name="Inspect")).to_contain_text("<h1>Shop</h1>")

    studio_page.page.set_viewport_size({"width": 760, "height": 920})
    studio_page.button("Thaw").click()
    studio_page.ui.get_by_role("dialog").get_by_role("button", name="Thaw").click()
    studio_page.open_panel("Comments")
    studio_page.command("Ask for a change")
    studio_page.ui.get_by_role("textbox", name="Describe the change").click(position={"x": 5, "y": 5})
    studio_page.page.keyboard.type("Bolder")
    studio_page.button("Pin as a comment").click()
    expect(studio_page.ui.get_by_role("region", name="Comments")).to_contain_text("Bolder")


def test_with_comments_open_enter_pins_a_note_and_asks_no_model(studio_page, design, model):
    studio_page.show(design).open_panel("Comments")
    studio_page.pick("h1")
    expect(studio_page.ui.get_by_role("textbox", name="Comment", exact=True)).to_be_focused()
    studio_page.page.keyboard.type("Bolder\n")
    expect(studio_page.button("Send 1 to the agent")).to_be_visible()
    assert model.requests == []


def test_an_offer_to_undo_goes_once_it_would_undo_something_else(studio_page, design):
    studio_page.page.clock.install()
    studio_page.show(design).command("Tour the styles")
    studio_page.button("Apply").click()
    offer = studio_page.ui.get_by_text("Applied Swiss.")
    expect(offer).to_be_visible()
    studio_page.page.clock.pause_at(studio_page.page.evaluate("Date.now() / 1000 + 1"))
    design.write("notes.txt", "Later")
    expect(offer).to_have_count(0)


def test_a_refused_key_and_a_deleted_design_each_have_a_way_on(studio_page, ws, design, model):
    ws.create("other")
    model.play(say("A long answer.\n" * 60), Reply("Bad key", status=401))
    studio_page.show(design)
    design.ask("Explain").wait()
    design.ask("Make it warmer")
    studio_page.ui.get_by_role("alert").get_by_role("button", name="Change the model").click()
    expect(studio_page.ui.get_by_label("Key", exact=True)).to_be_in_viewport()
    shutil.rmtree(design.path)
    expect(studio_page.button("Freeze")).to_be_disabled()
    studio_page.button("Library").click()
    studio_page.ui.get_by_text("Other", exact=True).click()
    expect(studio_page.preview.locator("h1")).to_have_text("Other")


def test_a_viewer_with_no_design_is_told_why(studio_page, ws, model):
    studio_page.display(Studio(workspace=ws, access="view"))
    expect(studio_page.ui.get_by_text("This Studio is view-only")).to_be_visible()
