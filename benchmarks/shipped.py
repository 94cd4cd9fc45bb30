"""A shipped folder under plain Voilà, on a million rows.

`python -m benchmarks.shipped streamlit` times a new viewer against Streamlit, which must be on the PATH.
`python -m benchmarks.shipped twenty` opens twenty viewers at once, and follows the memory until they have gone.
"""

import statistics
import sys
import time
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import expect, sync_playwright

from benchmarks.bound_data import MAKE
from benchmarks.report import report, scratch
from design_studio_nb import Workspace
from tests.support.browser import OFFLINE, chromium_path
from tests.support.servers import free_port, running
from tests.support.waiting import eventually

VIEWERS = 20
FRAME = 'iframe[title="Design preview"]'
PAGE = """<!doctype html><title>Sales</title><input data-nb-input="product" aria-label="Product">
<h1 data-nb-value="sum(sales.units)" data-nb-query='{"where":{"product":{"input":"product"}}}'></h1>
<table><tr data-nb-rows="sales" data-nb-query='{"where":{"product":{"input":"product"}},"group":["region"],
"measures":{"units":"sum(units)"}}'><td data-nb-value=".region"><td data-nb-value=".units"></table>"""
STREAMLIT = """
import pandas as pd, streamlit as st

sales = st.cache_resource(lambda: pd.read_parquet("sales.parquet"))()
if product := st.text_input("Product"):
    sales = sales[sales["product"] == product]
st.title(str(sales.units.sum()))
st.table(sales.groupby("region").units.sum())
"""


def prepared(folder):
    exec(MAKE, scope := {})
    (frame := scope["make"](1_000_000)).to_parquet(folder / "sales.parquet")
    design = Workspace(folder).create("sales")
    design.write("html/index.html", PAGE)
    design.bind(sales=folder / "sales.parquet")
    design.ship(folder / "app", data=True)
    (folder / "page.py").write_text(STREAMLIT)
    return frame


@contextmanager
def voila(folder):
    url = f"http://127.0.0.1:{(port := free_port())}/"
    command = [sys.executable, "-m", "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    with running(command, f"{url}voila/static/x", folder / "voila.log", cwd=folder / "app") as process:
        yield url, psutil.Process(process.pid)


@contextmanager
def streamlit(folder):
    url = f"http://127.0.0.1:{(port := free_port())}/"
    command = ["streamlit", "run", "page.py", "--server.headless=true", "--server.address=127.0.0.1"]
    command += [f"--server.port={port}", "--browser.gatherUsageStats=false"]
    with running(command, f"{url}_stcore/health", folder / "streamlit.log", cwd=folder):
        yield url


def over_family(server, measure):
    total = 0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += measure(process)
    return total


def settle(server):
    """Wait until the server has refilled its pool of kernels."""

    def is_idle():
        before = over_family(server, lambda process: process.cpu_times().user)
        time.sleep(1.5)
        return abs(over_family(server, lambda process: process.cpu_times().user) - before) < 0.1

    eventually(is_idle, 120)


def design_in(tab):
    return tab.frame_locator(FRAME).first.frame_locator(FRAME)


def against_streamlit(folder, browser, frame):
    def visit(url, find):
        """From the request to the right total, in a browser with an empty cache."""
        settle(server)
        with browser.new_context() as context:
            tab, start = context.new_page(), time.perf_counter()
            tab.goto(url, wait_until="commit")
            while find(tab).locator("h1").all_text_contents() != [str(frame.units.sum())]:
                assert time.perf_counter() - start < 60
                tab.wait_for_timeout(20)
            return (time.perf_counter() - start) * 1000

    def in_frames(tab):
        return tab.frames[-1]

    with voila(folder) as (ours, server), streamlit(folder) as theirs:
        first, *later = [(visit(ours, in_frames), visit(theirs, lambda tab: tab)) for _ in range(6)]
    report("The first viewer, against Streamlit", *first, 1)
    report("A later viewer, against Streamlit", *map(statistics.median, zip(*later, strict=True)), 1)


def twenty_viewers(folder, browser, frame):
    def megabytes():
        return over_family(server, lambda process: process.memory_full_info().uss) / 1e6

    totals = frame.groupby("product").units.sum()
    with voila(folder) as (url, server):
        settle(server)
        before, kernels = megabytes(), len(server.children())
        # Each has a context of its own, since the tabs of one share six connections to a server.
        tabs = [browser.new_page() for _ in range(VIEWERS)]
        came = time.perf_counter()
        for tab in tabs:
            tab.evaluate("url => { setTimeout(() => location.assign(url)) }", url)
        for tab in tabs:
            expect(design_in(tab).locator("h1")).to_have_text(str(totals.sum()), timeout=280_000)
        print(f"All {VIEWERS} viewers had figures after {time.perf_counter() - came:.0f} s", flush=True)
        for number, tab in enumerate(tabs):
            design_in(tab).locator("input").fill(f"Product {number}")
        for number, tab in enumerate(tabs):
            expect(design_in(tab).locator("h1")).to_have_text(str(totals[f"Product {number}"]), timeout=60_000)
        report(f"Memory with {VIEWERS} viewers, each with its own right total", megabytes(), before, unit="MB")
        left = time.perf_counter()
        for tab in tabs:
            tab.close(run_before_unload=True)  # As a person closes it. Playwright's own way is like a crash.
        eventually(lambda: time.sleep(0.5) or len(server.children()) <= kernels, 60)
        report(f"Memory {time.perf_counter() - left:.0f} s after they left", megabytes(), before, unit="MB")


def main(which):
    with scratch() as folder, sync_playwright() as playwright:
        frame = prepared(folder)
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=OFFLINE)
        {"streamlit": against_streamlit, "twenty": twenty_viewers}[which](folder, browser, frame)


if __name__ == "__main__":
    main(*sys.argv[1:])
