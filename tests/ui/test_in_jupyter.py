"""What depends on JupyterLab itself: the sandbox around its token, its keys, and its busy kernel."""

import json

from playwright.sync_api import expect

from design_studio_nb import Workspace
from tests.support.outside_host import outside_host

PRYING = """<!doctype html><title>Prying</title><h1>Prying</h1><iframe src="OUTSIDE/frame"></iframe>
<img src="OUTSIDE/img"><link rel="stylesheet" href="OUTSIDE/css"><script src="OUTSIDE/js"></script>
<link rel="prefetch" href="OUTSIDE/prefetch"><form action="OUTSIDE/form"></form>
<script>
const read = async (address) => { const r = await fetch(address); if (!r.ok) throw r.status; return r.text() };
const attempts = {
  own: () => read("../css/style.css"),
  parent: () => parent.document.title,
  top: () => top.location.href,
  api: () => read("JUPYTERapi/contents"),
  other: () => read("JUPYTERdesign-studio/other/html/index.html"),
  climb: () => read("..%2F..%2Fother/html/index.html"),
  link: () => read("../linked.html"),
  dotfile: () => read("../.env"),
  record: () => read("../_studio/design.json"),
  outside: () => read("OUTSIDE/fetch"),
  socket: () => new Promise((open, fail) =>
    Object.assign(new WebSocket("OUTSIDE".replace("http", "ws")), {onopen: open, onerror: fail})),
  navigateTop: () => { top.location = "OUTSIDE/top" },
};
navigator.sendBeacon("OUTSIDE/beacon");
window.outcome = Promise.all(Object.entries(attempts).map(async ([name, attempt]) => {
  try { await attempt(); return [name] } catch { return [] }
})).then((names) => ({
  reached: names.flat(),
  known: [document.referrer, document.baseURI, document.cookie, name, origin, ...location.ancestorOrigins].join(" "),
}));
</script>"""


def test_a_mockup_reaches_nothing_but_its_own_files(notebook):
    ws = Workspace(notebook.folder)
    design, other = ws.create("prying"), ws.create("other")
    (design.path / ".env").write_text("SECRET=1")
    (design.path / "linked.html").symlink_to(other.path / "html/index.html")
    with outside_host() as outside:
        design.write("html/index.html", PRYING.replace("OUTSIDE", outside.url).replace("JUPYTER", notebook.server.url))
        notebook.show('"prying"')
        expect(notebook.preview.locator("h1")).to_have_text("Prying")
        notebook.eventually(lambda: notebook.in_preview("'outcome' in window"))
        outcome = notebook.in_preview("window.outcome")
        assert outcome["reached"] == ["own"]
        assert notebook.server.token not in outcome["known"]
        assert notebook.in_preview("origin") == "null"
        secret = notebook.in_preview("location.pathname").split("/")[-3]

        notebook.in_preview(
            "(document.forms[0].submit(), setTimeout(() => location.href = argument))", f"{outside.url}/go"
        )
        expect(notebook.ui.get_by_text(f"The page links to {outside.url}")).to_be_visible()
        expect(notebook.preview.locator("h1")).to_have_text("Prying")
        assert outside.reached == []
    assert secret not in notebook.server.log.read_text()

    notebook.lab_command("docmanager:save")
    saved = notebook.eventually(
        lambda: "widget-view" in (text := (notebook.folder / "test.ipynb").read_text()) and text
    )
    assert secret not in saved
    assert "Prying" not in json.dumps(json.loads(saved)["cells"][0]["outputs"])


def test_it_works_while_a_cell_runs_and_keeps_its_keys_from_the_notebook(notebook):
    notebook.open(
        'from design_studio_nb import Studio\nstudio = Studio("shop")\n'
        'studio.design.edit("html/index.html", "<h1>Shop", "<h1>Early")\nstudio.viewport = "phone"\nstudio',
        'import os, time\nwhile not os.path.exists("go"):\n    time.sleep(0.05)',
    )
    expect(notebook.preview.locator("h1")).to_have_text("Early", timeout=60_000)
    assert notebook.in_preview("innerWidth") == 390
    Workspace(notebook.folder)["shop"].edit("html/index.html", "Early", "While busy")
    expect(notebook.preview.locator("h1")).to_have_text("While busy")
    notebook.pick("h1")
    expect(notebook.ui.get_by_text("Queued: waiting for the kernel")).to_be_visible()
    (notebook.folder / "go").touch()
    notebook.eventually(lambda: notebook.python("studio.selection and studio.selection.text") == "While busy")

    cells = notebook.page.locator(".jp-Cell").count()
    field = notebook.ui.get_by_role("textbox", name="Describe the change")
    field.press_sequentially("a")
    field.press("Shift+Enter")
    field.press_sequentially("b")
    expect(field).to_have_value("a\nb")
    field.press("Escape")
    notebook.page.keyboard.press("b")
    notebook.button("Maximise").click()
    assert notebook.ui.bounding_box() == {"x": 0, "y": 0, "width": 1400, "height": 1000}
    assert notebook.page.locator(".jp-Cell").count() == cells
    expect(notebook.page.locator(".jp-InputPrompt").first).to_have_text("[1]:")


def test_the_typed_address_opens_a_working_tab_after_login(notebook):
    Workspace(notebook.folder).create("shop")
    address = f"{notebook.server.url}design-studio/shop/html/index.html?workspace={notebook.folder.name}"
    notebook.page.goto(address)
    assert "/login" in notebook.page.url
    notebook.page.goto(f"{address}&token={notebook.server.token}")
    heading = notebook.page.frame_locator('iframe[title="Design preview"]').locator("h1")
    expect(heading).to_have_css("color", "rgb(28, 27, 24)")
    assert heading.evaluate("_ => [origin, document.referrer]") == ["null", ""]
    assert notebook.page.goto(address.replace("shop", "absent")).status == 404
    expect(notebook.page.get_by_text("There is no design 'absent'")).to_be_visible()


def test_inline_on_a_laptop_the_canvas_dominates_and_the_chats_box_is_in_view(notebook):
    notebook.page.set_viewport_size({"width": 1440, "height": 900})
    notebook.show('"shop"')
    notebook.page.evaluate("jupyterapp.shell.expandLeft()")
    expect(notebook.ui.locator(".strip")).to_be_visible()
    notebook.page.locator(".jp-Cell").first.evaluate("cell => cell.scrollIntoView()")
    expect(notebook.button("Send")).to_be_in_viewport(ratio=1)
    frame = notebook.ui.locator('iframe[title="Design preview"]').first
    notebook.eventually(lambda: frame.bounding_box()["width"] / 1440 > 0.6)
    notebook.screenshot("inline")
