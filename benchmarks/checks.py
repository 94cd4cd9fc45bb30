"""A full check, and the check after a small edit, against axe-core alone at the same three viewports."""

import random
import sys

from benchmarks import sites
from benchmarks.large import long_page
from benchmarks.report import milliseconds, report, scratch
from design_studio_nb import Workspace
from design_studio_nb.checks.check import introduced
from design_studio_nb.core.version import Version
from design_studio_nb.core.viewports import SIZES
from tests.support.browser import axe_faults, chromium
from tests.support.sites import make_site


def varied_page(elements):
    """Cards that differ in their words, links, colours and sizes, so that few elements are alike."""
    choose = random.Random(1)

    def words(most):
        return " ".join("".join(choose.choices("etaoinshr", k=6)) for _ in range(choose.randint(1, most)))

    cards = "".join(
        f'<article style="background:hsl({choose.randrange(0, 360, 10)} 60% 94%);font-size:{choose.randint(14, 18)}px">'
        f'<h2>{words(4)}</h2><p>{words(20)} <a href="#top">{words(3)}</a> {words(9)}</p>'
        f"<ul><li>{words(5)}<li><b>{words(2)}</b></ul><label>{words(2)} <input></label></article>\n"
        for _ in range(elements // 10)
    )
    style = "main { display: grid; gap: 12px; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)) }"
    return (
        f'<!doctype html><html lang="en"><title>Cards</title><style>{style}</style><h1>Cards</h1><main>{cards}</main>'
    )


def axe_alone(design):
    with chromium("--disable-gpu") as browser:
        page, address = browser.new_page(), (design.path / design.pages[None].path).as_uri()
        return milliseconds(lambda: [axe_faults(page, address, size) for size in SIZES.values()])


def compare(design):
    theirs, path = axe_alone(design), design.pages[None].path
    report(f"A first full check of {design.slug}", milliseconds(lambda: design.check(path)), theirs, 0.5)
    before = Version.at(design, None)
    design.write(path, design.read(path).replace("</h1>", " <em>today</em></h1>", 1))
    after = milliseconds(lambda: introduced(before, Version.at(design, None), [path]))
    report("The check after an edit to its heading", after, theirs)


def main(elements=20_000):
    with scratch() as folder:
        workspace = Workspace(folder)
        workspace.create("warm").check()
        for name, page in (("ledger", long_page), ("cards", varied_page)):
            files = {"index.html": page(int(elements)), "style.css": "td { padding: 4px }"}
            compare(workspace.adopt(make_site(folder / name, files), name))
        compare(workspace.adopt(sites.admin(folder / "admin", 0), "admin"))


if __name__ == "__main__":
    main(*sys.argv[1:])
