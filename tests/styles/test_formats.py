import json
import subprocess

import pytest
from PIL import Image

from design_studio_nb import InvalidInputError
from design_studio_nb.styles.formats import read_tokens
from design_studio_nb.styles.styling import token_file
from tests.support.sites import MODULES, make_site

LINT = """
import { readFileSync } from "node:fs";
import { lint } from "@google/design.md/linter";
const reports = JSON.parse(readFileSync(process.argv[1], "utf8")).map((text) => lint(text));
console.log(JSON.stringify(reports.map(({ findings }) => findings.filter(({ severity }) => severity === "error"))));
"""
ODD = {
    "--bg": "oklch(0.9 0.1 20)",
    "--radius": "clamp(2px, 1vw, 8px)",
    "--色": "RED",
    "--primary": "#123",
    "--leading": ".9",
}


def test_every_export_passes_the_linter_and_round_trips(ws, tmp_path):
    sets = [style.tokens(mode) for style in ws.styles for mode in ("light", "dark")] + [ODD]
    texts = [token_file("design.md", "Café: #1 茶", tokens, "## Colors\n---\n{x} <b") for tokens in sets]
    broken = texts[0].replace("{colors.accent}", "{colors.nope}")
    (exports := tmp_path / "exports.json").write_text(json.dumps([*texts, broken]))
    command = ["node", "--input-type=module", "-e", LINT, exports]
    *errors, expected = json.loads(subprocess.check_output(command, cwd=MODULES.parent))
    assert [found for found in errors if found] == []
    assert expected
    for tokens, text in list(zip(sets, texts, strict=True))[::-7]:
        for exported in (text, token_file("dtcg", "Café: #1 茶", tokens)):
            found = read_tokens(b"\xef\xbb\xbf" + exported.replace("\n", "\r\n").encode(), "file")
            assert (found.name, found.tokens) == ("Café: #1 茶", tokens)


def test_other_tools_files_get_core_names(ws):
    markdown = b'---\nname: Day\ncolors:\n  ink: "#1A1C1E"\n  primary: "{colors.ink}"\n'
    markdown += b"typography:\n  h1:\n    fontFamily: Public Sans\nrounded:\n  md: 8px\n---\n: prose ["
    tokens = ws.presets.import_bytes(markdown, "DESIGN.md").tokens
    assert (tokens["--accent"], tokens["--font-display"], tokens["--radius"]) == (
        "#1A1C1E",
        '"Public Sans", sans-serif',
        "8px",
    )
    red = {"$value": {"colorSpace": "srgb", "components": [1, 0, 0]}}
    document = {"color": {"$type": "color", "red": red, "primary": {"$value": "{color.red}"}}}
    assert ws.presets.import_bytes(json.dumps(document).encode(), "t.json").tokens["--accent"] == "#ff0000"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "Expecting"),
        ("---\ncolors:\n  bg: #fff\n---", "needs quotes"),
        ("---\ncolors: [\n---", "not valid YAML"),
        ('{"id": "a", "colors": {"bg": "blurple"}}', "not a colour"),
        ('{"id": "a", "fonts": {"body": "x; } body { color: red"}}', "not a CSS value"),
        ('{"a": {"$type": "color", "$value": "{a}"}}', "circle"),
        ('{"id": "a", "spacing": NaN}', "not a number"),
        ('{"name": "package"}', "no colours"),
    ],
)
def test_a_malformed_file_names_its_cause_and_saves_nothing(ws, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        ws.presets.import_bytes(content.encode(), "bad.json")
    assert list(ws.presets) == []


def test_a_dsh_preset_brings_its_logo_and_applies_as_one_step(ws, design, tmp_path):
    preset = {"id": "a", "name": "Acme", "colors": {"accent": "#ffee00"}, "spacing": 16}
    preset["logos"] = {"mark": "m.svg", "favicon": "../outside.svg"}
    make_site(tmp_path, {"in/a.json": json.dumps(preset), "in/m.svg": "<svg/>", "outside.svg": "<svg/>"})
    imported = ws.presets.import_file(tmp_path / "in/a.json")
    assert (imported.logos, imported.missing) == (["mark"], ["../outside.svg"])
    design.identity.apply(imported.id)
    tokens = design.styling.tokens()
    assert (tokens["--accent"], tokens["--space"], tokens["--accent-ink"]) == ("#ffee00", "16px", "#262400")
    assert design.history[0].files == ["assets/logos/mark.svg", "css/token.css"]
    assert design.identity.save("Copy", {"mark": "assets/logos/mark.svg"}).logos == ["mark"]


def test_a_palette_takes_its_accent_from_the_vivid_part_of_an_image(ws, tmp_path):
    image = Image.new("RGB", (100, 100), "#d8d4cc")
    image.paste("#c01020", (0, 0, 30, 30))
    image.save(tmp_path / "photo.png")
    assert ws.presets.import_file(tmp_path / "photo.png").tokens["--accent"] == "#c01020"


def test_dtcg_pointers_weights_and_bare_sizes_become_valid_css():
    document = {
        "a": {"$type": "color", "$value": {"colorSpace": "srgb", "components": [1, 0, 0]}},
        "b": {"$ref": "#/a"},
        "c": {"$type": "color", "$value": {"$ref": "#/a/$value"}},
        "d": {"$type": "number", "$ref": "#/a/$value/components/0"},
        "size": {"$type": "dimension", "$value": 8},
        "weight": {"$type": "fontWeight", "$value": "semi-bold"},
    }
    tokens = read_tokens(json.dumps(document).encode(), "t.json").tokens
    assert list(tokens.values()) == ["#ff0000", "#ff0000", "#ff0000", "1", "8px", "600"]
    for pointer, cause in [("#/b", "circle"), ("#/none", "does not exist"), ("other.json#/a", "another file")]:
        with pytest.raises(InvalidInputError, match=cause):
            read_tokens(json.dumps(document | {"b": {"$ref": pointer}}).encode(), "t.json")


@pytest.mark.parametrize(
    "text",
    [
        """{"id": "a", "fonts": {"body": "Source Sans 3, 'Segoe UI', serif"}}""",
        "---\ntypography:\n  body:\n    fontFamily: Source Sans 3, 'Segoe UI', serif\n---",
    ],
)
def test_a_font_name_that_needs_quotes_gets_them(text):
    assert read_tokens(text.encode(), "t").tokens["--font-body"] == """"Source Sans 3", 'Segoe UI', serif"""
