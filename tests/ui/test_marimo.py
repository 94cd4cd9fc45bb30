"""The main job in marimo, which has no Jupyter server and its own way of running widgets."""

import secrets
import sys

import pytest
from playwright.sync_api import expect

from design_studio_nb import Workspace
from tests.support.browser import StudioPage
from tests.support.environment import child_environment
from tests.support.scripted_model import call, calls, say
from tests.support.servers import free_port, running
from tests.ui.test_main_job import PAGE, ask_about

pytestmark = pytest.mark.integration

NOTEBOOK = """import marimo

app = marimo.App(width="full")


@app.cell
def _():
    from design_studio_nb import Studio

    studio = Studio()
    studio
    return
"""


@pytest.fixture
def marimo(browser, tmp_path, home, model):
    (tmp_path / "notebook.py").write_text(NOTEBOOK)
    (home / ".marimo.toml").write_text("[runtime]\nauto_instantiate = true\n")
    port, token = free_port(), secrets.token_hex(16)
    url = f"http://127.0.0.1:{port}/"
    command = [sys.executable, "-m", "marimo", "edit", "notebook.py", "--headless", "--skip-update-check"]
    command += ["--host=127.0.0.1", f"--port={port}", f"--token-password={token}"]
    environment = child_environment(home, HOME=str(home), **model.environment)
    with (
        running(command, url + "health", home / "log", cwd=tmp_path, env=environment),
        browser.new_context(viewport={"width": 1400, "height": 1100}) as context,
    ):
        page = context.new_page()
        page.goto(f"{url}?access_token={token}")
        yield StudioPage(page)


def test_describe_watch_pick_ask_undo_and_reload(marimo, model, tmp_path):
    writing = calls(call("write_file", path="html/index.html", content=PAGE), hold=0.6)
    edit = calls(call("edit_file", path="html/index.html", old="Book a visit", new="Come and smile"))
    model.play(writing, say("Made."), edit, say("Changed."))
    prompt, heading = marimo.ui.get_by_role("textbox", name="Describe a screen"), marimo.preview.locator("h1")
    expect(prompt).to_be_visible(timeout=60_000)
    prompt.fill("A booking page")
    prompt.press("Enter")
    expect(heading).to_have_text("Book a visit", timeout=60_000)
    [design] = Workspace(tmp_path)
    assert "Book a visit" not in design.read("html/index.html")
    writing.release.set()
    expect(marimo.button("Undo this turn")).to_be_visible()
    expect(marimo.preview.locator("footer")).to_have_text("See you soon")

    ask_about(marimo, "h1", "Friendlier")
    expect(heading).to_have_text("Come and smile")
    assert "<h1>Book a visit</h1>" in model.last_message("user", 2)
    expect(marimo.button("Undo this turn")).to_have_count(2)
    marimo.screenshot("marimo")
    marimo.button("Undo").click()
    expect(heading).to_have_text("Book a visit")
    assert design.read("html/index.html") == PAGE

    marimo.page.reload()
    expect(heading).to_have_text("Book a visit", timeout=60_000)
    expect(marimo.ui.get_by_role("log")).to_contain_text("Friendlier")
