import io
import json
import shutil
import sys
import zipfile

import pytest
from PIL import Image

from design_studio_nb import FrozenError, StudioError, Workspace
from design_studio_nb.agent.designer.turn_tools import TurnTools
from design_studio_nb.agent.file_tools import FileTools
from design_studio_nb.cli.main import main
from design_studio_nb.core.operations.operation import Scope
from design_studio_nb.core.session.session import Session
from design_studio_nb.handoff.freeze.approval import approval_in
from design_studio_nb.operations import table
from design_studio_nb.session_parts import SESSION_PARTS
from tests.support.phone import PACKAGE
from tests.support.scripted_model import call, calls, say


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")


def on_disk(design):
    return {path: path.read_bytes() for path in design.path.rglob("*") if path.is_file()}


def writes(design, session, tmp_path, frame):
    """Valid arguments for every operation that writes, on a design prepared so that each has work to do."""
    Image.new("RGB", (8, 8), "teal").save(picture := tmp_path / "a.png")
    Image.new("RGB", (8, 8), "red").save(other := tmp_path / "b.png")
    asset = design.assets.add(picture).path
    design.pages.create("cart")
    design.write("css/style.css", design.read("css/style.css") + "h2{color:#123456}")
    turn = design.ask("Add a file").wait().turn.id
    design.write("later.txt", "later")
    design.history.undo()
    design.edit_request.save("Later")
    design.comments.add(design.element("h1"), "Note")
    preset = session.call("save_preset", {"name": "Brand"})["id"]
    upload = {"key": "a" * 16, "name": "u.txt"}
    session.call("upload", {"key": upload["key"], "offset": 0, "data": "eA=="})
    page, node = design.element("h1").locate()
    pick = {"file": "html/index.html", "hash": design.hash("html/index.html"), "source": page.number(node), "tag": "h1"}
    pick |= {"selector": "h1", "text": "", "styles": {}, "box": {"x": 0, "y": 0, "width": 1, "height": 1}}
    session.call("select", {"pick": pick})
    selected = {"of": session.call("edit_targets", {"properties": []})["of"]}
    change = {"path": "js/app.js", "old": "Behaviour", "new": "x"}
    return {
        **{name: {"request": "Go"} for name in ("ask_design_agent", "park", "send")},
        **{name: {} for name in ("apply_edit_request", "duplicate_selection", "extract_tokens", "redo")},
        "rebuild_from_notebook": {},
        **{name: {} for name in ("capture_app", "remove_selection", "send_comments", "shuffle_style", "undo")},
        **{name: {"path": "js/app.js"} for name in ("delete_file", "remove")},
        **{name: {"path": "new.txt", "content": "x"} for name in ("write", "write_file")},
        **{name: {"turn": turn} for name in ("redo_turn", "revert_turn", "undo_turn")},
        **dict.fromkeys(("edit", "edit_file"), change),
        "add_asset": {"source": str(other)},
        "add_dashboard": {"name": "sales"},
        "add_font": {"family": "Syne"},
        "add_page": {"name": "More"},
        "app_capture": {"frame": frame},
        "apply_image_palette": {"image": asset},
        "apply_preset": {"preset": preset},
        "apply_style": {"style": next(iter(design.workspace.styles)).id},
        "add_image": {"name": "a.gif", "data": "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"},
        "add_svg": {"name": "a", "svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'},
        "create_page": {"id": "more"},
        "delete_asset": {"path": asset},
        "delete_page": {"page": "cart"},
        "describe_asset": {"path": asset, "alt": "A"},
        "join_upload": upload | {"slug": design.slug},
        "mix_style": {"style": next(iter(design.workspace.styles)).id},
        "move_selection": {"by": 1},
        "place_icon": selected | {"name": "ship"},
        "place_image": {"path": asset, "at": selected["of"]},
        "redo_changes": {"number": 1},
        "restore": {"revision": "r1"},
        "revert_changes": {"ids": [hunk.id for hunk in design.changes]},
        "save_file": {"path": "js/app.js", "text": "x", "base": design.hash("js/app.js")},
        "set_attribute": selected | {"name": "id", "value": "a"},
        "set_knob": {"name": "--radius", "value": "3px"},
        "set_style": selected | {"name": "color", "value": "red", "scope": "element"},
        "set_text": selected | {"text": "New", "part": 0, "was": "Shop"},
        "set_title": {"title": "New"},
        "start_from": {"revision": "r1"},
        "update_page": {"page": "cart", "name": "Basket"},
    }


@pytest.mark.parametrize("with_app", [False, pytest.param(True, marks=pytest.mark.integration)])
def test_every_operation_that_writes_is_refused_while_frozen(ws, design, model, tmp_path, with_app, request):
    if with_app:
        design.connect_android(request.getfixturevalue("device").url, PACKAGE)
    model.play(
        calls(call("write_file", path="agent.txt", content="a")), say("Done."), held := say("Still going", hold=0)
    )
    session = Session(ws, "host", lambda _: None, SESSION_PARTS)
    session.open("shop")
    arguments = writes(design, session, tmp_path, design.app.screen().id if with_app else "none")
    assert arguments.keys() == {name for name, entry in table().items() if entry.writes}
    if not with_app:
        del arguments["app_capture"], arguments["capture_app"]
    run = design.ask("Go on")
    assert held.holding.wait(30)
    design.freeze()
    assert run.status == "cancelled"
    tools = {FileTools: FileTools(design), TurnTools: TurnTools(run)}
    before, outcomes = on_disk(design), {}
    for name, given in arguments.items():
        entry = table()[name]
        scope = Scope(next(iter(entry.via)), "host", ws, design, {**session.scope.parts, **tools})
        with pytest.raises(StudioError) as refusal:
            entry.call(scope, given)
        outcomes[name] = refusal.value
    session.close()
    assert {name: error for name, error in outcomes.items() if not isinstance(error, FrozenError)} == {}
    with pytest.raises(FrozenError):
        ws.delete("shop")
    assert on_disk(design) == before


def test_reading_checkpoints_forks_and_exports_still_work(design, tmp_path):
    stamp = design.freeze().stamp
    design.history.save("Still allowed")
    design.export(tmp_path / "shop.zip")
    design.fork("Next").write("a.txt", "x")
    assert (design.stamp, design.frozen) == (stamp, True)


def test_without_a_browser_it_still_freezes_and_says_what_the_bundle_lacks(design):
    frozen = design.freeze(note="Approved")
    assert [lack.partition(":")[0] for lack in frozen.lacks] == ["screenshots", "findings"]
    index = json.loads((frozen.bundle / "bundle.json").read_text())
    assert (index["note"], index["files"]) == (
        "Approved",
        ["design.zip", "design_prompts_forcoders.md", "DESIGN.md", "tokens.json"],
    )
    assert zipfile.ZipFile(frozen.bundle / "design.zip").read("js/app.js") == design.read_bytes("js/app.js")


def test_an_alternative_is_handed_over_under_the_name_of_the_app(ws, design):
    night = design.fork("Night").fork("Darker")
    design.alternatives.set_title("Ferry booking")
    bundle = night.freeze().bundle
    assert json.loads((bundle / "bundle.json").read_text())["title"] == "Ferry booking"
    assert "name: Ferry booking" in (bundle / "DESIGN.md").read_text()
    assert "<title>Ferry booking</title>" in night.export(ws.path / "night.html").path.read_text()
    night.thaw()
    night.alternatives.set_title("Cargo")
    assert "name: Cargo" in night.styling.export_tokens()


def test_the_bundle_describes_the_brand_or_style_that_was_frozen(ws, design, tmp_path):
    voice = "## Voice\nSay crossing, never cruise."
    front = "name: Ferry\ncolors: {primary: '#f26419'}\ntypography: {headline: {fontFamily: Fraunces}}"
    (file := tmp_path / "DESIGN.md").write_text(f"---\n{front}\n---\n{voice}")
    design.identity.apply(ws.presets.import_file(file).id)
    bundle = design.freeze().bundle
    handed = (bundle / "DESIGN.md").read_text()
    assert handed == design.styling.export_tokens()
    assert "> Say crossing, never cruise." in handed
    assert "Fraunces, serif" in handed
    assert "green" not in (bundle / "design_prompts_forcoders.md").read_text()
    assert f"> {voice.splitlines()[1]}" in ws.presets.export(ws.presets.import_file(bundle / "DESIGN.md").id)
    design.thaw()
    design.apply_style("swiss")
    handed = (design.freeze().bundle / "DESIGN.md").read_text()
    assert ws.styles["swiss"].guidance in handed
    assert "cruise" not in handed


def test_with_a_browser_the_bundle_has_each_viewport_and_the_findings(design, monkeypatch):
    monkeypatch.delenv("DESIGN_STUDIO_BROWSER")
    design.edit("html/index.html", "<main>", "<main><img src=gone.png>")
    bundle = design.freeze().bundle
    assert sorted(Image.open(shot).width for shot in bundle.glob("screenshots/*")) == [390, 834, 1440]
    assert "broken-asset" in (bundle / "findings.txt").read_text()


def test_a_clone_is_frozen_without_drift_and_an_outside_edit_is_restored(design, tmp_path):
    stamp = design.freeze().stamp
    shutil.copytree(design.path, tmp_path / "clone/design-studio/shop")
    clone = Workspace(tmp_path / "clone")["shop"]
    assert not clone.handoff.state.drift
    (clone.path / "js/app.js").write_text("drift")
    assert clone.handoff.state.drift
    clone.handoff.restore()
    assert (clone.stamp, clone.frozen, clone.read("js/app.js", "r2")) == (stamp, True, "drift")


def test_the_command_thaws_only_at_a_terminal(ws, design, monkeypatch):
    design.freeze()
    for is_terminal, answer, frozen in [(False, "y", True), (True, "n", True), (True, "y", False)]:
        monkeypatch.setattr(sys, "stdin", typed := io.StringIO(f"{answer}\n"))
        typed.isatty = lambda is_terminal=is_terminal: is_terminal
        main(["thaw", "--workspace", str(ws.path)])
        assert design.frozen == frozen


@pytest.mark.parametrize(
    ("message", "meaning"),
    [
        ("LGTM", "freeze"),
        ("Looks good to me, thanks!", "freeze"),
        ("freeze it please", "freeze"),
        ("OK, freeze and implement.", "implement"),
        ("Looks good, but make it blue", None),
        ("lgtm?", None),
        ("don't freeze", None),
        ("freeze the table header", None),
        ("yes please", None),
    ],
)
def test_only_a_plain_approval_counts(message, meaning):
    assert approval_in(message) == meaning
