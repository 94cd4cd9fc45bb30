import base64
import io
import os

from PIL import Image, ImageChops
from playwright.sync_api import expect

from design_studio_nb import settings
from tests.support.scripted_model import say
from tests.support.sites import SB_ADMIN

DROP = """async (ui, files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(data)], name));
  ui.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def token(studio_page, name):
    return studio_page.in_preview("getComputedStyle(document.body).getPropertyValue(argument)", name)


def frames(studio_page, name):
    wrappers = studio_page.ui.get_by_role("region", name=name).locator("iframe")
    return [wrapper.content_frame.frame_locator("iframe") for wrapper in wrappers.all()]


def test_the_tour_tries_styles_without_the_kernel_and_applies_to_one_page(studio_page, ws):
    design = ws.add_example("phone-app")
    studio_page.show(design)
    stamp, own = design.stamp, token(studio_page, "--accent")
    studio_page.button("Styles").click()
    studio_page.ui.locator(".style-card").first.click()
    studio_page.eventually(lambda: token(studio_page, "--accent") == "#e3000f")
    assert studio_page.looks("styles") == []
    sent = studio_page.page.evaluate("sent.length")
    with studio_page.cell_running():
        studio_page.page.keyboard.press("ArrowRight")
        studio_page.eventually(lambda: token(studio_page, "--accent") == ws.styles["bauhaus"].tokens()["--accent"])
    asked = {message["op"] for message in studio_page.page.evaluate("sent")[sent:]}
    assert (asked - {"font_preview"}, design.stamp) == (set(), stamp)
    studio_page.page.keyboard.press("Escape")
    studio_page.eventually(lambda: token(studio_page, "--accent") == own)
    studio_page.command("Tour the styles")
    studio_page.ui.get_by_role("combobox", name="Apply to").select_option("page")
    studio_page.button("Apply").click()
    expect(studio_page.ui.get_by_text("Applied Swiss.")).to_be_visible()
    studio_page.eventually(
        lambda: token(studio_page, "--style") == "swiss" and token(studio_page, "--accent") == "#e3000f"
    )
    studio_page.studio.page = "kiln"
    studio_page.eventually(lambda: token(studio_page, "--accent") == own)
    studio_page.button("Presets").click()
    studio_page.button("Save this design's identity…").click()
    studio_page.ui.get_by_role("textbox", name="Name").fill("Kiln brand")
    studio_page.page.keyboard.press("Enter")
    expect(studio_page.button("Apply Kiln brand")).to_be_visible()
    studio_page.screenshot("presets")
    assert studio_page.errors == []


def test_a_12_mb_image_uploads_and_goes_with_the_next_message(studio_page, design, model):
    Image.frombytes("RGB", (2050, 2050), os.urandom(2050 * 2050 * 3)).save(png := io.BytesIO(), "PNG", compress_level=0)
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran=1"><circle r="9"/></svg>'
    files = {"big #1 图.png": png.getvalue(), "bad.png": b"no", "mark.svg": svg, "extra.css": b"a {}"}
    studio_page.show(design)
    studio_page.ui.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])
    expect(studio_page.ui.get_by_role("progressbar", name="Uploading big #1 图.png")).to_be_visible()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("bad.png cannot be read as an image")
    assert design.read_bytes("assets/images/big #1 图.png") == png.getvalue()
    assert design.read("css/extra.css") == "a {}"
    assert len(png.getvalue()) > 12 * 2**20
    model.play(say("Seen."), say("Seen."))
    studio_page.ui.locator(".composer textarea").fill("Like this")
    studio_page.page.keyboard.press("Enter")
    studio_page.eventually(design.chat.turns)
    assert design.chat.turns()[0].turn.images[0].endswith("big #1 图.png")
    studio_page.button("Assets").click()
    expect(studio_page.ui.locator(".asset-picture img")).to_have_count(2)
    studio_page.screenshot("assets")
    studio_page.ui.get_by_role("button", name="mark.svg").last.click()
    expect(studio_page.ui.get_by_text("No page, stylesheet or script refers to it.")).to_be_visible()
    assert studio_page.looks("lightbox") == []
    assert studio_page.page.evaluate("window.ran") is None


def test_compare_links_scrolling_wipes_and_picks_a_winner(studio_page, ws):
    design = ws.add_example("landing")
    other = design.fork("Brutal")
    other.apply_style("neubrutalism")
    studio_page.show(design)
    studio_page.button("Pages").click()
    studio_page.button("Compare").click()
    studio_page.eventually(lambda: len(frames(studio_page, "Compare")) == 2)
    left, right = (frame.locator("footer") for frame in frames(studio_page, "Compare"))
    assert left.evaluate("e => getComputedStyle(e).getPropertyValue('--style')") == "neubrutalism"
    tops = iter(range(300, 900))
    studio_page.eventually(
        lambda: (
            left.evaluate("(_, top) => scrollTo({top, behavior: 'instant'}) && 0", next(tops))
            or right.evaluate("scrollY") >= 300
        )
    )
    assert studio_page.looks("compare") == []
    studio_page.button("Wipe").click()
    studio_page.ui.get_by_role("slider", name="Wipe position").fill("30")
    expect(studio_page.ui.locator(".compare-side").last).to_have_css("clip-path", "inset(0px 0px 0px 30%)")
    studio_page.screenshot("wipe")
    studio_page.ui.get_by_role("combobox", name="Left revision").select_option("r1")
    studio_page.button("Pick as winner").first.click()
    expect(studio_page.ui.get_by_text("Brutal is the winner")).to_be_visible()
    assert (design.alternatives.winner, studio_page.studio.design, other.stamp) == (other, other, design.stamp)


def test_the_pages_canvas_library_and_settings(studio_page, ws):
    ws.create("old")
    studio_page.show(ws.add_example("phone-app"))
    for command, region, count in (("Show all pages", "All pages", 4), ("Show all viewports", "Viewports", 3)):
        studio_page.command(command)
        studio_page.eventually(lambda: len(frames(studio_page, region)) == count)  # noqa: B023
        expect(frames(studio_page, region)[-1].locator("h1")).to_be_attached()
        assert studio_page.looks(region) == []
    studio_page.command("Library")
    studio_page.button("Actions for Old").click()
    studio_page.ui.get_by_role("menuitem", name="Delete").click()
    studio_page.eventually(lambda: "old" not in ws)
    ws.delete(ws.create("old", brief="The second").slug)
    ws.create("old", brief="The third")
    studio_page.button("Deleted").click()
    expect(studio_page.button("Restore")).to_have_count(2)
    assert studio_page.looks("trash") == []
    studio_page.button("Restore").last.click()
    expect(studio_page.button("Restore")).to_have_count(1)
    assert (ws["old-2"].request, ws["old"].request) == (None, "The third")
    studio_page.button("All").click()
    studio_page.open_panel("Settings")
    studio_page.ui.get_by_label("Style scope", exact=True).select_option(label="Page")
    studio_page.ui.get_by_label("Turn timeout", exact=True).fill("-1")
    studio_page.button("Save").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("is not valid (“Turn timeout”: Input should be greater")
    expect(studio_page.ui.get_by_label("Turn timeout", exact=True)).to_be_focused()
    assert studio_page.looks("settings") == []
    assert settings.load().style_scope == "all"
    studio_page.ui.get_by_label("Turn timeout", exact=True).fill("60")
    studio_page.button("Save").click()
    expect(studio_page.ui.get_by_text("All changes are saved.")).to_be_visible()
    assert (settings.load().style_scope, settings.load().turn_timeout) == ("page", 60)
    assert studio_page.errors == []


def test_extracting_tokens_changes_no_pixel_and_lets_styles_in(browser, ws):
    design, page = ws.adopt(SB_ADMIN, "admin"), browser.new_page()

    def look():
        page.goto((design.path / "layout-static.html").as_uri())
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")

    before = look()
    assert {"--bg", "--text", "--accent"} <= design.styling.extract_tokens().keys()
    assert ImageChops.difference(before, look()).getbbox() is None
    design.apply_style("salmon-press")
    assert look().getpixel((800, 600)) == (0xFD, 0xEE, 0xE0)
    page.close()


def test_the_library_reveals_a_design_in_the_file_browser(notebook):
    notebook.show('"shop"')
    notebook.command("Library")
    notebook.button("Actions for Shop").click()
    notebook.ui.get_by_role("menuitem", name="Reveal in the file browser").click()
    notebook.page.get_by_role("dialog").get_by_role("button", name="Run").click()
    expect(notebook.page.locator("#filebrowser").get_by_text("design_prompts_forcoders.md")).to_be_visible()


def test_pages_forks_and_imports_from_their_dialogs(studio_page, ws, design, tmp_path):
    def answer(command, label, value):
        studio_page.command(command)
        studio_page.ui.get_by_role("textbox", name=label, exact=True).fill(value)
        studio_page.page.keyboard.press("Enter")

    Image.new("RGB", (9, 9), "#c01020").save(image := tmp_path / "red.png")
    studio_page.show(design)
    answer("New page", "Name", "Café #2")
    expect(studio_page.preview.locator("h1")).to_have_text("Café #2")
    answer("New alternative", "Title", "shop")
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("already titled")
    studio_page.ui.get_by_role("textbox", name="Title", exact=True).fill("深色")
    studio_page.page.keyboard.press("Enter")
    expect(studio_page.button("Design: 深色")).to_be_visible()
    studio_page.command("Identity presets")
    with studio_page.page.expect_file_chooser() as chooser:
        studio_page.button("Import…").click()
    chooser.value.set_files(image)
    studio_page.button("Apply red").click()
    studio_page.eventually(lambda: token(studio_page, "--accent") == "#c01020")
    studio_page.button("Export this design's tokens").click()
    with studio_page.page.expect_download() as download:
        studio_page.ui.get_by_role("menuitem", name="Export DESIGN.md").click()
    assert ws.presets.import_file(download.value.path()).tokens == studio_page.studio.design.styling.tokens()
