import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import expect

from design_studio_nb import Workspace
from design_studio_nb.handoff.coder import process
from design_studio_nb.mcp.tools import Toolbox
from tests.support.coders import FAULTY_CODER
from tests.support.scripted_model import call, calls, say
from tests.support.terminals import own_terminal


def type_in_chat(studio_page, message):
    field = studio_page.ui.get_by_role("textbox", name="Message the design agent")
    field.fill(message)
    field.press("Enter")


def test_a_selection_that_an_outside_agent_read_shows_as_delivered(studio_page, ws, design):
    studio_page.show(design).pick("h1")
    studio_page.eventually(lambda: list(ws.directory.private.glob("selection/*.json")))
    design.edit("html/index.html", "<h1>Shop", "<h1>Edited since")
    assert "<h1>Edited since</h1>" in Toolbox(ws).call("selection", {"design": "shop"})["result"]
    expect(studio_page.ui.get_by_text("Delivered to your agent")).to_be_visible()


def test_offer_approve_drift_restore_implement_and_thaw(studio_page, ws, design, model):
    design.coder.connect(FAULTY_CODER)
    model.play(calls(call("offer_freeze")), say("The page is **complete**, `<i>`."), say("Will do."))
    studio_page.show(design)
    type_in_chat(studio_page, "Finish it")
    expect(studio_page.button("Freeze and implement")).to_be_visible()
    expect(studio_page.ui.get_by_role("log")).to_contain_text("Finished this round")
    expect(studio_page.ui.locator(".said")).to_have_text("The page is complete, <i>.")
    studio_page.screenshot("offer")
    type_in_chat(studio_page, "Looks good, but make it blue")
    expect(studio_page.ui.get_by_text("Will do.")).to_be_visible()
    assert not design.frozen

    type_in_chat(studio_page, "LGTM!")
    expect(studio_page.button("Thaw")).to_be_visible()
    (design.path / "html/index.html").write_text("<h1>Drifted</h1>")
    expect(studio_page.ui.get_by_text("edited outside the Studio")).to_be_visible()
    expect(studio_page.button("Undo")).to_be_disabled()
    assert studio_page.looks("frozen") == []
    studio_page.button("Restore").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")

    studio_page.button("Implement").click()
    expect(studio_page.ui.get_by_label("Build it in")).to_have_value(str(ws.path))
    studio_page.screenshot("implement")
    studio_page.ui.get_by_role("dialog").get_by_role("button", name="Implement").click()
    expect(studio_page.ui.get_by_text("Your coding agent finished")).to_be_visible(timeout=90_000)
    assert (ws.path / "built.txt").exists()
    process.stop_all()
    expect(studio_page.ui.get_by_role("log")).to_contain_text("built.txt")
    studio_page.button("Review changes").click()
    expect(studio_page.ui.locator(".changed-turn h3")).to_contain_text("Implement the frozen design")
    expect(studio_page.ui.locator(".changed-turn")).to_contain_text("built.txt")
    studio_page.screenshot("project-changes")
    studio_page.ui.locator(".changed-turn").get_by_role("button").first.click()
    studio_page.ui.get_by_role("dialog").get_by_role("button", name="Undo turn").click()
    studio_page.eventually(lambda: not (ws.path / "built.txt").exists())

    studio_page.button("Thaw").click()
    assert design.frozen
    studio_page.ui.get_by_role("dialog").get_by_role("button", name="Thaw").click()
    expect(studio_page.button("Freeze")).to_be_visible()
    assert len(model.requests) == 3


def test_in_the_workspace_of_scripts_start_freeze_implement_review_and_undo(
    studio_page, model, home, tmp_path, monkeypatch
):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    ours, clone = Path(__file__).parents[2], tmp_path / "clone"
    assert "--workspace workspace" in (ours / "scripts/start").read_text()
    subprocess.run(["git", "init", "-q", clone], check=True)
    shutil.copy(ours / ".gitignore", clone)
    design, target = Workspace(clone / "workspace").create("shop"), clone / "workspace"
    model.play(
        calls(call("write_file", path=".github/ci.yml", content="on: push\n")),
        calls(call("run_command", command="echo built > built.txt; echo KEY=1 > .env; touch notes.md; false")),
        say("Built it."),
    )
    ui, dialog = studio_page.show(design).ui, studio_page.ui.get_by_role("dialog")

    def files():
        return [name for name in (".github/ci.yml", "built.txt", "mine.txt", "notes.md") if (target / name).exists()]

    with own_terminal(design, home, monkeypatch):
        for name in ("Freeze", "Implement"):
            studio_page.button(name).click()
            expect(ui.get_by_label("Build it in")).to_have_value(str(target))
            dialog.get_by_role("button", name=name).click()
            expect(dialog).to_be_hidden()
        studio_page.button("Allow").click(timeout=60_000)
        expect(studio_page.button("Run")).to_be_visible()
        (target / "mine.txt").write_text("Written while the agent waited")
        studio_page.button("Run").click()
        studio_page.button("Review changes").click()
    expect(ui.get_by_role("log")).to_contain_text("Failed: echo built")
    expect(ui.get_by_role("log")).to_contain_text("cannot be reviewed or undone: .env")
    turn = ui.locator(".changed-turn", has_text="Implement the frozen design")
    expect(turn.locator(".changed-file code")).to_have_text(["built.txt", "notes.md", ".github/ci.yml"])
    turn.get_by_role("button", name="Undo turn").click()
    expect(dialog.get_by_role("listitem")).to_have_text(["built.txt", "notes.md"])
    dialog.get_by_label("notes.md").uncheck()
    assert studio_page.looks("confirm-undo") == []
    dialog.get_by_role("button", name="Undo turn").dblclick()
    redo = ui.get_by_role("status").filter(has_text="Taken back").get_by_role("button", name="Redo")
    expect(redo).to_be_visible()
    assert files() == ["mine.txt", "notes.md"]
    studio_page.screenshot("project-undone")
    redo.click()
    expect(turn.locator(".changed-file")).to_have_count(3)
    expect(redo).to_be_hidden()
    assert files() == [".github/ci.yml", "built.txt", "mine.txt", "notes.md"]


def test_a_bundle_that_lacks_a_part_can_be_written_again(studio_page, design, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "first-browser")
    design.freeze()
    studio_page.show(design).button("Bundle").click()
    lacks = studio_page.ui.get_by_text("The bundle lacks screenshots")
    expect(lacks).to_contain_text("first-browser")
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "second-browser")
    studio_page.button("Try again").dblclick()
    expect(lacks).to_contain_text("second-browser")
    assert studio_page.page.evaluate("getSelection().toString()") == ""
