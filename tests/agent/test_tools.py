import pytest

from design_studio_nb import InvalidInputError, NotFoundError, Studio
from design_studio_nb.agent.file_tools import FileTools
from design_studio_nb.checks.browser import audit
from design_studio_nb.checks.capture import scene_of
from design_studio_nb.core.version import Version
from design_studio_nb.data.briefing import page_api
from design_studio_nb.mcp.tools import Toolbox
from tests.support.scripted_model import call, calls, say

FORM = """<!doctype html><html lang=en><title>T</title>
<button onclick="document.querySelector('dialog').showModal()">Add</button><a href="other.html">Other</a>
<b data-nb-value="count(sales)"></b>
<input data-nb-input="least" aria-label="Least"><output data-nb-input="least"></output>
<dialog oninput="said.textContent = `${plant.value} in ${room.value}`"><input id=plant>
<select id=room><option>Hall<option value=k>Kitchen</select><p id=said></p></dialog>"""


def results(model):
    return [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "tool"]


def test_search_gives_each_line_once_and_is_bounded(ws, design):
    design.write("a.txt", "one\r\nA (Fern) and a (fern)\r\n" + "x" * 5000 + "(FERN)" + "y" * 5000)
    design.write("b.bin", b"\0(fern)")
    (design.path / ".env").write_text("(fern)")
    found = Toolbox(ws).call("search_files", {"design": "shop", "text": "(fern)"})["result"]
    assert found.splitlines() == ["a.txt:2: A (Fern) and a (fern)", f"a.txt:3: {'x' * 100}(FERN){'y' * 100}"]
    design.write("c.txt", "moss\n" * 500)
    assert FileTools(design).search_files("moss").splitlines()[59:] == [
        "c.txt:60: moss",
        "… and more. Search for a longer text.",
    ]


def test_an_empty_result_says_so(ws, design, model):
    design.write("empty.txt", "")
    made = [call("assets"), call("styles", query="zzzz"), call("read_file", path="empty.txt")]
    model.play(calls(*made, call("search_files", text="zzzz"), call("set_title", title="Tea")), say("Nothing."))
    design.ask("Look").wait()
    assert results(model) == [*["The result is empty."] * 2, "[The file is empty.]", "No file has that text.", "Done."]
    asked = ("assets", "comments", "edit_request", "clear_edit_request")
    assert ["note" in Toolbox(ws).call(name, {"design": "shop"}) for name in asked] == [True, True, True, False]


def test_a_new_page_is_one_file(design):
    before = set(design.files())
    design.pages.create("cart")
    assert set(design.files()) - before == {"pages/cart.html"}


def test_a_style_returns_its_tokens_and_keeps_the_font_that_was_asked_for(ws, design, model):
    font = call("edit_file", path="css/token.css", old='"Newsreader"', new='"Fraunces"')
    radius = f"--radius: {ws.styles['swiss'].tokens()['--radius']}"
    rounder = call("edit_file", path="css/token.css", old=radius, new="--radius: 3px")
    model.play(calls(font, call("apply_style", style="swiss")), calls(rounder), say("Done."))
    design.ask("Swiss, with headings in fraunces").wait()
    assert design.read("css/token.css").replace("--radius: 3px", radius).strip() in results(model)[1]
    tokens, swiss = design.styling.tokens(), ws.styles["swiss"].tokens()
    assert (tokens["--font-body"], tokens["--radius"]) == (swiss["--font-body"], "3px")
    assert tokens["--font-display"].startswith('"Fraunces"')
    design.styling.apply("ledger", keep_fonts=True)
    assert design.styling.tokens()["--font-body"] == swiss["--font-body"] != ws.styles["ledger"].tokens()["--font-body"]


def test_the_agent_sets_the_preview_and_the_design_opens_so_again(ws, design, model):
    studio = Studio(design)
    show = call("show", page="cart", viewport="phone")
    model.play(calls(call("create_page", id="cart"), show, call("show", viewport=[1, 1])), say("Done."))
    design.ask("A phone app").wait()
    assert (studio.page, studio.viewport, "not a viewport" in results(model)[2]) == ("cart", "phone", True)
    studio.design = ws.create("site")
    assert studio.viewport == "desktop"
    studio.design = design.fork("Darker")
    assert studio.viewport == "phone"
    design.update_record(viewport={"not": "one"})
    studio.design = design
    assert studio.viewport == "desktop"
    studio.close()


def test_a_capture_sets_inputs_clicks_and_types(adopt):
    design = adopt({"index.html": FORM})
    design.bind(sales=[{"units": 3}])
    steps = [{"selector": "a"}, {"selector": "button"}, {"selector": "#plant", "text": "Fern"}]
    shot = design.capture(inputs={"least": 1234}, steps=[*steps, {"selector": "#room", "text": "Kitchen"}])
    assert {"Fern in k", "1234"} <= {passage.text for passage in shot.passages}
    assert shot.notes == ["A step leads to another page, which is not followed. Capture that page."]
    for wrong, error, told in [
        ({"steps": [{"selector": "#plant"}]}, NotFoundError, "Nothing visible"),
        ({"steps": [{"selector": "button", "text": "x"}]}, InvalidInputError, "does not take that text"),
        ({"steps": [{"click": "button"}]}, InvalidInputError, "no such field"),
        ({"inputs": {"most": 1}}, InvalidInputError, "inputs are: least"),
    ]:
        with pytest.raises(error, match=told):
            design.capture(**wrong)


def test_the_chart_that_the_page_api_teaches_has_no_finding(adopt):
    chart = next(line for line in page_api().splitlines() if line.startswith("<div data-nb-chart"))
    design = adopt({"index.html": f"<!doctype html><html lang=en><title>T</title><main><h1>Sales</h1>{chart}</main>"})
    design.bind(chosen=[{"region": "North", "revenue": 3}])
    found = audit.check([("desktop", scene_of(Version.at(design, None), None, "desktop"))])
    assert [str(finding) for finding in found if finding.rule != audit.CANNOT_TELL] == []


def test_a_capture_brings_the_new_findings(adopt, model, monkeypatch):
    monkeypatch.delenv("DESIGN_STUDIO_REPAIR_ROUNDS")
    design = adopt({"index.html": "<!doctype html><html lang=en><title>T</title>\n<h1>Plants</h1>\n<input>\n"})
    pale = call("edit_file", path="index.html", old="<h1>", new="<h1 style='color:#eee'>")
    darker = call("edit_file", path="index.html", old="#eee", new="#555")
    model.play(calls(pale, call("capture")), calls(darker, call("finish", reply="Paler.")))
    run = design.ask("Paler").wait()
    assert ("index.html:2: contrast" in results(model)[1], "label" in results(model)[1]) == (True, False)
    assert (run.summary, run.usage.requests) == ("Paler.", 2)
