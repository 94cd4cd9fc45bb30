import re

import pytest
from playwright.sync_api import expect

from tests.support.sites import SB_ADMIN, offline_copy

PAGE = """<!doctype html><link rel="stylesheet" href="a.css"><h1>Order</h1><nav>Menu</nav><p class="note">Late</p>
<p style="color: #666">Sent</p><a href="#top">Top</a>"""
LITERAL = """:root { --navy-rgb: 33, 37, 41 }
body { background: #fff; color: #212529; font-family: Verdana } h1 { color: #0d6efd; border-color: #0d6efd }
nav { background-color: rgba(var(--navy-rgb), 1); color: #ddd; border-radius: 6px } .note { color: #dc3545 }"""
LOOK = """[...document.querySelectorAll("body, h1, nav, p, a")].flatMap(element => {
    const { color, fontFamily } = getComputedStyle(element);
    return [color, fontFamily];
}).concat(["backgroundColor", "borderRadius"].map(name => getComputedStyle(document.querySelector("nav"))[name]))"""


def tour(studio_page, style):
    studio_page.ui.get_by_role("searchbox").fill(style)
    studio_page.ui.locator(".style-card").first.click()


def apply(studio_page):
    studio_page.button("Apply").click()
    expect(studio_page.ui.get_by_text("Applied")).to_be_visible()


@pytest.mark.parametrize("extracted", [False, True])
def test_a_style_reaches_every_fixed_colour_and_applies_as_toured(studio_page, adopt, extracted):
    design = adopt({"index.html": PAGE, "a.css": LITERAL})
    if extracted:
        design.styling.extract_tokens()
    stamp = design.stamp
    before = studio_page.show(design).in_preview(LOOK)
    studio_page.button("Styles").click()
    tour(studio_page, "terminal")
    studio_page.eventually(
        lambda: all(old != new for old, new in zip(before, studio_page.in_preview(LOOK), strict=True))
    )
    toured = studio_page.in_preview(LOOK)
    studio_page.button("End the tour").click()
    studio_page.eventually(lambda: studio_page.in_preview(LOOK) == before)
    assert design.stamp == stamp
    tour(studio_page, "terminal")
    studio_page.eventually(lambda: studio_page.in_preview(LOOK) == toured)
    apply(studio_page)
    studio_page.eventually(
        lambda: studio_page.in_preview("getComputedStyle(document.body).getPropertyValue('--style')")
    )
    assert studio_page.in_preview(LOOK) == toured


def test_a_bootstrap_site_goes_dark_and_then_light_with_no_more_contrast_findings(ws, tmp_path):
    design = ws.adopt(offline_copy(SB_ADMIN, tmp_path / "admin"), "admin")

    def findings():
        return sum(finding.rule == "contrast" for finding in design.check("login", "desktop"))

    before = findings()
    assert before > 0
    for style, mode in [("glass", "dark"), ("bauhaus", "light")]:
        design.apply_style(style, mode=mode)
        assert findings() < before


def test_a_style_applies_under_the_viewers_dark_scheme(studio_page, ws, adopt):
    sheet = ":root { --bg: #fff } @media (prefers-color-scheme: dark) { :root { --bg: #000 } }"
    studio_page.page.emulate_media(color_scheme="dark")
    studio_page.show(adopt({"index.html": PAGE, "a.css": sheet}))
    token = "getComputedStyle(document.body).getPropertyValue(argument)"
    assert studio_page.in_preview(token, "--bg") == "#000"
    studio_page.button("Styles").click()
    tour(studio_page, "salmon")
    apply(studio_page)
    studio_page.eventually(lambda: studio_page.in_preview(token, "--style"))
    assert studio_page.in_preview(token, "--bg") == ws.styles["salmon-press"].tokens()["--bg"]


def test_the_gallery_first_opens_while_a_cell_runs(studio_page, design):
    studio_page.show(design)
    studio_page.page.wait_for_function(
        "sent.some(({op}) => op == 'gallery') && sent.some(({args}) => /Styles/.test(args.name))"
    )
    studio_page.host.kernel.submit(lambda: None).result()
    with studio_page.cell_running():
        studio_page.button("Styles").click()
        expect(studio_page.ui.locator(".style-card").first).to_be_visible()


def test_a_double_click_edits_text_with_select_off(studio_page, adopt):
    design = adopt({"index.html": "<!doctype html><h1>Order</h1><button>Add</button>"})
    studio_page.show(design).button("1:1").click()
    studio_page.preview.locator("button").dblclick()
    studio_page.preview.locator("h1").dblclick(position={"x": 20, "y": 15})
    field = studio_page.ui.locator(".in-place textarea")
    expect(field).to_have_value("Order")
    field.fill("Basket")
    field.press("Enter")
    studio_page.eventually(lambda: "<h1>Basket</h1>" in design.read("index.html"))
    expect(studio_page.ui.locator(".highlight.selected")).to_have_count(0)


def test_the_library_exports_a_design_without_opening_it(studio_page, ws, design):
    ws.create("other")
    studio_page.show(design).command("Library")
    studio_page.button("Actions for Other").click()
    with studio_page.page.expect_download() as download:
        studio_page.ui.get_by_role("menuitem", name="Export as zip").click()
    expect(studio_page.ui.locator(".library-row", has_text="Other")).to_contain_text("Exported")
    assert (download.value.suggested_filename, studio_page.studio.design.slug) == ("other.zip", "shop")


def test_an_imported_brand_shows_its_mapping_to_correct_before_it_applies(studio_page, design, tmp_path):
    (file := tmp_path / "Kiln.md").write_text("- Canvas: #fffaf0\n- Ink: #222222\n- Primary: #b3401e\n- Moss: #2f6b3c")
    stamp = design.stamp
    studio_page.show(design).command("Identity presets")
    with studio_page.page.expect_file_chooser() as chooser:
        studio_page.button("Import…").click()
    chooser.value.set_files(file)
    dialog = studio_page.ui.get_by_role("dialog")
    expect(dialog.get_by_role("combobox").first).to_have_value("--canvas")
    dialog.locator("label").filter(has_text=re.compile("^Accent")).locator("select").select_option("--moss")
    expect(dialog.locator(".style-action")).to_have_css("background-color", "rgb(47, 107, 60)")
    assert studio_page.looks("brand-mapping") == []
    assert design.stamp == stamp
    dialog.get_by_role("button", name="Apply").click()
    studio_page.eventually(lambda: design.styling.tokens()["--accent"] == "#2f6b3c")
    assert design.styling.tokens()["--bg"] == "#fffaf0"
