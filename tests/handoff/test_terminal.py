import signal
from pathlib import Path

import psutil
import pytest

from design_studio_nb import InvalidInputError, UnavailableError, settings
from design_studio_nb.core.session.session import Session
from design_studio_nb.handoff.coder import process
from design_studio_nb.handoff.project.project import tracked_project
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.coders import FAULTY_CODER
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site
from tests.support.terminals import at_prompt
from tests.support.waiting import eventually


@pytest.fixture
def unasked():
    settings.update(approve_commands=False)


@pytest.fixture
def target(design, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    folder = make_site(tmp_path / "app", {"src/main.js": "let a = 1;\r\n", ".env": "KEY=made-up"})
    design.freeze(folder)
    return folder


def test_only_a_host_in_the_studio_is_offered_the_terminal():
    offered = {(entry.access, *entry.via) for name, entry in table().items() if name.startswith("terminal_")}
    assert offered == {("host", "widget")}


def test_a_command_runs_whole_on_a_pty_and_cannot_disturb_the_shell(terminal, unasked, home, ws, monkeypatch):
    monkeypatch.setenv("JUPYTER_TOKEN", "made-up")
    (home / ".bashrc").write_text("alias echo=false; set -o vi; export MINE=yes\n")
    script = "test -t 0 && echo '世界!!' $MINE$JUPYTER_TOKEN\n\tprintf '1%%\\r\\033[1m9%%\\n'; pwd; cd /; exit 3"
    done = terminal.run(script).wait(30)
    assert (done.outcome, done.status, done.output) == ("finished", 3, f"世界!! yes\n9%\n{ws.path}\n")
    assert terminal.run("pwd").wait(30).output == f"{ws.path}\n"
    assert "__studio" not in terminal.output
    with pytest.raises(InvalidInputError, match="empty"):
        terminal.run(" ")


def test_the_guard_refuses_before_approval_and_without_a_shell(terminal, unasked):
    done = terminal.run("true | sh").wait(30)
    assert (done.outcome, done.executed, terminal.state.alive) == ("refused", False, False)


def test_a_command_past_its_time_loses_its_whole_process_group(terminal, unasked):
    command_run = terminal.run("sleep 99 & echo $!; wait", timeout=1)
    assert command_run.wait(30).outcome == "stopped"
    child = int(command_run.command.output.split()[0])
    eventually(lambda: not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie")


def test_interrupting_works_although_an_idle_kernel_ignores_sigint(terminal, unasked):
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        command_run = terminal.run("echo begun; sleep 99")
        eventually(lambda: "begun" in command_run.command.output)
    finally:
        signal.signal(signal.SIGINT, before)
    terminal.interrupt()
    assert command_run.wait(30).status == 130


def test_a_shell_that_ends_is_reported_and_replaced(terminal, unasked):
    command_run = terminal.run("echo begun; sleep 99")
    eventually(lambda: "begun" in command_run.command.output)
    terminal.close()
    assert (command_run.wait(30).outcome, command_run.command.note) == ("stopped", "The shell ended.")
    assert terminal.run("echo again").wait(30).output == "again\n"


@pytest.mark.parametrize(
    "startup", ["", "PROMPT_COMMAND='history -s from-another-shell-$((++n))'", "PROMPT_COMMAND='HISTCONTROL='"]
)
def test_only_commands_typed_while_sharing_are_shared_and_not_private_ones(terminal, startup):
    (Path.home() / ".bashrc").write_text(startup)

    def enter(line):
        prompts = terminal.console.prompts
        terminal.type(f"{line}\r")
        eventually(lambda: terminal.console.prompts > prompts)

    terminal.console.start()
    eventually(lambda: at_prompt(terminal))
    enter("echo before")
    terminal.share()
    for line in ("seq 100; false", " echo private", ""):
        enter(line)
    told = terminal.take_shared().split("\n")[1:]
    assert told == ["$ seq 100; false", *map(str, range(81, 101)), "[exit status 1]"]
    assert terminal.take_shared() == ""


def test_a_program_gets_a_key_from_the_environment_and_an_agent_is_not_told_it(terminal, unasked, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "made-up-0123456789")
    done = terminal.run("env | grep ^SHOP_").wait(30)
    assert done.output.strip() == "SHOP_API_KEY=[hidden: SHOP_API_KEY]"
    assert "made-up-0123456789" in terminal.output


def test_an_agent_is_not_told_a_key_that_only_the_shell_exports(terminal, unasked, home):
    (home / ".bashrc").write_text("export SHOP_TOKEN=made-up-0123456789 shop_key=$'made-up first\\nmade-up second'\n")
    done = terminal.run("printenv SHOP_TOKEN shop_key").wait(30)
    assert done.output.strip() == "[hidden: SHOP_TOKEN]\n[hidden: shop_key]"
    terminal.share()
    terminal.type("export TILL_SECRET=made-up-9876543210; echo $TILL_SECRET\r")
    told = eventually(terminal.take_shared)
    assert "made-up" not in told
    assert told.count("[hidden: TILL_SECRET]") == 2
    assert terminal.output.count("made-up-0123456789") == 1


def test_an_acp_agent_gets_it_as_its_terminal(design, terminal, target):
    design.coder.connect(FAULTY_CODER)
    try:
        run = design.coder.ask("shell")
        eventually(lambda: run.permission)
        terminal.type("l")
        assert run.wait(30).summary.startswith("126: Never executed (preempted)")
        assert not (target / "ran").exists()
        terminal.hand_back()
        run = design.coder.ask("shell")
        assert eventually(lambda: run.permission).detail.startswith("export WORD='a b'\nsh -c")
        run.answer("run")
        assert run.wait(30).summary == "3: é a b"
        assert (target / "ran").exists()
    finally:
        process.stop_all()


def test_without_a_coding_agent_our_own_implements_the_design(design, terminal, target, model):
    stamp = design.stamp
    model.play(
        calls(call("read_design", path="html/index.html"), call("list_files"), call("read_file", path=".env")),
        calls(call("write_file", path="../out.txt", content="x"), call("write_file", path="no.txt", content="x")),
        calls(call("write_file", path="src/page.html", content="<h1>Shop</h1>")),
        calls(call("edit_file", path="src/main.js", old="1;\n", new="2;\n"), call("run_command", timeout="soon")),
        calls(call("run_command", command="cp src/page.html built.html && cat built.html")),
        say("Built it."),
    )
    run = design.coder.implement()
    for title, choice in (("Change no.txt", "no"), ("Change src/page.html", "turn"), ("Run a command", "run")):
        assert eventually(lambda: run.permission, 60).title.startswith(title)
        run.answer(choice)
    assert run.wait(30).summary == "Built it."
    results = [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]
    expected = ["<title>Shop", "src/main.js", "a file of secrets", "outside the project", "declined", "Wrote", "Edited"]
    expected += ["run_command is not valid", "Exit status 0.\n<h1>Shop</h1>"]
    assert [(part, got) for part, got in zip(expected, results, strict=True) if part not in got] == []
    assert "software engineer" in model.requests[0]["messages"][0]["content"]
    assert (target / "src/main.js").read_bytes() == b"let a = 2;\r\n"
    folder = tracked_project(target)
    assert sorted(folder.listing(folder.journal.head())) == ["built.html", "src/main.js", "src/page.html"]
    assert design.stamp == stamp


@pytest.mark.parametrize(("access", "sees"), [("host", True), ("edit", False)])
def test_only_a_host_sees_a_turn_in_the_target(ws, design, target, model, access, sees):
    events = []
    session = Session(ws, access, events.append, SESSION_PARTS)
    session.open(design.slug)
    model.play(say("The till is in src/till.js."))
    design.coder.implement().wait(30)
    assert ("till.js" in repr(events)) == sees
    session.call("hello", {})
    for seen in (events, session.call("turns", {}), session.call("conversations", {})):
        assert ("till.js" in repr(seen)) == sees
    session.close()


def test_cancelling_our_agents_turn_ends_its_command(design, terminal, target, model, unasked):
    model.play(calls(call("run_command", command="echo be$?gun; sleep 99")))
    run = design.coder.implement()
    eventually(lambda: "be0gun" in terminal.output, 60)
    run.cancel()
    assert run.wait(30).status == "cancelled"
    eventually(lambda: at_prompt(terminal) and terminal.state.driver == "nobody")


def test_with_neither_agent_nor_model_it_says_so(design, target):
    with pytest.raises(UnavailableError, match=r"No coding agent.*No model"):
        design.coder.implement()
