import zipfile

import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.core.preview.parcel import page_parcel
from design_studio_nb.source.scripts import rewrite_script
from tests.support.comm_site import FILES


def test_a_zip_holds_the_design_byte_for_byte_and_nothing_private(design, ws, tmp_path):
    design.pages.create("cart", "Basket")
    for name in (".env", "EDIT_REQUEST.md"):
        (design.path / name).write_text("private")
    made = design.export(tmp_path / "out" / "shop.ZIP")
    with zipfile.ZipFile(made) as archive:
        assert set(archive.namelist()) == {*design.files(), "_studio/pages.json"}
        assert all(archive.read(name) == design.read_bytes(name) for name in archive.namelist())
    assert ws.adopt(made.path, "back").stamp == design.stamp
    assert made.notes == []


@pytest.mark.parametrize("page", ['<b data-nb-value="count(sales)"></b>', '<section class="slide">One</section>'])
def test_a_zip_says_when_its_pages_do_not_work_by_themselves(adopt, tmp_path, page):
    [note] = adopt({"index.html": page}).export(tmp_path / "a.zip").notes
    assert "Export HTML" in note


@pytest.mark.parametrize("name", ["a.html", "a.zip"])
def test_outside_addresses_are_named_and_links_are_not(adopt, tmp_path, name):
    page = """<link rel=stylesheet href=a.css><a href="https://link.example/">x</a><img src="https://a.example/i.png">
        <script type=module>import "https://b.example/m.js"</script>"""
    design = adopt({"index.html": page, "a.css": "@import '//c.example/f.css'; p{background:url(data:,)}"})
    made = design.export(tmp_path / name)
    assert made.outside == ["//c.example/f.css", "https://a.example/i.png", "https://b.example/m.js"]


def test_a_bad_target_is_refused(design, tmp_path):
    for target in (tmp_path / "shop.doc", tmp_path, design.path / "html/index.html"):
        with pytest.raises(InvalidInputError):
            design.export(target)
    assert len(design.history) == 1


def test_a_parcel_holds_only_what_its_page_needs(adopt):
    _, parcel = page_parcel(adopt(FILES).site().read, "index.html")
    needed = {"css/a.css", "css/b.css", "img/a dot.svg", "js/main.js", "js/cycle.js", "js/lib/bare.js"}
    assert parcel.files.keys() == needed


def test_only_real_imports_are_rewritten():
    script = """// import "a"\nconst é = 'import "b"', r = /import("c")/; x.import("d"); import e from "e";"""
    assert rewrite_script(script, lambda _, written: written.upper()) == script.replace('"e"', '"E"')
