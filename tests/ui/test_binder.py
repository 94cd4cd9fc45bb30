"""A first visit on Binder: the image is built for real, and every step of the tour is taken with no model."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.binder import BinderImage
from tests.support.browser import StudioPage, save_screenshot
from tests.ui.test_editing import double_click

MEMORY_LIMIT = 2 * 10**9
FRAME = 'iframe[title="Design preview"]'
TOKEN = "getComputedStyle(document.documentElement).getPropertyValue(argument).trim()"


@pytest.fixture
def image(tmp_path):
    built = BinderImage(tmp_path)
    built.build()
    yield built
    shutil.rmtree(built.prefix)


class Tour:
    def __init__(self, page, path):
        self.page = page
        self.ids = [cell.id for cell in nbformat.read(path, as_version=4).cells]

    def wait_for_kernel(self):
        status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
        self.page.wait_for_function(f"{status} == 'idle'", timeout=90_000)

    def cell(self, name):
        """Scrolls to it, since JupyterLab draws only the cells that are near the window."""
        position = self.ids.index(name)
        self.page.evaluate("at => jupyterapp.shell.currentWidget.content.scrollToItem(at, 'start')", position)
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{position}"]')

    def run(self, name):
        cell = self.cell(name)
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"), timeout=90_000)
        expect(cell.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        return cell


def change_the_design(tour):
    studio = StudioPage(tour.page)
    tour.run("studio")
    heading = studio.preview.locator("h2").nth(1)
    expect(heading).to_be_visible(timeout=60_000)
    save_screenshot("binder-start", tour.page.screenshot)

    studio.button("Styles").click()
    studio.ui.locator(".style-card").first.click()
    studio.eventually(lambda: studio.in_preview(TOKEN, "--accent") == "#e3000f")
    tour.page.keyboard.press("ArrowRight")
    studio.button("Apply").click()
    expect(studio.ui.get_by_text("Applied Bauhaus.")).to_be_visible()
    studio.eventually(lambda: studio.in_preview(TOKEN, "--style") == "bauhaus")

    double_click(studio, "h2:text-is('The channel')", x=0.05)
    studio.ui.get_by_role("textbox", name="Text of the element").fill("My first edit")
    tour.page.keyboard.press("Enter")
    expect(heading).to_have_text("My first edit")
    save_screenshot("binder-edited", tour.page.screenshot)
    studio.button("Undo").first.click()
    expect(heading).to_have_text("The channel")
    studio.button("History").click()
    expect(studio.ui.get_by_text("Copied the example")).to_be_visible()

    expect(tour.run("element")).to_contain_text("h1 at html/index.html:")
    expect(tour.run("selection").locator(".jp-OutputArea")).to_contain_text("h2")
    expect(tour.run("history").locator(".jp-OutputArea")).to_contain_text("Bauhaus")


def expect_all_flights(dashboard):
    dashboard.locator("[data-nb-dates] select").select_option("all", timeout=60_000)
    expect(dashboard.locator("[data-nb-kpi] .nb-figure", has_text="20,000")).to_be_visible()
    expect(dashboard.locator("[data-nb-chart] .role-mark path").first).to_be_attached(timeout=60_000)


def make_and_serve_a_dashboard(tour):
    tour.run("data")
    cell = tour.run("dashboard")
    dashboard = cell.frame_locator(FRAME).frame_locator(FRAME)
    expect_all_flights(dashboard)
    cell.get_by_role("button", name="Share", exact=True).click()
    with tour.page.expect_download(timeout=90_000) as download:  # This starts the headless browser.
        cell.get_by_role("button", name="Download: PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    tour.page.keyboard.press("Escape")
    save_screenshot("binder-dashboard", tour.page.screenshot)

    tour.run("ship")
    tour.cell("voila").get_by_role("link", name="delays-app/app.ipynb").click()
    tour.page.wait_for_function("jupyterapp.shell.currentWidget.title.label == 'app.ipynb'")
    tour.wait_for_kernel()
    tour.page.get_by_role("menuitem", name="View", exact=True).click()
    tour.page.get_by_role("menuitem", name="Open with Voilà in New Browser Tab").click()
    with tour.page.context.expect_page() as opened:
        tour.page.locator(".jp-Dialog .jp-mod-accept").click()  # JupyterLab asks whether the notebook is trusted.
    expect_all_flights(opened.value.frame_locator(FRAME).frame_locator(FRAME))
    save_screenshot("binder-voila", opened.value.screenshot)

    tour.page.get_by_role("tab", name="tour.ipynb").click()
    expect_all_flights(tour.run("example").frame_locator(FRAME).frame_locator(FRAME))
    save_screenshot("binder-example", tour.page.screenshot)


@pytest.mark.integration
@pytest.mark.timeout(600)  # The build downloads some hundreds of megabytes.
def test_the_image_is_consistent_and_the_tour_fits_in_it(image, browser):
    image.run("python", "-m", "pip", "check")
    image.run("python", "-c", "import anthropic, boto3, google.genai, openai")
    with image.started() as (server, memory), browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        page = context.new_page()
        page.goto(f"{server.url}lab?token={server.token}", timeout=90_000)
        tour = Tour(page, server.root / "notebooks/tour.ipynb")
        tour.wait_for_kernel()
        change_the_design(tour)
        make_and_serve_a_dashboard(tour)
    print(f"The server and its children held at most {max(memory) / 10**6:.0f} MB.")
    assert 10**8 < max(memory) < MEMORY_LIMIT
