"""Where bound rows must never turn up, and the dashboard that is shipped without them."""

import asyncio
import base64
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pygit2
import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from PIL import Image
from playwright.sync_api import expect

from design_studio_nb import Workspace
from design_studio_nb.handoff.coder.mcp_command import mcp_command
from tests.support.browser import save_screenshot
from tests.support.environment import child_environment
from tests.support.folder_server import serving
from tests.support.sales import AMOUNT, CANARY, PAGE, sales
from tests.support.scripted_model import call, calls, say
from tests.support.servers import free_port, running
from tests.support.sites import make_site
from tests.support.waiting import eventually

FRAME = 'iframe[title="Design preview"]'
# A careless page, which repeats its rows wherever it can, and turns red if it sees one.
CARELESS = """<div id="figure" data-nb-figure="figure" style="height:40px"></div><div id="made"></div><script>
notebook.subscribe("sales", {}, ({rows: [row]}) => {
  if (!row || !row.name?.startsWith("can" + "ary")) return;
  document.body.style.background = "red";
  const made = document.createElement("x-" + row.name.split(" ")[0]);
  Object.assign(made, {id: row.name, textContent: row.units}).style.fontFamily = row.name;
  document.querySelector("#made").replaceChildren(made);
  localStorage.row = document.title = row.name;
  throw new Error(row.name);
})</script>"""
LOADS = """(_, to) => Promise.all([fetch(to, {mode: "no-cors"}).then(() => "sent", () => "refused"),
    new Promise(done => Object.assign(new Image, {onerror: event => done(event.type), src: to}))])"""
LEAVES = [
    "document.body.appendChild(Object.assign(document.createElement('form'), {action: to})).submit()",
    "location.href = to",
]
CELL = f"""import pandas, plotly.graph_objects as go
from design_studio_nb import Studio
studio = Studio('site', workspace='.'); design = studio.design
word, amount = {CANARY[::-1]!r}[::-1], {AMOUNT - 1} + 1
frame = pandas.DataFrame({{'name': [word + ' a', word + ' b'], 'region': word, 'units': amount}})
design.bind(sales=frame, note={{'text': word}}, figure=go.Figure(layout={{'title': word}}))
studio"""


def leaks(data):
    data = data if isinstance(data, bytes) else json.dumps(data, default=str).encode()
    inner = []
    if zipfile.is_zipfile(io.BytesIO(data)):
        inner = [zipfile.ZipFile(io.BytesIO(data)).read(name) for name in zipfile.ZipFile(io.BytesIO(data)).namelist()]
    for text in re.findall(rb"iVBORw0KGgo[\w+/=]+", data):
        inner.append(base64.b64decode(text + b"=="))
    if data.startswith(b"\x89PNG"):
        picture = Image.open(io.BytesIO(data)).convert("RGB")
        return any(colour == (255, 0, 0) for _, colour in picture.getcolors(picture.width * picture.height))
    return any(word.encode() in data.lower() for word in (CANARY, str(AMOUNT), f"{AMOUNT:,}")) or any(map(leaks, inner))


def mcp_results(folder, environment):
    async def work():
        command, *arguments = mcp_command(folder)
        server = StdioServerParameters(command=command, args=arguments, env=environment)
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            tools = ("selection", "data", "edit_request", "capture", "history")
            return [(await client.call_tool(tool, {"design": "site"})).model_dump() for tool in tools]

    with ThreadPoolExecutor(1) as beside_playwright:
        return beside_playwright.submit(asyncio.run, work()).result()


@pytest.mark.timeout(400)
def test_canaries_go_nowhere(notebook, model, tmp_path):
    design = Workspace(notebook.folder).adopt(make_site(tmp_path / "source", {"index.html": PAGE + CARELESS}), "site")
    notebook.open(CELL, "design.widget(height=100)", "design.data")
    expect(notebook.preview.locator(".name")).to_have_text([f"{CANARY} a", f"{CANARY} b"], timeout=60_000)
    expect(notebook.preview.locator("#figure")).to_contain_text(CANARY)
    assert leaks(notebook.ui.screenshot())

    field = notebook.ui.get_by_role("textbox", name="Describe the change")
    notebook.pick("#made > *")
    field.fill("Later")
    notebook.button("Save for later").click()
    notebook.eventually(design.edit_request.read)
    notebook.python("design.comments.add(studio.selection, 'Note') and 0")
    notebook.pick("tr:nth-child(2) .name")
    results = mcp_results(notebook.folder, dict(os.environ))
    assert not any(result["isError"] for result in results)
    assert "units: integer" in str(results)

    notebook.python("__import__('design_studio_nb.settings').settings.update(vision=True, repair_rounds=0) and 0")
    edit = call("edit_file", path="index.html", old='class="name"', new='class="name" title="Name"')
    model.play(calls(edit, call("capture"), call("data")), say("Done."), say("GOOD\nFine."))
    field.fill("Add a title")
    field.press("Enter")
    expect(notebook.ui.get_by_text("Done.")).to_be_visible(timeout=120_000)
    assert "It shows the bound data sales.name" in json.dumps(model.requests)
    notebook.python("design.chat.runs and design.chat.runs[-1].wait() and 0")
    model.script.clear()
    model.play(say("GOOD\nFine."))
    checked = notebook.python("[design.check(viewport='phone'), design.review(viewport='phone').verdict]")
    assert "iVBORw0KGgo" in json.dumps(model.requests)
    notebook.python("[design.freeze(), *(design.export('out' + kind) for kind in ('.html', '.zip', '.png'))]")

    keep_state = "jupyterapp.commands.execute('@jupyter-widgets/jupyterlab-manager:saveWidgetState')"
    notebook.page.evaluate(keep_state)
    save = "jupyterapp.shell.currentWidget.context.save()"  # Awaited, since saves that overlap conflict.
    saved = notebook.folder / "test.ipynb"
    notebook.eventually(lambda: notebook.page.evaluate(save) or "AnyModel" in saved.read_text(), 60)
    notebook.page.evaluate(keep_state)
    history = pygit2.Repository(notebook.folder / "design-studio/_studio/history.git")
    ours = [notebook.folder, notebook.server.home / "design-studio-home"]
    files = [notebook.server.log, *(path for top in ours for path in top.rglob("*") if path.is_file())]
    assert [path for path in files if leaks(path.read_bytes())] == []
    assert not any(leaks(history[name].read_raw()) for name in history)
    stored = notebook.page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert [leaks(item) for item in (model.requests, results, checked, stored)] == [False] * 4


@pytest.mark.parametrize("host", ["studio", "file"])
def test_a_page_with_rows_reaches_no_host(studio_page, adopt, tmp_path, host):
    design = adopt({"index.html": PAGE})
    with serving(tmp_path) as (outside, requested):
        studio_page.show(design)
        studio_page.studio._session.allow_origin(outside)
        studio_page.eventually(
            lambda: studio_page.in_preview("fetch(argument, {mode: 'no-cors'}).then(() => 1, () => 0)", outside)
        )
        design.bind(sales=pd.DataFrame(sales(CANARY)))
        requested.clear()
        if host == "file":
            studio_page.page.goto(design.export(tmp_path / "out.html", data=True).path.as_uri())
        page = studio_page.page.frame_locator("iframe") if host == "file" else studio_page.preview
        expect(page.locator(".name").first).to_contain_text(CANARY)
        assert page.locator("html").evaluate(LOADS, outside) == ["refused", "error"]
        for leave in LEAVES:
            studio_page.page.reload()
            expect(page.locator(".name").first).to_contain_text(CANARY)
            with studio_page.page.expect_console_message(
                lambda message: re.search("frame-src|form-action", message.text)
            ):
                page.locator("html").evaluate(f"(_, to) => {{ setTimeout(() => {leave}) }}", outside)
        assert requested == []


def load(rate):
    factor = int(Path("rate.txt").read_text())
    return {"sales": pd.DataFrame({"name": ["a", "b"], "region": ["n", "s"], "units": [rate, rate * factor]})}


def unsteady(socket, sockets):
    """Like a busy server, it drops the first connection."""
    sockets.append(socket)
    return socket.connect_to_server() if len(sockets) > 1 else socket.close()


@pytest.mark.integration
def test_the_shipped_folder_runs_elsewhere_for_two_viewers(browser, adopt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rate.txt").write_text("10")
    design = adopt({"index.html": PAGE})
    design.bind(sales=pd.DataFrame(sales(CANARY)))
    shipped = design.ship(tmp_path / "shipped", load, files=["rate.txt"])
    assert [
        path for path in shipped.rglob("*") if path.is_file() and path.suffix != ".whl" and leaks(path.read_bytes())
    ] == []
    for step in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-m", "Ship"]):
        subprocess.run(["git", *step], cwd=shipped, check=True, capture_output=True)
    subprocess.run(["git", "clone", "-q", shipped, clone := tmp_path / "clone"], check=True)
    shutil.rmtree(design.workspace.path)
    # The kernel imports the folder's own copy of the package.
    shutil.unpack_archive(next(clone.glob("vendor/*.whl")), tmp_path / "installed", "zip")
    (shared,) = (tmp_path / "installed").glob("*.data/data/share/jupyter")
    assert (shared / "voila/templates/design-studio/static/main.js").is_file()
    environment = child_environment(tmp_path, PYTHONPATH=str(tmp_path / "installed"), JUPYTER_PATH=str(shared))
    start = re.search(r"^voila .*", (clone / "README.md").read_text(), re.MULTILINE)[0].split()
    url = f"http://127.0.0.1:{(port := free_port())}/"
    command = [sys.executable, "-m", *start, "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    with running(command, f"{url}voila/static/x", tmp_path / "log", cwd=clone, env=environment):
        tabs = [browser.new_page() for _ in range(2)]
        sockets = []
        tabs[1].route_web_socket(re.compile("/channels"), lambda socket: unsteady(socket, sockets))
        for tab in tabs:
            tab.goto(url, timeout=90_000, wait_until="commit")
        first, second = (tab.frame_locator(FRAME).first.frame_locator(FRAME) for tab in tabs)
        for viewer in (first, second):
            expect(viewer.locator("#total")).to_have_text("22", timeout=90_000)
        assert tabs[0].locator(FRAME).bounding_box() == {"x": 0, "y": 0, **tabs[0].viewport_size}
        first.locator("#rate").fill("5")
        expect(first.locator("#total")).to_have_text("55")
        second.locator("select").select_option("s")
        expect(second.locator(".units")).to_have_text(["20"])
        expect(first.locator(".units")).to_have_text(["50", "5"])
        save_screenshot("data-shipped", tabs[0].screenshot)
        assert (tmp_path / "log").read_text().count("Using pre-heated kernel") == 2
        sockets[-1].close()
        expect(tabs[1].get_by_text("Reconnecting")).to_be_visible()
        expect(tabs[1].get_by_text("Reconnecting")).to_be_hidden()
        second.locator("#rate").fill("3")
        expect(second.locator(".units")).to_have_text(["30"])
        # A preheated kernel loads its rows only once its viewer has come.
        (clone / "rate.txt").unlink()
        tabs[1].reload(wait_until="commit")
        expect(tabs[1].get_by_text("It cannot read rate.txt")).to_be_visible(timeout=90_000)
        save_screenshot("data-shipped-failure", tabs[1].screenshot)
        eventually(lambda: "Kernel shutdown" in (tmp_path / "log").read_text())  # That of the page before the reload.
        for tab in tabs:
            tab.context.close()
