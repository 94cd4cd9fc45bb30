import pytest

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
