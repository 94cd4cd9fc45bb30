import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from design_studio_nb.source.html import parse_html
from tests.support.pages import AWKWARD_PAGES, SITES
from tests.support.scripted_model import call, calls, say

PAGE = """<!doctype html>\r
<link rel=stylesheet href=a.css>\r
<h1>Fish &amp; chips</h1>\r
<p id=one>First <b>bold</b> tail</p>\r
<p id=two>Second</p>\r
<p id=three>Third</p>\r
"""
CSS = """:root { --ink: #111111; --gap: 8px }
body { margin: 40px 40px 40px 400px; font-family: sans-serif }
p { color: var(--ink); font-size: 20px; margin: 24px 0 }
@media (max-width: 500px) { p { font-size: 12px } body { margin: 40px } }
"""


@pytest.fixture
def site(adopt):
    return adopt({"index.html": PAGE, "a.css": CSS, "b.html": "<h2>Other page</h2>"})


def style(screen, selector, name):
    return screen.in_preview(f"getComputedStyle(document.querySelector('{selector}'))['{name}']")


def enter(screen, label, value):
    field = screen.ui.get_by_role("textbox", name=label, exact=True)
    field.fill(value)
    field.press("Enter")


def double_click(screen, selector, **where):
    screen.pick(selector, **where)
    screen.page.mouse.down(click_count=2)
    screen.page.mouse.up(click_count=2)


def test_text_is_edited_in_place_as_one_step_with_a_python_twin(screen, site):
    screen.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    double_click(screen.show(site), "h1", x=0.05)
    field = screen.ui.get_by_role("textbox", name="Text of the element")
    expect(field).to_have_value("Fish & chips")
    field.press("End")
    screen.page.keyboard.type(" <b>")
    expect(screen.preview.locator("h1")).to_have_text("Fish & chips <b>")
    screen.screenshot("in-place")
    assert len(site.history) == 1
    field.press("Enter")
    expect(field).to_have_count(0)
    edited = PAGE.replace("chips", "chips &lt;b&gt;")
    assert (site.read("index.html"), len(site.history), len(site.changes)) == (edited, 2, 0)
    expect(screen.preview.locator("h1")).to_have_text("Fish & chips <b>")

    screen.command("Copy as Python")
    code = screen.eventually(lambda: screen.page.evaluate("navigator.clipboard.readText()"))
    site.history.undo()
    exec(code, {"design": site})
    assert site.read("index.html") == edited

    double_click(screen, "#one", x=0.11)
    expect(field).to_have_value("tail")
    field.fill("dropped")
    field.press("Escape")
    expect(screen.preview.locator("#one")).to_have_text("First bold tail")
    assert site.read("index.html") == edited


def test_text_made_by_script_goes_to_the_agent(screen, adopt):
    design = adopt({"index.html": "<h1>Written</h1><script>document.querySelector('h1').textContent = 'Made'</script>"})
    double_click(screen.show(design), "h1", x=0.02)
    screen.button("Ask the agent").click()
    expect(screen.ui.get_by_role("textbox", name="Describe the change")).to_have_value("Change the text “Made” to ")
    assert len(design.history) == 1


def test_asking_about_bound_text_does_not_quote_it(screen, adopt):
    design = adopt({"index.html": '<h1 data-nb-value="customer">Name</h1>'})
    design.bind(customer="Ann Lee")
    expect(screen.show(design).preview.locator("h1")).to_have_text("Ann Lee")
    double_click(screen, "h1", x=0.02)
    screen.button("Ask the agent").click()
    expect(screen.ui.get_by_role("textbox", name="Describe the change")).to_have_value("Change the text “…” to ")


def test_the_three_scopes_win_at_the_current_viewport(screen, site):
    screen.show(site).button("Inspect").click()
    screen.studio.viewport = "phone"
    screen.eventually(lambda: style(screen, "p", "fontSize") == "12px")
    screen.pick("#two")
    screen.button("Rule").click()
    expect(screen.ui.get_by_text("Affects 3 elements on this page.")).to_be_visible()
    label = screen.ui.get_by_text("Font size", exact=True).bounding_box()
    screen.page.mouse.move(label["x"] + 5, label["y"] + 5)
    screen.page.mouse.down()
    screen.page.mouse.move(label["x"] + 17, label["y"] + 5, steps=4)
    screen.eventually(lambda: style(screen, "#three", "fontSize") == "18px")
    assert len(site.history) == 1
    screen.page.mouse.up()
    screen.eventually(lambda: site.read("a.css") == CSS.replace("12px", "18px"))
    assert len(site.history) == 2
    assert screen.looks("inspector") == []

    screen.button("Token").click()
    enter(screen, "Text colour --ink", "#008080")
    screen.eventually(lambda: "--ink: #008080;" in site.read("a.css"))
    screen.screenshot("scope-token")
    screen.button("Element").click()
    enter(screen, "Text colour", "reddish")
    expect(screen.ui.get_by_role("alert")).to_contain_text("not a valid color")
    enter(screen, "Text colour", "red")
    screen.eventually(lambda: site.read("index.html") == PAGE.replace("id=two", 'id=two style="color: red"'))
    screen.eventually(lambda: screen.in_preview("document.adoptedStyleSheets.length") == 1)
    assert [style(screen, name, "color") for name in ("#one", "#two")] == ["rgb(0, 128, 128)", "rgb(255, 0, 0)"]


def test_a_value_left_by_clicking_the_next_element_goes_to_its_own(screen, site):
    screen.show(site).button("Inspect").click()
    screen.pick("#three")
    screen.ui.get_by_role("textbox", name="Text colour", exact=True).fill("red")
    screen.point_at("#one", x=0.9)
    screen.eventually(lambda: len(site.history) == 2)
    assert site.read("index.html") == PAGE.replace("id=three", 'id=three style="color: red"')


def test_several_elements_change_in_one_step(screen, site):
    screen.show(site).button("Inspect").click()
    screen.pick("#three")
    screen.page.keyboard.down("Shift")
    screen.point_at("#two")
    screen.page.keyboard.up("Shift")
    expect(screen.ui.get_by_text("Changes the 2 selected elements.")).to_be_visible()
    expect(screen.ui.locator(".highlight.also")).to_have_count(1)
    screen.button("Move earlier").click()
    expect(screen.preview.locator("p")).to_have_text(["Second", "Third", "First bold tail"])
    screen.button("Duplicate").click()
    expect(screen.preview.locator("p")).to_have_text(["Second", "Second", "Third", "Third", "First bold tail"])
    screen.button("Delete element").click()
    expect(screen.preview.locator("p")).to_have_text(["Second", "Third", "First bold tail"])
    assert (len(site.history), "id=two" in site.read("index.html")) == (4, False)


def test_a_knob_changes_its_token(screen, design):
    screen.show(design).button("Tokens").click()
    screen.ui.get_by_role("slider", name="Slide: radius").press("ArrowRight")
    screen.eventually(lambda: design.knobs["--radius"].value == "11px")
    assert screen.looks("knobs") == []


def test_pins_follow_their_elements_and_go_as_one_request(screen, site, model):
    site.comments.add("h2", "Bolder", page="b.html")
    screen.show(site).pick("#two")
    screen.ui.get_by_role("textbox", name="Describe the change").fill("Say <more>")
    screen.button("Pin as a comment").click()
    pin = screen.button("Comment 2: Say <more>")
    top = pin.bounding_box()["y"]
    site.edit("index.html", "<h1>", "<h1>Above</h1><h1>")
    screen.eventually(lambda: (box := pin.bounding_box()) and box["y"] > top + 10)
    pin.click()
    assert screen.looks("comments") == []
    screen.ui.get_by_text("Bolder").click()
    screen.eventually(lambda: (picked := screen.studio.selection) and picked.html == "<h2>Other page</h2>")
    model.play(say("Done."))
    screen.button("Send 2 to the agent").click()
    expect(screen.ui.get_by_text("Done.")).to_be_visible()
    assert len(model.requests) == 1
    site.element("#two").remove()
    expect(screen.ui.get_by_text("Its element is gone")).to_be_visible()
    screen.button("Resolve").first.click()
    screen.eventually(lambda: [comment.resolved for comment in site.comments] == [True, False])


def test_hunks_are_reviewed_one_by_one(screen, site, model):
    page = PAGE.replace("chips", "peas").replace("Third", "Last")
    model.play(
        calls(call("read_file", path="index.html"), call("read_file", path="a.css")),
        calls(
            call("write_file", path="index.html", content=page),
            call("edit_file", path="a.css", old="#111111", new="#b3261e"),
            call("write_file", path="js/new.js", content="let added = true;\n"),
        ),
        say("Done."),
    )
    screen.show(site)
    site.ask("Make it red, with peas").wait()
    site.edit("index.html", "Last", "Last of all")
    expect(screen.button("Changes")).to_have_accessible_description("4")
    screen.button("Changes").click()
    hunk = screen.ui.locator(".hunk", has_text="peas")
    expect(hunk.locator("ins")).to_have_text("peas")
    expect(screen.ui.locator(".hunk .notice")).to_contain_text("Last of all")
    screen.button("Before and after").click()
    for side, heading in enumerate(["Fish & chips", "Fish & peas"]):
        pane = screen.ui.locator(".before-after-panes figure").nth(side).frame_locator("iframe").frame_locator("iframe")
        expect(pane.locator("h1")).to_have_text(heading)
    assert screen.looks("changes") == []
    hunk.get_by_role("button", name="Revert").click()
    expect(screen.button("Changes")).to_have_accessible_description("3")
    assert site.read("index.html") == PAGE.replace("Third", "Last of all")
    screen.button("Undo turn").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("nothing was reverted")
    screen.button("Accept a.css").click()
    screen.button("Revert js/new.js").click()
    expect(screen.button("Changes")).to_have_accessible_description("1")
    screen.button("Clear list").click()
    expect(screen.ui.get_by_text("Nothing to review")).to_be_visible()
    assert ("#b3261e" in site.read("a.css"), "js/new.js" in site.files()) == (True, False)


def test_the_editor_jumps_both_ways_and_never_overwrites(screen, site):
    screen.show(site).button("Inspect").click()
    screen.pick("#two")
    screen.ui.locator(".code").get_by_role("button", name="index.html:5").click()
    expect(screen.ui.locator(".cm-activeLine")).to_have_text("<p id=two>Second</p>")
    screen.page.keyboard.type("<hr>")
    site.edit("index.html", "Fish", "Cod")
    screen.page.keyboard.press("Control+s")
    expect(screen.ui.get_by_text("Your edit was merged")).to_be_visible()
    assert site.read("index.html") == PAGE.replace("Fish", "Cod").replace("<p id=two", "<hr><p id=two")
    screen.page.keyboard.type("<br>")
    site.edit("index.html", "Second", "Theirs")
    screen.button("Save").click()
    expect(screen.ui.get_by_role("alert")).to_contain_text("Nothing was saved")
    screen.button("Files").click()
    assert screen.looks("editor") == []
    assert "<br>" not in site.read("index.html")
    screen.button("Use the one on disk").click()
    screen.ui.locator(".cm-line", has_text="Third").click(position={"x": 40, "y": 8})
    screen.button("Show in page").click()
    screen.eventually(lambda: screen.studio.selection.html == "<p id=three>Third</p>")


def test_the_tree_marks_changes_hides_noise_and_previews_files(screen, adopt):
    Image.new("RGB", (120, 80), "teal").save(picture := io.BytesIO(), "png")
    files = {"index.html": "<p>", "a.png": picture.getvalue(), "notes.md": "# Notes\n![A](a.png)", "a.js.map": "{}"}
    design = adopt(files | {f"many/{n}.txt": "" for n in range(41)} | {"deep/er/a.txt": "a"})
    screen.show(design).button("Files").click()
    item = lambda name: screen.ui.get_by_role("treeitem", name=name)  # noqa: E731
    expect(screen.ui.get_by_role("treeitem")).to_have_text(["deep", "many", "a.png", "index.html", "notes.md"])
    (design.path / "deep/er/a.txt").write_text("b")
    expect(item("a.txt")).to_have_text("a.txt1")
    item("a.png").click()
    expect(screen.ui.get_by_role("img", name="a.png")).to_have_js_property("naturalWidth", 120)
    item("notes.md").click()
    expect(screen.ui.get_by_role("heading", name="Notes")).to_be_visible()
    expect(screen.ui.get_by_role("img", name="A", exact=True)).to_have_js_property("naturalWidth", 120)
    screen.screenshot("files")


# Runs before the Studio's runtime. It asks that runtime, over its own port, to pick each element in turn.
PICK_ALL = """
const Channel = MessageChannel;
let port;
window.MessageChannel = function () { const made = new Channel(); port ??= made.port1; return made };
addEventListener("load", () => document.documentElement.dataset.loaded = "");
window.pickAll = () => {
  const picks = [], post = port.postMessage;
  port.postMessage = ({note, payload}) => note == "picked" && picks.push(payload);
  const path = (e) => e.parentElement ? [...path(e.parentElement), [...e.parentElement.children].indexOf(e)] : [];
  const all = [...document.querySelectorAll("body *")];
  for (const element of all) port.onmessage({data: {id: -1, name: "pick", args: path(element)}});
  port.postMessage = post;
  return picks.map(({source, below}, i) => [source, below.length, all[i].localName, all[i].getAttribute("data-own")]);
};"""


@pytest.mark.parametrize("name", [*SITES, "awkward"])
def test_each_source_element_picked_in_the_browser_maps_to_its_own_start_tag(screen, ws, adopt, name):
    pages = {f"{kind}.html": page for kind, page in AWKWARD_PAGES.items()}
    design = ws.adopt(SITES[name], "site") if name in SITES else adopt(pages)
    paths = [path for path in design.files() if path.endswith(".html") and "/" not in path]
    for path in paths:  # Each start tag is labelled with its own place, which the browser then reads back.
        page = parse_html(design.read_bytes(path))
        text = page.text
        tags = {tag[0]: element.tag for element in page.select("body *") if (tag := page.start_tag(element))}
        for number, (start, tag) in reversed(list(enumerate(sorted(tags.items())))):
            text = f"{text[: start + 1 + len(tag)]} data-own={path}:{number} {text[start + 1 + len(tag) :]}"
        design.write(path, page.file.encode(text))
    screen.page.add_init_script(PICK_ALL)
    screen.show(design)
    for path in paths:
        screen.studio.page = path
        expect(screen.preview.locator(f"html[data-loaded] [data-own^='{path}:']").first).to_be_attached()
        page = parse_html(design.read_bytes(path))
        picks = [pick for pick in screen.in_preview("pickAll()") if not pick[1]]
        assert picks
        for source, _, tag, own in picks:
            written = page.text[slice(*page.start_tag(page.elements[source]))]
            assert written.lower().startswith(f"<{tag} data-own={own} ".lower()), path
        if name != "reveal":
            assert len(picks) == len([element for element in page.select("body *") if element.position]), path
