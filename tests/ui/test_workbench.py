"""Activity, docking and extensions' panels."""

import json

from playwright.sync_api import expect

from design_studio_nb import Studio, settings
from tests.support.extension_examples import documented
from tests.support.scripted_model import call, calls, say


def region(studio_page, name):
    return studio_page.ui.locator(f'section[aria-label="{name}"]')


def drag(studio_page, source, x, y):
    source.hover()
    studio_page.page.mouse.down()
    studio_page.page.mouse.move(x + 20, y, steps=4)
    studio_page.page.mouse.move(x, y, steps=4)
    studio_page.page.mouse.up()


def test_activity_lists_real_events_filters_follows_and_jumps(studio_page, design, terminal, model):
    settings.update(approve_commands=False)
    design.write("js/app.js", "\nconsole.warn('<b>row' + 7, {a: [1]});")
    studio_page.show(design)
    model.play(calls(call("write_file", path="notes.txt", content="x"), call("read_file", path="no.txt")), say("Ok"))
    design.ask("Take notes").wait(60)
    studio_page.command("Show Activity")
    panel = region(studio_page, "Activity")
    rows = panel.get_by_role("listitem")
    terminal.run("exit 3").wait(20)
    (design.path / "outside.txt").write_text("x")
    expected = ["<b>row7", "write_file", "read_file", "Agentchanged", "exit 3", "Outsidechanged"]
    for text in expected:
        expect(rows.filter(has_text=text)).to_have_count(1)
    assert studio_page.looks("activity") == []
    assert [item.status for item in design.activity if item.source == "tool"] == ["done", "failed"]

    panel.get_by_role("searchbox").fill("changed NOTES")
    expect(rows).to_have_count(1)
    panel.get_by_role("searchbox").fill("")
    panel.get_by_role("button", name="Console").click()
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="js/app.js:2").click()
    expect(studio_page.ui.locator(".cm-activeLine")).to_contain_text("console.warn")

    studio_page.in_preview("Array.from({length: 5000}, (_, n) => console.log('row' + n)).length")
    expect(rows.filter(has_text="row4999")).to_be_in_viewport()
    panel.get_by_role("log").evaluate("log => log.scrollTop = 0")
    follow = panel.get_by_role("button", name="Follow new events")
    expect(follow).to_have_attribute("aria-pressed", "false")
    studio_page.in_preview("console.log('row' + 'last')")
    expect(rows.filter(has_text="rowlast")).not_to_be_in_viewport()
    follow.click()
    expect(rows.filter(has_text="rowlast")).to_be_in_viewport()
    assert "row7" not in json.dumps(studio_page.page.evaluate("sent"))


def test_panels_dock_float_resize_and_are_remembered_without_reloading_the_preview(studio_page, design, terminal):
    def box(name):
        return region(studio_page, name).first.bounding_box()

    def tab(name):
        return studio_page.ui.get_by_role("tab", name=name)

    studio_page.show(design)
    studio_page.in_preview("window.kept = true")
    studio_page.button("Maximise").click()
    expect(tab("Chat")).to_be_visible()
    studio_page.button("Files").click()
    studio_page.button("History").click()
    studio_page.command("Show Terminal")
    expect(studio_page.ui.locator(".xterm-rows")).to_contain_text("$")
    studio_page.eventually(lambda: box("Terminal")["y"] > box("Canvas")["y"] + box("Canvas")["height"])
    assert [round(box(name)["width"], -1) for name in ("History", "Chat")] == [280, 340]
    studio_page.command("History: Split below")
    studio_page.eventually(lambda: box("History")["y"] > 400)
    assert studio_page.accessibility_faults() == []
    studio_page.screenshot("dock")

    canvas = box("Canvas")
    studio_page.page.mouse.move(canvas["x"], 200)
    studio_page.page.mouse.down()
    studio_page.page.mouse.move(canvas["x"] + 100, 200, steps=3)
    studio_page.page.mouse.up()
    studio_page.eventually(lambda: abs(box("Canvas")["x"] - canvas["x"] - 100) < 5)
    drag(studio_page, tab("Files"), canvas["x"] + canvas["width"] - 30, 300)
    studio_page.eventually(lambda: box("Canvas")["x"] < box("Files")["x"] < box("Chat")["x"])
    studio_page.button("Move Terminal").click()
    studio_page.ui.get_by_role("menuitem", name="Float").click()
    studio_page.eventually(lambda: box("Terminal")["y"] < 200)
    region(studio_page, "Terminal").get_by_role("checkbox").check()  # So it lies above the canvas.
    studio_page.set_theme(dark=True)
    studio_page.screenshot("dock-floating")
    placed = {name: box(name) for name in ("Files", "Terminal", "Canvas")}
    studio_page.button("Exit maximised view").click()
    expect(tab("Chat")).to_have_count(0)
    assert studio_page.in_preview("window.kept")

    studio_page.page.reload()
    studio_page.eventually(lambda: studio_page.in_preview("document.title") == "Shop")
    studio_page.in_preview("window.kept = true")
    studio_page.button("Maximise").click()
    studio_page.eventually(lambda: all(abs(box(n)[k] - was[k]) < 3 for n, was in placed.items() for k in was))
    studio_page.command("Reset the layout")
    expect(studio_page.ui.get_by_role("tab")).to_have_text(["Chat", "Inspect", "Tokens"])
    studio_page.eventually(lambda: box("Canvas")["width"] > 980)
    assert studio_page.in_preview("window.kept")

    studio_page.button("Exit maximised view").click()
    studio_page.page.evaluate("localStorage['design-studio:layout'] = '{\"grid\": 1}'")
    studio_page.button("Maximise").click()
    expect(studio_page.ui.get_by_role("tab")).to_have_text(["Chat", "Inspect", "Tokens"])
    assert studio_page.errors == []


def test_the_documented_panel_works_and_crashing_ones_take_nothing_down(studio_page, adopt, extensions):
    design = adopt({"index.html": "<p>One two</p>"})
    studio_page.show(design)
    exec(documented("python")[0], {})
    extensions.add_panel("Throws", "export default () => { throw null }")
    extensions.add_panel("Garbled", "export default (")
    extensions.add_panel("Raises", "export default ({call}) => call('f')", calls={"f": lambda _: 1 / 0})
    for title, error in (("Throws", "null"), ("Garbled", "Unexpected end"), ("Raises", "ZeroDivisionError")):
        studio_page.button("Workbench").click()
        studio_page.ui.get_by_role("menuitem", name=title).click()
        expect(region(studio_page, title).locator(".empty", has_text="This part failed")).to_contain_text(error)
    studio_page.command("Show Word count")
    expect(studio_page.ui.get_by_text("2 words on the page")).to_be_visible()
    design.edit("index.html", "two", "two three")
    expect(studio_page.ui.get_by_text("3 words on the page")).to_be_visible()
    expect(studio_page.preview.locator("p")).to_have_text("One two three")
    studio_page.open_panel("Settings")
    listed = region(studio_page, "Extensions")
    expect(listed).to_contain_text("AcmeStyle pack · Python")
    listed.scroll_into_view_if_needed()
    studio_page.button("Workbench").click()
    studio_page.screenshot("extensions")


def test_floating_panels_are_accessible_and_the_last_one_touched_is_in_front(studio_page, design):
    studio_page.show(design).button("Maximise").click()
    studio_page.button("History").click()
    for name in ("History", "Chat"):
        studio_page.button(f"Move {name}").click()
        studio_page.ui.get_by_role("menuitem", name="Float").click()
        studio_page.eventually(lambda name=name: region(studio_page, name).bounding_box()["y"] > 100)
    in_front = "ui => ui.getRootNode().elementFromPoint(700, 400).closest('.docked')?.ariaLabel"
    studio_page.eventually(lambda: studio_page.ui.evaluate(in_front) == "Chat")
    studio_page.ui.get_by_role("tab", name="History").dispatch_event("pointerdown")
    studio_page.eventually(lambda: studio_page.ui.evaluate(in_front) == "History")
    assert studio_page.accessibility_faults() == []


def test_a_design_that_is_started_while_maximised_gets_its_chat(studio_page, ws, model):
    studio_page.display(Studio(workspace=ws)).button("Maximise").click()
    expect(studio_page.ui.locator(".dock")).to_be_attached()
    studio_page.ui.get_by_label("Name").fill("Ferry")
    studio_page.button("Start blank").click()
    expect(studio_page.ui.get_by_role("textbox", name="Message the design agent")).to_be_visible()
