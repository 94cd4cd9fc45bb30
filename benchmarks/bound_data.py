"""First paint of bound data in a real JupyterLab: by its size, and against an anywidget that syncs the rows as JSON."""

import tracemalloc

from benchmarks.report import report, scratch, side_by_side
from design_studio_nb import Workspace
from tests.support.browser import Notebook, chromium
from tests.support.servers import jupyter_lab

FRAME = 'iframe[title="Design preview"]'
ROUNDS = 5
PAGE = """<!doctype html><title>Sales</title><h1 data-nb-value="sum(sales.price)" data-nb-format="number"></h1>
<table><tr data-nb-rows="sales" data-nb-query='{"sort":["-price"],"limit":20}'>
<td data-nb-value=".id"><td data-nb-value=".region"><td data-nb-value=".day"><td data-nb-value=".price"></table>
<script>new MutationObserver((_, observer) => {
  if (document.querySelectorAll("[data-nb-state=ready]").length < 2) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => document.body.dataset.painted = Date.now()));
}).observe(document, {subtree: true, attributes: true})</script>"""
MAKE = """
import numpy as np, pandas as pd

def make(rows):
    random = np.random.default_rng(1)
    return pd.DataFrame({
        "id": np.arange(rows), "region": random.choice(["North", "South", "East", "West"], rows),
        "product": random.choice([f"Product {number}" for number in range(200)], rows),
        "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(random.integers(0, 365, rows), "D"),
        "units": random.integers(1, 50, rows), "price": random.random(rows).round(4) * 100,
    })
"""
SHOW = """
import json, time, anywidget, ipywidgets, traitlets
from design_studio_nb import Workspace

class Synced(anywidget.AnyWidget):
    rows = traitlets.List().tag(sync=True)
    _esm = '''export default {render({model, el}) {
        const rows = model.get("rows"), table = document.createElement("table");
        el.append(rows.reduce((sum, row) => sum + row.price, 0).toLocaleString(), table);
        for (const row of rows.toSorted((a, b) => b.price - a.price).slice(0, 20)) {
            const line = table.insertRow();
            for (const key of ["id", "region", "day", "price"]) line.insertCell().textContent = row[key];
        }
        requestAnimationFrame(() => setTimeout(() => el.dataset.painted = Date.now()));
    }}'''

design, box = Workspace(".")["sales"], ipywidgets.VBox()
frames = {rows: make(rows) for rows in (1000, 100_000, 1_000_000)}

def clear():
    old, box.children = box.children, []
    for widget in old:
        widget.close()

def show(rows, synced):
    start = time.time()
    if synced:
        box.children = [Synced(rows=json.loads(frames[rows].to_json(orient="records", date_format="iso")))]
    else:
        design.bind(sales=frames[rows])
        box.children = [design.widget(height=500)]
    return start * 1000

box
"""


def first_paint(notebook, rows, synced=False):
    """From the frame in Python's hands to the painted total and top twenty rows."""
    notebook.python("clear()")
    notebook.page.wait_for_timeout(1000)
    start = notebook.python(f"show({rows}, {synced})")
    page = notebook.page if synced else notebook.page.frame_locator(FRAME).first.frame_locator(FRAME)
    return int(page.locator("[data-painted]").get_attribute("data-painted", timeout=120_000)) - start


def copied(design):
    """Bytes that NumPy, Python and Arrow allocate while a frame of a million rows is bound, and the frame's own."""
    import pyarrow

    exec(MAKE, scope := {})
    design.bind(sales=scope["make"](10))
    frame = scope["make"](1_000_000)
    before = pyarrow.total_allocated_bytes()
    tracemalloc.start()
    design.bind(sales=frame)
    peak = tracemalloc.get_traced_memory()[1] + max(0, pyarrow.total_allocated_bytes() - before)
    tracemalloc.stop()
    return peak / 1e6, frame.memory_usage(deep=True).sum() / 1e6


def main():
    with scratch() as folder, jupyter_lab(folder) as server, chromium() as browser:
        notebook = Notebook(browser.new_page(viewport={"width": 1400, "height": 2600}), server)
        design = Workspace(notebook.folder).create("sales")
        design.write("html/index.html", PAGE)
        report("Memory that binding takes, against the frame's", *copied(design), 0.01, "MB")
        notebook.open(MAKE + SHOW)

        def paint(*given):
            return lambda _: first_paint(notebook, *given)

        report("First paint, 1,000,000 rows against 1,000", *side_by_side(paint(1_000_000), paint(1000), ROUNDS), 1.5)
        against_json = side_by_side(paint(100_000), paint(100_000, True), ROUNDS)
        report("First paint, 100,000 rows against synced JSON", *against_json, 0.2)


if __name__ == "__main__":
    main()
