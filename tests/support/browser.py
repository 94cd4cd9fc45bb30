"""A browser that can reach only loopback, and a Studio in a real notebook."""

import json
import os
import secrets
import shutil
from contextlib import contextmanager
from pathlib import Path

import httpx
import nbformat
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.waiting import PATIENCE, eventually

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"
SCREENSHOTS = Path(__file__).parents[2] / ".screenshots"
SAVES_SCREENSHOTS = bool(os.environ.get("SCREENSHOTS"))
OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
RELOADING = ("Frame was detached", "Execution context was destroyed")
_AUDIT = """async (ui, runOnly) => {
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    const fades = ui.getAnimations({subtree: true}).filter(it => it.effect.getComputedTiming().endTime < Infinity);
    fades.forEach(it => it.finish());
    return (await axe.run(ui, {iframes: false, resultTypes: ["violations"], ...runOnly && {runOnly}})).violations;
}"""
_PLAIN_AXE = """async () => {
    const path = (it, up = it.parentElement) => up ? [...path(up), [...up.children].indexOf(it)] : [];
    const {violations} = await axe.run(document, {
        runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"],
        rules: {"target-size": {enabled: innerWidth <= 1024}}, elementRef: true, selectors: false, preload: false,
    });
    return violations.flatMap(({id, nodes}) => nodes.map(({element}) => [id, path(element)]));
}"""

expect.set_options(timeout=PATIENCE * 1000)


def chromium_path():
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("DESIGN_STUDIO_BROWSER") or next(filter(None, found), None)


@contextmanager
def chromium(*arguments):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[*OFFLINE, *arguments])
        yield browser
        browser.close()


def axe_faults(page, address, size):
    """What plain axe-core finds in a page under the standards that a check uses: each rule with its element's path."""
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.goto(address)
    page.evaluate(AXE.read_text() + ";0")
    return {(rule, tuple(path)) for rule, path in page.evaluate(_PLAIN_AXE)}


def save_screenshot(name, take):
    """Save the PNG that `take` returns for a person to look at, if SCREENSHOTS is set."""
    if SAVES_SCREENSHOTS:
        SCREENSHOTS.mkdir(exist_ok=True)
        (SCREENSHOTS / f"{name}.png").write_bytes(take())


class StudioPage:
    """The Studio on any host's page. `ui` is the Studio and `preview` the mockup."""

    def __init__(self, page):
        self.page = page
        self.ui = page.get_by_role("region", name="Design Studio", exact=True).first
        self.preview = self.ui.frame_locator('iframe[title="Design preview"]').first.frame_locator(
            'iframe[title="Design preview"]'
        )

    def button(self, name):
        return self.ui.get_by_role("button", name=name, exact=True)

    def open_panel(self, name):
        """Open a panel that is listed under the rail's Workbench button."""
        self.button("Workbench").click()
        self.ui.get_by_role("menuitem", name=name, exact=True).click()

    def in_preview(self, script, argument=None):
        return self.preview.locator("html").evaluate(f"(_, argument) => ({script})", argument)

    def eventually(self, condition, seconds=PATIENCE):
        def attempt():
            try:
                return condition()
            except Error as error:
                if not any(sign in error.message for sign in RELOADING):
                    raise
                return None

        return eventually(attempt, seconds, lambda pause: self.page.wait_for_timeout(pause * 1000))

    def point_at(self, selector, x=0.5, y=0.5):
        """Click in the preview with the real mouse, allowing for the canvas's zoom."""
        element = self.preview.locator(selector).first
        element.scroll_into_view_if_needed()
        box = element.evaluate("element => element.getBoundingClientRect().toJSON()")
        frame = self.ui.locator('iframe[title="Design preview"]').first.bounding_box()
        scale = frame["width"] / self.in_preview("innerWidth")
        self.page.mouse.click(
            frame["x"] + (box["x"] + box["width"] * x) * scale, frame["y"] + (box["y"] + box["height"] * y) * scale
        )

    def pick(self, selector, **where):
        if self.button("Select").get_attribute("aria-pressed") != "true":
            self.button("Select").click()
        self.eventually(lambda: self.in_preview("getComputedStyle(document.body).cursor") == "crosshair")
        self.point_at(selector, **where)
        expect(self.ui.locator(".highlight.selected")).to_be_visible()

    def command(self, title):
        expect(self.ui.locator("dialog[open]")).to_have_count(0)  # It would take the keys, also while it finishes.
        self.ui.press("Control+k")
        self.ui.get_by_role("combobox", name="Type a command").fill(title)
        self.page.keyboard.press("Enter")

    def screenshot(self, name):
        save_screenshot(name, self.ui.screenshot)

    def accessibility_faults(self, rules=None):
        """What axe-core finds once the Studio has been painted, by these rules or else by all."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        faults = self.ui.evaluate(_AUDIT, rules)
        return [(fault["id"], [node["html"][:150] for node in fault["nodes"]]) for fault in faults]


class Notebook(StudioPage):
    """A notebook in JupyterLab, in a folder of its own."""

    def __init__(self, page, server):
        super().__init__(page)
        self.server = server
        self.folder = server.root / f"work-{secrets.token_hex(4)}"
        self.folder.mkdir()
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, *cells):
        """Open a notebook with these cells and run them all."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / "test.ipynb")
        name = self.folder.name
        self.page.goto(f"{self.server.url}lab/workspaces/{name}/tree/{name}/test.ipynb?token={self.server.token}")
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'", timeout=90_000
        )
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        self.run_all()
        return self

    def show(self, arguments=""):
        """Open a notebook that shows `studio = Studio(arguments)`, and wait for the page."""
        self.open(f"from design_studio_nb import Studio\nstudio = Studio({arguments})\nstudio")
        expect(self.preview.locator("body")).to_be_attached(timeout=60_000)
        return self

    def lab_command(self, name, arguments=None):
        self.page.evaluate("([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, arguments or {}])

    def run_all(self):
        self.lab_command("notebook:run-all-cells")

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    def python(self, expression):
        """Evaluate an expression in the kernel, and return its value by way of JSON."""
        code = f"print(__import__('json').dumps(({expression}), default=str))"
        result = self.page.evaluate(
            """async code => {
                const future = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
                let text = "";
                future.onIOPub = ({content}) => { if (content.name == "stdout") text += content.text };
                const {content} = await future.done;
                return {text, error: content.status == "ok" ? null : `${content.ename}: ${content.evalue}`};
            }""",
            code,
        )
        assert result["error"] is None, result["error"]
        return json.loads(result["text"].splitlines()[-1])

    def set_theme(self, dark):
        self.lab_command("apputils:change-theme", {"theme": "JupyterLab Dark" if dark else "JupyterLab Light"})
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", "false" if dark else "true")
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def close(self):
        self.page.context.close()
        with httpx.Client(
            base_url=self.server.url, params={"token": self.server.token}, trust_env=False, timeout=30
        ) as api:
            for session in api.get("api/sessions").json():
                api.delete(f"api/sessions/{session['id']}")
        shutil.rmtree(self.server.home / "design-studio-home", ignore_errors=True)
        for theme in self.server.home.glob("jupyter-config/lab/user-settings/*/*/themes.*"):
            theme.unlink()
