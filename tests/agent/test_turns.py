import asyncio
import json
import subprocess
import sys

import pytest

from design_studio_nb import AgentError, ConflictError, UnavailableError
from tests.support.scripted_model import Reply, call, calls, say

LINES = "".join(f"line {number}\n" for number in range(200))


def edit(old, new, path="a.txt"):
    return calls(call("edit_file", path=path, old=old, new=new))


@pytest.fixture
def design(design):
    design.write("a.txt", LINES)
    return design


def test_a_turn_is_one_step_with_its_files_summary_and_usage(design, model):
    model.play(edit("line 7\n", "seven\n"), calls(call("write_file", path="b.txt", content="b")), say("Did both."))

    async def ask():
        return await design.ask("Two things")

    run = asyncio.run(ask())
    assert (run.summary, run.files) == ("Did both.", ["a.txt", "b.txt"])
    assert (run.usage.requests, run.usage.input_tokens, run.usage.cost) == (3, 3000, None)
    assert (design.history[0].author, design.history[0].label) == ("agent", "Two things")
    assert len(design.history) == 3
    offered = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert {"list_files", "read_file", "write_file", "edit_file"} <= offered
    assert not offered & {"write", "delete", "purge", "adopt", "restore", "thaw"}


def test_undoing_a_turn_keeps_later_edits_and_a_conflict_changes_nothing(design, model):
    model.play(edit("line 7\n", "seven\n"), say("1"), edit("line 90\n", "ninety\n"), say("2"))
    first = design.ask("One").wait()
    design.edit("a.txt", "line 50\n", "by hand\n")
    second = design.ask("Two").wait()
    assert "changed since your last turn, by an edit or an undo: a.txt" in model.last_message("user")
    first.undo()
    assert design.read("a.txt") == LINES.replace("line 50\n", "by hand\n").replace("line 90\n", "ninety\n")
    stamp = design.edit("a.txt", "ninety", "mine").stamp
    with pytest.raises(ConflictError, match=r"same lines of a\.txt"):
        second.undo()
    assert design.stamp == stamp


def test_a_write_over_a_file_that_changed_since_it_was_read_is_refused(design, model):
    def after_a_hand_edit(_):
        (design.path / "a.txt").write_text("by hand")
        return calls(call("write_file", path="a.txt", content=LINES + "more"))

    model.play(calls(call("read_file", path="a.txt")), after_a_hand_edit, say("Could not."))
    assert design.ask("Add").wait().files == []
    assert "changed since it was read" in model.last_message("tool")
    assert design.read("a.txt") == "by hand"


@pytest.mark.parametrize(
    ("made", "told"),
    [
        (call("write_file", path="a.txt", content="line 0\n/* ... rest unchanged ... */"), "would be lost"),
        (call("write_file", path="unread.txt", content="x"), "have not read it"),
        (call("edit_file", path="a.txt", old="line 1", new="x"), "more than once"),
        (call("write_file", path="../other/x", content="x"), "leaves the design"),
        (call("read_file", path=".env"), "excluded"),
        (call("write_file", path="_studio/design.json", content="{}"), "belongs to the Studio"),
        (call("edit_file", path="a.txt"), "old: Field required"),
    ],
)
def test_a_bad_tool_call_is_refused_and_the_model_is_told_why(design, model, made, told):
    stamp = design.write("unread.txt", "keep").stamp
    model.play(calls(call("read_file", path="a.txt")), calls(made), say("Sorry."))
    design.ask("Try").wait()
    assert told in model.last_message("tool")
    assert design.stamp == stamp


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (calls(call("write_file", path="b.txt", content="half"), finish=None), "cut"),
        (calls(call("write_file", path="b.txt", content="half"), finish="length"), "output limit"),
        (Reply("no", status=401), "wants a key"),
    ],
)
def test_a_failed_turn_leaves_whole_files_and_can_be_undone(design, model, reply, reason):
    model.play(edit("line 7\n", "seven\n"), reply)
    run = design.ask("Go")
    with pytest.raises(AgentError, match=reason):
        run.wait()
    assert run.files == ["a.txt"]
    run.undo()
    assert design.read("a.txt") == LINES


def test_one_turn_runs_at_a_time_across_processes_and_can_be_cancelled(ws, design, model):
    stalled = say("Thinking about it at some length", hold=0.5)
    model.play(edit("line 7\n", "seven\n"), stalled)
    run = design.ask("Go")
    assert stalled.holding.wait(60)
    with pytest.raises(ConflictError, match="already working"):
        design.ask("Too")
    code = f"from design_studio_nb import Workspace; Workspace({str(ws.path)!r})['shop'].ask('Too')"
    assert "ConflictError" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    with pytest.raises(TimeoutError):
        run.wait(0.01)
    run.cancel()
    assert run.wait(10).status == "cancelled"
    run.undo()
    assert design.read("a.txt") == LINES


def test_a_silent_model_times_out(design, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_TURN_TIMEOUT", "0.5")
    model.play(say("Never finished at all", hold=0))
    with pytest.raises(AgentError, match=r"stopped after 0\.5 s"):
        design.ask("Go").wait(30)


def test_a_turn_whose_kernel_died_shows_as_stopped_and_can_be_undone(ws, design, model):
    stalled = say("Thinking about it at some length", hold=0.5)
    model.play(edit("line 7\n", "seven\n"), stalled)
    code = f"from design_studio_nb import Workspace; Workspace({str(ws.path)!r})['shop'].ask('Go').wait()"
    with subprocess.Popen([sys.executable, "-c", code]) as kernel:
        assert stalled.holding.wait(60)
        assert design.chat.turns()[0].turn.status == "running"
        kernel.kill()
    [item] = design.chat.turns()
    assert "kernel stopped" in item.turn.error
    assert item.turn.kernel_stopped
    assert (item.turn.items[-1].name, item.turn.items[-1].status) == ("edit_file", "done")
    assert item.turn.usage.requests == 1
    design.chat.undo(item.turn.id)
    assert design.read("a.txt") == LINES


def test_a_long_conversation_is_trimmed_to_fit(design, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_CONTEXT_TOKENS", "4000")
    for number in range(12):
        model.play(say(f"Answer {number} " + "x" * 900))
        design.ask(f"Question {number}").wait()
    sent = json.dumps(model.requests[-1]["messages"][1:])
    assert ("Answer 10" in sent, "Question 0" in sent) == (True, False)
    assert len(sent) < 4000 * 3


def test_a_picked_request_carries_the_element_and_does_not_grow_with_the_page(adopt, model):
    for count in (100, 1000):
        page = "<link rel=stylesheet href=a.css><h1>Title</h1>" + "<p>Filler text</p>\n" * count
        design = adopt({"index.html": page, "a.css": "p{top:0}\n" * count + "h1{color:red}"}, f"s{count}")
        model.play(edit("color:red", "color:blue", "a.css"), say("Done."))
        assert design.ask("Blue", element=design.element("h1")).wait().files == ["a.css"]
    small, large = (model.last_message("user", request) for request in (0, 2))
    assert "<h1>Title</h1>" in large
    assert "a.css line 1001 */\nh1{color:red}" in large
    assert len(large) < len(small) + 10


def test_without_a_model_ask_says_how_to_connect_one(design):
    with pytest.raises(UnavailableError, match="DESIGN_STUDIO_MODEL"):
        design.ask("Go")
