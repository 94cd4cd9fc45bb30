"""Files as people save them give what the clean file gives, through the command line."""

import json
import os
import sys
import unicodedata
import zipfile

import pytest

from design_studio_nb import InvalidInputError, StorageError, settings
from design_studio_nb.cli.main import main
from design_studio_nb.core.preview.serve import respond
from tests.support.sites import make_site

FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16 with CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
}
PAGE = '<!doctype html>\n<link rel="stylesheet" href="Thème.CSS">\n<h1>{}</h1>\n'
SHEET = ':root {{\n  --accent: #aa3300;\n  --font-body: "{}";\n}}\n'
SKIN = ":root {\n  --bg: #fffff0;\n  --text: #111111;\n}\n"


def as_json(value):
    return json.dumps(value, indent=2, ensure_ascii=False)


TOKEN_FILES = {
    "DESIGN.MD": '---\ncolors:\n  accent: "#aa3300"\ntypography:\n  body:\n    fontFamily: Société, serif\n---\n# É',
    "TOKENS.JSON": as_json(
        {"accent": {"$type": "color", "$value": "#aa3300"}, "font-body": {"$value": "Société, serif"}}
    ),
    "预设 1.json": as_json({"id": "a", "colors": {"accent": "#aa3300"}, "fonts": {"body": "Société, serif"}}),
}


@pytest.fixture
def run(ws, capsys):
    def command(*arguments):
        code = main([*map(str, arguments), "--workspace", str(ws.path), "--json"])
        printed = capsys.readouterr()
        assert code == 0, printed.err
        return json.loads(printed.out)

    return command


@pytest.mark.parametrize("form", FORMS)
def test_each_kind_of_file_is_read_in_each_form(ws, run, tmp_path, form):
    def saved(folder, files):
        return make_site(folder, {path: FORMS[form](text) for path, text in files.items()})

    manifest = as_json({"pages": [{"id": "home", "name": "Été", "path": "Мой сайт/INDEX.HTM"}]})
    files = {"Мой сайт/INDEX.HTM": PAGE.format("Déjà vu"), "Мой сайт/Thème.CSS": SHEET.format("Société")}
    run("adopt", saved(tmp_path / "我的 Site", files | {"_studio/pages.json": manifest}), "--slug", "site")
    design = ws["site"]
    assert (design.pages["home"].name, design.element("h1").text) == ("Été", "Déjà vu")
    design.styling.set_tokens({"--accent": "#00f"})
    assert design.read_bytes("Мой сайт/Thème.CSS") == FORMS[form](SHEET.format("Société").replace("#aa3300", "#00f"))

    for name in TOKEN_FILES:
        preset = ws.presets.import_file(saved(tmp_path, TOKEN_FILES) / name)
        assert preset.tokens == {"--accent": "#aa3300", "--accent-ink": "#ffffff", "--font-body": "Société, serif"}
    saved(settings.home(), {"settings.json": as_json({"agent_instructions": "Écris"})})
    saved(settings.home(), {"presets/own.json": as_json({"name": "Été", "tokens": {"--bg": "#fff"}})})
    assert settings.load().agent_instructions == "Écris"
    assert "Été" in ws.presets.export("own")

    ws.deck.add_entry("Before")
    flow = as_json({"steps": [{"id": "été", "operation": "checkpoint"}]})
    saved(ws.root, {"deck.json": as_json({"entries": [{"text": "Écris"}]}), "Flow é.workflow.json": flow})
    lore = as_json({"entries": {"0": {"key": ["thé"], "content": "Vert"}}})
    saved(tmp_path, {"LORE.JSON": lore, "Été.CSS": SKIN})
    ws.deck.import_lorebook(tmp_path / "LORE.JSON")
    assert (ws.deck.cards.entries[0].text, ws.deck.cards.knowledge[0].keys) == ("Écris", ["thé"])
    assert ws.workflows["Flow é"].dry_run() == ["été"]
    assert ws.skins.import_css(tmp_path / "Été.CSS") == ws.skins.import_bytes(SKIN.encode(), "Été")


@pytest.mark.parametrize(("charset", "word"), [("windows-1251", "Да"), ("shift_jis", "名"), ("gbk", "宋体")])
def test_a_declared_legacy_charset_is_followed_and_kept(adopt, charset, word):
    page, sheet = f"<meta charset={charset}>{PAGE.format(word)}", f'@charset "{charset}";\n{SHEET.format(word)}'
    design = adopt({"index.html": page.replace("Thème", "a").encode(charset), "a.CSS": sheet.encode(charset)})
    assert (design.element("h1").text, design.styling.tokens()["--font-body"]) == (word, f'"{word}"')
    assert word in respond(design.site(), "a.CSS", False).body.decode()
    design.edit("a.CSS", "#aa3300", f"#00f /* {word} */")
    assert design.read_bytes("a.CSS") == sheet.replace("#aa3300", f"#00f /* {word} */").encode(charset)


@pytest.mark.parametrize("text", ['const head = `<meta charset="latin1">é`', "<meta charset=hz-gb-2312>é"])
def test_a_charset_that_is_only_quoted_or_that_no_browser_reads_is_ignored(design, text):
    design.write("a.txt", text.encode())
    assert design.read("a.txt") == text


def test_a_zip_from_a_mac_has_the_names_that_its_pages_use(ws, run, tmp_path):
    files = {"Mon site/index.html": PAGE.format("A"), "Mon site/Thème.CSS": SHEET.format("B")}
    with zipfile.ZipFile(path := tmp_path / "MON SITE.ZIP", "w") as archive:
        for name, text in (files | {"__MACOSX/Mon site/._index.html": "", ".DS_Store": ""}).items():
            archive.writestr(unicodedata.normalize("NFD", name), text)
    design = ws[run("adopt", path)["slug"]]
    assert design.files() == ["Thème.CSS", "index.html"]
    assert design.styling.tokens()["--accent"] == "#aa3300"


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such a name.")
def test_a_file_name_that_is_no_text_is_listed_as_skipped(adopt, view):
    design = adopt({"index.html": "<p>", os.fsdecode(b"caf\xe9.png"): "x"})
    assert view(design).ask("skipped", {})["result"] == ["caf\ufffd.png"]


def test_a_value_that_cannot_be_used_names_its_place(ws, monkeypatch):
    with pytest.raises(InvalidInputError, match="gap is nan"):
        ws.presets.import_bytes(b'{"gap": {"$value": {"value": NaN, "unit": "px"}}}', "a.json")
    make_site(settings.home(), {"settings.json": '{"turn_timeout": Infinity}', "styles/my-own.json": "{"})
    with pytest.raises(StorageError, match=r"my-own\.json is damaged"):
        ws.styles["my-own"]
    with pytest.raises(InvalidInputError, match=r"turn_timeout: .* in .*settings\.json"):
        settings.load()
    monkeypatch.setenv("DESIGN_STUDIO_TARGETS", "{")
    with pytest.raises(InvalidInputError, match="variable is not valid JSON"):
        settings.load()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is empty"), ("// Ours\n{}", "comment at line 1"), ("```json\n{}", "fence"), ('{"a": 1,\n}', "comma too")],
)
def test_a_slip_in_json_is_named(ws, text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        ws.deck.take_lorebook(text.encode(), "book.json")


def test_a_lorebook_may_quote_its_numbers_and_an_unknown_logic_is_refused(ws):
    book = '{"entries": [{"content": "Euros", "key": ["price"], "selectiveLogic": "2", "position": "4"}]}'
    ws.deck.take_lorebook(book.encode(), "book.json")
    assert [(entry.logic, entry.position) for entry in ws.deck.cards.knowledge] == [("notAny", "user")]
    with pytest.raises(InvalidInputError, match=r"\(logic: "):
        ws.deck.take_lorebook(book.replace('"2"', "9").encode(), "book.json")


def test_a_misspelt_setting_is_named_and_that_of_a_later_version_is_not():
    settings.home().mkdir(exist_ok=True)
    (settings.home() / "settings.json").write_text('{"budget_per_week": 5}')
    assert settings.load().budget_per_day is None
    (settings.home() / "settings.json").write_text('{"budget_per_dya": 5}')
    with pytest.raises(InvalidInputError, match="Write budget_per_day"):
        settings.load()
