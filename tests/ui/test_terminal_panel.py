"""The turn-taking rules, in a browser, on a real PTY."""

import re
import time

import pytest
from playwright.sync_api import expect

from design_studio_nb import settings
from design_studio_nb.handoff.terminal import console
from tests.support.scripted_model import call, calls, say
from tests.support.terminals import at_prompt


class Panel:
    def __init__(self, studio_page):
        self.studio_page = studio_page
        studio_page.button("Workbench").click()
        studio_page.ui.get_by_role("menuitem", name="Terminal").click()
        self.ui = studio_page.ui.get_by_role("region", name="Terminal")
        self.rows, self.driver = self.ui.locator(".xterm-rows"), self.ui.locator(".terminal-driver")
        self.question = self.ui.get_by_role("group", name="Command approval")
        expect(self.rows).to_contain_text(re.compile(r"[$#]"))

    def type(self, text):
        self.ui.get_by_role("textbox", name="Terminal input").focus()
        self.studio_page.page.keyboard.type(text)

    def click(self, name):
        self.ui.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def panel(studio_page, design, terminal):
    yield Panel(studio_page.show(design))
    assert studio_page.errors == []


def test_approval_takeover_preemption_and_handing_back(panel, studio_page, terminal, ws):
    expect(panel.driver).to_have_text("Nobody is driving")
    declined = terminal.run("touch declined")
    expect(panel.driver).to_have_text("The agent is driving")
    panel.click("Decline")
    assert declined.wait(20).outcome == "declined"

    asking, queued = terminal.run("touch '<b>asking'"), terminal.run("touch queued")
    expect(panel.question).to_contain_text("touch '<b>asking'")
    panel.type("touch half-typed")
    expect(panel.driver).to_have_text("You are driving")
    expect(panel.question).to_have_count(0)
    for command_run in (asking, queued):
        assert command_run.wait(20).report().startswith("Never executed (preempted)")

    waiting = terminal.run("touch ran; read -p 'Name? ' name; echo \"Hello $name\"")
    expect(panel.ui).to_contain_text("The agent is waiting to run touch ran")
    panel.type("-more")
    expect(panel.rows).to_contain_text("half-typed-more")
    assert (waiting.command.outcome, terminal.state.question) == (None, None)
    panel.click("Hand back")
    expect(panel.question).to_be_visible()
    assert studio_page.looks("terminal") == []
    panel.click("Run")
    studio_page.eventually(lambda: "Name?" in waiting.command.output)
    panel.type("Ada\n")
    assert "Hello Ada" in waiting.wait(20).output
    assert "took over" in waiting.command.note
    expect(panel.driver).to_have_text("You are driving")
    assert sorted(path.name for path in ws.path.iterdir()) == ["design-studio", "ran"]


def test_the_agent_gets_an_untouched_prompt_back_but_never_a_running_program(panel, studio_page, terminal, monkeypatch):
    assert console.IDLE_SECONDS == 60
    settings.update(approve_commands=False)
    panel.type("read -p 'wait''ing'\n")
    expect(panel.rows).to_contain_text("waiting")
    monkeypatch.setattr(console, "IDLE_SECONDS", 0.5)
    command_run, since = terminal.run("echo mine"), time.monotonic()
    studio_page.eventually(lambda: time.monotonic() - since > 1.2)
    assert (command_run.command.executed, terminal.state.driver) == (False, "person")
    touched = time.monotonic()
    panel.type("\n")
    assert command_run.wait(20).output == "mine\n"
    assert time.monotonic() - touched >= 0.5
    expect(panel.driver).to_have_text("Nobody is driving")

    # The browser's answer to a program is not the person typing.
    asked = terminal.run(r"stty -echo; printf '\033[6n'; read -d R; stty echo").wait(20)
    assert (asked.status, asked.note, terminal.state.driver) == (0, "", "nobody")


def test_buttons_interrupt_and_end_and_a_flood_is_paced(panel, studio_page, terminal):
    settings.update(approve_commands=False)
    command_run = terminal.run("echo begun; sleep 99")
    studio_page.eventually(lambda: command_run.command.output)
    panel.click("Interrupt the command")
    assert command_run.wait(20).status == 130
    panel.click("Hand back")

    sent, send = [], studio_page.studio.send
    studio_page.studio.send = lambda message: (sent.append(message), send(message))
    command_run, since = terminal.run("trap '' INT; yes flooding-the-terminal-with-one-long-line"), time.monotonic()
    studio_page.eventually(lambda: any(message.get("event", {}).get("skipped") for message in sent) or len(sent) > 60)
    panel.click("End the command's process group")
    assert command_run.wait(20).status == 137
    assert len(sent) / (time.monotonic() - since) < 40
    panel.type("echo $((6 * 7)); exit\n")
    expect(panel.rows).to_contain_text("42")
    panel.click("Start again")
    studio_page.eventually(lambda: at_prompt(terminal))


def test_our_agent_implements_and_hears_of_shared_commands(panel, studio_page, design, terminal, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    panel.ui.get_by_role("checkbox", name="Share my commands").check()
    panel.type("echo shared-$((1 + 1)); false\n")
    expect(panel.rows).to_contain_text("shared-2")
    panel.click("Hand back")
    model.play(calls(call("run_command", command="echo built-$?")), say("Built."), say("Went on."))
    design.freeze()
    studio_page.studio._session.send_state()
    run = design.coder.implement()
    studio_page.ui.get_by_role("group", name="Permission request").get_by_role("button", name="Run").click(
        timeout=60_000
    )
    assert run.wait(30).summary == "Built."
    assert "$ echo shared-$((1 + 1)); false\nshared-2\n[exit status 1]" in model.last_message("user")
    assert model.last_message("tool") == "Exit status 0.\nbuilt-0"
    studio_page.ui.get_by_role("region", name="Chat").get_by_role("textbox").press_sequentially("Go on\n")
    expect(studio_page.ui).to_contain_text("Went on.")


def test_a_flood_in_jupyter_trips_no_rate_limit(notebook):
    notebook.open(
        "import os; os.environ['HOME'] = os.getcwd()\nfrom design_studio_nb import Studio\nstudio = Studio('a')\nstudio"
    )
    expect(notebook.preview.locator("body")).to_be_attached(timeout=60_000)
    panel = Panel(notebook)
    panel.type("timeout 4 yes; echo over-$?; sleep 99\n")
    expect(panel.rows).to_contain_text("over-124")
    notebook.page.keyboard.press("Control+c")
    panel.type("echo status-$?\n")
    expect(panel.rows).to_contain_text("status-130")
    expect(notebook.page.get_by_text("rate exceeded")).to_have_count(0)
    assert notebook.page.locator(".jp-Cell").count() == 1
    notebook.button("Maximise").click()
    expect(notebook.ui.get_by_role("tab", name="Terminal")).to_be_visible()
    expect(panel.rows).to_contain_text("status-130")
    notebook.screenshot("terminal-in-lab")
