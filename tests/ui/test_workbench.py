"""Activity, docking and extensions' panels."""

import json

from playwright.sync_api import expect

from design_studio_nb import settings
from tests.support.extending import documented
from tests.support.scripted_model import call, calls, say


def region(screen, name):
    return screen.ui.locator(f'section[aria-label="{name}"]')


def drag(screen, source, x, y):
    source.hover()
    screen.page.mouse.down()
    screen.page.mouse.move(x + 20, y, steps=4)
    screen.page.mouse.move(x, y, steps=4)
    screen.page.mouse.up()


def test_activity_lists_real_events_filters_follows_and_jumps(screen, design, terminal, model):
    settings.update(approve_commands=False)
    design.write("js/app.js", "\nconsole.warn('<b>row' + 7, {a: [1]});")
    screen.show(design)
    model.play(calls(call("write_file", path="notes.txt", content="x"), call("read_file", path="no.txt")), say("Ok"))
    design.ask("Take notes").wait(60)
    screen.command("Show Activity")
    panel = region(screen, "Activity")
    rows = panel.get_by_role("listitem")
    terminal.run("exit 3").wait(20)
    (design.path / "outside.txt").write_text("x")
    expected = ["<b>row7", "write_file", "read_file", "Agentchanged", "exit 3", "Outsidechanged"]
    for text in expected:
        expect(rows.filter(has_text=text)).to_have_count(1)
    assert screen.looks("activity") == []
    assert [item.status for item in design.activity if item.source == "tool"] == ["done", "failed"]

    panel.get_by_role("searchbox").fill("changed NOTES")
    expect(rows).to_have_count(1)
    panel.get_by_role("searchbox").fill("")
    panel.get_by_role("button", name="Console").click()
    expect(rows).to_have_count(1)
    rows.get_by_role("button", name="js/app.js:2").click()
    expect(screen.ui.locator(".cm-activeLine")).to_contain_text("console.warn")

    screen.in_preview("Array.from({length: 5000}, (_, n) => console.log('row' + n)).length")
    expect(rows.filter(has_text="row4999")).to_be_in_viewport()
    panel.get_by_role("log").evaluate("log => log.scrollTop = 0")
    follow = panel.get_by_role("button", name="Follow new events")
    expect(follow).to_have_attribute("aria-pressed", "false")
    screen.in_preview("console.log('row' + 'last')")
    expect(rows.filter(has_text="rowlast")).not_to_be_in_viewport()
    follow.click()
    expect(rows.filter(has_text="rowlast")).to_be_in_viewport()
    assert "row7" not in json.dumps(screen.page.evaluate("sent"))


def test_panels_dock_float_resize_and_are_remembered_without_reloading_the_preview(screen, design, terminal):
    def box(name):
        return region(screen, name).first.bounding_box()

    def tab(name):
        return screen.ui.get_by_role("tab", name=name)

    screen.show(design)
    screen.in_preview("window.kept = true")
    screen.button("Maximise").click()
    expect(tab("Chat")).to_be_visible()
    screen.button("Files").click()
    screen.button("History").click()
    screen.command("Show Terminal")
    expect(screen.ui.locator(".xterm-rows")).to_contain_text("$")
    screen.eventually(lambda: box("Terminal")["y"] > box("Canvas")["y"] + box("Canvas")["height"])
    assert [round(box(name)["width"], -1) for name in ("History", "Chat")] == [280, 340]
    screen.command("History: Split below")
    screen.eventually(lambda: box("History")["y"] > 400)
    assert screen.accessibility_faults() == []
    screen.screenshot("dock")

    canvas = box("Canvas")
    screen.page.mouse.move(canvas["x"], 200)
    screen.page.mouse.down()
    screen.page.mouse.move(canvas["x"] + 100, 200, steps=3)
    screen.page.mouse.up()
    screen.eventually(lambda: abs(box("Canvas")["x"] - canvas["x"] - 100) < 5)
    drag(screen, tab("Files"), canvas["x"] + canvas["width"] - 30, 300)
    screen.eventually(lambda: box("Canvas")["x"] < box("Files")["x"] < box("Chat")["x"])
    screen.button("Move Terminal").click()
    screen.ui.get_by_role("menuitem", name="Float").click()
    screen.eventually(lambda: box("Terminal")["y"] < 200)
    region(screen, "Terminal").get_by_role("checkbox").check()  # So it lies above the canvas.
    screen.set_theme(dark=True)
    screen.screenshot("dock-floating")
    placed = {name: box(name) for name in ("Files", "Terminal", "Canvas")}
    screen.button("Exit maximised view").click()
    expect(tab("Chat")).to_have_count(0)
    assert screen.in_preview("window.kept")

    screen.page.reload()
    screen.eventually(lambda: screen.in_preview("document.title") == "Shop")
    screen.in_preview("window.kept = true")
    screen.button("Maximise").click()
    screen.eventually(lambda: all(abs(box(n)[k] - was[k]) < 3 for n, was in placed.items() for k in was))
    screen.command("Reset the layout")
    expect(screen.ui.get_by_role("tab")).to_have_text(["Chat", "Inspect", "Tokens"])
    screen.eventually(lambda: box("Canvas")["width"] > 1000)
    assert screen.in_preview("window.kept")

    screen.button("Exit maximised view").click()
    screen.page.evaluate("localStorage['design-studio:layout'] = '{\"grid\": 1}'")
    screen.button("Maximise").click()
    expect(screen.ui.get_by_role("tab")).to_have_text(["Chat", "Inspect", "Tokens"])
    assert screen.errors == []


def test_the_documented_panel_works_and_crashing_ones_take_nothing_down(screen, adopt, extensions):
    design = adopt({"index.html": "<p>One two</p>"})
    screen.show(design)
    exec(documented("python")[0], {})
    extensions.add_panel("Throws", "export default () => { throw null }")
    extensions.add_panel("Garbled", "export default (")
    extensions.add_panel("Raises", "export default ({call}) => call('f')", calls={"f": lambda _: 1 / 0})
    for title, error in (("Throws", "null"), ("Garbled", "Unexpected end"), ("Raises", "ZeroDivisionError")):
        screen.button("Workbench").click()
        screen.ui.get_by_role("menuitem", name=title).click()
        expect(region(screen, title).locator(".empty", has_text="This part failed")).to_contain_text(error)
    screen.command("Show Word count")
    expect(screen.ui.get_by_text("2 words on the page")).to_be_visible()
    design.edit("index.html", "two", "two three")
    expect(screen.ui.get_by_text("3 words on the page")).to_be_visible()
    expect(screen.preview.locator("p")).to_have_text("One two three")
    screen.button("Settings").click()
    listed = region(screen, "Extensions")
    expect(listed).to_contain_text("AcmeStyle pack · Python")
    listed.scroll_into_view_if_needed()
    screen.button("Workbench").click()
    screen.screenshot("extensions")


def test_floating_panels_are_accessible_and_the_last_one_touched_is_in_front(screen, design):
    screen.show(design).button("Maximise").click()
    screen.button("History").click()
    for name in ("History", "Chat"):
        screen.button(f"Move {name}").click()
        screen.ui.get_by_role("menuitem", name="Float").click()
        screen.eventually(lambda name=name: region(screen, name).bounding_box()["y"] > 100)
    in_front = "ui => ui.getRootNode().elementFromPoint(700, 400).closest('.docked')?.ariaLabel"
    screen.eventually(lambda: screen.ui.evaluate(in_front) == "Chat")
    screen.ui.get_by_role("tab", name="History").dispatch_event("pointerdown")
    screen.eventually(lambda: screen.ui.evaluate(in_front) == "History")
    assert screen.accessibility_faults() == []
