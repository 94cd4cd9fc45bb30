from playwright.sync_api import expect

from design_studio_nb import Workspace
from tests.support.scripted_model import call, calls, say
from tests.support.sites import SB_ADMIN, offline_copy

PAGE = (
    '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Clinic</title>'
    '<link rel="stylesheet" href="../assets/fonts/fonts.css">'
    '<link rel="stylesheet" href="../css/token.css"><link rel="stylesheet" href="../css/style.css"></head>\n'
    "<body><main>\n<h1>Book a visit</h1>\n"
    + "".join(f"<p>Appointment slot number {number}</p>\n" for number in range(20))
    + "<footer>See you soon</footer></main></body></html>\n"
)


def ask_about(notebook, selector, request):
    notebook.pick(selector)
    field = notebook.ui.get_by_role("textbox", name="Describe the change")
    expect(field).to_be_focused()
    field.fill(request)
    field.press("Enter")


def test_describe_watch_pick_ask_undo_and_restart(notebook, model):
    writing = calls(call("write_file", path="html/index.html", content=PAGE), hold=0.6)
    model.play(writing, say("I made a calm booking page."))
    notebook.open("from design_studio_nb import Studio\nstudio = Studio()\nstudio")
    prompt = notebook.ui.get_by_role("textbox", name="Describe a screen")
    prompt.fill("Make a booking page for a dental clinic, calm and simple")
    prompt.press("Enter")

    expect(notebook.preview.locator("h1")).to_have_text("Book a visit", timeout=60_000)
    expect(notebook.preview.locator("footer")).to_have_count(0)
    [design] = Workspace(notebook.folder)
    assert design.slug == "booking-page-dental-clinic"
    assert design.request == "Make a booking page for a dental clinic, calm and simple"
    assert "Book a visit" not in design.read("html/index.html")
    writing.release.set()
    expect(notebook.ui.get_by_text("I made a calm booking page.")).to_be_visible()
    expect(notebook.preview.locator("footer")).to_have_text("See you soon")
    assert design.read("html/index.html") == PAGE

    model.play(
        calls(call("edit_file", path="html/index.html", old="Book a visit", new="Come and smile")), say("Changed.")
    )
    ask_about(notebook, "h1", "Friendlier")
    expect(notebook.preview.locator("h1")).to_have_text("Come and smile")
    assert "<h1>Book a visit</h1>" in model.last_message("user", 2)
    assert "css/style.css line" in model.last_message("user", 2)
    expect(notebook.button("Undo this turn")).to_have_count(2)
    assert notebook.python("studio.selection.line, studio.selection.text") == [3, "Come and smile"]

    notebook.button("Undo").click()
    expect(notebook.preview.locator("h1")).to_have_text("Book a visit")
    expect(notebook.ui.get_by_text("Undone")).to_be_visible()

    notebook.restart_kernel()
    notebook.run_all()
    expect(notebook.preview.locator("h1")).to_have_text("Book a visit", timeout=60_000)
    assert notebook.python("studio.design.slug") == design.slug
    expect(notebook.ui.get_by_role("log")).to_contain_text("Friendlier")
    notebook.button("Redo").click()
    expect(notebook.preview.locator("h1")).to_have_text("Come and smile")
    notebook.button("History").click()
    expect(notebook.ui.locator(".step")).to_have_count(5)
    assert notebook.errors == []


def test_pick_ask_and_undo_on_a_real_site(notebook, model, tmp_path):
    design = Workspace(notebook.folder).adopt(offline_copy(SB_ADMIN, tmp_path / "admin"), "admin")
    original = design.read_bytes("index.html")
    old, new = '<h1 class="mt-4">Dashboard</h1>', '<h1 class="mt-4">Overview</h1>'
    model.play(calls(call("edit_file", path="index.html", old=old, new=new)), say("Renamed it."))
    notebook.show('"admin"')

    ask_about(notebook, "h1", "Call it Overview")
    expect(notebook.preview.locator("h1")).to_have_text("Overview")
    assert old in model.last_message("user", 0)
    assert "margin-top: 1.5rem !important" in model.last_message("user", 0)
    assert design.read_bytes("index.html") == original.replace(old.encode(), new.encode())

    notebook.button("Undo this turn").click()
    expect(notebook.preview.locator("h1")).to_have_text("Dashboard")
    assert design.read_bytes("index.html") == original
