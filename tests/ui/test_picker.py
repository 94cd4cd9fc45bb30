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


def selection(screen, tag):
    return screen.eventually(lambda: (found := screen.studio.selection) and found.pick.tag == tag and found)


def test_a_pick_gives_its_source_styles_and_the_rules_that_apply(screen, adopt):
    design = adopt({"index.html": PAGE, "a.css": CSS})
    screen.show(design).pick("h1")
    picked = selection(screen, "h1")
    assert (picked.file, picked.line, picked.html) == ("index.html", 3, "<h1 class=title>😀 Title</h1>")
    assert design.read("index.html")[slice(*picked.range)] == picked.html
    assert picked.styles["color"] == "rgb(255, 0, 0)"
    assert picked.box.width > 1000
    assert [(rule.file, rule.line) for rule in picked.rules] == [("a.css", 1), ("a.css", 3)]
    screen.button("Inspect").click()
    screen.button("Outline").click()
    assert screen.looks("picker") == []
    screen.studio.viewport = "phone"
    screen.eventually(lambda: [rule.line for rule in picked.rules] == [1, 2, 3])


def test_keys_breadcrumb_and_outline_move_the_selection(screen, adopt):
    screen.show(adopt({"index.html": PAGE, "a.css": CSS})).button("Outline").click()
    screen.pick("#cell")
    assert selection(screen, "td").html == "<td id=cell>One"
    expect(screen.ui.get_by_role("treeitem", selected=True)).to_contain_text("td#cell")
    screen.page.keyboard.press("ArrowUp")
    selection(screen, "tr")
    screen.page.keyboard.press("ArrowUp")
    assert selection(screen, "tbody").origin == "implied"
    screen.page.keyboard.press("ArrowDown")
    selection(screen, "tr")
    screen.button("main").click()
    selection(screen, "main")
    screen.ui.get_by_role("treeitem", name="h1.title").click()
    assert selection(screen, "h1").origin == "source"


def test_an_element_made_by_script_names_its_source_ancestor(screen, adopt):
    screen.show(adopt({"index.html": PAGE, "a.css": CSS})).pick("#list p:nth-child(2)")
    picked = selection(screen, "p")
    assert picked.made_by_script
    assert picked.html.startswith("<div id=list>")
    expect(screen.ui.get_by_text("nearest ancestor in the source is div#list")).to_be_visible()


def test_select_mode_keeps_the_pages_state_and_swallows_its_clicks(screen, adopt):
    screen.show(adopt({"index.html": PAGE, "a.css": CSS})).point_at("button")
    expect(screen.preview.locator("button")).to_have_text("1")
    screen.pick("button")
    selection(screen, "button")
    screen.button("Select").click()
    screen.eventually(lambda: screen.in_preview("getComputedStyle(document.body).cursor") != "crosshair")
    screen.point_at("button")
    expect(screen.preview.locator("button")).to_have_text("2")


def test_a_selection_follows_edits_and_says_when_it_is_lost(screen, adopt):
    design = adopt({"index.html": PAGE, "a.css": CSS})
    screen.show(design).pick("h1")
    picked = selection(screen, "h1")
    top = screen.ui.locator(".highlight.selected").bounding_box()["y"]
    design.edit("index.html", "<main>", "<main><h2>Above</h2>\n")
    screen.eventually(lambda: (box := screen.ui.locator(".highlight.selected").bounding_box()) and box["y"] > top + 10)
    assert picked.line == 4
    design.edit("index.html", "<h1 class=title>😀 Title</h1>", "")
    expect(screen.ui.get_by_text("This element is no longer in the page")).to_be_visible()
    assert picked.lost
    field = screen.ui.get_by_role("textbox", name="Describe the change")
    field.fill("Bigger")
    screen.button("Save for later").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("Pick it again")
    expect(field).to_have_value("Bigger")


def test_a_parked_request_is_applied_later_and_cleared(screen, design, model):
    screen.show(design).pick("h1")
    field = screen.ui.get_by_role("textbox", name="Describe the change")
    field.fill("改一下")
    field.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    screen.button("Save for later").click()
    expect(screen.ui.get_by_text("A saved request is waiting.")).to_be_visible()
    parked = (design.path / "EDIT_REQUEST.md").read_text()
    assert "改一下" in parked
    assert "<h1>Shop</h1>" in parked
    assert (model.requests, len(design.history)) == ([], 1)
    model.play(calls(call("edit_file", path="html/index.html", old="<h1>Shop", new="<h1>商店")), say("Done."))
    screen.button("Apply it").click()
    expect(screen.preview.locator("h1")).to_have_text("商店")
    expect(screen.ui.get_by_text("A saved request is waiting.")).to_have_count(0)
    assert not (design.path / "EDIT_REQUEST.md").exists()


def test_a_field_named_children_hides_nothing_of_its_form(screen, adopt):
    page = "<!doctype html><form><input name=children><p>Guests</p><p class=last>Book</p></form>"
    screen.show(adopt({"index.html": page})).pick(".last")
    assert selection(screen, "p").html == "<p class=last>Book</p>"
