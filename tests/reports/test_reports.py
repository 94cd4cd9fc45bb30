import base64
import json
import os

import pytest

from design_studio_nb import Workspace
from design_studio_nb.cli.main import main
from design_studio_nb.core.session.session import Session
from design_studio_nb.errors import AccessError, ConflictError, InvalidInputError, NotFoundError
from design_studio_nb.session_parts import SESSION_PARTS
from design_studio_nb.widget.shipped import read_copies
from design_studio_nb.workspace import _open_designs
from tests.support.notebooks import code, markdown, printed, result, write_notebook
from tests.support.populated_workspace import picture
from tests.support.scripted_model import call, calls, say

PNG = base64.b64encode(picture()).decode()
CANARY = "canary-7731"
TABLE = {"text/html": f"<table><tr><td>{CANARY}</td></tr></table>", "text/plain": CANARY}


@pytest.fixture(autouse=True)
def folder(ws):
    ws.path.mkdir()


def save(ws, *cells):
    path = write_notebook(ws.path / "analysis.ipynb", *cells)
    os.utime(path, ns=(0, hash(path.read_text()) % 10**18))  # Two saves may fall within one tick of the clock.
    return path


def report_of(ws, *cells, **options):
    return ws.adopt_notebook(save(ws, *cells), "report", **options)


def parts(design, name):
    return json.loads(design.data.bound[name].figure.content)


def shown(design):
    """What each figure of the page holds, from the top."""
    names = [element.locate()[1].attr("data-nb-figure") for element in design.elements("[data-nb-figure]")]
    return ["".join(part["content"] for part in parts(design, name)) for name in names]


def restarted(ws):
    _open_designs.cache_clear()
    return Workspace(ws.path)


def test_markdown_becomes_markup_with_its_maths_images_and_captions(ws):
    (ws.path / "map.png").write_bytes(picture("red"))
    report = report_of(
        ws,
        markdown("---\ntitle: Sales <b>$title\nauthor: [{name: Team}]\n---\nSee @fig-trend, from $5 to $10."),
        markdown("# Method\n$x^2$ and\n\n$$\\frac{a}{b}$$\n\n$\\nosuch$"),
        markdown(
            "![Flow](attachment:a%20b.png) ![](map.png) ![Far](https://example.invalid/a.png) ![Up](../up.png)",
            attachments={"a b.png": {"image/png": PNG}},
        ),
        markdown('<script>alert(1)</script>\n\n<b data-nb-figure="x" onclick="f()">List<Item></b>'),
        code("#| label: fig-trend\n#| fig-cap: The *trend*\nplot(secret)", result({"image/png": PNG})),
        code("#| fig-cap: Keys: all\n#| include: false\nkey", printed("left out")),
        code("#| echo: true\nshown = 1 < 2"),
    )
    page, text = report.read("html/index.html"), lambda selector: report.element(selector).locate()[1].text
    assert report.title == text("h1") == "Sales <b>$title"
    assert (text(".byline"), text("h2"), text("figcaption")) == ("Team", "Method", "Figure 1. The trend")
    assert '<a href="#fig-trend">Figure 1</a>, from $5 to $10.' in page
    assert (text("msup"), text("math[display] mfrac"), text(".latex")) == ("x2", "ab", "\\nosuch")
    images = [report.read_bytes(item.locate()[1].attr("src")[3:]) for item in report.elements("img")]
    assert images == [picture(), picture("red")]
    assert "<b>List&lt;Item&gt;" in page
    assert text("pre.code") == "shown = 1 < 2"
    assert [word for word in ("alert", "onclick", "secret") if word in page] == []
    assert list(report.data.bound) == ["out_fig_trend"]
    assert [note[:28] for note in report.skipped] == [
        "Cell 2: A formula could not ",
        "Cell 3: The image https://ex",
        "Cell 3: The image ../up.png ",
    ]


def test_a_bar_in_a_formula_does_not_end_a_cell(ws):
    rows = "| $P(A|B)$ | b |\n|--|--|\n| $|x|$ | 2 |\n| $5 | $10 |\n|5$|6$|\n| $a$|$b$ |\n| $ | $ |"
    report = report_of(ws, markdown(f"# Odds\n{rows}\n\n`$a|b$`"))
    cells = [item.locate()[1].text for item in report.elements("main :is(th, td, code)")]
    assert cells == ["P(A|B)", "b", "|x|", "2", "$5", "$10", "5$", "6$", "a", "b", "$", "$", "$a|b$"]


def test_each_kind_of_output_is_a_figure_or_says_why_not(ws):
    altair = '<div id="a"></div><script>vegaEmbed; })({"mark": "bar"}, {"mode": "vega-lite"});</script>'
    plotly = '<div id="p"></div><script>Plotly.newPlot( "p", [{"y": [1]}], {"width": 9}, {})</script>'
    outputs = [
        {"image/svg+xml": "<svg/>"},
        {"application/vnd.plotly.v1+json": {"data": [{"y": [1]}]}},
        {"text/html": plotly},
        {"text/html": altair},
        {"application/vnd.vegalite.v5+json": {"mark": "bar"}},
        {"text/markdown": "**a**"},
        {"text/latex": r"$\displaystyle x$"},
        {"text/plain": "<Axes: >"},
    ]
    error = {"output_type": "error", "ename": "KeyError", "evalue": CANARY, "traceback": [CANARY]}
    with pytest.warns(UserWarning, match="^Cell") as warned:
        report = ws.adopt(
            save(
                ws,
                code("a", *map(result, outputs)),
                code("b", printed("1%\r"), printed("warning", "stderr"), printed("\x1b[1m<b>done\n")),
                code("c", error),
                code("d", result({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "IntSlider()"})),
                code("e", execution_count=None),
                code("f", result({"text/html": '<div id="bokeh"></div><script>draw()</script>'})),
                code("g", {"output_type": "display_data"}, printed("fine")),
                code("h", result({"image/png": "A" * (17 << 20)})),
            )
        )
    first = parts(report, "out_cell")
    assert [part["format"] for part in first] == ["image", "plotly", "plotly", "vega-lite", "vega-lite", "html", "html"]
    assert [part["content"][:11] for part in first[-2:]] == ["<p><strong>", "<math displ"]
    assert parts(report, "out_cell_chart_4") == [{"format": "vega-lite", "content": '{"mark": "bar"}'}]
    assert shown(report)[1] == '<pre class="wraps">&lt;b&gt;done</pre>'
    reasons = ["failed with KeyError", "running kernel", "not been run", "needs a script", "damaged", "over 16 MiB"]
    for reason, figure, note in zip(reasons, shown(report)[2:], warned, strict=True):
        assert reason in figure
        assert reason in str(note.message)
    assert CANARY not in "".join(shown(report))
    assert "fine" in shown(report)[-2]


@pytest.mark.parametrize("ids", [True, False])
def test_figures_follow_their_cells_through_edits_moves_deletions_and_restarts(ws, ids):
    def cell(key, source, text=None):
        return code(source, *[printed(text)] * bool(text), execution_count=text and 1, **{"id": key} if ids else {})

    def texts(design):
        return [text.removeprefix('<pre class="wraps">').removesuffix("</pre>") for text in shown(design)]

    north, south = "north.groupby('month').revenue.sum()", "print(len(south))"
    report = report_of(ws, cell("n", north, "N1"), cell("s", south, "S1"), cell("u", "later()"))
    stamp = report.stamp
    moved = [cell("x", "other.head()", "X"), cell("u", "later()", "U"), cell("s", south, "S2")]
    save(ws, *moved, cell("n", north + ".round()", "N2"))
    assert texts(report) == ["N2", "S2", "U"]
    assert report.notebook.status().outdated
    save(ws, *moved, cell("y", "unrelated = 1", "Y"))
    report = (ws := restarted(ws))["report"]
    assert texts(report) == ['<p class="notice">The notebook no longer has this output.</p>', "S2", "U"]
    fork = report.fork("Copy")
    path = save(ws, cell("n", north + ".round()", "N3"), *moved)
    assert texts(report) == texts(fork) == ["N3", "S2", "U"]
    assert report.stamp == stamp
    report.notebook.rebuild()
    assert (texts(report), report.notebook.status().outdated) == (["N3", "X", "U", "S2"], False)

    path.write_text(path.read_text()[:-40])
    assert "JSON is broken on line" in report.notebook.status().problem
    assert texts(report) == ["N3", "X", "U", "S2"]
    save(ws, cell("n", north + ".round()", "N4")).rename(ws.path / "renamed.ipynb")
    assert "notebook.follow" in report.notebook.status().problem
    report.notebook.follow("renamed.ipynb")
    assert texts(report)[0] == "N4"


def test_an_old_notebook_from_windows_is_read(ws):
    output = {"output_type": "pyout", "prompt_number": 1, "metadata": {}, "text": ["4é"]}
    cells = [
        {"cell_type": "heading", "level": 1, "metadata": {}, "source": ["Old"]},
        {"cell_type": "code", "input": ["2+2"], "language": "python", "metadata": {}, "outputs": [output]},
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells, "metadata": {}}]}
    text = json.dumps(old, indent=1, ensure_ascii=False)
    (ws.path / "old.ipynb").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert ws.adopt(ws.path / "old.ipynb").title == "Old"
    assert shown(restarted(ws)["old"]) == ['<pre class="wraps">4é</pre>']


def test_what_cannot_be_a_report_is_refused_and_leaves_nothing(ws, tmp_path_factory):
    outside = write_notebook(tmp_path_factory.mktemp("outside") / "far.ipynb", code("a", printed(CANARY)))
    (ws.path / "link.ipynb").symlink_to(outside)
    for path in (outside, ws.path / "link.ipynb"):
        with pytest.raises(InvalidInputError, match="must lie in the workspace"):
            ws.adopt(path)
    for content in ("", CANARY, "[]", '{"nbformat": 9}', '{"nbformat": 4, "metadata": {}, "cells": [1]}'):
        (ws.path / "bad.ipynb").write_text(content)
        with pytest.raises(InvalidInputError, match=r"^bad.ipynb cannot be read as a notebook") as refused:
            ws.adopt(ws.path / "bad.ipynb")
        assert CANARY not in str(refused.value)
    os.truncate(ws.path / "bad.ipynb", 201 << 20)
    with pytest.raises(InvalidInputError, match="may have 200"):
        ws.adopt(ws.path / "bad.ipynb")
    with pytest.raises(InvalidInputError, match="no text and no outputs"):
        report_of(ws, code("import os"))
    with pytest.raises(NotFoundError):
        ws.adopt("none.ipynb")
    assert len(ws) == 0

    report = report_of(ws, markdown("Text"))  # A clone can supply the path.
    report.update_record(notebook=report.record.notebook.model_copy(update={"path": str(outside)}))
    assert "must lie in the workspace" in report.notebook.status().problem
    assert not report.data.bound


def test_outputs_reach_no_file_and_no_request_until_the_person_adds_them(ws, model):
    chart = {"application/vnd.vegalite.v5+json": {"title": CANARY}}
    cells = [markdown("# Sales\n## Regions\nNorth leads."), code("top(hidden)", printed(CANARY), result(TABLE))]
    report = report_of(ws, *cells, code("plot()", result(chart)))
    session = Session(ws, "host", lambda _: None, SESSION_PARTS)
    session.open("report")

    def send(*replies):
        model.reset()
        model.play(*replies, say("Done"))
        session.call("send", {"request": "Turn this notebook into five slides"})
        for run in list(report.chat.runs):
            run.wait()
        return json.dumps(model.requests)

    def add(outputs):
        preview = session.call("preview_cells", {"notebook": "analysis.ipynb", "cells": [2], "outputs": outputs})
        session.call("add_cells", {"text": preview["text"]})
        return preview["text"]

    sent = send(calls(call("read_file", path="html/index.html"), call("data")))
    for known in ("North leads.", "out_regions_table: figure (table)", "out_regions_2: figure (chart)", "slides.css"):
        assert known in sent
    assert CANARY not in sent
    assert "top(hidden)" not in sent
    add(outputs=False)
    assert "top(hidden)" in (sent := send())
    assert CANARY not in sent + report.data.describe() + repr(report.data)
    stored = [path.read_bytes() for path in ws.root.rglob("*") if path.is_file()]
    stored += [report.read_bytes(path, step.id) for step in report.history for path in report.files()]
    assert not any(CANARY.encode() in content for content in stored)
    assert b"top(hidden)" not in (report.path / "_studio/design.json").read_bytes()

    previewed = add(outputs=True)
    save(ws, cells[0], code("top(hidden)", printed("saved-since")))
    assert "saved-since" not in send()
    assert CANARY in previewed
    assert model.last_message("user").endswith(previewed)
    assert next(iter(report.chat.stored.turns())).cells == "analysis.ipynb: cell 2, with outputs"
    send()
    assert CANARY not in model.last_message("user")
    with pytest.raises(ConflictError):
        session.call("add_cells", {"text": "Something else"})
    session.close()
    with pytest.raises(AccessError):
        Session(ws, "edit", lambda _: None, SESSION_PARTS).call("notebook_cells", {"notebook": "analysis.ipynb"})


def test_the_command_line_makes_slides_and_a_shipped_folder_has_only_the_shown_outputs(ws, monkeypatch):
    save(ws, markdown("# Deck\n## One\nText"), code("a", result(TABLE), printed("x")), markdown("## Two\nA\n\n---\nB"))
    monkeypatch.chdir(ws.path)
    assert main(["adopt", "analysis.ipynb", "--slug", "deck", "--slides"]) == 0
    deck = restarted(ws)["deck"]
    slides = [" ".join(item.locate()[1].text.split()) for item in deck.elements("main > section.slide")]
    assert slides == ["Deck", "One Text", "Two A", "Two B"]
    folder = deck.ship(ws.path / "app", data=True, check=False)
    copies = read_copies(folder / "bound-data")
    assert list(copies) == ["out_one"]
    assert CANARY in copies["out_one"].figure.content
    assert Workspace(folder)["deck"].notebook.status() is None
