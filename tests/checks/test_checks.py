import pytest

from design_studio_nb.checks.browser import audit
from design_studio_nb.checks.check import introduced
from design_studio_nb.core.version import Version
from tests.support.defective_site import PLANTED, TEN_DEFECTS


def places(findings):
    return {(finding.rule, finding.file, finding.line) for finding in findings}


def test_ten_planted_defects_are_found_at_their_lines(adopt):
    findings = adopt(TEN_DEFECTS).check()
    assert places(findings) == PLANTED
    assert len(findings) == len(PLANTED) == 10
    by_rule = {finding.rule: finding for finding in findings}
    assert (by_rule["overflow"].viewport, by_rule["overflow"].viewports) == ("phone", ("phone",))
    assert by_rule["contrast"].viewports == ("desktop", "tablet", "phone")


@pytest.mark.parametrize("example", ["dashboard", "flights", "landing", "phone-app"])
def test_the_shipped_examples_yield_none(ws, example):
    assert ws.add_example(example).check() == []


def test_faults_in_stylesheets_inline_scripts_and_built_markup(adopt):
    page = """<!doctype html><html lang=en><title>T</title><link rel=stylesheet href=a.css>
        <p style="color:#777;background:linear-gradient(color-mix(in srgb,#000 50%,#fff),#fff)">On a gradient</p>
        <p style="color:#fff">Invisible</p>
        <div id=made></div>
        <p>Go <a href="#nowhere">down</a> or <a href="#/route">on</a></p>
        <script>made.innerHTML = '<input>';
        Promise.reject(new Error("no"));
        fetch("data.json");
        missing()</script>
        <script src="https://blocked.invalid/a.js"></script>"""
    findings = adopt({"index.html": page, "a.css": "p{margin:20px}\n#made{background:url(gone.png)}"}).check(
        viewport="desktop"
    )
    lines = {"contrast": 3, "label": 4, "broken-link": 5, "broken-asset": 8}
    assert places(findings) == {(rule, "index.html", line) for rule, line in lines.items()} | {
        ("script-error", "index.html", 7),
        ("script-error", "index.html", 9),
        ("broken-asset", "a.css", 2),
        ("broken-asset", "index.html", 10),
    }
    assert 2 in [finding.line for finding in findings.undecided]


def test_contrast_is_measured_on_the_starters_layered_background(design):
    design.element("h1").set_style(color="var(--border)")
    findings = design.check(viewport="desktop")
    assert ([finding.rule for finding in findings], findings.undecided) == (["contrast"], [])


def test_after_an_edit_a_long_page_is_checked_whole_only_if_its_changes_may_have_a_fault(adopt, monkeypatch):
    rows = "".join(f'<p id="row-{number}">Row <b>{number}</b></p>\n' for number in range(600))
    page = f'<!doctype html><html lang="en"><title>T</title><img src="gone.png">\n{rows}<a href="#row-400">Up</a>'
    design, sizes, whole = adopt({"index.html": page}), [], audit.check
    monkeypatch.setattr(audit, "check", lambda all: sizes.append(len(all[0][1].site.read("index.html"))) or whole(all))

    def after_edit(old, new):
        before = Version.at(design, None)
        design.edit("index.html", old, new)
        return places(introduced(before, Version.at(design, None), ["index.html"]))

    assert after_edit("Row <b>300<", "Line <b>300<") == set()
    assert 0 < max(sizes) < len(page) / 20
    assert after_edit("Row <b>200<", 'Row <b style="color:#eee">200<') == {("contrast", "index.html", 202)}
    assert after_edit('id="row-400"', "") == {("broken-link", "index.html", 602)}
