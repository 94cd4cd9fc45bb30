import pytest

from design_studio_nb.styles.colours import contrast, mix
from design_studio_nb.styles.defaults import derived
from design_studio_nb.styles.extraction.literals import REFERENCE

LINKED = '<!doctype html><link rel="stylesheet" href="a.css">'
TAILWIND = """.night { --o: 1; background-color: rgb(17 24 39 / var(--o, 1)) }
.pale { color: #f3f4f6; color: rgba(243, 244, 246, var(--o)) }"""


def test_a_style_extracts_what_it_needs_in_one_step_and_the_tour_writes_nothing(ws, adopt):
    design = adopt({"index.html": LINKED + '<body class="night pale"><p>Hi', "a.css": TAILWIND})
    stamp, copy = design.stamp, design.styling.tour_copy()
    assert (design.stamp, [rule.selector for rule in copy.rules]) == (stamp, [".night", ".pale"])
    design.apply_style("swiss")
    assert "background-color: rgb(from var(--bg) r g b / var(--o, 1))" in design.read("a.css")
    assert "color: #f3f4f6; color: rgb(from var(--text) r g b / var(--o))" in design.read("a.css")
    assert design.styling.tokens() == ws.styles["swiss"].tokens() | {"--o": "1"}
    design.history.undo()
    assert design.read("a.css") == TAILWIND
    assert "style-defaults" not in design.read("index.html")


def test_tokens_that_an_earlier_style_declared_in_vain_do_not_turn_the_page_over(adopt):
    sheet = ":root { --style: terminal; --bg: #000; --text: #fff } body { background: #fff; color: #222 }"
    design = adopt({"index.html": LINKED, "a.css": sheet + " p { color: var(--bg-other) }"})
    tokens = design.styling.extract_tokens()
    assert (tokens["--bg"], tokens["--text"]) == ("#fff", "#222")


def test_a_page_that_was_made_for_styles_gets_only_tokens(design):
    design.write("css/style.css", own := design.read("css/style.css") + ".logo { color: #e50914 }")
    design.apply_style("terminal", mode="dark")
    assert design.read("css/style.css") == own
    assert "style-defaults" not in design.read("html/index.html")


def test_one_page_is_restyled_and_the_other_keeps_its_colours(ws, adopt):
    design = adopt({"index.html": LINKED, "other.html": LINKED, "a.css": "body { background: #fafafa; color: #222 }"})
    design.apply_style("terminal", page="index", mode="dark")
    assert design.styling.tokens("other") == {"--bg": "#fafafa", "--text": "#222"}
    assert ["style-defaults" in design.read(page) for page in ("index.html", "other.html")] == [True, False]


@pytest.mark.parametrize(
    "page",
    [
        '<link rel="stylesheet" href="https://cdn.example/theme.css"><p>Hi',
        '<base href="/sub/"><link rel="stylesheet" href="theme.css"><p>Hi',
        '<table bgcolor="#ffffff"><td>Hi</table>',
    ],
)
def test_a_style_says_when_the_colours_are_out_of_its_reach(adopt, page):
    design = adopt({"index.html": page, "sub/theme.css": "body { background: #fff }"})
    assert design.styling.tour_copy().out_of_reach
    assert "little changed" in design.styling.apply("swiss")
    assert "style-defaults" not in design.read("index.html")


@pytest.mark.parametrize(
    ("ground", "accent", "pole"), [("#ffffff", "#ffd400", "#000000"), ("#101010", "#1020c0", "#ffffff")]
)
def test_an_accent_that_is_too_faint_for_text_is_moved_until_it_is_readable(ground, accent, pole):
    text = derived({"--bg": ground, "--panel": ground, "--panel2": ground, "--accent": accent})["--accent-text"]
    percent = int(text.removeprefix(f"color-mix(in srgb, var(--accent), {pole} ").removesuffix("%)"))
    assert 4.5 <= contrast(mix(accent, pole, percent / 100), ground) < 6


def test_a_brand_restyles_a_site_and_brings_the_bundled_font_that_it_names(ws, adopt, tmp_path):
    front = 'colors: {canvas: "#101010", ink: "#f0f0f0", primary: "#ff8800"}\ntypography: {body: {fontFamily: Inter}}'
    (file := tmp_path / "Kiln.md").write_text(f"---\n{front}\n---\n")
    design = adopt({"index.html": LINKED, "a.css": "body { background: #fff; font-family: Arial }"})
    design.identity.apply(ws.presets.import_file(file).id)
    assert "body { background: var(--bg); font-family: var(--font-body) }" in design.read("a.css")
    assert "Inter" in design.read("assets/fonts/fonts.css")


def test_colour_channels_that_differ_between_themes_follow_a_style(adopt):
    themes = ":root { --bar-rgb: 240, 240, 240 } [data-theme=night] { --bar-rgb: 9, 9, 9 }"
    design = adopt({"index.html": LINKED, "a.css": themes + " nav { background: rgba(var(--bar-rgb), 0.5) }"})
    design.apply_style("swiss", mode="dark")
    assert "nav { background: rgb(from var(--bar-rgb-color) r g b / 0.5) }" in design.read("a.css")
    assert design.styling.tokens()["--bar-rgb-color"].startswith("color-mix(in srgb, var(--bg), var(--muted)")


@pytest.mark.parametrize(("text", "full"), [("white", True), ("dark", False)])
def test_a_bright_fill_stands_out_from_the_ground_only_under_text_like_the_ground(adopt, text, full):
    sheet = """body { background: #fff; color: #212529 } a { color: #0d6efd } .white { color: #fff }
    .dark { color: #212529 } .amber { background: RGBA(255, 193, 7, var(--opacity, 1)) }"""
    design = adopt({"index.html": f'{LINKED}<p class="amber {text}">Late</p>', "a.css": sheet})
    design.apply_style("swiss", mode="dark")
    tokens, name = design.styling.tokens(), design.read("a.css").partition("rgb(from var(")[2].partition(")")[0]
    assert tokens[name] == tokens["--warn"] if full else tokens[name].startswith("color-mix(in srgb, var(--bg),")


@pytest.mark.parametrize("night", ["", ".dark { --background: 222 84% 5%; --foreground: 0 0% 98%; --muted: 0 0% 17% }"])
def test_the_hsl_channels_of_a_shadcn_theme_follow_a_style_although_they_have_core_names(adopt, night):
    theme = ":root { --background: 0 0% 100%; --foreground: 222 84% 5%; --muted: 210 40% 96% }"
    rules = (
        "body { background: hsl(var(--background)); color: hsl(var(--foreground)) } p { background: hsl(var(--muted)) }"
    )
    design = adopt({"index.html": LINKED, "a.css": theme + night + rules})
    design.apply_style("swiss", mode="dark")
    tokens = design.styling.tokens()
    ground, ink, fill = (tokens[name] for name in REFERENCE.findall(design.read("a.css").partition("body {")[2]))
    assert (ground, ink) == (tokens["--bg"], tokens["--text"])
    assert fill == tokens["--panel"] or fill.startswith("color-mix(in srgb, var(--bg),")


@pytest.mark.parametrize(
    "attributes",
    [
        'rel=stylesheet integrity="sha384-old"',
        "rel=stylesheet media=print onload=\"this.media='all'\"",
        "rel=preload as=style onload=\"this.rel='stylesheet'\"",
    ],
)
def test_a_style_reaches_a_sheet_that_loads_late_or_has_a_hash(adopt, attributes):
    design = adopt({"index.html": f"<link href=a.css {attributes}>", "a.css": "body { background: #123 }"})
    design.apply_style("swiss")
    assert "background: var(--bg)" in design.read("a.css")
    assert "sha384" not in design.read("index.html")
