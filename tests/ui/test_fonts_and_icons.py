import base64

from playwright.sync_api import expect

from design_studio_nb.agent.file_tools import FileTools
from tests.support.populated_workspace import picture

DRAG = """(target, [type, data, clientX, clientY]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.fromBase64(data)], "photo.png", {type: "image/png"}));
  const send = (to, name) => to.dispatchEvent(
    new DragEvent(name, {dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true}));
  send(target, "dragover");
  return new Promise(requestAnimationFrame).then(() => send(target.querySelector(".drop-page"), type));
}"""
LOADED = "[...document.fonts].some((font) => font.family.includes(argument) && font.status === 'loaded')"


def test_a_person_chooses_a_font_an_icon_and_a_photo(studio_page, design):
    slot = '<img data-photo alt="The harbour at dawn" width="600" height="240">'
    FileTools(design).edit_file("html/index.html", "<main>", f"<main>{slot}")
    ui = studio_page.show(design).ui
    studio_page.screenshot("photo-slot")
    box = ui.locator(".glass").bounding_box()
    left, top, width = studio_page.in_preview("[document.images[0].x, document.images[0].y, innerWidth]")
    point = [box[axis] + (at + 50) * box["width"] / width for axis, at in (("x", left), ("y", top))]
    ui.evaluate(DRAG, ["drop", base64.b64encode(picture()).decode(), *point])
    studio_page.eventually(lambda: studio_page.in_preview("document.images[0].naturalWidth") == 8)

    studio_page.pick("h1")
    studio_page.button("Inspect").first.click()
    ui.get_by_role("button", name="Choose a font").click()
    expect(ui.get_by_role("button", name="Archivo")).to_be_visible()
    assert studio_page.looks("font-picker") == []
    ui.get_by_role("button", name="Syne").click()
    studio_page.eventually(lambda: studio_page.in_preview(LOADED, "Syne"))
    for action, name in (("Add an icon…", "anchor"), ("Swap the icon…", "ship")):
        studio_page.button(action).click()
        ui.get_by_role("searchbox", name="Search icons").fill(name)
        expect(ui.locator(".icon-choices button").first).to_have_text(name)
        studio_page.screenshot("icon-picker")
        studio_page.button(name).click()
        expect(studio_page.preview.locator("h1 svg")).to_have_attribute("data-lucide", name)
        studio_page.in_preview("document.fonts.ready.then(() => 0)")
        studio_page.pick("h1 svg")

    studio_page.pick("main > img")
    design.assets.add_bytes(picture("orange"), "second.png")
    studio_page.button("Assets").click()
    ui.get_by_role("button", name="second.png").click()
    studio_page.screenshot("place-from-assets")
    ui.get_by_role("dialog").get_by_role("button", name="Replace").click()
    studio_page.eventually(lambda: "second.png" in design.read("html/index.html"))

    studio_page.button("Styles").click()
    ui.locator(".style-card", has_text="Bauhaus").click()
    studio_page.eventually(lambda: studio_page.in_preview(LOADED, "Jost"))
    studio_page.eventually(lambda: studio_page.page.evaluate(f"argument => {LOADED}", "Design Studio Jost"))
    studio_page.screenshot("gallery-fonts")
    assert not any("jost" in path for path in design.files())
