import base64

from playwright.sync_api import expect

from design_studio_nb.handoff.coder import process
from tests.support.coders import FAULTY_CODER
from tests.support.populated_workspace import picture
from tests.support.scripted_model import Reply, call, calls, say
from tests.ui.test_styles_and_designs import DROP

PAGE = "<h1>One</h1>\n<hr>\n<hr>\n<h2>Two</h2>\n<hr>\n<hr>\n<h3>Three</h3>\n"


def rewrite(content):
    writing = call("write_file", path="index.html", content=content)
    return calls(call("read_file", path="index.html")), calls(writing), say("Done.")


def double_click(studio_page, control, until):
    """The second click comes once the first has had its effect, so it lands on whatever has taken that place."""
    control.hover()
    mouse = studio_page.page.mouse
    for count in (1, 2):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        studio_page.eventually(until)


def test_try_again_keeps_the_element_and_the_draft_and_a_turn_can_be_redone(studio_page, adopt, model):
    site = adopt({"index.html": PAGE})
    model.play(Reply("Bad key", status=401), *rewrite(PAGE.replace("<h2>Two</h2>", "")))
    studio_page.show(site).pick("h2")
    studio_page.ui.get_by_role("textbox", name="Describe the change").fill("Remove this")
    studio_page.page.keyboard.press("Enter")
    draft = studio_page.ui.get_by_role("textbox", name="Message the design agent")
    draft.fill("My next thought")
    studio_page.button("Try again").dblclick()
    undo = studio_page.button("Undo this turn")
    expect(undo).to_be_visible()
    assert "<h2>Two</h2>" in model.last_message("user", 1)
    expect(draft).to_have_value("My next thought")
    expect(studio_page.button("Try again")).to_have_count(0)

    redo = studio_page.button("Redo this turn")
    double_click(studio_page, undo, until=redo.count)
    assert studio_page.looks("chat-undone") == []
    redo.dblclick()
    expect(undo).to_be_enabled()
    expect(studio_page.ui.get_by_text("Undone", exact=True)).to_have_count(0)
    assert [step.label.split()[0] for step in site.history][:-1] == ["Redid", "Undid", "Remove"]
    assert len(site.chat.turns()) == 2
    expect(studio_page.ui.locator(".toast")).to_have_count(0)


def test_double_clicks_on_send_revert_and_restore_act_once(studio_page, adopt, model):
    site = adopt({"index.html": PAGE})
    site.comments.add("h1", "Shout")
    model.play(*rewrite(PAGE.replace("One", "ONE").replace("Two", "TWO").replace("Three", "THREE")))
    studio_page.show(site)
    studio_page.open_panel("Comments")
    studio_page.button("Send 1 to the agent").dblclick()
    expect(studio_page.ui.locator(".comment")).to_contain_text("Handled")
    expect(studio_page.button("Send 1 to the agent")).to_have_count(0)
    assert studio_page.looks("comments-handled") == []
    assert len(site.chat.turns()) == 1

    studio_page.button("Changes").click()
    hunks = studio_page.ui.locator(".hunk")
    double_click(studio_page, studio_page.button("Revert").first, until=lambda: hunks.count() == 2)
    studio_page.studio.revision = "r1"
    studio_page.button("Restore this revision").dblclick()
    expect(studio_page.button("Restore this revision")).to_have_count(0)
    assert [step.label.split()[0] for step in site.history][:-1] == ["Restored", "Reverted", "Address"]
    expect(studio_page.ui.locator(".toast")).to_have_count(0)


def test_the_chat_replies_to_the_coding_agent_with_images_until_told_otherwise(studio_page, design, model, tmp_path):
    (project := tmp_path / "app").mkdir()
    design.coder.connect(FAULTY_CODER)
    try:
        design.coder.ask("Make it green", project=project).wait(30)
        studio_page.show(design)
        expect(studio_page.ui.get_by_text("Replying to")).to_be_visible()
        studio_page.ui.evaluate(DROP, [["sketch.png", base64.b64encode(picture()).decode()]])
        expect(studio_page.ui.locator(".notice", has_text="sketch.png")).to_be_visible()
        field = studio_page.ui.get_by_role("textbox", name="Message the design agent")
        field.fill("look")
        field.press("Enter")
        expect(studio_page.ui.get_by_text("['PNG']")).to_be_visible()
        assert design.chat.turns()[-1].turn.project == str(project)
        assert studio_page.looks("chat-replying") == []
        model.play(say("The designer here."))
        studio_page.button("Start a new request instead").click()
        field.fill("Warmer")
        field.press("Enter")
        expect(studio_page.ui.get_by_text("The designer here.")).to_be_visible()
    finally:
        process.stop_all()
