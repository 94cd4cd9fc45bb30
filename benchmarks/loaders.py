"""First paint through the comm loader against the HTTP route, in a real JupyterLab."""

from benchmarks.report import report, scratch, side_by_side
from design_studio_nb import Workspace
from tests.support.browser import Notebook, chromium
from tests.support.servers import jupyter_lab
from tests.support.sites import CREATIVE, SB_ADMIN

# The second widget is made where no server is known, as under plain Voilà.
CELLS = [
    "import os, ipywidgets\nfrom design_studio_nb import Studio\nhttp = Studio('dashboard', workspace='.', height=400)",
    "registry = os.environ['DESIGN_STUDIO_GRANTS']\ncomm = Studio('dashboard', workspace='.', height=400)",
    "ipywidgets.VBox([http, comm])",
]
# A paint counts once the page's stylesheets are in, which a contentful paint waits for.
PAINTED = """() => new Promise(done => new PerformanceObserver(list => {
    const [paint] = list.getEntriesByName("first-contentful-paint");
    if (paint) done(window.seen ? null : (window.seen = performance.timeOrigin + paint.startTime));
}).observe({type: "paint", buffered: true}))"""
FRAME = 'iframe[title="Design preview"]'


def first_paint(notebook, number):
    """From the Reload command to the new page's first contentful paint."""
    ui = notebook.page.get_by_role("region", name="Design Studio", exact=True).nth(number)
    root = ui.frame_locator(FRAME).first.frame_locator(FRAME).locator("html")
    root.evaluate("() => window.seen = true")
    ui.get_by_role("button", name="More", exact=True).click()
    item = ui.get_by_text("Reload the preview")
    start = item.evaluate("item => { const at = performance.timeOrigin + performance.now(); item.click(); return at }")
    notebook.page.wait_for_timeout(700)
    return notebook.eventually(lambda: root.evaluate(PAINTED)) - start


def main():
    with scratch() as folder, jupyter_lab(folder) as server, chromium() as browser:
        notebook = Notebook(browser.new_page(viewport={"width": 1400, "height": 1300}), server)
        workspace = Workspace(notebook.folder)
        workspace.add_example("dashboard")
        workspace.adopt(SB_ADMIN, "sb-admin")
        workspace.adopt(CREATIVE, "creative")
        notebook.open(*CELLS)
        notebook.preview.locator("body").wait_for(timeout=60_000)
        for slug in ("creative", "sb-admin", "dashboard"):
            notebook.python(f"os.environ.update(DESIGN_STUDIO_GRANTS=registry), setattr(http, 'design', {slug!r})")
            notebook.python(f"os.environ.pop('DESIGN_STUDIO_GRANTS'), setattr(comm, 'design', {slug!r})")
            notebook.page.wait_for_timeout(1500)
            medians = side_by_side(lambda _: first_paint(notebook, 1), lambda _: first_paint(notebook, 0), 4)
            report(f"First paint of {slug}, comm against HTTP", *medians, 2)


if __name__ == "__main__":
    main()
