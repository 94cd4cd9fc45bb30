import json
import shutil
import zipfile

import pytest

from design_studio_nb import ConflictError, InvalidInputError, NotFoundError, StorageError, Workspace
from design_studio_nb.core.naming import title_from_request
from design_studio_nb.store import limits
from tests.support.sites import SB_ADMIN, make_site


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("slug", ["", "../x", "Shop", "a b", "_studio", ".x", "a\n", "x" * 65, None])
def test_a_bad_slug_is_refused_and_leaves_no_trace(ws, slug):
    with pytest.raises(InvalidInputError, match="not a valid design name"):
        ws.create(slug)
    assert not ws.path.exists()


def test_create_keeps_the_brief_and_never_overwrites(ws):
    design = ws.create("shop", brief="Sell $tea", title="<Tea>")
    assert "Sell $tea" in design.read("design_prompts_forcoders.md")
    assert design.element("h1").text == "<Tea>"
    with pytest.raises(ConflictError):
        ws.create("shop")
    assert ws.create("shop", exist_ok=True) is design


def test_without_a_path_it_looks_upward(ws, design, monkeypatch):
    monkeypatch.chdir(design.path / "css")
    assert (Workspace().path, list(Workspace("."))) == (ws.path, [])


def test_delete_undelete_and_purge(ws, design):
    kept = ws.create("kept")
    blob = design.folder.repository.store(b"only here")
    design.write("a.txt", "only here")
    ws.delete("shop")
    with pytest.raises(NotFoundError):
        design.write("a.txt", "again")
    assert len(ws.undelete("shop").history) == 2
    with pytest.raises(NotFoundError, match="Delete it first"):
        ws.purge("shop")
    ws.delete("shop")
    ws.purge("shop")
    assert (ws.deleted(), blob in kept.folder.repository.git) == ([], False)
    assert "Kept" in kept.read("html/index.html", "r1")
    assert len(ws.create("shop").history) == 1


def test_a_real_site_is_adopted_with_every_page(ws):
    design = ws.adopt(SB_ADMIN, "admin")
    assert sorted(page.path for page in design.pages) == sorted(file.name for file in SB_ADMIN.glob("*.html"))
    assert (len(design.pages), design.pages[None].path) == (11, "index.html")


def test_adoption_lists_what_it_skipped(ws, tmp_path):
    site = make_site(tmp_path / "site", {"A.HTM": "<p>", ".env": "x", "node_modules/a.js": "x"})
    (site / "out.txt").symlink_to(make_site(tmp_path, {"secret": "x"}) / "secret")
    design = ws.adopt(site)
    assert (design.files(), design.skipped) == (["A.HTM"], [".env", "node_modules", "out.txt"])
    assert ws.adopt(site / "A.HTM", "single").pages[None].path == "A.HTM"


def test_a_zip_loses_its_wrapping_folder_and_litter(ws, tmp_path):
    files = {"My site/index.html": "<p>", "My site/图/é.css": "", "My site/.DS_Store": "", "__MACOSX/My site/._x": ""}
    assert ws.adopt(zipped(tmp_path / "a.zip", files), "site").files() == ["index.html", "图/é.css"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"index.html": "", "../evil": ""}, "escapes"),
        ({"index.html": bytes(20_000)}, "at most"),
        ({"a.txt": ""}, "no HTML"),
    ],
)
def test_a_bad_zip_is_refused_whole(ws, tmp_path, monkeypatch, files, reason):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InvalidInputError, match=reason):
        ws.adopt(zipped(tmp_path / "a.zip", files), "site")
    assert [path for path in ws.path.rglob("*") if path.is_file()] == []


def test_a_folder_without_studio_files_opens_and_a_copy_gets_its_own_history(ws, design):
    make_site(ws.path / "design-studio/plain", {"html/index.html": "<h1>Hi", "pages/cart.html": ""})
    assert [page.id for page in ws["plain"].pages] == ["index", "cart"]
    shutil.copytree(design.path, design.path.with_name("copy"))
    ws["copy"].write("a.txt", "x")
    assert (len(design.history), len(ws["copy"].history)) == (1, 2)


@pytest.mark.parametrize("content", ["{", json.dumps({"id": "../../x"}), json.dumps({"version": 99})])
def test_a_record_that_cannot_be_used_names_itself_and_hides_no_other_design(ws, design, content):
    (design.path / "_studio/design.json").write_text(content)
    with pytest.raises(StorageError, match=r"design\.json|newer"):
        ws["shop"]
    assert [item.slug for item in ws.designs()] == ["shop"]


def test_pages_and_elements(design):
    design.pages.create("checkout", "Check & pay")
    assert [page.id for page in design.pages] == ["index", "checkout"]
    heading = design.element("main h1", page="checkout")
    assert (heading.file, heading.html) == ("pages/checkout.html", "<h1>Check &amp; pay</h1>")
    assert {rule.file for rule in heading.rules} == {"css/style.css"}
    with pytest.raises(InvalidInputError, match=r"3 elements .line \d+: h2 'Describe'"):
        design.element("h2")
    with pytest.raises(InvalidInputError, match="not a valid CSS selector"):
        design.elements("h1[")


@pytest.mark.parametrize(
    ("request_", "title"),
    [
        ("Please make me a CRM dashboard with filters", "CRM dashboard"),
        ("做一个记账应用，简洁", "做一个记账应用"),
        ("make", "Untitled design"),
    ],
)
def test_working_titles(request_, title):
    assert title_from_request(request_) == title


def test_every_example_opens(ws):
    assert [len(ws.add_example(example.slug).pages) > 0 for example in ws.examples()] == [True] * 4
