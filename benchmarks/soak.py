"""What an idle Studio costs, and whether memory, threads and handles stay flat over many edits and many Studios."""

import gc
import os
import time

import psutil

from benchmarks import sites
from benchmarks.report import scratch
from design_studio_nb import Studio, Workspace
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import chromium
from tests.support.light_host import LightHost, LightPage

IDLE_SECONDS = 20
SETTLE_SECONDS = 3


def held(when):
    time.sleep(SETTLE_SECONDS)
    gc.collect()
    me = psutil.Process()
    print(f"{when:<28} {me.memory_info().rss / 2**20:6.1f} MiB {me.num_threads():4} threads {me.num_fds():4} handles")


def idle(screen, design):
    def seconds():
        browser = [child for child in psutil.Process().children(recursive=True) if "chrom" in child.name()]
        return time.process_time(), sum(sum(child.cpu_times()[:2]) for child in browser)

    screen.show(design).preview.locator("h1").wait_for()
    screen.page.wait_for_timeout(SETTLE_SECONDS * 3000)
    before = seconds()
    screen.page.wait_for_timeout(IDLE_SECONDS * 1000)
    kernel, browser = ((end - start) / IDLE_SECONDS for start, end in zip(before, seconds(), strict=True))
    print(f"Idle on {len(design.files())} files: {kernel:.2%} of a core in Python, {browser:.2%} in the whole browser")


def edits(screen, design):
    heading = design.element("h1")
    for number in range(1, 2001):
        heading.set_text(f"Edit {number}")
        if number in (200, 1000, 2000):
            screen.preview.get_by_text(f"Edit {number}", exact=True).wait_for()
            held(f"After {number} edits")


def studios(design):
    for number in range(1, 121):
        Studio(design).close()
        if number in (20, 70, 120):
            held(f"After {number} Studios")


if __name__ == "__main__":
    with scratch() as folder, chromium() as launched:
        host, ws = LightHost(), Workspace(folder / "main")
        os.environ[REGISTRY_VARIABLE] = host.registry
        shown = LightPage(launched.new_page(viewport={"width": 1400, "height": 920}), host)
        idle(shown, ws.adopt(sites.admin(folder / "large", 2000)))
        shown.studio.close()
        idle(shown, example := ws.add_example("dashboard"))
        edits(shown, example)
        shown.close()
        studios(example)
        host.close()
