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


def token(screen, name):
    return screen.in_preview("getComputedStyle(document.body).getPropertyValue(argument)", name)


def frames(screen, name):
    wrappers = screen.ui.get_by_role("region", name=name).locator("iframe")
    return [wrapper.content_frame.frame_locator("iframe") for wrapper in wrappers.all()]


def test_the_tour_tries_styles_without_the_kernel_and_applies_to_one_page(screen, ws):
    design = ws.add_example("phone-app")
    screen.show(design)
    stamp, own = design.stamp, token(screen, "--accent")
    screen.button("Styles").click()
    screen.ui.locator(".style-card").first.click()
    screen.eventually(lambda: token(screen, "--accent") == "#e3000f")
    assert screen.looks("styles") == []
    sent = screen.page.evaluate("sent.length")
    screen.page.keyboard.press("ArrowRight")
    screen.eventually(lambda: token(screen, "--accent") == ws.styles["bauhaus"].tokens()["--accent"])
    assert (screen.page.evaluate("sent.length"), design.stamp) == (sent, stamp)
    screen.page.keyboard.press("Escape")
    screen.eventually(lambda: token(screen, "--accent") == own)
    screen.command("Tour the styles")
    screen.ui.get_by_role("combobox", name="Apply to").select_option("page")
    screen.button("Apply").click()
    expect(screen.ui.get_by_text("Applied Swiss.")).to_be_visible()
    screen.eventually(lambda: token(screen, "--style") == "swiss" and token(screen, "--accent") == "#e3000f")
    screen.studio.page = "kiln"
    screen.eventually(lambda: token(screen, "--accent") == own)
    screen.button("Presets").click()
    screen.button("Save this design's identity…").click()
    screen.ui.get_by_role("textbox", name="Name").fill("Kiln brand")
    screen.page.keyboard.press("Enter")
    expect(screen.button("Apply Kiln brand")).to_be_visible()
    screen.screenshot("presets")
    assert screen.errors == []


def test_a_12_mb_image_uploads_and_goes_with_the_next_message(screen, design, model):
    Image.frombytes("RGB", (2050, 2050), os.urandom(2050 * 2050 * 3)).save(png := io.BytesIO(), "PNG", compress_level=0)
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9" onload="top.ran=1"><circle r="9"/></svg>'
    files = {"big #1 图.png": png.getvalue(), "bad.png": b"no", "mark.svg": svg, "extra.css": b"a {}"}
    screen.show(design)
    screen.ui.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])
    expect(screen.ui.get_by_role("progressbar", name="Uploading big #1 图.png")).to_be_visible()
    expect(screen.ui.get_by_role("alert")).to_contain_text("bad.png cannot be read as an image")
    assert design.read_bytes("assets/images/big #1 图.png") == png.getvalue()
    assert design.read("css/extra.css") == "a {}"
    assert len(png.getvalue()) > 12 * 2**20
    model.play(say("Seen."), say("Seen."))
    screen.ui.locator(".composer textarea").fill("Like this")
    screen.page.keyboard.press("Enter")
    screen.eventually(design.chat.turns)
    assert design.chat.turns()[0].turn.images[0].endswith("big #1 图.png")
    screen.button("Assets").click()
    expect(screen.ui.locator(".asset-picture img")).to_have_count(2)
    screen.screenshot("assets")
    screen.ui.get_by_role("button", name="mark.svg").last.click()
    expect(screen.ui.get_by_text("No page, stylesheet or script refers to it.")).to_be_visible()
    assert screen.looks("lightbox") == []
    assert screen.page.evaluate("window.ran") is None


def test_compare_links_scrolling_wipes_and_picks_a_winner(screen, ws):
    design = ws.add_example("landing")
    other = design.fork("Brutal")
    other.apply_style("neubrutalism")
    screen.show(design)
    screen.button("Pages and alternatives").click()
    screen.button("Compare").click()
    screen.eventually(lambda: len(frames(screen, "Compare")) == 2)
    left, right = (frame.locator("footer") for frame in frames(screen, "Compare"))
    assert left.evaluate("e => getComputedStyle(e).getPropertyValue('--style')") == "neubrutalism"
    tops = iter(range(300, 900))
    screen.eventually(
        lambda: (
            left.evaluate("(_, top) => scrollTo({top, behavior: 'instant'}) && 0", next(tops))
            or right.evaluate("scrollY") >= 300
        )
    )
    assert screen.looks("compare") == []
    screen.button("Wipe").click()
    screen.ui.get_by_role("slider", name="Wipe position").fill("30")
    expect(screen.ui.locator(".compare-side").last).to_have_css("clip-path", "inset(0px 0px 0px 30%)")
    screen.screenshot("wipe")
    screen.ui.get_by_role("combobox", name="Left revision").select_option("r1")
    screen.button("Pick as winner").first.click()
    expect(screen.ui.get_by_text("Brutal is the winner")).to_be_visible()
    assert (design.alternatives.winner, screen.studio.design, other.stamp) == (other, other, design.stamp)


def test_the_pages_canvas_library_and_settings(screen, ws):
    ws.create("old")
    screen.show(ws.add_example("phone-app"))
    for command, region, count in (("Show all pages", "All pages", 4), ("Show all viewports", "Viewports", 3)):
        screen.command(command)
        screen.eventually(lambda: len(frames(screen, region)) == count)  # noqa: B023
        expect(frames(screen, region)[-1].locator("h1")).to_be_attached()
        assert screen.looks(region) == []
    screen.command("Library")
    screen.button("Actions for Old").click()
    screen.ui.get_by_role("menuitem", name="Delete").click()
    screen.button("Deleted").click()
    screen.button("Restore").click()
    screen.eventually(lambda: "old" in ws)
    screen.button("All").click()
    screen.button("Settings").click()
    screen.ui.get_by_label("Style scope", exact=True).select_option(label="Page")
    screen.ui.get_by_label("Turn timeout", exact=True).fill("-1")
    screen.button("Save").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("“Turn timeout” is not valid")
    expect(screen.ui.get_by_label("Turn timeout", exact=True)).to_be_focused()
    assert screen.looks("settings") == []
    assert settings.load().style_scope == "all"
    screen.ui.get_by_label("Turn timeout", exact=True).fill("60")
    screen.button("Save").click()
    expect(screen.ui.get_by_text("All changes are saved.")).to_be_visible()
    assert (settings.load().style_scope, settings.load().turn_timeout) == ("page", 60)
    assert screen.errors == []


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


def test_pages_forks_and_imports_from_their_dialogs(screen, ws, design, tmp_path):
    def answer(command, label, value):
        screen.command(command)
        screen.ui.get_by_role("textbox", name=label, exact=True).fill(value)
        screen.page.keyboard.press("Enter")

    Image.new("RGB", (9, 9), "#c01020").save(image := tmp_path / "red.png")
    screen.show(design)
    answer("New page", "Name", "Café #2")
    expect(screen.preview.locator("h1")).to_have_text("Café #2")
    answer("New alternative", "Title", "shop")
    expect(screen.ui.get_by_role("alert")).to_contain_text("already titled")
    screen.ui.get_by_role("textbox", name="Title", exact=True).fill("深色")
    screen.page.keyboard.press("Enter")
    expect(screen.button("Design: 深色")).to_be_visible()
    screen.command("Identity presets")
    with screen.page.expect_file_chooser() as chooser:
        screen.button("Import…").click()
    chooser.value.set_files(image)
    screen.button("Apply red").click()
    screen.eventually(lambda: token(screen, "--accent") == "#c01020")
    screen.button("Export this design's tokens").click()
    with screen.page.expect_download() as download:
        screen.ui.get_by_role("menuitem", name="Export DESIGN.md").click()
    assert ws.presets.import_file(download.value.path()).tokens == screen.studio.design.styling.tokens()
