from playwright.sync_api import expect

from design_studio_nb import Studio
from tests.support.scripted_model import Reply, call, calls, say


def send(screen, request):
    field = screen.ui.get_by_role("textbox", name="Message the design agent")
    field.fill(request)
    field.press("Enter")


def test_with_no_model_it_opens_on_an_example_and_keeps_a_request_until_connected(
    screen, ws, model_server, home, monkeypatch
):
    monkeypatch.setenv("OPENROUTER_API_KEY", "made-up-for-this-test")
    screen.display(Studio(workspace=ws))
    expect(screen.preview.locator("h1")).to_be_visible()
    assert screen.studio.design.slug == "dashboard"
    expect(screen.ui.get_by_text("Using OPENROUTER_API_KEY from the environment")).to_be_visible()
    send(screen, "Make it warmer")
    expect(screen.ui.get_by_text("This will be sent once a model is connected.")).to_be_visible()
    assert screen.looks("connect") == []

    model_server.reset()
    model_server.play(Reply("Bad key sk-typed-secret", status=401), say("OK"), say("Which part?"))
    screen.ui.get_by_label("Provider").select_option("compatible")
    screen.ui.get_by_label("Address").fill(model_server.url)
    screen.ui.get_by_label("Key", exact=True).fill("sk-typed-secret")
    screen.ui.get_by_label("Model", exact=True).fill("scripted")
    screen.button("Test").click()
    expect(screen.ui.get_by_text("The key was refused")).to_contain_text("Bad key [key]")
    screen.button("Test").click()
    expect(screen.ui.get_by_text("The model answered.")).to_be_visible()
    screen.button("Connect").click()
    expect(screen.ui.get_by_text("Which part?")).to_be_visible()
    assert model_server.last_message("user").endswith("Make it warmer")
    assert model_server.headers[-1]["Authorization"] == "Bearer sk-typed-secret"
    stored = [file for folder in (home, ws.path) for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in stored if b"sk-typed-secret" in file.read_bytes()]
    model_server.reset()


def test_cancel_drops_the_draft_and_the_queue_goes_on(screen, design, model):
    page = "<!doctype html><h1>Half written</h1>" + "<p>more</p>" * 50
    model.play(calls(call("write_file", path="html/index.html", content=page), hold=0.5), say("<b>Second</b> done."))
    screen.show(design)
    send(screen, "First")
    expect(screen.preview.locator("h1")).to_have_text("Half written")
    send(screen, "Second")
    expect(screen.ui.get_by_text("Queued", exact=True)).to_be_visible()
    assert screen.looks("chat-running") == []
    screen.button("Cancel").click()
    expect(screen.ui.get_by_text("<b>Second</b> done.")).to_be_visible()
    expect(screen.ui.get_by_role("log")).to_contain_text("Cancelled")
    expect(screen.preview.locator("h1")).to_have_text("Shop")
    assert len(design.history) == 1


def test_a_new_screen_opens_as_its_own_design(screen, adopt, model):
    old = adopt({"index.html": "<h1>Old</h1>"})
    writing = call("write_file", path="html/index.html", content="<h1>Plants</h1>")
    model.play(calls(call("new_design", title="Plant care")), calls(writing), say("Made it."))
    screen.show(old)
    send(screen, "A plant care app")
    expect(screen.button("Undo this turn")).to_be_visible()
    expect(screen.preview.locator("h1")).to_have_text("Plants")
    assert (screen.studio.design.slug, screen.studio.design.request) == ("plant-care", "A plant care app")
    assert len(old.history) == 1


def test_designs_are_started_deleted_and_brought_back(screen, ws, model):
    screen.display(Studio(workspace=ws))
    screen.ui.get_by_role("textbox", name="Name", exact=True).fill("Über uns")
    assert screen.looks("start") == []
    screen.button("Start blank").click()
    expect(screen.preview.locator("h1")).to_have_text("Über uns")
    screen.command("Delete this design")
    expect(screen.ui.get_by_text("What shall we design?")).to_be_visible()
    assert ws.deleted() == ["uber-uns"]
    screen.ui.locator(".toast").get_by_role("button", name="Undo").click()
    expect(screen.preview.locator("h1")).to_have_text("Über uns")
    assert screen.errors == []
