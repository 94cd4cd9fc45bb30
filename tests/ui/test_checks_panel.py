import threading

from playwright.sync_api import expect

from design_studio_nb import settings
from design_studio_nb.handoff.coder import process
from tests.support.coders import FAULTY_CODER
from tests.support.defective_site import TEN_DEFECTS
from tests.support.folder_server import serving
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site


def test_a_finding_is_shown_and_sent_to_the_agent(studio_page, adopt, model):
    studio_page.show(adopt(TEN_DEFECTS))
    studio_page.command("Check this page")
    expect(studio_page.ui.get_by_text("10 findings")).to_be_visible()
    finding = studio_page.ui.get_by_role("listitem").filter(has_text="Horizontal overflow")
    finding.get_by_text("html/index.html:12").click()
    studio_page.eventually(lambda: studio_page.studio.selection and studio_page.studio.selection.line == 12)
    assert studio_page.studio.viewport == "phone"
    studio_page.ui.get_by_text("Script error", exact=True).click()
    expect(studio_page.ui.get_by_role("region", name="File editor")).to_be_visible()
    studio_page.ui.get_by_text("Colour outside the tokens").click()
    studio_page.eventually(lambda: studio_page.studio.selection.line != 12)
    assert studio_page.looks("findings") == []
    model.play(calls(call("edit_file", path="css/style.css", old="width: 600px", new="max-width: 600px")), say("Done."))
    finding.get_by_role("button", name="Send to the agent").click()
    expect(studio_page.ui.get_by_text("9 findings")).to_be_visible()
    assert "html/index.html:12: overflow" in model.last_message("user")


def test_a_review_needs_vision_which_is_a_setting(studio_page, design, model):
    studio_page.page.clock.install()
    studio_page.show(design)
    studio_page.command("Review this page")
    expect(studio_page.ui.get_by_text("No model here is known to take images")).to_be_visible()
    studio_page.button("Open Settings").click()
    studio_page.ui.get_by_label("Vision", exact=True).select_option("Yes")
    studio_page.ui.get_by_label("Review strictness", exact=True).select_option("Strict")
    studio_page.button("Save").click()
    studio_page.open_panel("Checks")
    model.play(slow := say("GOOD\nNobody is waiting for this any more.", hold=0.5))
    studio_page.button("Review this page").click()
    studio_page.eventually(slow.holding.is_set)
    studio_page.page.clock.run_for(2000)  # Past the moment at which an unanswered request counts as queued.
    expect(studio_page.ui.get_by_text("waiting for the kernel")).to_have_count(0)
    studio_page.button("Cancel").click()
    studio_page.eventually(lambda: "design-studio-call" not in (thread.name for thread in threading.enumerate()))
    assert design.reviews.latest() == []
    model.play(say("POOR\nThe page has <b>no products</b> and nothing to do."))
    studio_page.button("Review this page").click()
    expect(studio_page.ui.get_by_role("list", name="Reviews")).to_contain_text("<b>no products</b>")
    expect(studio_page.ui.get_by_text("seen by scripted (primary)")).to_be_visible()
    assert settings.load().review_strictness == "strict"
    assert studio_page.looks("review") == []


def test_conformance_shows_what_is_missing(studio_page, adopt, tmp_path):
    page = "<!doctype html><h1>Order</h1><p>Free delivery</p>"
    design = adopt({"index.html": page})
    design.freeze()
    studio_page.show(design)
    studio_page.command("Conformance of the implementation")
    with serving(make_site(tmp_path / "built", {"index.html": page.replace("Free", "Paid")})) as (url, _):
        studio_page.ui.get_by_role("textbox", name="Home").fill(url)
        studio_page.page.keyboard.press("Enter")
        expect(studio_page.ui.get_by_text("3 of 3 views differ.")).to_be_visible()
    expect(studio_page.ui.get_by_role("region", name="Missing text")).to_contain_text("Free delivery")
    assert studio_page.looks("conformance") == []
    design.coder.connect(FAULTY_CODER)
    studio_page.ui.get_by_role("button", name="Send to").click()
    expect(studio_page.ui.get_by_text("Your coding agent finished")).to_be_visible(timeout=60_000)
    process.stop_all()
    assert "Missing text 'Free delivery'" in (design.workspace.path / "built.txt").read_text()
    expect(studio_page.ui.locator(".model")).not_to_have_text("No model connected")


def test_history_has_thumbnails_and_the_chat_warns_of_unseen_images(studio_page, design, model):
    design.write("assets/images/sketch.png", design.capture().png)
    design.edit("html/index.html", "<body", "<body style='background:navy'")
    studio_page.show(design)
    studio_page.button("History").click()
    pictures = studio_page.ui.locator(".step img")
    expect(pictures).to_have_count(3)
    assert pictures.first.get_attribute("src") != pictures.last.get_attribute("src")
    studio_page.ui.get_by_role("textbox", name="Message the design agent").fill("Like sketch.png")
    expect(studio_page.ui.get_by_text("The agent will not see the images")).to_be_visible()
    assert studio_page.looks("thumbnails") == []


def test_compare_has_a_pixel_diff_and_the_library_has_thumbnails(studio_page, design):
    design.edit("html/index.html", ">Shop</h1>", ">A longer heading</h1>")
    studio_page.show(design)
    studio_page.command("Compare")
    studio_page.button("Difference").click()
    expect(studio_page.ui.get_by_text("of the pixels differ")).to_be_visible()
    assert studio_page.looks("pixel-diff") == []
    studio_page.command("Library")
    expect(studio_page.ui.locator(".library-row img")).to_be_visible()
    studio_page.screenshot("library-thumbnails")
    assert list(design.private_path("thumbnails").glob("*.png"))
    design.workspace.delete("shop")
    design.workspace.purge("shop")
    assert list(design.workspace.root.rglob("*.png")) == []
