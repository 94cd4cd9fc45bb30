"""From the start of an outside save to the first animation frame that sees it: the Studio in JupyterLab, and Vite.

`python -m benchmarks.live_edits flights` times only the flights example, on its notebook's rows.
"""

import random
import re
import shutil
import sys
import time
from contextlib import suppress
from functools import partial

from playwright.sync_api import Error, expect

from benchmarks import sites
from benchmarks.report import report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.resources import resource_folder
from tests.support.browser import Notebook, chromium
from tests.support.flights import flight_tables
from tests.support.servers import free_port, jupyter_lab, running
from tests.support.sites import MODULES

ROUNDS = 30
WINDOW = {"width": 1400, "height": 1000}
BUILDS_ITSELF = "<script>document.body.append(document.createElement('hr'))</script>"

# Runs in every frame from its start, so it also times a page that reloads.
PROBE = """if (!location.pathname.includes("/lab/") && ["http:", "data:"].includes(location.protocol)) {
  window.seen = {};
  (function look() {
    const h1 = document.querySelector("h1");
    if (h1) for (const value of [h1.textContent, "z" + getComputedStyle(h1).zIndex]) seen[value] ??= Date.now();
    requestAnimationFrame(look);
  })();
}"""


def timed_save(file, original, evaluate, number):
    is_css = file.suffix == ".css"
    value = f"z{number + 1}" if is_css else f"Edit {number}"
    text = f"{original}h1{{z-index:{number + 1}}}" if is_css else re.sub(r"\w+</h1>", f"{value}</h1>", original)
    time.sleep(random.uniform(0.05, 0.08))  # So that saves fall anywhere within a frame.
    start = time.time() * 1000
    file.write_text(text)
    for _ in range(20):
        time.sleep(0.25)
        with suppress(Error):  # The page may be reloading just now.
            if seen := evaluate(f"window.seen?.[{value!r}]"):
                return seen + 0.5 - start
    raise TimeoutError(f"{value} never showed")


def flights(folder):
    """Vite serves the same files, and has no rows to fetch or charts to draw."""
    return shutil.copytree(resource_folder("examples") / "flights", folder)


def bind_flights(notebook):
    for name, table in flight_tables(250_000).items():
        table.to_parquet(path := notebook.folder / f"{name}.parquet")
        notebook.python(f"studio.design.bind({name}=__import__('pandas').read_parquet({str(path)!r}))")
    expect(notebook.preview.locator("[data-nb-chart][data-nb-state=ready]")).to_have_count(4, timeout=60_000)


def compare(name, make, kinds, folder, browser, lab, bind=None):
    context = browser.new_context(viewport=WINDOW)
    context.add_init_script(PROBE)
    site, port = make(folder / name), free_port()
    notebook = Notebook(context.new_page(), lab)
    design = Workspace(notebook.folder).adopt(site, "site")
    url = f"http://127.0.0.1:{port}/{kinds[0][1]}"
    vite = ["node", MODULES / "vite/bin/vite.js", "--host", "127.0.0.1", "--port", str(port)]
    with running(vite, url, folder / "vite.log", cwd=site):
        notebook.show('"site"')
        if bind:
            bind(notebook)
        peer = browser.new_page(viewport=WINDOW)  # In a window of its own: a tab behind another gets no frames.
        peer.add_init_script(PROBE)
        peer.goto(url)
        for kind, path, target in kinds:
            original = (site / path).read_text()
            ours = partial(timed_save, design.path / path, original, notebook.in_preview)
            theirs = partial(timed_save, site / path, original, peer.evaluate)
            report(f"{kind} edit against Vite, {name}", *side_by_side(ours, theirs, ROUNDS), target)
    peer.close()
    notebook.close()


def main(only=None):
    markup, style = ("HTML", "index.html", 0.33), ("CSS", "css/styles.css", 1)
    with scratch() as folder, jupyter_lab(folder) as lab, chromium() as browser:
        compare("flights", flights, [("HTML", "html/index.html", 0.33)], folder, browser, lab, bind_flights)
        if only == "flights":
            return
        compare("small site", sites.cards, [markup, style], folder, browser, lab)
        compare("large site", sites.admin, [markup, style], folder, browser, lab)
        compare("script-built page", partial(sites.cards, script=BUILDS_ITSELF), [markup], folder, browser, lab)


if __name__ == "__main__":
    main(*sys.argv[1:])
