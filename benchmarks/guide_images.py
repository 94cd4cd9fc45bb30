"""Takes the screenshots in docs/images/, of the example designs. The agent's part is scripted."""

import argparse
import io
import os
from contextlib import chdir, closing, contextmanager
from pathlib import Path
from unittest.mock import patch

import nbformat
from PIL import Image

from benchmarks.report import scratch
from design_studio_nb import Studio, Workspace, extensions
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import Notebook, chromium
from tests.support.docs import ROOT, code_blocks
from tests.support.light_host import LightHost, LightPage
from tests.support.phone import PACKAGE, PAY, Phone, button, label, make_project, page, render, view
from tests.support.reader import retitling, write_files
from tests.support.scripted_model import ScriptedModel, call, calls, say
from tests.support.servers import jupyter_lab

PICTURES = {}


def picture(function):
    """Register a picture. Its function sets the scene in an empty workspace, and yields what is to be photographed."""
    PICTURES[function.__name__.replace("_", "-")] = contextmanager(function)
    return function


def save(name, part):
    getattr(part, "page", part).wait_for_timeout(2500)
    image = Image.open(io.BytesIO(part.screenshot())).convert("RGB")
    image.save(ROOT / f"docs/images/{name}.webp", quality=88, method=6)


class Screen(LightPage):
    def show(self, design):
        if self.studio:
            self.studio.close()
        return super().show(design)


def follow(guide, blocks):
    """Run the first Python blocks of a guide, so that its picture shows its own example. Returns their variables."""
    write_files(Path.cwd())
    names = {}
    for block in list(code_blocks(ROOT / f"docs/{guide}.md"))[:blocks]:
        exec(block.code, names)
    return names


def retitled(ws, model):
    design = ws.add_example("landing")
    model.play(*retitling())
    design.ask("Say where the orchard grows", "h1").wait()
    return design


@picture
def studio(screen, ws, model):
    with jupyter_lab(ws.path, **model.environment) as server:
        notebook = Notebook(screen.page.context.browser.new_page(viewport={"width": 1500, "height": 940}), server)
        Workspace(notebook.folder).add_example("dashboard")
        notebook.show('"dashboard"').pick("h1", x=0.3)
        notebook.page.keyboard.type("Lead with the shortfall, in the warning colour")
        yield notebook.page
        notebook.close()


def show_tutorial(screen, blocks):
    screen.display(follow("tutorial", blocks)["studio"]).button("Show or hide the side panel").click()
    screen.preview.locator("[data-nb-chart] svg").nth(4).wait_for(timeout=60_000)
    return screen


@picture
def tutorial(screen, ws, model):
    show_tutorial(screen, 3).button("Data").click()
    yield screen.ui


@picture
def tutorial_result(screen, ws, model):
    yield show_tutorial(screen, 6).ui


@picture
def designing(screen, ws, model):
    screen.show(retitled(ws, model)).button("History").click()
    screen.ui.locator(".page-thumbnail img").nth(1).wait_for(timeout=60_000)
    yield screen.ui


@picture
def editing(screen, ws, model):
    screen.show(retitled(ws, model)).button("Inspect").click()
    screen.button("Changes").click()
    screen.pick("h1", x=0.1, y=0.2)
    screen.page.keyboard.press("Escape")
    yield screen.ui


@picture
def checks(screen, ws, model):
    design = retitled(ws, model)
    design.element("h1").set_style(color="#d9d2c0")
    screen.show(design).command("Check this page")
    screen.ui.get_by_text("needs").first.wait_for(timeout=60_000)
    yield screen.ui


@picture
def exploring(screen, ws, model):
    screen.show(ws.add_example("dashboard")).button("Styles").click()
    yield screen.ui


@picture
def data(screen, ws, model):
    cells = nbformat.read(ROOT / "notebooks/dashboard.ipynb", 4).cells
    exec("\n".join([cell.source for cell in cells if cell.cell_type == "code"][:2]), made := {})
    screen.show(made["design"]).button("Data").click()
    yield screen.ui
    made["app"].close()


@picture
def handoff(screen, ws, model):
    design = ws.add_example("phone-app")
    design.freeze(note="Approved")
    screen.show(design).studio.viewport = "phone"
    yield screen.ui


@picture
def steering(screen, ws, model):
    ws.deck.add_knowledge("Prices are in pounds, and include delivery.", keys=["price", "basket"])
    ws.deck.add_knowledge("Name a variety in full, as in Wall Scarlet.", keys=["apple", "variety"])
    screen.show(ws.add_example("landing")).command("Show Prompt deck")
    screen.button("Knowledge").click()
    screen.ui.get_by_text("Prices are in pounds").click()
    yield screen.ui


@picture
def terminal(screen, ws, model):
    (ws.path.parent / ".bashrc").write_text("PS1='\\W $ '\n")
    os.environ |= {"HOME": str(ws.path.parent), "DESIGN_STUDIO_APPROVE_COMMANDS": "false"}
    design = ws.add_example("landing")
    screen.show(design).command("Show Terminal")
    screen.ui.get_by_text(f"{ws.path.name} $").wait_for()
    for command in ("ls design-studio/landing/*/", "grep -m 8 -e -- design-studio/landing/css/token.css"):
        design.terminal.run(command).wait(20)
    screen.ui.get_by_role("textbox", name="Terminal input").press_sequentially("wc -l design-studio/landing/css/*\n")
    yield screen.ui
    design.terminal.close()


@picture
def apps(screen, ws, model):
    (folder := ws.path / "phone").mkdir()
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
        yield screen.ui
    finally:
        design.app.disconnect()
        device.stop()


@picture
def models(screen, ws, model):
    for name in model.environment:
        del os.environ[name]
    screen.show(ws.add_example("landing"))
    yield screen.ui


@picture
def language(screen, ws, model):
    """The machine needs a Chinese font, such as Debian's fonts-wqy-microhei."""
    os.environ["DESIGN_STUDIO_LANGUAGE"] = "zh-CN"
    screen.display(Studio(ws.add_example("dashboard")))
    screen.page.get_by_role("button", name="风格", exact=True).click()
    yield screen.page.get_by_role("region").first


@picture
def extending(screen, ws, model):
    follow("extending", 1)
    screen.show(ws.add_example("landing")).command("Show Word count")
    screen.ui.get_by_text("words on the page").wait_for()
    yield screen.ui
    for added in extensions.installed():
        extensions.remove(added.name)


@picture
def notebook(screen, ws, model):
    made = follow("notebook", 2)["studio"]
    screen.show(made.design).button("Data").click()
    yield screen.ui
    made.close()


@picture
def dashboards(screen, ws, model):
    screen.display(follow("dashboards", 3)["app"])
    screen.page.set_viewport_size({"width": 1100, "height": 840})
    screen.page.wait_for_timeout(3000)
    yield screen.page


@picture
def sharing(screen, ws, model):
    screen.show(follow("sharing", 1)["design"]).command("Maximise")
    screen.button("Share").click()
    yield screen.page


@picture
def reports(screen, ws, model):
    screen.show(follow("reports", 1)["report"]).studio.viewport = (1000, 800)
    yield screen.ui


@picture
def asking_about_data(screen, ws, model):
    [query] = code_blocks(ROOT / "docs/asking-about-data.md", "sql")
    answer = "The North fell from 21,041 in November to 4,456 in December. The South and the West both grew."
    model.play(calls(call("query_data", sql=query.code)), say(answer))
    design = follow("asking-about-data", 1)["design"]
    design.add_dashboard("sales")
    screen.show(design).button("Data").click()
    yield screen.ui


@picture
def hosts(screen, ws, model):
    screen.page.set_viewport_size({"width": 1400, "height": 800})
    screen.show(ws.add_example("dashboard")).command("Maximise")
    yield screen.page


def take(names):
    with scratch() as temporary, chromium() as browser, closing(ScriptedModel()) as model, closing(LightHost()) as host:
        os.environ |= model.environment | {"LOGNAME": "you", REGISTRY_VARIABLE: host.registry}
        for name in names:
            (folder := temporary / name / "project").mkdir(parents=True)
            screen = Screen(browser.new_page(viewport={"width": 1400, "height": 920}), host)
            with (
                chdir(folder),
                patch.dict(os.environ),
                closing(screen),
                PICTURES[name](screen, Workspace(folder), model) as part,
            ):
                save(name, part)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"The pictures to take, or else all: {', '.join(PICTURES)}")
    chosen = parser.parse_args().names
    if unknown := set(chosen) - set(PICTURES):
        parser.error(f"There is no picture {min(unknown)!r}.")
    take(chosen or PICTURES)
