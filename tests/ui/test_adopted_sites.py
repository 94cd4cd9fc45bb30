"""Sites that were made for a static host, through both loaders, and the ways to bring them in."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from design_studio_nb.core.preview import grants
from tests.support.comm_site import DOT
from tests.support.sites import MODULES, make_site

VITE_PROJECT = {
    "index.html": "<!doctype html><h1>Home</h1><div id=app></div><script type=module src=/main.js></script>",
    "main.js": """import logo from "./logo.svg";
app.innerHTML = `<img src="${logo}"><img src="/dot.svg"><p style="background:url(/back.svg)">Text</p>`;
app.append(Object.assign(new Image(), { src: new URL("./logo.svg", import.meta.url).href }));
import("./late.js").then(({ word }) => (document.querySelector("h1").textContent = word));""",
    "late.js": 'import "./late.css"; export const word = (await import(window.no ?? "/plain.js")).word',
    "late.css": "h1 { color: green }",
    "logo.svg": DOT.replace("<rect", f"<desc>{'Too large to inline. ' * 300}</desc><rect"),
    "public/dot.svg": DOT,
    "public/back.svg": DOT,
    "public/plain.js": 'export const word = "Loaded"',
    "public/contact.html": "<!doctype html><h1>Contact</h1>",
    "public/about.html": "<!doctype html><h1>About</h1><a href=/contact>Contact</a>"
    "<script>onkeydown = () => { localStorage.kept = 1; location.href = '/contact?from=about' }</script>",
}
LINKS = {
    "index.html": "<!doctype html><h1>Home</h1><a href=gone.html>1</a> <a href=menu.pdf>2</a> <a href=dot.svg>3</a>",
    "framed.html": "<!doctype html><h1>Framed</h1><a href=/>Home</a><iframe src=dot.svg></iframe>",
    "moved.html": "<!doctype html><meta http-equiv=Refresh content='0; URL=/framed.html'>",
    "menu.pdf": "%PDF-1.4",
    "dot.svg": DOT,
}


@pytest.fixture(params=["http", "comm"])
def either(request, studio_page, monkeypatch):
    if request.param == "comm":
        monkeypatch.delenv(grants.REGISTRY_VARIABLE)
    return studio_page


@pytest.fixture(scope="module")
def vite_build(tmp_path_factory):
    project = make_site(tmp_path_factory.mktemp("vite"), VITE_PROJECT)
    subprocess.run(["node", MODULES / "vite/bin/vite.js", "build"], cwd=project, check=True, capture_output=True)
    return project / "dist"


def follow(preview, selector):
    """Playwright would wait for a click whose frame is replaced at once."""
    preview.locator(selector).evaluate("link => void setTimeout(() => link.click(), 50)")


def test_a_default_vite_build_behaves_as_on_a_static_host(either, ws, vite_build):
    either.show(ws.adopt(vite_build, "site"))
    heading = either.preview.locator("h1")
    expect(heading).to_have_text("Loaded")
    expect(heading).to_have_css("color", "rgb(0, 128, 0)")
    either.eventually(lambda: either.in_preview("[...document.images].map(image => image.naturalWidth)") == [9] * 3)
    background = "fetch(document.querySelector('p').style.backgroundImage.slice(5, -2)).then(it => it.text())"
    assert either.eventually(lambda: either.in_preview(background)) == DOT
    expect(either.ui.locator(".problems")).to_have_count(0)

    for leave in ("document.links[0].click()", "onkeydown()"):
        either.studio.page = "about"
        expect(heading).to_have_text("About")
        either.in_preview(f"void setTimeout(() => {leave})")
        expect(heading).to_have_text("Contact")
        either.eventually(lambda: either.studio.page == "contact")
    assert either.in_preview("[location.search, localStorage.kept]") == ["?from=about", "1"]
    expect(either.ui.get_by_text("The page links to")).to_have_count(0)


def test_every_way_leads_back_from_a_link_to_what_is_not_a_page(either, adopt):
    either.show(design := adopt(LINKS))
    heading = either.preview.locator("h1")

    def choose_home():
        either.button("Page: Home").click()
        either.ui.get_by_role("menuitemradio", name="Home").click()

    for address, title, come_back in [
        ("gone.html", "This page does not exist", choose_home),
        ("gone.html", "This page does not exist", lambda: design.edit("index.html", ">1<", ">One<")),
        ("menu.pdf", "menu.pdf", lambda: either.command("Reload the preview")),
        ("dot.svg", "dot.svg", lambda: follow(either.preview, "button")),
    ]:
        follow(either.preview, f'[href="{address}"]')
        expect(heading).to_have_text(title)
        expect(either.preview.get_by_role("button", name="Back")).to_be_visible()
        if address == "dot.svg":
            expect(either.preview.locator("img")).to_have_js_property("naturalWidth", 9)
            either.screenshot("linked-image")
        come_back()
        expect(heading).to_have_text("Home")
    expect(either.preview.get_by_text("One")).to_be_visible()
    either.studio.page = "moved"
    expect(heading).to_have_text("Framed")
    expect(either.preview.frame_locator("iframe").locator("svg:root")).to_be_attached()


def test_an_export_shows_a_linked_image_and_leads_back(studio_page, adopt, tmp_path):
    studio_page.page.goto(adopt(LINKS).export(tmp_path / "a.html").path.as_uri())
    follow(frame := studio_page.page.frame_locator("iframe"), "a:last-of-type")
    expect(frame.locator("img")).to_have_js_property("naturalWidth", 9)
    follow(frame, "button:visible")
    expect(frame.locator("h1")).to_have_text("Home")


def test_a_site_is_chosen_or_dropped_and_deleting_a_linked_page_asks_first(studio_page, design, ws, tmp_path):
    ui, page = studio_page.ui, studio_page.page
    site = make_site(tmp_path / "Bakery", LINKS | {"node_modules/a/b.js": "1"})
    studio_page.show(design)

    def choose(button, path):
        with page.expect_file_chooser() as chooser:
            studio_page.button(button).click()
        chooser.value.set_files(path)

    studio_page.command("New design")
    choose("Choose a file", {"name": "sales.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"})
    expect(ui.get_by_role("textbox", name="sales.csv")).to_have_value("sales")
    studio_page.button("Cancel").click()
    studio_page.command("New design")
    choose("Choose a file", site / "menu.pdf")
    expect(ui.get_by_text("menu.pdf is not a folder, an HTML file or a readable zip")).to_be_visible()
    assert studio_page.looks("new-design") == []
    choose("Choose a file", shutil.make_archive(tmp_path / "packed", "zip", site))
    studio_page.eventually(lambda: studio_page.studio.slug == "packed")
    expect(ui.locator(".site-drop")).to_have_count(0)
    studio_page.command("New design")
    choose("Choose a folder", site)
    studio_page.eventually(lambda: studio_page.studio.slug == "bakery")
    expect(ui.locator(".site-drop")).to_have_count(0)

    studio_page.command("New design")
    # A drop goes to what was last painted there, and the examples move the form as they arrive.
    expect(ui.locator(".start-options h3 + .row button").first).to_be_visible()
    ui.locator(".site-drop").hover()
    box, devtools = ui.locator(".site-drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(site)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": box["x"] + 20, "y": box["y"] + 20, "data": data})
    studio_page.eventually(lambda: studio_page.studio.slug == "bakery-2")
    expect(ui.get_by_text("Left out: node_modules", exact=True)).to_be_visible()
    assert [ws[slug].files() for slug in ("packed", "bakery", "bakery-2")] == [sorted(LINKS)] * 3

    studio_page.button("Pages").click()
    studio_page.button("Actions for Home").click()
    ui.get_by_role("menuitem", name="Delete").click()
    expect(ui.get_by_text("Links to it will stop working on these pages: Framed.")).to_be_visible()
    assert studio_page.looks("delete-linked-page") == []
    assert len(ws["bakery-2"].pages) == 3
    studio_page.button("Delete").click()
    studio_page.eventually(lambda: len(ws["bakery-2"].pages) == 2)
