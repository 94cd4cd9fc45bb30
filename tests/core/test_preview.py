import subprocess
import sys

import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.core.preview import grants
from design_studio_nb.core.preview.access import grant_for, set_allowed
from design_studio_nb.core.preview.patch import patch
from design_studio_nb.core.preview.serve import STAMP, respond
from design_studio_nb.core.preview.site import Site


def test_only_a_navigation_gets_stamps_and_the_file_never_does(design):
    on_disk = design.read_bytes("html/index.html")
    assert STAMP.encode() in respond(design.site(), "html/index.html", True).body
    assert respond(design.site(), "html/index.html", False).body == on_disk == design.read_bytes("html/index.html")


@pytest.mark.parametrize(
    "path", ["_studio/design.json", "_STUDIO/design.json", "EDIT_REQUEST.md", "../shop/js/app.js", "p.json"]
)
def test_private_files_are_not_served(design, path):
    design.edit_request.save("Private")
    (design.path / "p.json").symlink_to("_studio/design.json")
    assert respond(design.site(), path, False).status == 404


def test_a_grant_ends_when_revoked_expired_or_orphaned(design, tmp_path, monkeypatch):
    monkeypatch.setenv(grants.REGISTRY_VARIABLE, str(tmp_path))
    secret = grants.mint(grant_for(design))
    assert grants.look_up(secret).root == str(design.path)
    grants.revoke(secret)
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    others = [grant_for(design, expires=1), grants.Grant(str(design.path), "", pid=ended.pid)]
    assert [grants.look_up(item) for item in (secret, *map(grants.mint, others))] == [None] * 3


@pytest.mark.parametrize(
    "origin", ["https://a.test; script-src *", "*", "https://*.test", "https://a.test\nX: y", "data:"]
)
def test_only_a_plain_origin_can_be_allowed(design, origin):
    with pytest.raises(InvalidInputError):
        set_allowed(design, origin, True)


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        (b"<p class=b>two</p><hr><script>1</script>", ["attribute", "text"]),
        (b"<p class=a>one</p><br><hr><script>1</script>", ["children"]),
        (b"<p class=a>one</p><hr><script>2</script>", None),
        (b"<!doctype html><p class=a>one</p><hr><script>1</script>", None),
    ],
)
def test_a_patch_holds_only_what_changed_or_asks_for_a_reload(after, kinds, tmp_path):
    made = patch(b"<p class=a>one</p><hr><script>1</script>", after, "index.html", Site(tmp_path))
    assert (made and [edit.kind for edit in made.edits]) == kinds


@pytest.mark.parametrize(
    ("script", "sought"),
    [
        ('<script>const p = document.querySelector("#total"); p.value = 1</script>', False),
        ('<script>document.querySelectorAll("main p")</script>', True),
        ("<script>document.getElementById(`row${n}`)</script>", True),
        ('<script>document.querySelector("[data-tip]")</script>', True),
        ("<script>for (const item of document.body.children) item.hidden = true</script>", True),
        ("<script>document.links</script>", True),
        ('<script src="https://cdn.test/a.js"></script>', True),
    ],
)
def test_a_patch_says_whether_scripts_may_look_for_its_new_elements(script, sought, tmp_path):
    added = '<p id="row3" data-nb-value="goal"><a data-tip="More">Help</a></p>'
    before, after = (f"<main>{inner}</main>{script}".encode() for inner in ("", added))
    assert [edit.sought for edit in patch(before, after, "index.html", Site(tmp_path)).edits] == [sought]
