"""Files as people bring them, and copies of a design that lack nothing."""

import zipfile

import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.core import untracked
from design_studio_nb.core.preview.serve import respond
from design_studio_nb.store import scanner
from tests.support.sites import make_site


def legacy_zip(path, files, code_page="ascii"):
    """Names in a code page and not flagged, as Windows writes them. zipfile cannot, so they are swapped in."""
    names = {str(number).ljust(len(name.encode(code_page)), "~"): name for number, name in enumerate(files)}
    with zipfile.ZipFile(path, "w") as archive:
        for stand_in, name in names.items():
            archive.writestr(stand_in, files[name])
    data = path.read_bytes()
    for stand_in, name in names.items():
        data = data.replace(stand_in.encode(), name.encode(code_page))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("name", "code_page", "used"),
    [
        ("café.png", "cp850", False),
        ("Größe.png", "cp437", False),
        ("café.png", "utf-8", False),
        ("café.png", "cp1252", True),
        ("图片.png", "gbk", True),
        ("表.png", "cp932", True),
        ("фото.png", "cp866", True),
    ],
)
def test_a_zip_that_does_not_label_its_names_has_them_right(ws, tmp_path, name, code_page, used):
    files = {"index.html": f'<meta charset=utf-8><img src="{name * used}">', name: "x"}
    assert set(ws.adopt(legacy_zip(tmp_path / "a.zip", files, code_page)).files()) == set(files)


def test_the_root_is_the_folder_that_a_host_would_serve(ws, tmp_path, adopt):
    files = {"README.md": "x", "public/index.html": "<img src=/a.png>", "public/a.png": "x"}
    packed = ws.adopt(legacy_zip(tmp_path / "a.zip", {f"repo/{path}": text for path, text in files.items()}))
    for design in (packed, adopt(files)):
        assert (design.files(), design.skipped) == (["a.png", "index.html"], ["README.md"])
    for number, address in enumerate(["../css/a.css", "/css/a.css"]):
        whole = {"css/a.css": "", "html/index.html": f"<link href={address}>"}
        assert ws.adopt(legacy_zip(tmp_path / f"{number}.zip", whole)).files() == list(whole)


def test_an_exported_design_and_an_example_come_in_whole(ws, design, tmp_path):
    assert ws.adopt(design.export(tmp_path / "a.zip").path).files() == design.files()
    assert [ws.add_example(example.slug).skipped for example in ws.examples()] == [[]] * len(ws.examples())


def test_a_saved_web_page_brings_its_folder(ws, tmp_path):
    page = '<script src="./My Shop_files/a.js.download"></script><img src=logo.png><a href=gone.html>'
    files = {"My Shop.html": page, "My Shop_files/a.js.download": "1", "logo.png": "", "taxes.pdf": ""}
    design = ws.adopt(make_site(tmp_path / "Downloads", files) / "My Shop.html")
    assert (design.files(), design.skipped) == (["My Shop.html", "My Shop_files/a.js.download"], ["logo.png"])
    assert respond(design.site(), "My Shop_files/a.js.download", False).content_type.startswith("text/javascript")


@pytest.mark.parametrize(("word", "charset"), [("宋体，微软雅黑，这是中文字体", "gbk"), ("café à côté", "cp1252")])
def test_rewriting_an_unlabelled_file_keeps_its_encoding(adopt, word, charset):
    sheet = f'h1::after {{ content: "{word}"; color: red }}'
    design = adopt({"index.html": f"<meta charset={charset}>", "a.css": sheet.encode(charset)})
    design.write("a.css", design.read("a.css"))
    assert design.read_bytes("a.css") == sheet.encode(charset)
    design.write("a.css", design.read("a.css").replace("red", "blue"))
    assert design.read_bytes("a.css") == sheet.replace("red", "blue").encode(charset)
    with pytest.raises(InvalidInputError, match="cannot hold"):
        design.write("a.css", "/* 🙂 */")
    design.write("a.css", labelled := f'@charset "utf-8";{sheet}')
    assert design.read_bytes("a.css") == labelled.encode()


@pytest.mark.parametrize(("charset", "encoding"), [("windows-1252", "utf-8-sig"), ("utf-8", "utf-8")])
def test_a_file_that_gains_letters_is_marked_if_its_pages_would_misread_it(adopt, charset, encoding):
    page = f"<!doctype html><meta charset={charset}><link rel=stylesheet href=a.css><h1>Hi</h1>"
    design = adopt({"index.html": page, "a.css": ":root { --font: serif }", "a.js": "'e'", "b.js": "'e'"})
    design.styling.set_tokens({"--font": "宋体"})
    design.edit("a.js", "e", "é")
    saved = design.editor.save("b.js", "'é'", design.hash("b.js"))
    design.write("new.css", "/* é */")
    for path in ("a.css", "a.js", "b.js", "new.css"):
        assert not design.read(path).isascii()
        assert design.read_bytes(path) == design.read(path).encode(encoding)
    assert saved.file.hash == design.hash("b.js")
    for path, content in {"c.css": '@charset "utf-8"; /* é */', "c.json": '"é"', "c.js": "'é'".encode()}.items():
        design.write(path, content)
        assert design.read_bytes(path) == design.read(path).encode()


def test_a_fork_and_a_zip_hold_inner_links_and_name_what_they_lack(adopt, tmp_path, monkeypatch):
    design = adopt({"index.html": "<p>", "img/a.png": "a"})
    for module in (scanner, untracked):
        monkeypatch.setattr(module, "MAX_FILE_BYTES", 1000)
    (design.path / "film.mp4").write_bytes(bytes(1001))
    links = {"b.png": "img/a.png", "pics": "img", "img/loop": "..", "own": "_studio/design.json", "out": tmp_path}
    for name, target in links.items():
        (design.path / name).symlink_to(target)
    fork, export = design.fork("Other"), design.export(tmp_path / "a.zip")
    assert [fork.read(path) for path in ("b.png", "pics/a.png")] == ["a", "a"]
    assert (fork.path / "film.mp4").stat().st_size == 1001
    assert fork.skipped == ["img/loop", "out", "own", "pics/loop"]
    assert zipfile.ZipFile(export.path).namelist() == ["b.png", "img/a.png", "index.html", "pics/a.png"]
    assert [note.split()[0] for note in export.notes] == ["film.mp4", *fork.skipped]


def test_a_new_page_has_the_sites_stylesheets_and_links_to_a_page_are_found(adopt):
    sheets = "<link rel=stylesheet href=/s/a.css><link rel=stylesheet href='https://unpkg.com/b.css?a&b'>"
    design = adopt({"index.html": f"{sheets}<a href=/contact>", "contact.html": "<a href=#top>", "s/a.css": ""})
    page = design.read(design.pages.create("faq").path)
    assert page.index('"../s/a.css"') < page.index('"https://unpkg.com/b.css?a&amp;b"')
    assert [[page.id for page in design.pages.linking_to(to)] for to in ("contact", "index")] == [["index"], []]
