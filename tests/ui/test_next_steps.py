"""Whatever state the Studio is in, it says what can be done, and that is in reach."""

import re
import shutil

from playwright.sync_api import expect

from design_studio_nb import Studio
from tests.support.scripted_model import Reply, say


def test_a_frozen_design_invites_no_change_and_a_pick_inspects(screen, design, model):
    screen.show(design)
    screen.button("Make it warmer and more editorial").click()
    field = screen.ui.get_by_role("textbox", name="Message the design agent")
    expect(field).to_be_focused()
    design.freeze()
    expect(screen.ui.get_by_role("log")).to_have_text(re.compile("^This design is frozen"))
    expect(field).to_be_disabled()
    screen.pick("h1")
    expect(screen.ui.get_by_role("region", name="Inspect")).to_contain_text("<h1>Shop</h1>")

    screen.page.set_viewport_size({"width": 760, "height": 920})
    screen.button("Thaw").click()
    screen.ui.get_by_role("dialog").get_by_role("button", name="Thaw").click()
    screen.button("Comments").click()
    screen.command("Ask for a change")
    screen.ui.get_by_role("textbox", name="Describe the change").click(position={"x": 5, "y": 5})
    screen.page.keyboard.type("Bolder")
    screen.button("Pin as a comment").click()
    expect(screen.ui.get_by_role("region", name="Comments")).to_contain_text("Bolder")


def test_with_comments_open_enter_pins_a_note_and_asks_no_model(screen, design, model):
    screen.show(design).button("Comments").click()
    screen.pick("h1")
    expect(screen.ui.get_by_role("textbox", name="Comment", exact=True)).to_be_focused()
    screen.page.keyboard.type("Bolder\n")
    expect(screen.button("Send 1 to the agent")).to_be_visible()
    assert model.requests == []


def test_an_offer_to_undo_goes_once_it_would_undo_something_else(screen, design):
    screen.page.clock.install()
    screen.show(design).command("Tour the styles")
    screen.button("Apply").click()
    offer = screen.ui.get_by_text("Applied Swiss.")
    expect(offer).to_be_visible()
    screen.page.clock.pause_at(screen.page.evaluate("Date.now() / 1000 + 1"))
    design.write("notes.txt", "Later")
    expect(offer).to_have_count(0)


def test_a_refused_key_and_a_deleted_design_each_have_a_way_on(screen, ws, design, model):
    ws.create("other")
    model.play(say("A long answer.\n" * 60), Reply("Bad key", status=401))
    screen.show(design)
    design.ask("Explain").wait()
    design.ask("Make it warmer")
    screen.ui.get_by_role("alert").get_by_role("button", name="Change the model").click()
    expect(screen.ui.get_by_label("Key", exact=True)).to_be_in_viewport()
    shutil.rmtree(design.path)
    expect(screen.button("Freeze")).to_be_disabled()
    screen.button("Library").click()
    screen.ui.get_by_text("Other", exact=True).click()
    expect(screen.preview.locator("h1")).to_have_text("Other")


def test_a_viewer_with_no_design_is_told_why(screen, ws, model):
    screen.display(Studio(workspace=ws, access="view"))
    expect(screen.ui.get_by_text("This Studio is view-only")).to_be_visible()
