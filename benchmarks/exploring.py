"""A step of the style tour in frames, and how the library and the pages canvas grow with ten times as much."""

import os
import shutil
import statistics
import threading

from benchmarks.report import report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from design_studio_nb.store.record import Record, write_record
from tests.support.browser import chromium
from tests.support.light_host import LightHost, LightPage
from tests.support.sites import SB_ADMIN, offline_copy

STEPS, ROUNDS, FRAME_MS = 30, 3, 1000 / 60

# The time of the first animation frame that has each accent, which is the frame that paints it.
WATCH = """(window.seen = [], function look(last) {
  const now = ["--accent", "--bg"].map((name) => getComputedStyle(document.body).getPropertyValue(name)).join();
  if (last && now != last) seen.push(Date.now());
  requestAnimationFrame(() => look(now));
}())"""

WATCH_KEYS = """window.pressed = [];
addEventListener("keydown", (window.notePress ??= () => pressed.push(Date.now())), true)"""

TIME_OPENING = """async (ui, [selector, count, all]) => {
  const start = performance.now();
  ui.getRootNode().activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  const ready = () => [...ui.querySelectorAll(selector)].filter((it) => !it.closest("[aria-busy=true]"));
  const done = () => ready().length >= count && (!all || !ui.querySelector("[aria-busy=true]"));
  while (!done()) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def tour(screen, design):
    screen.show(design)
    screen.command("Tour the styles")
    screen.button("Next style").wait_for()
    screen.host.kernel.submit(design.styling.tour_copy).result()
    screen.page.wait_for_timeout(1500)
    screen.in_preview(WATCH)
    screen.page.evaluate(WATCH_KEYS)
    sent, finished = screen.page.evaluate("sent.length"), threading.Event()
    screen.host.kernel.submit(finished.wait)  # As a running cell does, this keeps the kernel from answering.
    for _ in range(STEPS):
        screen.page.keyboard.press("ArrowRight")
        screen.page.wait_for_timeout(200)
    pressed, seen = screen.page.evaluate("pressed"), screen.in_preview("seen")
    finished.set()
    waits = [min(time for time in seen if time >= press) - press for press in pressed if press <= seen[-1]]
    report(
        f"Tour step on {design.slug} with a busy kernel, against two frames", statistics.median(waits), 2 * FRAME_MS, 1
    )
    print("Kernel calls during the tour:", screen.page.evaluate("sent.length") - sent)


def opening(screen, design, command, selector, count, waits_for_all=True):
    screen.studio.close()
    screen.show(design)
    screen.ui.press("Control+k")
    screen.ui.get_by_role("combobox", name="Type a command").fill(command)
    return screen.ui.evaluate(TIME_OPENING, [selector, count, waits_for_all])


def shelf(folder, count):
    first = Workspace(folder).create("design-0")
    for number in range(1, count):
        write_record(shutil.copytree(first.path, first.path.with_name(f"design-{number}")), Record())
    return first


def paged(ws, count):
    design = ws.create(f"pages-{count}")
    design.save({f"pages/p{n}.html": design.read_bytes("html/index.html") for n in range(1, count)}, "Pages")
    return design


def main():
    with scratch() as folder, chromium() as browser:
        host, ws = LightHost(), Workspace(folder / "main")
        os.environ[REGISTRY_VARIABLE] = host.registry
        screen = LightPage(browser.new_page(viewport={"width": 1400, "height": 920}), host)
        tour(screen, ws.add_example("dashboard"))
        screen.studio.close()
        tour(screen, ws.adopt(offline_copy(SB_ADMIN, folder / "admin"), "sb-admin"))
        boards = [paged(ws, n) for n in (50, 5)]
        cases = [
            (
                "Library, 1,000 designs against 100",
                [shelf(folder / str(n), n) for n in (1000, 100)],
                ("Library", ".library-row", 24),
            ),
            ("Board of 50 pages against 5, until five show", boards, ("Show all pages", ".artboard", 5, False)),
            ("The same, until all show", boards, ("Show all pages", ".artboard", 1)),
        ]
        for name, designs, what in cases:
            sides = [lambda _, design=design, what=what: opening(screen, design, *what) for design in designs]
            report(name, *side_by_side(*sides, ROUNDS), 3)
        screen.close()
        host.close()


if __name__ == "__main__":
    main()
