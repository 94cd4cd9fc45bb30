"""First paint of bound data in a real JupyterLab: by its size, and against an anywidget that syncs the rows as JSON.

Playwright pauses each new sandboxed frame until it has attached to it, which only our side would pay for. So it lets
go of the browser once the notebook is open, and the kernel runs the rounds.
"""

import json
import statistics
import tracemalloc

from playwright.sync_api import sync_playwright

from benchmarks.report import report, scratch
from design_studio_nb import Workspace
from tests.support.browser import OFFLINE, Notebook, chromium_path
from tests.support.servers import free_port, jupyter_lab, running
from tests.support.waiting import eventually

PAGE = """<!doctype html><title>Sales</title><h1 data-nb-value="sum(sales.price)" data-nb-format="number"></h1>
<table><tr data-nb-rows="sales" data-nb-query='{"sort":["-price"],"limit":20}'>
<td data-nb-value=".id"><td data-nb-value=".region"><td data-nb-value=".day"><td data-nb-value=".price"></table>
<input hidden data-nb-input="painted"><script>new MutationObserver((_, observer) => {
  if (document.querySelectorAll("[data-nb-state=ready]").length < 2) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => notebook.set("painted", String(Date.now()))));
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
import asyncio, json, pathlib, time, anywidget, ipywidgets, traitlets
from design_studio_nb import Workspace

class Synced(anywidget.AnyWidget):
    rows = traitlets.List().tag(sync=True)
    painted = traitlets.Unicode().tag(sync=True)
    _esm = '''export default {render({model, el}) {
        const rows = model.get("rows"), table = document.createElement("table");
        el.append(rows.reduce((sum, row) => sum + row.price, 0).toLocaleString(), table);
        for (const row of rows.toSorted((a, b) => b.price - a.price).slice(0, 20)) {
            const line = table.insertRow();
            for (const key of ["id", "region", "day", "price"]) line.insertCell().textContent = row[key];
        }
        const tell = () => { model.set("painted", String(Date.now())); model.save_changes() };
        requestAnimationFrame(() => setTimeout(tell));
    }}'''

design, box = Workspace(".")["sales"], ipywidgets.VBox()
frames = {rows: make(rows) for rows in (1000, 100_000, 1_000_000)}

async def first_paint(rows, synced):
    "From the frame in Python's hands to the painted total and top twenty rows."
    await asyncio.sleep(1)
    start = time.time()
    if synced:
        told = widget = Synced(rows=json.loads(frames[rows].to_json(orient="records", date_format="iso")))
    else:
        design.bind(sales=frames[rows])
        widget = design.widget(height=500)
        told = widget.inputs
    box.children = [widget]
    while not told.painted:
        await asyncio.sleep(0.1)
    box.children = []
    widget.close()
    return int(told.painted) - start * 1000

async def measure():
    sides = [(1000, False), (1_000_000, False), (100_000, False), (100_000, True)]
    rounds = [[await first_paint(*side) for side in sides] for _ in range(16)]
    pathlib.Path("rounds.json").write_text(json.dumps(rounds[1:]))

box
"""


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
    port = free_port()
    with scratch() as folder, jupyter_lab(folder) as server:
        address, options = (
            f"http://127.0.0.1:{port}",
            [
                "--headless",
                "--no-sandbox",
                "--window-size=1400,2600",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-gpu",
            ],
        )
        command = [
            chromium_path(),
            *OFFLINE,
            *options,
            f"--remote-debugging-port={port}",
            f"--user-data-dir={folder}/b",
        ]
        with running([*command, "about:blank"], f"{address}/json/version", folder / "browser.log"):
            with sync_playwright() as playwright:
                notebook = Notebook(playwright.chromium.connect_over_cdp(address).contexts[0].pages[0], server)
                design = Workspace(notebook.folder).create("sales")
                design.write("html/index.html", PAGE)
                report("Memory that binding takes, against the frame's", *copied(design), 0.01, "MB")
                notebook.open(MAKE + SHOW).python("task := asyncio.ensure_future(measure())")
            rounds = notebook.folder / "rounds.json"
            eventually(lambda: rounds.exists() and rounds.read_bytes(), 300)
        few, million, bound, synced = map(statistics.median, zip(*json.loads(rounds.read_bytes()), strict=True))
    report("First paint, 1,000,000 rows against 1,000", million, few, 1.5)
    report("First paint, 100,000 rows against synced JSON", bound, synced, 0.2)


if __name__ == "__main__":
    main()
