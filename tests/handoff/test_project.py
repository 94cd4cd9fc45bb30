import subprocess
import sys
import zipfile

import pytest

from design_studio_nb import ConflictError, InvalidInputError, NotFoundError, settings
from design_studio_nb.agent.chat.turn import ToolUse, Turn
from design_studio_nb.agent.models.providers import PROVIDERS
from design_studio_nb.core.session.session import Session
from design_studio_nb.editing.changes.changes import Changes
from design_studio_nb.handoff.project.project import ProjectFolder, tracked_project
from design_studio_nb.handoff.terminal import command_run
from design_studio_nb.session_parts import SESSION_PARTS
from design_studio_nb.store.folder import Folder
from design_studio_nb.store.paths import included
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site
from tests.support.terminals import at_prompt
from tests.support.waiting import eventually


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    files = {".gitignore": ".env\ndist/\n", ".env": "KEY=made-up-0123456789\n", "notes.md": "a\n", "dist/kept.js": "1"}
    return make_site(tmp_path / "app", files | {".github/ci.yml": "on: push\n", "dist/built.js": "1"})


@pytest.fixture
def session(ws, design):
    made = Session(ws, "host", lambda _: None, SESSION_PARTS)
    made.open(design.slug)
    yield made
    made.close()


def test_a_project_is_what_git_tracks_or_would_track_without_secrets(app):
    make_site(app, {"tls/server.pem": "x", ".env.example": "KEY=", "dist/own/.gitignore": "b\n", "dist/own/b": ""})
    subprocess.run(["git", "init", "-q", app], check=True)
    subprocess.run(["git", "-C", app, "add", "-f", "dist/kept.js", ".env"], check=True)
    expected = [".env.example", ".github/ci.yml", ".gitignore", "dist/kept.js", "notes.md"]
    assert sorted(tracked_project(app).scan()) == expected
    assert sorted(tracked_project(app / "dist/own").scan()) == [".gitignore"]


def test_a_home_folder_as_the_project_keeps_its_dot_files_out(app, monkeypatch):
    make_site(app, {"shop/.eslintrc": ""})
    monkeypatch.setenv("HOME", str(app))
    assert sorted(tracked_project(app).scan()) == ["notes.md", "shop/.eslintrc"]


def test_dot_files_that_an_older_history_lacks_are_not_offered_for_undo(app):
    new = ProjectFolder(app)
    Folder(app, new.repository, new.journal.ref, lambda path: included(path) and new.tracks(path), lambda: None).sync()
    (new.repository.path.parent / "observed").rmdir()
    assert len(Changes.on(ProjectFolder(app))) == 0


@pytest.mark.parametrize("rules", ["", "dist/\nnotes.md\n.github/\n"])
def test_undo_leaves_the_files_that_a_turns_ignore_rules_reveal_or_hide(app, rules):
    folder, turn = ProjectFolder(app), Turn("Scaffold")
    with folder.observing(turn):
        make_site(app, {".gitignore": rules, "made.txt": "x"})
    assert [file.path for file in folder.changed_in(turn)] == [".gitignore", "made.txt"]
    Changes.on(folder).revert_turn(turn.id)
    assert [(app / name).exists() for name in ("dist/built.js", "notes.md", "made.txt")] == [True, True, False]
    assert len(Changes.on(folder)) == 0


def test_undo_leaves_revealed_files_also_if_the_kernel_died_in_the_turn(app):
    turn = Turn("Scaffold")
    code = f"""import os, pathlib, types
from design_studio_nb.handoff.project.project import ProjectFolder
with ProjectFolder(app := pathlib.Path({str(app)!r})).observing(types.SimpleNamespace(id={turn.id!r}, request="")):
    (app / ".gitignore").write_text("")
    os._exit(0)"""
    subprocess.run([sys.executable, "-c", code], check=True)
    folder = ProjectFolder(app)
    assert [file.path for file in folder.changed_in(turn)] == [".gitignore"]
    Changes.on(folder).revert_turn(turn.id)
    assert (app / "dist/built.js").exists()


def test_a_script_that_comes_back_can_still_be_executed(app):
    (script := make_site(app, {"gradlew": "#!/bin/sh\n"}) / "gradlew").chmod(0o744)
    folder, turn = ProjectFolder(app), Turn("Tidy")
    with folder.observing(turn):
        script.unlink()
        (app / "notes.md").unlink()
    Changes.on(folder).revert_turn(turn.id)
    assert [file.stat().st_mode & 0o111 for file in (script, app / "notes.md")] == [0o100, 0]
    script.chmod(0o755)
    folder.write({"gradlew": None}, "Deleted")
    folder.write({"gradlew": b"#!/bin/sh\n"}, "Brought back")
    assert script.stat().st_mode & 0o111 == 0o111


def test_undo_spares_the_persons_edits_and_names_secrets_without_keeping_them(design, terminal, app, model, home):
    settings.update(approve_edits=False)
    model.play(
        calls(call("edit_file", path=".github/ci.yml", old="push", new="pull"), call("list_files", folder=".github")),
        calls(call("run_command", command="cat .env; echo B=2 >> .env; echo x > made.txt; exit 2")),
        say("Built."),
    )
    design.freeze(app, "Keep the header")
    run = design.coder.implement()
    eventually(lambda: run.permission, 60)
    (app / "notes.md").write_text("mine\n")
    run.answer("run")
    assert run.wait(30).files == [".env", ".github/ci.yml", "made.txt"]
    assert [item.status for item in run.turn.items if item.kind == "tool"] == ["done", "done", "failed"]
    assert run.turn.items[-1].text.endswith("cannot be reviewed or undone: .env.")
    assert "Keep the header" in model.last_message("user")
    assert "made-up" not in repr((model.requests, run.turn))
    folder = tracked_project(app)
    assert not any(b"made-up" in folder.repository.git[oid].read_raw() for oid in folder.repository.git)
    assert [(turn.author, turn.unsure) for turn in Changes.on(folder).turns()] == [
        ("agent", ["made.txt"]),
        ("outside", []),
    ]

    def state():
        return (app / ".github/ci.yml").read_text(), (app / "made.txt").exists(), (app / "notes.md").read_text()

    with pytest.raises(ConflictError, match=r"may be yours: made.txt\. "):
        run.undo()
    with pytest.raises(InvalidInputError, match=r"maid\.txt holds no edit"):
        run.undo(keep=["maid.txt"])
    assert state() == ("on: pull\n", True, "mine\n")
    run.undo(keep=[])
    assert state() == ("on: push\n", False, "mine\n")
    run.redo()
    assert state() == ("on: pull\n", True, "mine\n")
    with pytest.raises(ConflictError, match="nothing to redo"):
        run.redo()
    run.undo(keep=["made.txt"])
    assert state() == ("on: push\n", True, "mine\n")


def test_another_kernel_answers_and_cancels_a_turn_and_lists_what_a_killed_one_wrote(ws, design, app, model, home):
    settings.update(approve_edits=False)
    design.freeze(app)
    model.play(
        calls(call("run_command", command="touch one")),
        calls(call("run_command", command="touch two")),
        calls(call("write_file", path="three", content="3"), call("run_command", command="touch .env four; sleep 9")),
    )
    script = "import os, sys, design_studio_nb as d; os.environ['HOME'] = sys.argv[2]\n"
    script += "coder = d.Workspace(sys.argv[1])['shop'].coder; coder.implement().wait(); coder.ask('Go on').wait()"
    kernel = subprocess.Popen([sys.executable, "-c", script, ws.path, home])

    def asked(command):
        turns = [item.turn for item in design.chat.turns()]
        items = ((turn.id, item) for turn in turns for item in turn.items if item.kind == "permission")
        return next(((turn, item.id) for turn, item in items if command in item.detail), None)

    try:
        design.chat.answer(*eventually(lambda: asked("one"), 90), "run")
        design.chat.cancel(eventually(lambda: asked("two"), 60)[0])
        design.chat.answer(*eventually(lambda: asked("four"), 60), "run")
        eventually((app / "four").exists, 60)
    finally:
        kernel.kill()
        kernel.wait()
    for later in ("a.pem", "b.pem"):
        turns = [(item.turn.status, [file.path for file in item.turn.files]) for item in design.chat.turns()]
        assert turns == [("cancelled", ["one"]), ("failed", [".env", "four", "three"])]
        (app / later).touch()
    (app / "notes.md").write_text("later")
    assert Changes.on(tracked_project(app))[0].author == "outside"


def test_an_apps_project_is_reached_after_a_reload_and_stays_out_of_the_design_agents_mind(ws, design, app, model):
    settings.update(approve_edits=False, repair_rounds=0)
    model.play(calls(call("write_file", path="Till.kt", content="x")), say("See Till.kt."), say("Warmer."))
    turn = design.coder.ask("Fix the till", project=app).wait(30).turn
    session = Session(ws, "host", lambda _: None, SESSION_PARTS)
    session.open(design.slug)
    for arguments in ({}, {"turn": turn.id}):
        session.call("show_project", {"shown": False})
        assert session.call("changes", {}) == []
        session.call("show_project", {"shown": True, **arguments})
        assert "Till.kt" in repr(session.call("changes", {}))
    design.ask("Make it warmer").wait(30)
    assert session.call("changes", {}) == []
    assert not any(word in repr(model.requests[-1]) for word in ("Till.kt", "the till"))
    turn.project = str(app.parent)
    design.chat.stored.save(turn)
    with pytest.raises(NotFoundError, match="not chosen"):
        session.call("show_project", {"shown": True, "turn": turn.id})
    session.close()


def test_freezing_again_renews_the_bundle_and_praise_reaches_the_implementing_agent(design, session, app, model):
    (design.path / "css/same.css").symlink_to("style.css")
    (design.path / "css/gone.css").symlink_to("nothing.css")
    design.freeze(app, "First")
    design.thaw()
    frozen = design.freeze(app, "Second")
    assert "Second" in (frozen.bundle / "bundle.json").read_text()
    assert "css/gone.css was left out" in frozen.lacks[0]
    with zipfile.ZipFile(frozen.bundle / "design.zip") as archive:
        assert archive.read("css/same.css") == design.read_bytes("css/style.css")
    (design.path / "css/gone.css").unlink()
    assert "gone.css" not in str(design.freeze().lacks)
    model.play(say("Going on."))
    session.call("send_to_coder", {"request": "Yes, looks good"})
    eventually(lambda: [item.turn.summary for item in design.chat.turns() if item.turn.status == "done"])
    assert model.last_message("user").endswith("Yes, looks good")


def test_an_agents_command_gets_no_provider_key_and_does_not_wait_for_ever_for_a_server(terminal, monkeypatch):
    settings.update(approve_commands=False)
    names = [name for provider in PROVIDERS.values() for name in provider.variables]
    for name in (*names, "SHOP_PORT"):
        monkeypatch.setenv(name, "made-up")
    assert terminal.run("env | grep =made-up").wait(30).output == "SHOP_PORT=made-up\n"
    monkeypatch.setattr(command_run, "BUSY_SECONDS", 0.2)
    terminal.type("sleep 99\r")
    eventually(lambda: not at_prompt(terminal))
    terminal.hand_back()
    done = terminal.run("true").wait(30)
    assert not done.executed
    assert "such as a dev server" in done.note


def test_activity_files_a_coding_agents_edit_under_the_folder_of_its_turn(design):
    activity = design.activity
    for in_project in (False, True):
        items = [ToolUse("1", "edit_file", "a.css", status="done")]
        design.chat.updated.emit(Turn("Go", status="running", items=items, by_coder=True, in_project=in_project))
    assert [event.in_project for event in activity if event.source == "tool"] == [False, True]
