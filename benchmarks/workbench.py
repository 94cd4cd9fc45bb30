"""What the workbench costs someone who never opens it, and how the page bears a flood in the terminal."""

import os
import shutil
import statistics
import subprocess
from pathlib import Path

from benchmarks.report import report, scratch, side_by_side
from design_studio_nb import Studio, Workspace
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from design_studio_nb.resources import bundle
from tests.support.browser import chromium
from tests.support.light_host import LightHost, LightPage

JS = Path(__file__).parents[1] / "js"
PANELS = ("terminal", "activity", "dock", "extensions", "deck", "usage", "workflows", "skins")
PAINTED = """() => new Promise(done => new PerformanceObserver(list => {
    const [paint] = list.getEntriesByName("first-contentful-paint");
    if (paint) done(performance.timeOrigin + paint.startTime);
}).observe({type: "paint", buffered: true}))"""
FRAME_GAPS = """async () => {
    const times = [];
    while (times.length < 2 || times.at(-1) - times[0] < 3000) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
}"""


def without_workbench(folder):
    shutil.copytree(JS, folder / "js", ignore=shutil.ignore_patterns("node_modules"))
    (folder / "js/node_modules").symlink_to(JS / "node_modules")
    for name in PANELS:
        (folder / f"js/src/studio/panels/{name}/index.tsx").unlink(missing_ok=True)
    subprocess.run(["node", folder / "js/build.mjs", folder / "static"], check=True)
    return (folder / "static/studio.js").read_text(encoding="utf-8")


def first_paint(screen, design, code):
    """From asking for the host's page to the first contentful paint of the design in it."""
    studio = Studio(design)
    studio._esm = code
    screen.display(studio)
    screen.preview.locator("h1").first.wait_for()
    painted = screen.preview.locator("html").evaluate(PAINTED) - screen.page.evaluate("performance.timeOrigin")
    studio.close()
    return painted


def slow_frame(screen):
    return statistics.quantiles(screen.page.evaluate(FRAME_GAPS), n=20)[-1]


def main():
    with scratch() as folder, chromium() as browser:
        full, bare = bundle("studio.js"), without_workbench(folder)
        size = len(full.encode()) / 1000
        report("First bundle, against one without the panels", size, len(bare.encode()) / 1000, 1.05, "KB")

        host, design = LightHost(), Workspace(folder / "project").add_example("dashboard")
        os.environ.update({REGISTRY_VARIABLE: host.registry, "HOME": str(folder)})
        screen = LightPage(browser.new_page(viewport={"width": 1400, "height": 920}), host)
        medians = side_by_side(
            lambda _: first_paint(screen, design, full), lambda _: first_paint(screen, design, bare), 25
        )
        report("First paint, against one without the panels", *medians, 1.05)

        screen.show(design).command("Show Terminal")
        screen.eventually(lambda: design.terminal.output)
        quiet = slow_frame(screen)
        design.terminal.type("yes a-line-of-output-that-is-as-long-as-a-compiler-would-print\r")
        report("Frame time (p95) in a flood, against none", slow_frame(screen), quiet)
        design.terminal.close()
        screen.close()
        host.close()


if __name__ == "__main__":
    main()
