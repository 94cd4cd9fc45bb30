"""One scenario on every host for real, and what is particular to each."""

import re
import shutil
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from design_studio_nb import Workspace
from tests.support.browser import Notebook, StudioPage, save_screenshot
from tests.support.comm_site import DOT, FILES, RESULTS
from tests.support.hosts import jupyter_hub, plain_voila, studio_app, write_notebook
from tests.support.scripted_model import call, calls, say
from tests.support.sites import make_site

SHOW = "from design_studio_nb import Studio\nStudio('site', workspace='.', {})"
NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
KNOWN = "[document.referrer, document.baseURI, location.href, name, document.cookie, ...location.ancestorOrigins]"
# A page can undo what the loader defined, and a frame of its own has never had it.
UNDISGUISED = """(delete document.baseURI, [document.baseURI,
    Object.getOwnPropertyDescriptor(Node.prototype, "baseURI").get.call(document)])"""


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1400, "height": 1000})
    yield context.new_page()
    context.close()


def add_site(folder, tmp_path):
    return Workspace(folder).adopt(make_site(tmp_path / "source", FILES), "site")


def scenario(host, design, protocol):
    expect(host.preview.locator("h1")).to_have_css("color", "rgb(0, 128, 0)", timeout=90_000)
    assert host.eventually(lambda: host.in_preview("window.results")) == RESULTS
    assert host.in_preview("[location.protocol, origin]") == [protocol, "null"]
    design.write("css/b.css", "h1 { color: blue }")
    expect(host.preview.locator("h1")).to_have_css("color", "rgb(0, 0, 255)")
    design.edit("index.html", "<h1>Kinds", "<h1>Edited")
    expect(host.preview.locator("h1")).to_have_text("Edited")
    host.eventually(lambda: host.in_preview("window.results"))
    host.pick("h1")
    expect(host.ui.get_by_text("index.html:4").first).to_be_visible()
    host.button("Undo").click()
    expect(host.preview.locator("h1")).to_have_text("Kinds")
    host.command("Show History")
    expect(host.ui.get_by_text("Undid r3")).to_be_visible()


def assert_token_is_hidden(host, server):
    assert server.token in host.page.url
    assert server.token not in str(host.in_preview(KNOWN) + host.in_preview(UNDISGUISED))


def status(server, path):
    return httpx.get(server.url + path, params={"token": server.token}, trust_env=False).status_code


def assert_no_design_file_is_served(server, folder=""):
    (server.root / "open.svg").write_text(DOT)
    assert status(server, "voila/files/open.svg") == 200
    for name in ("design-studio", "design%2Dstudio", "design-studio/.", "x/%2E%2E/design-studio"):
        assert status(server, f"voila/files/{folder}{name}/site/img/late.svg") == 403


def run_first_cell(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'", timeout=90_000
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")


def test_jupyterlab_from_the_launcher_card_through_reloads_and_a_restart(notebook, model, tmp_path):
    design, page, server = add_site(notebook.folder, tmp_path), notebook.page, notebook.server
    name = notebook.folder.name
    page.goto(f"{server.url}lab/workspaces/{name}/tree/{name}?token={server.token}")
    expect(page.locator(".jp-Launcher-cwd")).to_contain_text(name, timeout=90_000)
    page.locator(".jp-LauncherCard", has_text="Design Studio").dblclick()
    expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_have_text("Design Studio", timeout=60_000)
    tab = StudioPage(page.locator(".jp-LinkedOutputView"))
    tab.page = page
    scenario(tab, design, "http:")
    save_screenshot("host-launcher", page.screenshot)
    assert tab.ui.bounding_box()["height"] > 850
    assert_no_design_file_is_served(server, f"{name}/")
    assert_a_proposed_cell_is_inserted(tab, model)

    def reload():
        page.reload()
        expect(page.locator(".lm-TabBar-tab.jp-mod-current")).to_have_text("Design Studio", timeout=60_000)
        expect(tab.preview.locator("h1")).to_have_text("Kinds", timeout=60_000)

    kernel = "[...jupyterapp.shell.widgets('main')].find(it => it.sessionContext).sessionContext.session.kernel"
    tab.button("Phone").click()
    expect(page.locator(".jp-Notebook").get_by_label("Width in pixels")).to_have_value("390")
    reload()
    expect(tab.ui.get_by_label("Width in pixels")).to_have_value("390")  # It is the same Studio.
    before = tab.in_preview("location.pathname")
    page.evaluate(f"{kernel}.reconnect()")
    tab.eventually(lambda: tab.in_preview("location.pathname") not in (before, "blank"))
    expect(tab.ui.get_by_text("Reconnecting")).to_have_count(0)
    page.evaluate(f"{kernel}.restart()")
    expect(tab.ui.get_by_text("The kernel stopped or restarted. Your files are safe.")).to_be_visible()
    save_screenshot("host-restarted", page.screenshot)
    expect(tab.ui.get_by_text("Run the notebook's cell again.")).to_be_visible()
    reload()


def assert_a_proposed_cell_is_inserted(host, model):
    model.play(calls(call("propose_cell", code="ran = True")), say("Run this."))
    host.command("Show Chat")
    host.ui.get_by_role("textbox", name="Message the design agent").fill("Predict")
    host.button("Send").click()
    host.button("Insert as a cell").dblclick()
    expect(host.ui.get_by_text(re.compile(r"Inserted below the Studio in \S+\.ipynb"))).to_be_visible()
    host.screenshot("inserted-cell")
    cells = host.page.evaluate(
        "[...jupyterapp.shell.widgets('main')].find(tab => tab.model?.cells).model.toJSON().cells"
    )
    assert [index for index, cell in enumerate(cells) if cell["source"] == "ran = True"] == [1]
    assert cells[1]["execution_count"] is None


@pytest.mark.integration
def test_notebook_7(notebook, model, tmp_path):
    design, server = add_site(notebook.folder, tmp_path), notebook.server
    write_notebook(notebook.folder / "a.ipynb", "%load_ext design_studio_nb\n%studio site --workspace .")
    notebook.page.goto(f"{server.url}notebooks/{notebook.folder.name}/a.ipynb?token={server.token}")
    run_first_cell(notebook.page)
    scenario(notebook, design, "http:")
    assert_a_proposed_cell_is_inserted(notebook, model)


@pytest.mark.integration
def test_plain_voila(page, tmp_path):
    with plain_voila(tmp_path) as server:
        design, host = add_site(server.root, tmp_path), StudioPage(page)
        write_notebook(server.root / "edit.ipynb", SHOW.format("access='edit'"))
        page.goto(f"{server.url}voila/render/edit.ipynb?token={server.token}", timeout=90_000)
        scenario(host, design, "data:")
        assert_token_is_hidden(host, server)
        assert_no_design_file_is_served(server)

        shutil.copy(NOTEBOOKS / "dashboard.ipynb", server.root)
        page.goto(f"{server.url}voila/render/dashboard.ipynb?token={server.token}", timeout=90_000)
        frames = 'iframe[title="Design preview"]'
        app = page.frame_locator(frames).first.frame_locator(frames)
        expect(app.locator("[data-nb-kpi][data-nb-state=ready]")).to_have_count(4, timeout=60_000)
        app.get_by_label("Period", exact=True).select_option("all")
        expect(app.locator(".nb-figure").first).to_have_text("250,000")
        page.get_by_role("tab", name="Review").click()
        expect(host.preview.locator("h1")).to_be_visible()
        expect(host.button("Undo")).to_have_count(0)
        expect(host.ui.get_by_role("textbox")).to_have_count(0)
        save_screenshot("host-voila", page.screenshot)


@pytest.mark.integration
def test_the_app(page, tmp_path, model):
    design, host = add_site(tmp_path / "it's mine", tmp_path), StudioPage(page)
    with studio_app(tmp_path, "--workspace", design.workspace.path, **model.environment) as (server, kernels):
        assert "/login" in httpx.get(server.url, trust_env=False).headers["location"]
        page.goto(f"{server.url}?token={server.token}", timeout=90_000)
        scenario(host, design, "http:")
        save_screenshot("host-app", page.screenshot)
        assert host.ui.bounding_box() == {"x": -1, "y": -1, "width": 1402, "height": 1002}
        assert_token_is_hidden(host, server)

        first = kernels()
        model.play(held := say("Done after the reload.", hold=0))
        host.ui.get_by_role("textbox").last.fill("Polish it")
        page.keyboard.press("Enter")
        assert held.holding.wait(30)
        design.workspace.create("newer")
        page.reload(timeout=90_000)
        expect(host.preview.locator("h1")).to_have_text("Kinds", timeout=90_000)
        assert "design=site" in page.url
        assert first < kernels()
        held.release.set()
        host.eventually(lambda: not first & kernels())
        expect(host.ui.get_by_text("Done after the reload.").first).to_be_visible()
        assert len(first) == len(kernels()) == 1


@pytest.mark.integration
def test_jupyterhub(page, tmp_path):
    with jupyter_hub(tmp_path) as server:
        host = Notebook(page, server)
        design = add_site(host.folder, tmp_path)
        write_notebook(host.folder / "a.ipynb", SHOW.format(""))
        page.goto(f"{server.url}hub/spawn?next=/team/user/ada/lab/tree/{host.folder.name}/a.ipynb")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(server.token)
        page.get_by_role("button", name=re.compile("Sign in")).click()
        run_first_cell(page)
        scenario(host, design, "http:")
        assert host.in_preview("location.pathname").startswith("/team/user/ada/design-studio/")
