"""The rows of the trust model that need no browser. docs/security.md states them."""

import json
import shutil
import zipfile

import pytest

from design_studio_nb import AccessError, StudioError, Workspace, settings
from design_studio_nb.agent.chat.run import Run
from design_studio_nb.agent.chat.turn import Turn
from design_studio_nb.agent.designer.turn_tools import TurnTools
from design_studio_nb.agent.file_tools import FileTools
from design_studio_nb.agent.notebook.proposals import Proposals
from design_studio_nb.core.operations.operation import Scope
from design_studio_nb.core.preview.access import grant_for, set_allowed
from design_studio_nb.core.preview.serve import respond
from design_studio_nb.handoff.project.targets import confirmed_target
from design_studio_nb.operations import table
from design_studio_nb.store.paths import BRIEF
from tests.support.populated_workspace import picture, plausible_calls
from tests.support.sites import make_site

SECRET = "canary"
PLACES = ("path", "file", "folder", "source", "image", "target", "page", "name", "slug", "workspace", "images")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("interface", ["agent", "mcp"])
def test_a_model_is_offered_nothing_that_thaws_purges_sets_or_runs(interface):
    offered = {name: entry for name, entry in table().items() if interface in entry.via}
    assert [name for name, entry in offered.items() if entry.access == "host"] == []
    assert not offered.keys() & {"thaw", "purge", "delete", "save_settings", "allow_origin", "export", "implement"}
    assert ("freeze" in offered) == (interface == "mcp")


@pytest.mark.parametrize("interface", ["agent", "mcp", "widget"])
def test_without_host_access_no_path_leads_outside_or_into_the_studios_files(
    ws, valid_arguments, view, tmp_path, interface
):
    design, outside = ws["shop"], tmp_path / "a" / "b"
    make_site(outside, {"s.html": SECRET, "s.png": picture() + SECRET.encode()})
    for folder in (design.path, ws.path):
        (folder / "link").symlink_to(outside)
    page, before = view(design, "edit"), (contents(outside), contents(design.path / "_studio"), settings.load())
    run = Run(design, Turn("Hello"))
    tools = {FileTools: FileTools(design), Proposals: Proposals(run), TurnTools: TurnTools(run)}
    scope = page.studio._session.scope if interface == "widget" else Scope(interface, "edit", ws, design, tools)
    starts = [str(outside), "~", "../a/b", "../../../a/b", "link"]
    places = [start + end for start in starts for end in ("", "/s.html", "/s.png", "/new.zip")]
    for name, arguments in plausible_calls(valid_arguments, interface).items():
        entry = table()[name]
        for parameter in {*PLACES} & entry.arguments.model_fields.keys() if entry.access != "host" else ():
            if parameter == "name" and entry.name.endswith(("page", "preset", "style")):  # It is only a label.
                continue
            for place in places + ["_studio/design.json"] * entry.writes:
                try:
                    result = entry.call(scope, arguments | {parameter: [place] if parameter == "images" else place})
                except StudioError as error:
                    result = str(error)
                assert SECRET not in json.dumps(result), (name, place)
                assert not design.frozen, (name, place)
    assert (contents(outside), contents(design.path / "_studio"), settings.load()) == before


def test_an_edit_viewer_is_refused_all_that_needs_host_access(design, view):
    page = view(design, "edit")
    page.studio.set_state({"access": "host", "_access": "host"})
    for name in (name for name, entry in table().items() if not entry.allows("widget", "edit")):
        assert page.ask(name, {"access": "host"})["error"]["type"] == "AccessError", name


def test_the_first_request_is_in_the_zip_and_reaches_no_viewer_mockup_or_html_export(ws, view, tmp_path):
    design = ws.create("shop", brief=f"A {SECRET} shop")
    assert view(design, "view").ask("read", {"path": BRIEF, "revision": "r1"})["error"]["type"] == AccessError.__name__
    assert [respond(design.site(revision), BRIEF, False).status for revision in (None, "r1")] == [404, 404]
    assert BRIEF not in design.export(tmp_path / "a.html").path.read_text()
    with zipfile.ZipFile(design.export(tmp_path / "a.zip")) as archive:
        assert SECRET in archive.read(BRIEF).decode()


def test_a_clone_supplies_no_setting_host_target_or_connection(ws, design, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "no-browser")
    set_allowed(design, "https://fonts.example", True)
    design.app.configure("android", package="com.example.app")
    design.freeze(target=tmp_path)
    own, clone = settings.load(), shutil.copytree(ws.path, tmp_path / "clone")
    planted = json.dumps({"coding_agent": "planted", "model": "planted"})
    for folder in ("", "design-studio", "design-studio/_studio", "design-studio/shop/_studio"):
        make_site(clone / folder, {"settings.json": planted, ".env": "DESIGN_STUDIO_MODEL=planted"})
    monkeypatch.chdir(clone)
    copy = Workspace()["shop"]
    assert (copy.id, settings.load()) == (design.id, own)
    assert (grant_for(copy).allowed, confirmed_target(copy), copy.app.saved.android.package) == ([], None, "")
    assert (grant_for(design).allowed, confirmed_target(design)) == (["https://fonts.example"], tmp_path)
