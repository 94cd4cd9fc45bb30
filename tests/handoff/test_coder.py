import subprocess
from types import SimpleNamespace

import psutil
import pytest

from design_studio_nb import AgentError, NotFoundError, UnavailableError
from design_studio_nb.handoff.coder import catalogue, process
from design_studio_nb.handoff.project.project import tracked_project
from design_studio_nb.mcp.tools import Toolbox
from tests.support.coders import FAULTY_CODER
from tests.support.scripted_model import say
from tests.support.sites import make_site
from tests.support.waiting import eventually


@pytest.fixture
def coder(design):
    design.coder.connect(FAULTY_CODER)
    yield design.coder
    process.stop_all()


def test_without_an_agent_it_says_how_to_get_one(design):
    with pytest.raises(UnavailableError, match="No coding agent"):
        design.coder.ask("Go")
    with pytest.raises(UnavailableError, match="not on PATH"):
        design.coder.connect("no-such-agent --acp")


def test_one_process_serves_several_turns_without_jupyters_secrets(coder, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_API_TOKEN", "made-up")
    first, second = coder.ask("One"), coder.ask("Two")
    assert second.wait(30).summary == first.summary
    assert first.summary.endswith("with None")
    process.stop_all()
    eventually(lambda: not psutil.pid_exists(int(first.summary.split()[2])))


def test_a_crashed_or_silent_agent_fails_clearly_and_the_next_turn_works(coder, monkeypatch):
    with pytest.raises(AgentError, match=r"stopped unexpectedly\. out of memory"):
        coder.ask("crash").wait(30)
    coder.ask("Start again").wait(30)
    monkeypatch.setenv("DESIGN_STUDIO_TURN_TIMEOUT", "0.3")
    with pytest.raises(AgentError, match="said nothing"):
        coder.ask("silent").wait(30)
    assert coder.ask("Again").wait(30).status == "done"


def test_a_turn_without_our_tools_says_so_and_the_next_one_starts_the_agent_anew(coder):
    without = coder.ask("Go without tools").wait(30)
    assert "did not load the Studio's tools" in without.turn.items[-1].text
    again = coder.ask("Go").wait(30)
    assert ([item.kind for item in again.turn.items], again.summary != without.summary) == (["text"], True)


def test_only_our_own_folder_is_trusted_for_the_person(coder, tmp_path):
    project = make_site(tmp_path / "app", {"a.txt": ""})
    assert [coder.ask("trust", project=where).wait(30).summary for where in (None, project)] == ["true", "None"]


def test_a_windows_command_keeps_its_backslashes_and_runs_the_shim_that_was_found(monkeypatch):
    monkeypatch.setattr("design_studio_nb.environment.sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(catalogue.shutil, "which", lambda name: f"/npm/{name}.cmd")
    command = catalogue.resolve(r'agent --config C:\me\#a.json "C:\My files\b"').command
    assert command == ("/npm/agent.cmd", "--config", r"C:\me\#a.json", r"C:\My files\b")


def edit_in_a_turn(design, heading):
    run = design.coder.ask("ask")
    eventually(lambda: run.permission)
    change = {"design": "shop", "path": "html/index.html", "old": "<h1>", "new": f"<h1>{heading}"}
    (tools := Toolbox(design.workspace)).call("read_file", {"design": "shop", "path": change["path"]})
    tools.call("edit_file", change)
    run.answer("allow")
    return run


def test_a_verification_can_be_cancelled_and_a_skipped_one_is_mentioned(design, coder, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    model.play(stall := say("GOOD", silent=True))
    run = edit_in_a_turn(design, "Tea")
    assert stall.holding.wait(60)
    run.cancel()
    run.cancel()
    assert (run.wait(20).status, run.files, list(design.reviews)) == ("cancelled", ["html/index.html"], [])
    assert run.turn.items[-1].text == "The change could not be verified. It was cancelled."
    monkeypatch.setenv("DESIGN_STUDIO_AUTO_VERIFY", "false")
    assert "not verified, because the auto_verify" in edit_in_a_turn(design, "Cake").wait(30).turn.items[-1].text
    monkeypatch.delenv("DESIGN_STUDIO_AUTO_VERIFY")
    monkeypatch.delenv("DESIGN_STUDIO_MODEL")
    assert "not verified, because no model" in edit_in_a_turn(design, "Jam").wait(30).turn.items[-1].text


def test_a_permission_request_waits_for_the_person_and_cancelling_withdraws_it(coder):
    run = coder.ask("ask")
    assert eventually(lambda: run.permission).detail == "command: make"
    run.answer("reject")
    assert run.wait(30).summary == "reject"
    run = coder.ask("ask")
    permission = eventually(lambda: run.permission)
    run.cancel()
    assert (run.wait(30).status, permission.chosen) == ("cancelled", "")


@pytest.mark.parametrize("is_repository", [True, False])
def test_implementing_works_in_the_confirmed_target_and_leaves_its_git_state_alone(
    design, coder, tmp_path, is_repository
):
    target = make_site(tmp_path / "app", {".gitignore": "dist/\n", "dist/a.js": "", "src/main.js": ""})
    if is_repository:
        subprocess.run(["git", "init", "-q", target], check=True)
    git_files = {path: path.read_bytes() for path in target.glob(".git/**/*") if path.is_file()}
    bundle = design.freeze(target).bundle
    coder.implement().wait(30)
    assert str(bundle) in (target / "built.txt").read_text()
    folder = tracked_project(target)
    head = folder.sync()
    assert sorted(folder.listing(head)) == [".gitignore", "built.txt", "src/main.js"]
    assert list(folder.repository.changes(folder.journal.before(head).tree, head.tree)) == ["built.txt"]
    assert git_files == {path: path.read_bytes() for path in target.glob(".git/**/*") if path.is_file()}


def test_a_target_that_a_clone_supplies_is_never_used(ws, design, coder, tmp_path):
    design.freeze()
    design.update_record(freeze=design.record.freeze.model_copy(update={"target": str(tmp_path)}))
    coder.implement().wait(30)
    assert [path.parent for path in tmp_path.rglob("built.txt")] == [ws.path]


def test_a_target_that_is_gone_is_not_made_again(design, coder, tmp_path):
    (target := tmp_path / "app").mkdir()
    design.freeze(target)
    target.rmdir()
    with pytest.raises(NotFoundError, match="is gone"):
        coder.ask("Go on")
    assert not target.exists()


def test_a_cancelled_turn_in_a_project_can_be_undone_at_once(coder, tmp_path):
    target = make_site(tmp_path / "app", {"a.txt": "before"})
    run = coder.ask("ask", project=target)
    eventually(lambda: run.permission)
    (target / "a.txt").write_text("during")
    run.cancel()
    run.undo(keep=[])
    assert (target / "a.txt").read_text() == "before"
