"""Takes the screenshots in docs/images/, of the example designs. The agent's part is scripted."""

import io
import os
from pathlib import Path

import nbformat
from PIL import Image

from benchmarks.report import scratch
from design_studio_nb import Workspace
from design_studio_nb.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import Notebook, chromium
from tests.support.light_host import LightHost, LightPage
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


def guides(screen, ws, model):
    landing, dashboard, phone = map(ws.add_example, ("landing", "dashboard", "phone-app"))

    def show(design):
        if screen.studio:
            screen.studio.close()
        return screen.show(design)

    retitle(landing, model)
    show(landing).button("History").click()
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
    exec("\n".join(cells[:2]), {})
    show(dashboard).button("Data").click()
    save("data", screen.ui)

    phone.freeze(note="Approved")
    show(phone).studio.viewport = "phone"
    save("handoff", screen.ui)


if __name__ == "__main__":
    with scratch() as temporary, chromium() as launched:
        scripted, host = ScriptedModel(), LightHost()
        in_jupyter(launched, temporary, scripted)
        os.environ.update(scripted.environment | {"LOGNAME": "you", REGISTRY_VARIABLE: host.registry})
        shown = LightPage(launched.new_page(viewport={"width": 1400, "height": 920}), host)
        guides(shown, Workspace(temporary / "guides"), scripted)
        shown.close()
        host.close()
        os.chdir(ROOT)
