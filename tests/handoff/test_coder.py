import subprocess

import psutil
import pytest

from design_studio_nb import AgentError, NotFoundError, UnavailableError
from design_studio_nb.handoff.coder import process
from design_studio_nb.handoff.project.project import tracked_project
from tests.support.coders import FAULTY_CODER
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
    run.undo()
    assert (target / "a.txt").read_text() == "before"
