from playwright.sync_api import expect

from tests.support.scripted_model import call, calls, say

PAGE = """<!doctype html>\r
<link rel=stylesheet href=a.css>\r
<main><h1 class=title>😀 Title</h1>\r
<table><tr><td id=cell>One<td>Two</table>\r
<div id=list><p>Written</p></div><button onclick="this.textContent = Number(this.textContent) + 1">0</button></main>\r
<script>list.append(list.firstChild.cloneNode(true)); document.querySelector("h1").classList.add("on")</script>"""
CSS = """h1 { color: red }
@media (max-width: 500px) { h1 { color: blue } }
.title.on { margin: 2px }
p { color: green }
"""


def selection(studio_page, tag):
    return studio_page.eventually(lambda: (found := studio_page.studio.selection) and found.pick.tag == tag and found)


def test_a_pick_gives_its_source_styles_and_the_rules_that_apply(studio_page, adopt):
    design = adopt({"index.html": PAGE, "a.css": CSS})
    studio_page.show(design).pick("h1")
    picked = selection(studio_page, "h1")
    assert (picked.file, picked.line, picked.html) == ("index.html", 3, "<h1 class=title>😀 Title</h1>")
    assert design.read("index.html")[slice(*picked.range)] == picked.html
    assert picked.styles["color"] == "rgb(255, 0, 0)"
    assert picked.box.width > 1000
    assert [(rule.file, rule.line) for rule in picked.rules] == [("a.css", 1), ("a.css", 3)]
    studio_page.button("Inspect").last.click()
    studio_page.open_panel("Outline")
    assert studio_page.looks("picker") == []
    studio_page.studio.viewport = "phone"
    studio_page.eventually(lambda: [rule.line for rule in picked.rules] == [1, 2, 3])


def test_keys_breadcrumb_and_outline_move_the_selection(studio_page, adopt):
    studio_page.show(adopt({"index.html": PAGE, "a.css": CSS})).open_panel("Outline")
    studio_page.pick("#cell")
    assert selection(studio_page, "td").html == "<td id=cell>One"
    expect(studio_page.ui.get_by_role("treeitem", selected=True)).to_contain_text("td#cell")
    studio_page.page.keyboard.press("ArrowUp")
    selection(studio_page, "tr")
    studio_page.page.keyboard.press("ArrowUp")
    assert selection(studio_page, "tbody").origin == "implied"
    studio_page.page.keyboard.press("ArrowDown")
    selection(studio_page, "tr")
    studio_page.button("main").click()
    selection(studio_page, "main")
    studio_page.ui.get_by_role("treeitem", name="h1.title").click()
    assert selection(studio_page, "h1").origin == "source"


def test_an_element_made_by_script_names_its_source_ancestor(studio_page, adopt):
    studio_page.show(adopt({"index.html": PAGE, "a.css": CSS})).pick("#list p:nth-child(2)")
    picked = selection(studio_page, "p")
    assert picked.made_by_script
    assert picked.html.startswith("<div id=list>")
    expect(studio_page.ui.get_by_text("nearest ancestor in the source is div#list")).to_be_visible()


def test_select_mode_keeps_the_pages_state_and_swallows_its_clicks(studio_page, adopt):
    studio_page.show(adopt({"index.html": PAGE, "a.css": CSS})).point_at("button")
    expect(studio_page.preview.locator("button")).to_have_text("1")
    studio_page.pick("button")
    selection(studio_page, "button")
    studio_page.button("Select").click()
    studio_page.eventually(lambda: studio_page.in_preview("getComputedStyle(document.body).cursor") != "crosshair")
    studio_page.point_at("button")
    expect(studio_page.preview.locator("button")).to_have_text("2")


def test_a_selection_follows_edits_and_says_when_it_is_lost(studio_page, adopt):
    design = adopt({"index.html": PAGE, "a.css": CSS})
    studio_page.show(design).pick("h1")
    picked = selection(studio_page, "h1")
    top = studio_page.ui.locator(".highlight.selected").bounding_box()["y"]
    design.edit("index.html", "<main>", "<main><h2>Above</h2>\n")
    studio_page.eventually(
        lambda: (box := studio_page.ui.locator(".highlight.selected").bounding_box()) and box["y"] > top + 10
    )
    assert picked.line == 4
    design.edit("index.html", "<h1 class=title>😀 Title</h1>", "")
    expect(studio_page.ui.get_by_text("This element is no longer in the page")).to_be_visible()
    assert picked.lost
    field = studio_page.ui.get_by_role("textbox", name="Describe the change")
    field.fill("Bigger")
    studio_page.button("Save for later").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("Select it again")
    expect(field).to_have_value("Bigger")


def test_a_parked_request_is_applied_later_and_cleared(studio_page, design, model):
    studio_page.show(design).pick("h1")
    field = studio_page.ui.get_by_role("textbox", name="Describe the change")
    field.fill("改一下")
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    studio_page.button("Save for later").click()
    expect(studio_page.ui.get_by_text("A saved request is waiting.")).to_be_visible()
    parked = (design.path / "EDIT_REQUEST.md").read_text()
    assert "改一下" in parked
    assert "<h1>Shop</h1>" in parked
    assert (model.requests, len(design.history)) == ([], 1)
    model.play(calls(call("edit_file", path="html/index.html", old="<h1>Shop", new="<h1>商店")), say("Done."))
    studio_page.button("Apply it").click()
    expect(studio_page.preview.locator("h1")).to_have_text("商店")
    expect(studio_page.ui.get_by_text("A saved request is waiting.")).to_have_count(0)
    assert not (design.path / "EDIT_REQUEST.md").exists()


def test_a_field_named_children_hides_nothing_of_its_form(studio_page, adopt):
    page = "<!doctype html><form><input name=children><p>Guests</p><p class=last>Book</p></form>"
    studio_page.show(adopt({"index.html": page})).pick(".last")
    assert selection(studio_page, "p").html == "<p class=last>Book</p>"
