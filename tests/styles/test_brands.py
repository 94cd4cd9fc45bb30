import json

import pytest

from design_studio_nb import InvalidInputError
from design_studio_nb.styles.brands.brand import MAX_GUIDANCE
from design_studio_nb.styles.colours import contrast, flattened, lch

NAMED = """---
name: Night
description: A dark site: quiet, with "one" accent
colors:
  primary: "#ff385c"
  on-primary: "#ffffff"
  inverse-canvas: "#ffffff"
  canvas: "#0b0b0b"
  ink: "#f7f8f8"
  muted: "#444444"
  surface-card: "#fafafa"
  hero: linear-gradient(red, blue)
typography:
  display-xl: {fontFamily: Kiln Sans, fontSize: 100px, letterSpacing: -4px}
spacing: {sm: 8px, base: 16px}
---
## Overview
Photographs do the talking.
"""
PROSE = """---
radius: 0px
spacing: 6px
---
# Tea house
## Buttons
- Background: `#00754A`
## Colours
- **Leaf** (`#00754A`): The primary CTA.
- **White** (`#ffffff`): Cards and dialogs.
- **Cream** (`#f2f0eb`): The warm page background.

| Soot | `rgba(0, 0, 0, 0.87)` | Primary heading and body text |

## Fonts
- **Body:** `Source Sans 3, Arial` in most places
"""
NESTED = "---\ncolors:\n  background: {default: '#101820', paper: '#1a2430'}\n  text: {primary: '#e8eef4'}\n---"
TAILWIND = '@import "tailwindcss";\n@theme { --color-canvas: #fffaf0; --color-ink: #222; --color-brand-500: #06c; }'
SHADCN = """@layer base { :root { --background: 0 0% 100%; --foreground: 222 84% 5%; --primary: 222 47% 11%;
--accent: 210 40% 96%; --muted: 210 40% 96%; --muted-foreground: 215 16% 35%; --radius: 0.5rem }
.dark { --background: oklch(0.145 0 0); --foreground: oklch(0.985 0 0) } }"""
GUIDELINES = """# Kestrel
## Colour
| Name | HEX | Use |
|---|---|---|
| Fern | #1E7F4F | Success |
| Plum | #5B2A86 | Buttons and links |
| Midnight | #1B1035 | Headlines and body copy |
| Oat | #FAF6EF | Page backgrounds |
| White | #FFFFFF | Cards |
| Slate | #6B6580 | Captions and helper text |
## Shape
Tags have a 999px radius. Buttons and cards have a 12px corner radius.
"""
PREFIXED = """:root { --km-color-bg-card: #fff; --km-color-bg-page: #faf6ef; --km-color-text-default: #1b1035;
--km-color-text-subtle: #6b6580; --km-color-brand-primary: #5b2a86; --km-font-text: 14px;
--km-font-family-base: Arial, sans-serif; --km-heading-font: Georgia, serif; --km-radius-md: 12px }"""


@pytest.mark.parametrize(
    "text",
    [
        "Headlines are set in **Kiln Display** SemiBold. Body copy is set in Work Sans Regular at 16px.",
        "Where it is not available, use Arial for body text. Use Kiln Display for titles and Work Sans for body text.",
        "### Faces\n- **Kiln Display** is for headings.\n- Our primary typeface is Work Sans.",
        "| Use | Typeface | Size |\n|---|---|---|\n| H1 | Kiln Display Bold | 40 |\n| Body | Work Sans | 16 |",
    ],
)
def test_fonts_are_read_from_sentences_and_tables(ws, text):
    tokens = ws.presets.import_bytes(f"{GUIDELINES}## Typography\n{text}".encode(), "brand").tokens
    assert (tokens["--font-display"], tokens["--font-body"]) == (
        '"Kiln Display", sans-serif',
        '"Work Sans", sans-serif',
    )


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (NAMED, {"--bg": "#0b0b0b", "--text": "#f7f8f8", "--accent": "#ff385c", "--brand-muted": "#444444"}),
        (NAMED, {"--space": "8px", "--tracking-display": "-0.04em", "--on-primary": "#ffffff"}),
        (PROSE, {"--bg": "#f2f0eb", "--panel": "#ffffff", "--text": "rgba(0, 0, 0, 0.87)", "--accent": "#00754A"}),
        (PROSE, {"--radius": "0px", "--space": "6px", "--font-display": '"Source Sans 3", Arial'}),
        (NESTED, {"--bg": "#101820", "--panel": "#1a2430", "--text": "#e8eef4"}),
        (TAILWIND, {"--bg": "#fffaf0", "--text": "#222", "--accent": "#06c"}),
        (SHADCN, {"--accent": "hsl(222 47% 11%)", "--muted": "hsl(215 16% 35%)", "--radius": "0.5rem"}),
        (GUIDELINES, {"--accent": "#5B2A86", "--muted": "#6B6580", "--ok": "#1E7F4F", "--radius": "12px"}),
        (PREFIXED, {"--bg": "#faf6ef", "--panel": "#fff", "--muted": "#6b6580", "--radius": "12px"}),
        (PREFIXED, {"--font-body": "Arial, sans-serif", "--font-display": "Georgia, serif"}),
    ],
    ids=["names", "sizes", "prose", "prose sizes", "nested", "tailwind", "shadcn", "guidelines", "prefix", "fonts"],
)
def test_a_brand_keeps_its_values_and_is_readable_over_any_style(ws, design, text, stated):
    brand, results = ws.presets.import_bytes(text.encode(), "brand"), []
    for mode in ("light", "dark"):
        design.apply_style("glass", mode=mode)
        design.identity.apply(brand.id)
        results.append(tokens := design.styling.tokens())
        assert tokens.items() >= stated.items()
        pairs = [(ink, ground) for ink in ("--text", "--muted", "--err") for ground in ("--bg", "--panel", "--panel2")]
        for ink, ground in [*pairs, ("--accent-ink", "--accent")]:
            under = flattened(tokens[ground], "#ffffff")
            assert contrast(flattened(tokens[ink], under), under) >= 4.5, (ink, ground)
    assert results[0] == results[1]
    assert results[0]["--bg-image"] == "none"


def test_the_same_file_is_one_preset_and_a_changed_one_is_another(ws):
    first = ws.presets.import_bytes(GUIDELINES.encode(), "brand.md")
    corrected = ws.presets.correct(first.id, "--accent", "--fern")
    assert ws.presets.import_bytes(GUIDELINES.encode(), "brand.md") == corrected
    for _ in range(2):
        ws.presets.import_bytes(GUIDELINES.replace("12px", "4px").encode(), "brand.md")
    assert sorted(preset.name for preset in ws.presets) == ["Kestrel", "Kestrel 2"]


def test_a_css_theme_gives_its_dark_values_on_request(ws):
    assert ws.presets.import_bytes(SHADCN.encode(), "a.css", mode="dark").tokens["--bg"] == "oklch(0.145 0 0)"


def test_a_correction_is_kept_and_the_other_colours_follow_it(ws):
    brand = ws.presets.import_bytes(NAMED.encode(), "DESIGN.md")
    assert {role.token: role.source for role in brand.mapping}.items() >= {("--bg", "--canvas"), ("--muted", None)}
    ws.presets.correct(brand.id, "--bg", "--inverse-canvas")
    [tokens] = [preset.tokens for preset in ws.presets]
    assert (tokens["--bg"], tokens["--panel"], tokens["--muted"]) == ("#ffffff", "#fafafa", "#444444")
    assert contrast(tokens["--text"], "#ffffff") >= 4.5
    with pytest.raises(InvalidInputError, match="has no colour '--nope'"):
        ws.presets.correct(brand.id, "--bg", "--nope")
    assert ws.presets.correct(brand.id, "--bg") == brand


def test_the_prose_guides_the_agent_while_the_brand_is_applied(ws, design):
    text = NAMED + "## Components\n" + "Buttons are round. " * 2000 + "\n## Don't\nNever use gradients."
    design.identity.apply(ws.presets.import_bytes(text.encode(), "DESIGN.md").id)
    guidance = design.styling.guidance()
    assert all(said in guidance for said in ("A dark site: quiet", "Photographs do", "Never use gradients."))
    assert len(guidance) < MAX_GUIDANCE + 200
    design.apply_style("swiss")
    assert "Photographs" not in design.styling.guidance()


def test_dtcg_groups_extend_each_other_across_files(ws, tmp_path):
    base = {"grey": {"$type": "color", "0": {"$value": "#fff"}, "9": {"$value": "#111"}}}
    base["plain"] = {"$type": "color", "canvas": {"$value": "{grey.0}"}, "ink": {"$value": "#555"}}
    theme = {"color": {"$extends": "{plain}", "ink": {"$value": {"$ref": "./base.json#/grey/9/$value"}}}}
    for name, document in (("base.json", base), ("theme.json", theme)):
        (tmp_path / name).write_text(json.dumps(document))
    tokens = ws.presets.import_file(tmp_path / "theme.json", also=[tmp_path / "base.json"]).tokens
    assert (tokens["--bg"], tokens["--text"]) == ("#fff", "#111")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("# Notes\nSee [this](#add).", "holds no colours"), ("- Plum: #639\n- Sky: #8cf", r"Nothing in .* recognised")],
)
def test_a_file_in_which_nothing_is_recognised_says_so(ws, text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        ws.presets.import_bytes(text.encode(), "DESIGN.md")
    assert list(ws.presets) == []


@pytest.mark.parametrize("more", ["", "--sky: #0f9bb5;"])
@pytest.mark.parametrize("accent", ["#5b2a86", "#1f4fd1", "#222222"])
def test_no_chart_colour_looks_like_success_or_an_error(ws, accent, more):
    statuses = "--success: #1e7f4f; --error: #c62828; --error-hover: #e0502a; --red: #c62828; --warning: #a86400"
    sheet = f":root {{ --canvas: #fff; --ink: #111; {statuses}; --primary: {accent}; {more} }}"
    tokens = ws.presets.import_bytes(sheet.encode(), "brand").tokens
    series = [tokens[f"--chart-{number}"] for number in range(1, 7)]
    assert len(set(series)) == 6
    assert (series[1] == "#0f9bb5") == bool(more)
    for _, chroma, hue in map(lch, series):
        apart = [abs((hue - lch(tokens[name])[2] + 180) % 360 - 180) for name in ("--ok", "--warn", "--err")]
        assert chroma < 0.03 or min(apart) > 25


def test_a_brand_in_chinese_keeps_its_values(ws, tmp_path):
    (file := tmp_path / "brand.md").write_text("- 背景颜色: #fff8f0\n- 文字颜色: #222222\n- 主题色: #c8102e", "utf-8")
    tokens = ws.presets.import_file(file).tokens
    assert [tokens[name] for name in ("--bg", "--text", "--accent")] == ["#fff8f0", "#222222", "#c8102e"]
