"""Takes the screenshots in docs/images/, of the example designs. The agent's part is scripted."""

import io
import os
from pathlib import Path

import nbformat
from PIL import Image

from benchmarks.report import scratch
from design_studio_nb import Workspace, settings
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import Notebook, chromium
from tests.support.light_host import LightHost, LightPage
from tests.support.phone import PACKAGE, PAY, Phone, button, label, make_project, page, render, view
from tests.support.scripted_model import ScriptedModel, call, calls, say
from tests.support.servers import jupyter_lab

ROOT = Path(__file__).parents[1]


def save(name, part):
    getattr(part, "page", part).wait_for_timeout(2500)
    picture = Image.open(io.BytesIO(part.screenshot())).convert("RGB")
    picture.save(ROOT / f"docs/images/{name}.webp", quality=88, method=6)


def retitle(design, model):
    edit = call("edit_file", path="html/index.html", old="one foot deep.", new="on one wall.")
    model.play(calls(edit), say("The headline now names the wall, and keeps its emphasis."))
    design.ask("Say where the orchard grows", "h1").wait()


def in_jupyter(browser, folder, model):
    with jupyter_lab(folder, **model.environment) as server:
        notebook = Notebook(browser.new_page(viewport={"width": 1500, "height": 940}), server)
        Workspace(notebook.folder).add_example("dashboard")
        notebook.show('"dashboard"').pick("h1", x=0.05)
        notebook.page.keyboard.type("Lead with the shortfall, in the warning colour")
        save("studio", notebook.page)
        notebook.close()


class Screen(LightPage):
    def show(self, design):
        if self.studio:
            self.studio.close()
        return super().show(design)


def guides(screen, ws, model):
    landing, dashboard, phone = map(ws.add_example, ("landing", "dashboard", "phone-app"))
    show = screen.show

    retitle(landing, model)
    show(landing).button("History").click()
    screen.ui.locator(".page-thumbnail img").nth(1).wait_for(timeout=60_000)
    save("designing", screen.ui)
    screen.button("Inspect").click()
    screen.button("Changes").click()
    screen.pick("h1", x=0.1, y=0.2)
    screen.page.keyboard.press("Escape")
    save("editing", screen.ui)

    landing.element("h1").set_style(color="#d9d2c0")
    show(landing).command("Check this page")
    screen.ui.get_by_text("needs").first.wait_for(timeout=60_000)
    save("checks", screen.ui)

    show(dashboard).button("Styles").click()
    save("exploring", screen.ui)
    cells = [
        cell.source for cell in nbformat.read(ROOT / "notebooks/dashboard.ipynb", 4).cells if cell.cell_type == "code"
    ]
    os.chdir(ws.path)
    exec("\n".join(cells[:2]), made := {})
    show(made["design"]).button("Data").click()
    save("data", screen.ui)
    made["app"].close()

    phone.freeze(note="Approved")
    show(phone).studio.viewport = "phone"
    save("handoff", screen.ui)


def steering(screen, ws):
    ws.deck.add_knowledge("Prices are in pounds, and include delivery.", keys=["price", "basket"])
    ws.deck.add_knowledge("Name a variety in full, as in Wall Scarlet.", keys=["apple", "variety"])
    screen.show(ws.add_example("landing")).command("Show Prompt deck")
    screen.button("Knowledge").click()
    screen.ui.get_by_text("Prices are in pounds").click()
    save("steering", screen.ui)


def terminal(screen, ws, home):
    (home / ".bashrc").write_text("PS1='\\W $ '\n")
    os.environ["HOME"] = str(home)
    settings.update(approve_commands=False)
    design = ws["landing"]
    screen.show(design).command("Show Terminal")
    screen.ui.get_by_text(f"{ws.path.name} $").wait_for()
    for command in ("ls design-studio/landing/*/", "grep -m 8 -e -- design-studio/landing/css/token.css"):
        design.terminal.run(command).wait(20)
    screen.ui.get_by_role("textbox", name="Terminal input").press_sequentially("wc -l design-studio/landing/css/*\n")
    save("terminal", screen.ui)
    design.terminal.close()


def app(screen, ws, folder):
    folder.mkdir()
    device, design = Phone(folder), ws.create("tea-shop")
    teas = [
        view((60, top, 1020, top + 190), label(name, 110, top + 60), fill="#e6efe6")
        for name, top in (("Sencha", 360), ("Oolong", 580), ("Assam", 800), ("Rooibos", 1020))
    ]
    device.add("home", *render(page("SCREEN_HOME", label("Tea shop", 60, 160), *teas, button("Pay now", PAY, "PAY"))))
    device.start()
    try:
        design.connect_android(device.url, PACKAGE, project=make_project(folder / "tea"))
        screen.show(design).open_panel("App")
        screen.ui.get_by_role("treeitem", name="View PAY").first.click()
        screen.ui.get_by_role("textbox", name="Describe the change to the app").fill("Show the total on this button")
        save("apps", screen.ui)
    finally:
        design.app.disconnect()
        device.stop()


if __name__ == "__main__":
    with scratch() as temporary, chromium() as launched:
        scripted, host = ScriptedModel(), LightHost()
        os.environ["LOGNAME"] = "you"
        in_jupyter(launched, temporary, scripted)
        os.environ.update(scripted.environment | {REGISTRY_VARIABLE: host.registry})
        shown = Screen(launched.new_page(viewport={"width": 1400, "height": 920}), host)
        guides(shown, Workspace(temporary / "guides"), scripted)
        nursery = Workspace(temporary / "nursery")
        steering(shown, nursery)
        terminal(shown, nursery, temporary)
        app(shown, nursery, temporary / "phone")
        shown.close()
        host.close()
        os.chdir(ROOT)
