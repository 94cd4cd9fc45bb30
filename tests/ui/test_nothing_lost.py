"""Unsaved work outlasts the Studio, and panels follow the state that they show."""

import pytest
from playwright.sync_api import expect

from design_studio_nb import settings
from tests.ui.test_agent_controls import enter, open_panel

PAGE = "<body style='margin: 60px'>\n<h1>Title</h1>\n<p id=one>One</p>\n<p id=two>Two</p>\n<p id=three>Three</p>\n"


@pytest.fixture
def site(adopt):
    return adopt({"index.html": PAGE})


def run_cell_again(studio_page):
    """Put a view from a fresh copy of the bundle in the place of the present one, as Jupyter does."""
    studio_page.page.evaluate("""async () => {
        const source = await (await fetch("/widget.js")).blob();
        const widget = await (await import(URL.createObjectURL(source))).default();
        const el = document.createElement("div");
        document.getElementById("view").replaceWith(el);
        await widget.initialize({model});
        widget.render({model, el});
    }""")


def type_in_line(studio_page, line, text):
    studio_page.ui.locator(".cm-line", has_text=line).click()
    studio_page.page.keyboard.press("End")
    studio_page.page.keyboard.type(text)


def test_unsaved_text_is_merged_undone_kept_and_frozen(studio_page, site):
    message = studio_page.show(site).ui.get_by_role("textbox", name="Message the design agent")
    message.fill("Half a thought")
    studio_page.button("Files").click()
    studio_page.ui.get_by_role("treeitem", name="index.html").click()
    editor, keyboard = studio_page.ui.locator(".cm-content"), studio_page.page.keyboard
    type_in_line(studio_page, "Two", "mine")
    site.write("index.html", theirs := PAGE.replace("One", "1").replace("Three", "3"))
    keyboard.press("Control+s")
    expect(editor).to_contain_text(">3<")
    assert site.read("index.html") == theirs.replace("Two</p>", "Two</p>mine")
    keyboard.press("Control+z")
    expect(editor).to_have_text(theirs.replace("\n", ""))

    site.write("index.html", theirs.replace("Two", "2").replace("Title", "Theirs"))
    keyboard.press("Control+s")
    studio_page.button("Save mine").click()
    studio_page.eventually(lambda: site.read("index.html") == theirs.replace("Title", "Theirs"))
    expect(editor).to_contain_text("Theirs")

    type_in_line(studio_page, "Two", "kept")
    run_cell_again(studio_page)
    expect(studio_page.button("Files")).to_have_accessible_description("1")
    studio_page.button("Freeze").click()
    dialog = studio_page.ui.get_by_role("dialog")
    expect(dialog).to_contain_text("Your unsaved text in index.html will be saved first.")
    assert studio_page.looks("freeze-unsaved") == []
    site.edit("index.html", "Two", "Clash")
    dialog.get_by_role("button", name="Freeze").click()
    expect(dialog).to_contain_text("Nothing was frozen")
    assert not site.frozen
    site.history.undo()
    dialog.get_by_role("button", name="Freeze").click()
    studio_page.eventually(lambda: site.frozen)
    assert "Two</p>kept" in site.read("index.html")
    studio_page.command("Chat")
    expect(message).to_have_value("Half a thought")


def test_the_deck_saves_around_an_invalid_field_and_keeps_it(studio_page, ws, design):
    ws.deck.add_knowledge("Old", keys=["a"], name="Prices")
    open_panel(studio_page.show(design), "Prompt deck")
    studio_page.button("Knowledge").click()
    studio_page.ui.get_by_role("button", name="Prices").click()
    enter(studio_page, "Keys", "/(/")
    enter(studio_page, "Text", "New")
    studio_page.ui.get_by_label("Name", exact=True).fill("Focused")
    studio_page.button("History").dispatch_event("click")
    studio_page.eventually(
        lambda: [(c.name, c.text, c.keys) for c in ws.deck.cards.knowledge] == [("Focused", "New", ["a"])]
    )
    open_panel(studio_page, "Prompt deck")
    studio_page.button("Knowledge").click()
    expect(studio_page.ui.get_by_role("alert")).to_contain_text("not a regular expression")
    studio_page.button("Discard the change").click()
    expect(studio_page.ui.get_by_role("alert")).to_have_count(0)
    ws.deck.add_knowledge("From Python")
    expect(studio_page.ui.get_by_label("Use From Python")).to_be_visible()


def test_panels_follow_what_they_show(studio_page, ws, design):
    design.write("a.txt", "a")
    other = design.fork("Other")
    other.alternatives.pick_winner()
    ui = studio_page.show(design).ui
    studio_page.button("History").click()
    expect(ui.locator(".step")).to_have_count(2)
    with studio_page.cell_running():
        ui.locator(".step").last.click()
        ui.get_by_label("Name this revision").fill("The start")
        studio_page.button("Save").click()
    expect(ui.locator(".step").last).to_contain_text("The start")
    assert [step.id for step in design.history if step.label == "The start"] == ["r1"]
    ui.locator(".step").first.click()

    studio_page.button("Pages").click()
    winner = ui.locator(".pages-row:has(.pages-winner)")
    expect(winner).to_contain_text("Other")
    studio_page.command("Compare")
    expect(ui.locator("fieldset option", has_text="a.txt").first).to_be_attached()
    other.write("elsewhere.txt", "a")
    expect(ui.locator("fieldset option", has_text="elsewhere.txt")).to_have_count(1)
    studio_page.button("Pick as winner").last.click()
    expect(winner).not_to_contain_text("Other")

    studio_page.command("Library")
    expect(ui.locator(".library-row")).to_have_count(2)
    ws.create("third")
    expect(ui.locator(".library-row")).to_have_count(3)
    other.set_title("Renamed")
    expect(ui.locator(".library")).to_contain_text("Renamed")
    studio_page.studio.design = other
    expect(ui.locator(".library")).to_have_count(0)

    studio_page.open_panel("Settings")
    expect(ui.locator("#setting-budget_per_day")).to_be_attached()
    settings.update(budget_per_day=7.5)
    expect(ui.locator("#setting-budget_per_day")).to_have_value("7.5")


def test_keys_after_a_pick_breaks_and_emptied_text(studio_page, site):
    keyboard = studio_page.show(site).page.keyboard
    field = studio_page.ui.get_by_role("textbox", name="Text of the element")
    request = studio_page.ui.get_by_role("textbox", name="Describe the change")
    studio_page.pick("#three")
    expect(request).to_be_focused()
    keyboard.press("Delete")
    expect(studio_page.preview.locator("#three")).to_have_count(0)
    studio_page.pick("#one")
    expect(request).to_be_focused()
    keyboard.press("]")
    expect(studio_page.preview.locator("p")).to_have_text(["Two", "One"])
    keyboard.type("a[")
    expect(request).to_have_value("a[")
    request.fill("")
    keyboard.press("Delete")

    keyboard.press("F2")
    field.fill("")
    field.press("Enter")
    expect(studio_page.preview.locator("#one")).to_be_empty()
    expect(field).to_have_count(0)
    studio_page.pick("#one")
    expect(request).to_be_focused()
    keyboard.press("F2")
    expect(field).to_be_focused()
    keyboard.type("First")
    keyboard.press("Shift+Enter")
    keyboard.type("second")
    expect(studio_page.preview.locator("#one br")).to_have_count(1)
    studio_page.screenshot("in-place-break")
    keyboard.press("Enter")
    studio_page.eventually(lambda: "<p id=one>First<br>second</p>" in site.read("index.html"))
    assert studio_page.errors == []
