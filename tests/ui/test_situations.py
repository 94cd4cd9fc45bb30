"""A check judges one element for each situation, and finds what axe-core finds when it judges them all."""

from design_studio_nb.checks.browser.audit import RULE_NAMES
from design_studio_nb.core.viewports import SIZES
from tests.support.browser import axe_faults
from tests.support.sites import SB_ADMIN, offline_copy

# Each line has a sound element and then one that is nearly the same, but faulty.
LOOKALIKES = """<!doctype html><html lang="en"><title>Lookalikes</title><link rel="stylesheet" href="a.css">
<div><p class="pale">Pale</p></div><div class="paper"><p class="pale">Pale</p></div>
<section><p>Under</p></section><section><p>Under</p><div class="cover"></div></section>
<div class="cut"><p class="pale paper wide">Cut off</p><p class="pale paper">Cut off</p></div>
<p><label for="a">Name</label><input id="a"></p><p><label for="b"></label><input id="b"></p>
<p><label>Name <input></label></p><p><label> <input></label></p>
<p><button aria-labelledby="c"></button><i id="c">Go</i></p><p><button aria-labelledby="d"></button><i id="d"></i></p>
<p><button aria-label="Save all">Save</button></p><p><button aria-label="Save all">Quit</button></p>
<p><a class="plain" href="#a">Alone</a></p><p>Some running text around a <a class="plain" href="#a">link</a>.</p>
<p><a href="#a"><img alt="Home" class="icon"></a></p><p><a href="#a"><img alt="" class="icon"></a></p>
<ul><li>Item</li></ul><div><li>Item</li></div>
<nav class="apart"><button class="tiny">a</button><button class="tiny">a</button></nav>
<nav><button class="tiny">a</button><button class="tiny">a</button></nav>
<div class="scrolls">Short</div><div class="scrolls">Long text that takes more lines than the box has room for</div>
<p class="wide-only">Fades on a phone</p>
"""
STYLE = """body { background: #111; color: #eee } a { color: #9cf } .pale { color: #bbb } .paper { background: #fff }
section { position: relative } .cover { position: absolute; inset: 0; z-index: -1; background: #ddd }
.cut { display: flex; flex-direction: row-reverse; justify-content: start; overflow: hidden; width: 200px }
.cut p { flex: none; width: 200px } .plain { color: #ddf; text-decoration: none }
nav { display: flex; margin: 30px } .apart { gap: 30px } .tiny { width: 12px; height: 12px; padding: 0; font-size: 8px }
.scrolls { width: 80px; height: 30px; overflow: auto }
.icon { display: inline-block; width: 30px; height: 30px } @media (width < 500px) { .wide-only { color: #333 } }
"""
OURS_ALONE = {"overflow", "clipped-text", "tap-target", "broken-asset", "broken-link", "script-error"}


def compare(page, design, file):
    findings = design.check(file)
    for name in ("desktop", "phone"):
        plain = axe_faults(page, (design.path / file).as_uri(), SIZES[name])
        theirs = {(RULE_NAMES.get(rule, rule), path) for rule, path in plain}
        ours = {(finding.rule, finding.path) for finding in findings if name in finding.viewports}
        assert {fault for fault in ours if fault in theirs or fault[0] not in OURS_ALONE} == theirs
    return theirs


def test_lookalikes_are_told_apart_also_after_an_edit_elsewhere(browser, adopt):
    design = adopt({"index.html": LOOKALIKES, "a.css": STYLE})
    with browser.new_page() as page:
        before = compare(page, design, "index.html")
        assert len({rule for rule, _ in before}) >= 8
        design.write("a.css", STYLE.replace("#111", "#999"))
        design.write("index.html", LOOKALIKES.replace('id="c">Go', 'id="c">'))
        assert len(compare(page, design, "index.html") - before) > 10


def test_a_real_site_has_the_same_faults(browser, ws, tmp_path):
    with browser.new_page() as page:
        assert compare(page, ws.adopt(offline_copy(SB_ADMIN, tmp_path / "admin"), "admin"), "index.html")
