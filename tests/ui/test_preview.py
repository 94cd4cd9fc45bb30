import time

import pytest
from playwright.sync_api import expect

from tests.support.outside_host import outside_host
from tests.support.sites import CREATIVE, REVEAL

TALL = "<!doctype html><link rel=stylesheet href=css/a.css><h1>One</h1><ul><li>a</ul><p style='height:4000px'>x</p>"
DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def mark(studio_page):
    """Leave something in the page that a reload would remove."""
    studio_page.in_preview("window.marked = true")


def test_outside_edits_apply_in_place(studio_page, adopt):
    design = adopt({"index.html": TALL, "css/a.css": "h1{color:red}", "dot.svg": DOT})
    studio_page.show(design)
    mark(studio_page)
    with studio_page.page.expect_response("**/dot.svg") as image:
        (design.path / "css/a.css").write_text("h1{color:blue;background:url(../dot.svg)}")
        expect(studio_page.preview.locator("h1")).to_have_css("color", "rgb(0, 0, 255)")
    assert image.value.ok
    (design.path / "index.html").write_text(TALL.replace("One", "Two").replace("<li>a", "<li>new<li class=k>a"))
    expect(studio_page.preview.locator("li")).to_have_text(["new", "a"])
    expect(studio_page.preview.locator("h1")).to_have_text("Two")
    assert studio_page.in_preview("window.marked")
    studio_page.pick("li.k")
    assert studio_page.eventually(lambda: studio_page.studio.selection).html == "<li class=k>a"


def test_a_page_that_builds_itself_is_patched_or_reloads_with_its_scroll_and_storage(studio_page, adopt):
    script = """localStorage.visits = Number(localStorage.getItem("visits") ?? 0) + 1; document.cookie = "a=1";
        setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<p id=late style='height:3000px'>v1"), 100)"""
    design = adopt({"index.html": "<!doctype html><h1>One</h1><script src=a.js></script>", "a.js": script})
    studio_page.show(design)
    expect(studio_page.preview.locator("#late")).to_have_text("v1")
    studio_page.in_preview("new Promise(done => { onscroll = () => setTimeout(done, 50); scrollTo(0, 700) })")
    design.edit("a.js", "v1", "v2")
    expect(studio_page.preview.locator("#late")).to_have_text("v2")
    studio_page.eventually(lambda: studio_page.in_preview("scrollY") == 700)
    design.edit("index.html", "One", "Two")
    expect(studio_page.preview.locator("h1")).to_have_text("Two")
    expect(studio_page.preview.locator("#late")).to_have_text("v2")
    assert studio_page.in_preview("[localStorage.visits, document.cookie]") == ["2", "a=1"]
    design.edit("index.html", "</h1>", "</h1><button>New</button>")
    expect(studio_page.preview.locator("button")).to_have_text("New")
    assert studio_page.in_preview("localStorage.visits") == "3"


def test_a_save_in_pieces_ends_on_the_whole_file_and_never_shows_empty(studio_page, adopt):
    design = adopt({"index.html": TALL, "css/a.css": "h1{color:red}"})
    studio_page.show(design)
    studio_page.in_preview(
        "(window.seen = new Set(), function look() { seen.add(getComputedStyle(document.querySelector('h1')).color);"
        "requestAnimationFrame(look) })()"
    )
    (design.path / "css/a.css").write_text("")
    time.sleep(0.03)
    (design.path / "css/a.css").write_text("h1{color:blue}")
    expect(studio_page.preview.locator("h1")).to_have_css("color", "rgb(0, 0, 255)")
    assert "rgb(0, 0, 0)" not in studio_page.in_preview("[...seen]")
    with open(design.path / "index.html", "w") as file:
        file.write("<!doctype html><h1>Half")
        file.flush()
        expect(studio_page.preview.locator("h1")).to_have_text("Half")
        file.write(" and whole</h1><footer>End</footer>")
    expect(studio_page.preview.locator("footer")).to_have_text("End")


def test_a_site_behaves_as_on_a_plain_web_server(studio_page, adopt):
    fragment = "<svg><path/></svg>\r\n<svg></svg>"
    design = adopt(
        {
            "sub/index.html": "<!doctype html><link rel=stylesheet href=../a.css><link rel=stylesheet href=/b.css>"
            "<h1>Héllo</h1><a href='/café %231.html' target=_blank>next</a><script type=module src=m.js></script>",
            "sub/m.js": 'import {n} from "./n.js"; window.got = [n, await (await fetch("/part.html")).text()]',
            "sub/n.js": "export const n = 7",
            "a.css": "h1{color:red}".encode("utf-16"),
            "b.css": "@import '/c.css';",
            "c.css": "h1{margin:3px}",
            "part.html": fragment,
            "café #1.html": "<meta charset=windows-1252><h1>Café</h1>".encode("cp1252"),
        }
    )
    studio_page.show(design)
    assert studio_page.eventually(lambda: studio_page.in_preview("window.got")) == [7, fragment]
    expect(studio_page.preview.locator("h1")).to_have_css("color", "rgb(255, 0, 0)")
    expect(studio_page.preview.locator("h1")).to_have_css("margin-top", "3px")
    studio_page.point_at("a")
    expect(studio_page.preview.locator("h1")).to_have_text("Café")
    studio_page.eventually(lambda: studio_page.studio.page == "cafe-1")
    design.edit("c.css", "3px", "5px")
    studio_page.button("Page: Café #1").click()
    studio_page.ui.get_by_role("menuitemradio", name="Sub").click()
    expect(studio_page.preview.locator("h1")).to_have_css("margin-top", "5px")


def test_problems_are_listed_and_a_blocked_host_can_be_allowed(studio_page, adopt):
    with outside_host() as outside:
        page = f"<h1 style='background:url(gone.png)'>x</h1><img src=lost.png><img id=far src={outside.url}/a.svg>"
        studio_page.show(adopt({"index.html": page + "<script src=a.js></script>", "a.js": "\nnope()"}))
        studio_page.ui.get_by_role("button", name="4 problems").click()
        listed = studio_page.ui.get_by_role("list", name="Problems in this page")
        for expected in ("gone.png", "lost.png", "nope is not defined", "a.js:2", "Blocked request"):
            expect(listed).to_contain_text(expected)
        expect(listed).not_to_contain_text("Uncaught")
        assert studio_page.looks("problems") == []
        assert outside.reached == []
        studio_page.button("Allow").click()
        studio_page.eventually(lambda: outside.reached == ["/a.svg"])


def test_a_blank_frame_is_explained(studio_page, adopt, ws):
    studio_page.show(adopt({"index.html": "<div id=app></div><script>boot()</script>"}))
    expect(studio_page.ui.get_by_text("This page shows nothing")).to_be_visible()
    expect(studio_page.ui.get_by_role("list", name="Problems in this page")).to_contain_text("boot is not defined")
    ws.delete("site")
    expect(studio_page.ui.get_by_text("was deleted or moved")).to_be_visible()
    ws.undelete("site").write("index.html", "<h1>Back</h1>")
    expect(studio_page.preview.locator("h1")).to_have_text("Back")


def test_viewports_are_real_and_start_at_actual_size_where_they_fit(studio_page, design):
    studio_page.show(design)
    mark(studio_page)
    assert studio_page.in_preview("innerWidth") == 1440
    expect(studio_page.button("Fit")).to_have_attribute("aria-pressed", "true")
    studio_page.button("Phone").click()
    studio_page.eventually(lambda: studio_page.in_preview("innerWidth") == 390)
    expect(studio_page.button("1:1")).to_have_attribute("aria-pressed", "true")
    assert studio_page.studio.viewport == "phone"
    width = studio_page.ui.get_by_role("spinbutton", name="Width in pixels")
    width.fill("600")
    width.press("Enter")
    studio_page.eventually(lambda: studio_page.in_preview("innerWidth") == 600)
    studio_page.command("Maximise")
    studio_page.eventually(lambda: studio_page.ui.bounding_box()["height"] == 920)
    assert studio_page.in_preview("window.marked")
    with studio_page.page.context.expect_page() as opened:
        studio_page.command("new tab")
    expect(opened.value.frame_locator("iframe").locator("h1")).to_have_text("Shop")


def test_a_snapshot_is_previewed_read_only_and_restored(studio_page, design):
    design.edit("html/index.html", "<h1>Shop", "<h1>Second")
    studio_page.show(design)
    studio_page.button("History").click()
    studio_page.ui.get_by_role("textbox", name="Name this revision").fill("Liked <b>this</b>")
    studio_page.button("Save").click()
    expect(studio_page.ui.locator(".step").first).to_contain_text("Liked <b>this</b>")
    studio_page.ui.locator(".step", has_text="Created").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")
    expect(studio_page.button("Undo")).to_be_disabled()
    assert design.element("h1").text == "Second"
    assert studio_page.looks("history") == []
    studio_page.button("Restore this revision").click()
    expect(studio_page.ui.locator(".step").first).to_contain_text("Restored r1")
    expect(studio_page.button("Undo")).to_be_enabled()
    assert design.element("h1").text == "Shop"


@pytest.mark.parametrize(("site", "shown"), [(CREATIVE, "header h1"), (REVEAL, ".reveal.ready .present")])
def test_real_sites_run_without_missing_files(studio_page, ws, site, shown):
    studio_page.show(ws.adopt(site, "site"))
    expect(studio_page.preview.locator(shown).first).to_be_visible()
    assert studio_page.in_preview("[...document.images].every(image => image.naturalWidth > 0)")
    expect(studio_page.ui.get_by_text("Missing file")).to_have_count(0)
