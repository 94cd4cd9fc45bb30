"""Showing, picking in and editing a long page in the Studio, at the usual size and at ten times that."""

import os

from benchmarks.large import ELEMENTS, long_page
from benchmarks.report import milliseconds, report, scratch, side_by_side
from design_studio_nb import Workspace
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from tests.support.browser import chromium
from tests.support.light_host import LightHost, LightPage
from tests.support.sites import make_site

ROUNDS = 3


def times(screen, design, number):
    def pick():
        screen.pick("h1")
        screen.eventually(lambda: screen.studio.selection)

    def edit():
        design.element("h1").set_text(f"Ledger {number}")
        screen.eventually(lambda: screen.in_preview("document.querySelector('h1').textContent") == f"Ledger {number}")

    def outline():
        screen.open_panel("Outline")
        screen.ui.get_by_role("treeitem").first.wait_for()

    work = {"Open": lambda: screen.show(design), "Pick": pick, "Edit": edit, "Outline": outline}
    found = {name: milliseconds(action) for name, action in work.items()}
    screen.studio.close()
    return found


def main():
    with scratch() as folder, chromium() as browser:
        host, ws = LightHost(), Workspace(folder / "main")
        os.environ[REGISTRY_VARIABLE] = host.registry
        screen = LightPage(browser.new_page(viewport={"width": 1400, "height": 920}), host)
        sites = [{"index.html": long_page(ELEMENTS * size), "style.css": "td { padding: 4px }"} for size in (10, 1)]
        designs = [ws.adopt(make_site(folder / f"site-{number}", files)) for number, files in enumerate(sites)]
        rounds = [[times(screen, design, number) for design in designs] for number in range(ROUNDS + 1)]
        for name in rounds[0][0]:
            sides = [lambda number, side=side, name=name: rounds[number][side][name] for side in (0, 1)]
            report(f"{name}, 20,000 elements against 2,000", *side_by_side(*sides, ROUNDS), 10)
        screen.close()
        host.close()


if __name__ == "__main__":
    main()
