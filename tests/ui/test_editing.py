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


def style(studio_page, selector, name):
    return studio_page.in_preview(f"getComputedStyle(document.querySelector('{selector}'))['{name}']")


def enter(studio_page, label, value):
    field = studio_page.ui.get_by_role("textbox", name=label, exact=True)
    field.fill(value)
    field.press("Enter")


def double_click(studio_page, selector, **where):
    studio_page.pick(selector, **where)
    studio_page.page.mouse.down(click_count=2)
    studio_page.page.mouse.up(click_count=2)


def test_text_is_edited_in_place_as_one_step_with_a_python_twin(studio_page, site):
    studio_page.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    double_click(studio_page.show(site), "h1", x=0.05)
    field = studio_page.ui.get_by_role("textbox", name="Text of the element")
    expect(field).to_have_value("Fish & chips")
    field.press("End")
    studio_page.page.keyboard.type(" <b>")
    expect(studio_page.preview.locator("h1")).to_have_text("Fish & chips <b>")
    studio_page.screenshot("in-place")
    assert len(site.history) == 1
    field.press("Enter")
    expect(field).to_have_count(0)
    edited = PAGE.replace("chips", "chips &lt;b&gt;")
    assert (site.read("index.html"), len(site.history), len(site.changes)) == (edited, 2, 0)
    expect(studio_page.preview.locator("h1")).to_have_text("Fish & chips <b>")

    studio_page.command("Copy as Python")
    code = studio_page.eventually(lambda: studio_page.page.evaluate("navigator.clipboard.readText()"))
    site.history.undo()
    expect(studio_page.preview.locator("h1")).to_have_text("Fish & chips")
    exec(code, {"design": site})
    assert site.read("index.html") == edited
    expect(studio_page.preview.locator("h1")).to_have_text("Fish & chips <b>")

    double_click(studio_page, "#one", x=0.11)
    expect(field).to_have_value("tail")
    field.fill("dropped")
    field.press("Escape")
    expect(studio_page.preview.locator("#one")).to_have_text("First bold tail")
    assert site.read("index.html") == edited


def test_text_made_by_script_goes_to_the_agent(studio_page, adopt):
    design = adopt({"index.html": "<h1>Written</h1><script>document.querySelector('h1').textContent = 'Made'</script>"})
    double_click(studio_page.show(design), "h1", x=0.02)
    studio_page.button("Ask the agent").click()
    expect(studio_page.ui.get_by_role("textbox", name="Describe the change")).to_have_value(
        "Change the text “Made” to "
    )
    assert len(design.history) == 1


def test_asking_about_bound_text_does_not_quote_it(studio_page, adopt):
    design = adopt({"index.html": '<h1 data-nb-value="customer">Name</h1>'})
    design.bind(customer="Ann Lee")
    expect(studio_page.show(design).preview.locator("h1")).to_have_text("Ann Lee")
    double_click(studio_page, "h1", x=0.02)
    studio_page.button("Ask the agent").click()
    expect(studio_page.ui.get_by_role("textbox", name="Describe the change")).to_have_value("Change the text “…” to ")


def test_the_three_scopes_win_at_the_current_viewport(studio_page, site):
    studio_page.show(site).button("Inspect").click()
    studio_page.studio.viewport = "phone"
    studio_page.eventually(lambda: style(studio_page, "p", "fontSize") == "12px")
    studio_page.pick("#two")
    studio_page.button("Rule").click()
    expect(studio_page.ui.get_by_text("Affects 3 elements on this page.")).to_be_visible()
    label = studio_page.ui.get_by_text("Font size", exact=True).bounding_box()
    studio_page.page.mouse.move(label["x"] + 5, label["y"] + 5)
    studio_page.page.mouse.down()
    studio_page.page.mouse.move(label["x"] + 17, label["y"] + 5, steps=4)
    studio_page.eventually(lambda: style(studio_page, "#three", "fontSize") == "18px")
    assert len(site.history) == 1
    studio_page.page.mouse.up()
    studio_page.eventually(lambda: site.read("a.css") == CSS.replace("12px", "18px"))
    assert len(site.history) == 2
    assert studio_page.looks("inspector") == []

    studio_page.button("Token").click()
    enter(studio_page, "Text colour --ink", "#008080")
    studio_page.eventually(lambda: "--ink: #008080;" in site.read("a.css"))
    studio_page.screenshot("scope-token")
    studio_page.button("Element").click()
    enter(studio_page, "Text colour", "reddish")
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("not a valid color")
    enter(studio_page, "Text colour", "red")
    studio_page.eventually(lambda: site.read("index.html") == PAGE.replace("id=two", 'id=two style="color: red"'))
    studio_page.eventually(lambda: studio_page.in_preview("document.adoptedStyleSheets.length") == 1)
    assert [style(studio_page, name, "color") for name in ("#one", "#two")] == ["rgb(0, 128, 128)", "rgb(255, 0, 0)"]


def test_a_value_left_by_clicking_the_next_element_goes_to_its_own(studio_page, site):
    studio_page.show(site).button("Inspect").click()
    studio_page.pick("#three")
    studio_page.ui.get_by_role("textbox", name="Text colour", exact=True).fill("red")
    studio_page.point_at("#one", x=0.9)
    studio_page.eventually(lambda: len(site.history) == 2)
    assert site.read("index.html") == PAGE.replace("id=three", 'id=three style="color: red"')


def test_several_elements_change_in_one_step(studio_page, site):
    studio_page.show(site).button("Inspect").click()
    with studio_page.cell_running():
        studio_page.pick("#three")
        studio_page.page.keyboard.down("Shift")
        studio_page.point_at("#two")
        studio_page.page.keyboard.up("Shift")
    expect(studio_page.ui.get_by_text("Changes the 2 selected elements.")).to_be_visible()
    expect(studio_page.ui.locator(".highlight.also")).to_have_count(1)
    studio_page.button("Move earlier").click()
    expect(studio_page.preview.locator("p")).to_have_text(["Second", "Third", "First bold tail"])
    studio_page.button("Duplicate").click()
    expect(studio_page.preview.locator("p")).to_have_text(["Second", "Second", "Third", "Third", "First bold tail"])
    studio_page.button("Delete element").click()
    expect(studio_page.preview.locator("p")).to_have_text(["Second", "Third", "First bold tail"])
    assert (len(site.history), "id=two" in site.read("index.html")) == (4, False)


def test_a_knob_changes_its_token(studio_page, design):
    studio_page.show(design).button("Tokens").click()
    studio_page.ui.get_by_role("slider", name="Slide: radius").press("ArrowRight")
    studio_page.eventually(lambda: design.knobs["--radius"].value == "11px")
    assert studio_page.looks("knobs") == []


def test_pins_follow_their_elements_and_go_as_one_request(studio_page, site, model):
    site.comments.add("h2", "Bolder", page="b.html")
    studio_page.show(site).pick("#two")
    studio_page.ui.get_by_role("textbox", name="Describe the change").fill("Say <more>")
    studio_page.button("Pin as a comment").click()
    pin = studio_page.button("Comment 2: Say <more>")
    top = pin.bounding_box()["y"]
    site.edit("index.html", "<h1>", "<h1>Above</h1><h1>")
    studio_page.eventually(lambda: (box := pin.bounding_box()) and box["y"] > top + 10)
    pin.click()
    assert studio_page.looks("comments") == []
    studio_page.ui.get_by_text("Bolder").click()
    studio_page.eventually(lambda: (picked := studio_page.studio.selection) and picked.html == "<h2>Other page</h2>")
    model.play(say("Done."))
    studio_page.button("Send 2 to the agent").click()
    expect(studio_page.ui.get_by_text("Done.")).to_be_visible()
    assert len(model.requests) == 1
    site.element("#two").remove()
    expect(studio_page.ui.get_by_text("Its element is gone")).to_be_visible()
    studio_page.button("Resolve").first.click()
    studio_page.eventually(lambda: [comment.resolved for comment in site.comments] == [True, False])


def test_hunks_are_reviewed_one_by_one(studio_page, site, model):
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
    studio_page.show(site)
    site.ask("Make it red, with peas").wait()
    site.edit("index.html", "Last", "Last of all")
    expect(studio_page.button("Changes")).to_have_accessible_description("4")
    studio_page.button("Changes").click()
    hunk = studio_page.ui.locator(".hunk", has_text="peas")
    expect(hunk.locator("ins")).to_have_text("peas")
    expect(studio_page.ui.locator(".hunk .notice")).to_contain_text("Last of all")
    studio_page.button("Before and after").click()
    for side, heading in enumerate(["Fish & chips", "Fish & peas"]):
        pane = (
            studio_page.ui.locator(".before-after-panes figure")
            .nth(side)
            .frame_locator("iframe")
            .frame_locator("iframe")
        )
        expect(pane.locator("h1")).to_have_text(heading)
    assert studio_page.looks("changes") == []
    hunk.get_by_role("button", name="Revert").click()
    expect(studio_page.button("Changes")).to_have_accessible_description("3")
    assert site.read("index.html") == PAGE.replace("Third", "Last of all")
    studio_page.button("Undo turn").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("nothing was reverted")
    studio_page.button("Accept a.css").click()
    studio_page.button("Revert js/new.js").click()
    expect(studio_page.button("Changes")).to_have_accessible_description("1")
    studio_page.button("Clear list").click()
    expect(studio_page.ui.get_by_text("Nothing to review")).to_be_visible()
    assert ("#b3261e" in site.read("a.css"), "js/new.js" in site.files()) == (True, False)


def test_the_editor_jumps_both_ways_and_never_overwrites(studio_page, site):
    studio_page.show(site).button("Inspect").click()
    studio_page.pick("#two")
    studio_page.ui.locator(".code").get_by_role("button", name="index.html:5").click()
    expect(studio_page.ui.locator(".cm-activeLine")).to_have_text("<p id=two>Second</p>")
    studio_page.page.keyboard.type("<hr>")
    site.edit("index.html", "Fish", "Cod")
    studio_page.page.keyboard.press("Control+s")
    expect(studio_page.ui.get_by_text("Your edit was merged")).to_be_visible()
    assert site.read("index.html") == PAGE.replace("Fish", "Cod").replace("<p id=two", "<hr><p id=two")
    studio_page.page.keyboard.type("<br>")
    site.edit("index.html", "Second", "Theirs")
    studio_page.button("Save").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("Nothing was saved")
    studio_page.button("Files").click()
    assert studio_page.looks("editor") == []
    assert "<br>" not in site.read("index.html")
    studio_page.button("Use the one on disk").click()
    studio_page.ui.locator(".cm-line", has_text="Third").click(position={"x": 40, "y": 8})
    studio_page.button("Show in page").click()
    studio_page.eventually(lambda: studio_page.studio.selection.html == "<p id=three>Third</p>")


def test_the_tree_marks_changes_hides_noise_and_previews_files(studio_page, adopt):
    Image.new("RGB", (120, 80), "teal").save(picture := io.BytesIO(), "png")
    files = {"index.html": "<p>", "a.png": picture.getvalue(), "notes.md": "# Notes\n![A](a.png)", "a.js.map": "{}"}
    design = adopt(files | {f"many/{n}.txt": "" for n in range(41)} | {"deep/er/a.txt": "a"})
    studio_page.show(design).button("Files").click()
    item = lambda name: studio_page.ui.get_by_role("treeitem", name=name)  # noqa: E731
    expect(studio_page.ui.get_by_role("treeitem")).to_have_text(["deep", "many", "a.png", "index.html", "notes.md"])
    (design.path / "deep/er/a.txt").write_text("b")
    expect(item("a.txt")).to_have_text("a.txt1")
    item("a.png").click()
    expect(studio_page.ui.get_by_role("img", name="a.png")).to_have_js_property("naturalWidth", 120)
    item("notes.md").click()
    expect(studio_page.ui.get_by_role("heading", name="Notes")).to_be_visible()
    expect(studio_page.ui.get_by_role("img", name="A", exact=True)).to_have_js_property("naturalWidth", 120)
    studio_page.screenshot("files")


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
def test_each_source_element_picked_in_the_browser_maps_to_its_own_start_tag(studio_page, ws, adopt, name):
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
    studio_page.page.add_init_script(PICK_ALL)
    studio_page.show(design)
    for path in paths:
        studio_page.studio.page = path
        expect(studio_page.preview.locator(f"html[data-loaded] [data-own^='{path}:']").first).to_be_attached()
        page = parse_html(design.read_bytes(path))
        picks = [pick for pick in studio_page.in_preview("pickAll()") if not pick[1]]
        assert picks
        for source, _, tag, own in picks:
            written = page.text[slice(*page.start_tag(page.elements[source]))]
            assert written.lower().startswith(f"<{tag} data-own={own} ".lower()), path
        if name != "reveal":
            assert len(picks) == len([element for element in page.select("body *") if element.position]), path
