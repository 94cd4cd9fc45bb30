"""A request stays whole while it is held, queued, sent again or answered, and what is said of it stays true."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from design_studio_nb import AccessError, AgentError, ConflictError, NotFoundError, Workspace
from design_studio_nb.core.session.session import Session
from design_studio_nb.handoff.coder import process
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.coders import FAULTY_CODER
from tests.support.populated_workspace import pick_heading, picture
from tests.support.scripted_model import Reply, call, calls, say
from tests.support.waiting import eventually

LINES = "".join(f"line {number}\n" for number in range(9))


def refusal():
    return Reply("Bad key", status=401)


def rewrite(old, new):
    return calls(call("read_file", path="a.txt")), calls(call("edit_file", path="a.txt", old=old, new=new)), say("Done")


def turns(design):
    eventually(lambda: not design.chat.runs)
    return [item.turn for item in design.chat.turns()]


@pytest.fixture
def studio():
    """Opens a design as a new kernel would, with nothing in memory unless it is given the workspace's own object."""
    sessions = []

    def open_design(workspace, access="host"):
        sessions.append(session := Session(workspace, access, lambda _: None, SESSION_PARTS))
        session.open("shop")
        return session

    yield open_design
    for session in sessions:
        session.close()
    process.stop_all()


def test_try_again_keeps_the_element_image_and_page_through_edits_and_happens_once(studio, design, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    session = studio(design.workspace)
    design.assets.add_bytes(picture(), "logo.png")
    session.call("set_viewport", {"viewport": "phone"})
    session.call("select", {"pick": pick_heading(design)})
    model.play(refusal(), say("Removed"))
    session.call("send", {"request": "Remove this", "about_selection": True, "images": ["assets/images/logo.png"]})
    [failed] = turns(design)
    looking_at = "looking at html/index.html, 390 px"
    design.edit("html/index.html", "<h1>", "<p>Above</p>\n<h1>")
    design.remove("assets/images/logo.png")

    later = studio(Workspace(design.workspace.path))
    later.call("resend", {"turn": failed.id})
    assert [(turn.status, turn.retried) for turn in turns(later.design)] == [("failed", True), ("done", False)]
    sent = json.dumps(model.requests[-1]["messages"][-1])
    assert f"line {design.element('h1').line}." in sent
    assert all(part in sent for part in ("<h1>Shop</h1>", "Computed:", "data:image/png", looking_at))
    with pytest.raises(ConflictError, match="already been sent"):
        session.call("resend", {"turn": failed.id})
    assert not list(design.chat.stored.folder.glob("*.request.json"))


def test_try_again_is_refused_if_the_element_is_gone_or_was_never_stored(studio, design, model):
    model.play(refusal())
    with pytest.raises(AgentError):
        design.ask("Remove this", "h1").wait()
    design.element("h1").remove()
    session, [failed] = studio(design.workspace), turns(design)
    with pytest.raises(ConflictError, match="no longer in"):
        session.call("resend", {"turn": failed.id})
    design.chat.stored.forget_request(failed)  # As version 0.1.0 left it.
    with pytest.raises(NotFoundError, match="Only the text"):
        session.call("resend", {"turn": failed.id})
    assert len(model.requests) == 1


def test_held_requests_keep_their_own_element_and_design(studio, ws, design, model_server):
    other, session = ws.create("other"), studio(ws)
    session.call("select", {"pick": pick_heading(design)})
    session.call("send", {"request": "First", "about_selection": True})
    session.call("send", {"request": "Unwanted"})
    session.call("cancel_turn", {"turn": turns(design)[-1].id})
    session.open("other")
    session.call("send", {"request": "Second"})
    assert [(turn.request, turn.status) for turn in turns(Workspace(ws.path)["shop"])] == [("First", "held")]

    model_server.reset()
    model_server.play(say("One"), say("Two"))
    ws.models.connect("compatible", "scripted", model_server.url)
    assert [(turn.request, turn.status) for turn in turns(design) + turns(other)] == [
        ("First", "done"),
        ("Second", "done"),
    ]
    prompts = {text.split()[-1]: text for text in (model_server.last_message("user", index) for index in (0, 1))}
    assert "<h1>Shop</h1>" in prompts["First"]
    assert "(other)" in prompts["Second"]
    assert "Picked element" not in prompts["Second"]
    assert "stopped before it finished" not in json.dumps(model_server.requests)
    model_server.reset()


def test_a_queued_request_outlives_its_kernel(studio, ws, design, model):
    model.play(stalled := say("Thinking about it at some length", hold=0.5), say("Shortened"))
    code = f"""
from design_studio_nb import Workspace
from design_studio_nb.agent.designer.design_agent import ask
design = Workspace({str(ws.path)!r})["shop"]
design.ask("Go")
ask(design, "Shorten this", design.element("h1"), queue=True).wait()"""
    with subprocess.Popen([sys.executable, "-c", code]) as kernel:
        try:
            assert stalled.holding.wait(60)
            eventually(lambda: [turn.status for turn in turns(design)] == ["running", "queued"])
            assert design.chat.running().request == "Go"
        finally:
            kernel.kill()
    queued = turns(design)[1]
    assert "before this request was sent" in queued.error
    studio(ws).call("resend", {"turn": queued.id})
    assert [(turn.request, turn.status) for turn in turns(design)] == [("Go", "failed"), ("Shorten this", "done")]
    assert "<h1>Shop</h1>" in model.last_message("user")


def test_a_retry_and_a_reply_go_to_the_coding_agent_in_the_same_project(studio, ws, design, model, tmp_path):
    (project := tmp_path / "app").mkdir()
    session, agent = studio(ws), tmp_path / "agent.py"
    agent.write_text("raise SystemExit('not signed in')")
    design.coder.connect(f"{Path(sys.executable).as_posix()} {agent.as_posix()}")
    with pytest.raises(AgentError):
        design.coder.ask("Make it green", project=project, about="The PAY button").wait(30)
    retry = {"turn": turns(design)[0].id}
    design.coder.connect(FAULTY_CODER)
    with pytest.raises(AccessError, match="only the notebook's host"):
        studio(ws, "edit").call("resend", retry)
    with pytest.raises(AccessError, match="not chosen"):
        studio(Workspace(shutil.copytree(ws.path, tmp_path / "copy"))).call("resend", retry)

    session.call("resend", retry)
    asked = turns(design)[-1]
    assert (project / "built.txt").read_text().endswith("Make it green\n\nThe PAY button")
    session.call("send_to_coder", {"request": "The darker one", "reply_to": asked.id})
    assert turns(design)[-1].project == str(project)
    assert "was: Make it green\nYou answered: Built by" in (project / "built.txt").read_text()

    design.assets.add_bytes(picture(), "logo.png")
    session.call("send_to_coder", {"request": "look", "images": ["assets/images/logo.png"]})
    assert turns(design)[-1].summary == "['PNG']"
    assert model.requests == []


def test_a_turn_reads_as_undone_exactly_while_its_change_is_gone(design, model):
    design.write("a.txt", LINES)
    model.play(*rewrite("line 4", "four"))
    run = design.ask("Spell it").wait()
    run.undo()
    design.edit("a.txt", "line 0", "zero")
    assert run.info().undone
    run.redo()
    assert design.read("a.txt") == LINES.replace("line 0", "zero").replace("line 4", "four")
    assert not design.chat.turns()[0].undone
    with pytest.raises(ConflictError, match="nothing to redo"):
        run.redo()
    design.edit("a.txt", "four", "four!")
    assert not design.chat.turns()[0].undone

    design.history.undo()
    design.history.undo()
    assert design.chat.turns()[0].undone
    design.edit("a.txt", "line 4", "mine")
    with pytest.raises(ConflictError, match="same lines"):
        run.redo()
    assert design.chat.turns()[0].undone


def test_a_comment_follows_what_became_of_its_turn(studio, design, model):
    design.write("a.txt", LINES)
    first = design.comments.add("h1", "Shorter")
    model.play(refusal(), stalled := say("Which part do you mean?", hold=0.5), *rewrite("line 4", "four"))
    with pytest.raises(AgentError):
        design.comments.send().wait()
    assert (first.state, first.info().sent) == ("open", False)

    run = design.comments.send()
    assert first.state == "working"
    with pytest.raises(NotFoundError):
        design.comments.send([first.id])
    with pytest.raises(ConflictError, match="sent or resolved since"):
        studio(design.workspace).call("resend", {"turn": design.chat.turns()[0].turn.id})
    stalled.release.set()
    run.wait()

    second = design.comments.add("h1", "Bolder")
    run = design.comments.send().wait()
    assert "Shorter" not in run.turn.request
    assert [pin.state for pin in Workspace(design.workspace.path)["shop"].comments] == ["answered", "handled"]
    run.undo()
    assert second.state == "open"
