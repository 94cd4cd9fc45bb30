from playwright.sync_api import expect

from design_studio_nb import Studio
from tests.support.scripted_model import Reply, call, calls, say


def send(studio_page, request):
    field = studio_page.ui.get_by_role("textbox", name="Message the design agent")
    field.fill(request)
    field.press("Enter")


def test_with_no_model_it_opens_on_an_example_and_keeps_a_request_until_connected(
    studio_page, ws, model_server, home, monkeypatch
):
    monkeypatch.setenv("OPENROUTER_API_KEY", "made-up-for-this-test")
    studio_page.display(Studio(workspace=ws))
    expect(studio_page.preview.locator("h1")).to_be_visible()
    assert studio_page.studio.design.slug == "dashboard"
    expect(studio_page.ui.get_by_text("Using OPENROUTER_API_KEY from the environment")).to_be_visible()
    send(studio_page, "Make it warmer")
    expect(studio_page.ui.get_by_text("This will be sent once a model is connected.")).to_be_visible()
    assert studio_page.looks("connect") == []

    model_server.reset()
    model_server.play(Reply("Bad key sk-typed-secret", status=401), say("OK"), say("Which part?"))
    studio_page.ui.get_by_label("Provider").select_option("azure")
    expect(studio_page.ui.get_by_label("Address")).to_have_attribute("placeholder", "https://NAME.openai.azure.com")
    studio_page.ui.get_by_label("Provider").select_option("bedrock")
    expect(studio_page.ui.get_by_text("this machine's cloud credentials are used")).to_be_visible()
    assert studio_page.looks("connect-cloud") == []
    studio_page.ui.get_by_label("Provider").select_option("compatible")
    studio_page.ui.get_by_label("Address").fill(model_server.url)
    studio_page.ui.get_by_label("Key", exact=True).fill("sk-typed-secret")
    studio_page.ui.get_by_label("Model", exact=True).fill("scripted")
    studio_page.button("Test").click()
    expect(studio_page.ui.get_by_text("The key was refused")).to_contain_text("Bad key [key]")
    studio_page.button("Test").click()
    expect(studio_page.ui.get_by_text("The model answered.")).to_be_visible()
    studio_page.button("Connect").click()
    expect(studio_page.ui.get_by_text("Which part?")).to_be_visible()
    assert model_server.last_message("user").endswith("Make it warmer")
    assert model_server.headers[-1]["Authorization"] == "Bearer sk-typed-secret"
    stored = [file for folder in (home, ws.path) for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in stored if b"sk-typed-secret" in file.read_bytes()]
    model_server.reset()


def test_a_wait_for_the_provider_shows_only_while_it_lasts(studio_page, design, model):
    model.play(Reply(status=429, headers={"Retry-After": "60"}))
    studio_page.show(design)
    send(studio_page, "Make it warmer")
    notice = studio_page.ui.get_by_text("is limiting requests. Trying again after 60 s.")
    expect(notice).to_be_visible()
    assert studio_page.looks("rate-limit") == []
    studio_page.button("Cancel").click()
    expect(notice).to_have_count(0)


def test_cancel_drops_the_draft_and_the_queue_goes_on(studio_page, design, model):
    page = "<!doctype html><h1>Half written</h1>" + "<p>more</p>" * 50
    model.play(calls(call("write_file", path="html/index.html", content=page), hold=0.5), say("<b>Second</b> done."))
    studio_page.show(design)
    send(studio_page, "First")
    expect(studio_page.preview.locator("h1")).to_have_text("Half written")
    send(studio_page, "Second")
    expect(studio_page.ui.get_by_text("Queued", exact=True)).to_be_visible()
    assert studio_page.looks("chat-running") == []
    studio_page.button("Cancel").click()
    expect(studio_page.ui.get_by_text("<b>Second</b> done.")).to_be_visible()
    expect(studio_page.ui.get_by_role("log")).to_contain_text("Cancelled")
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")
    assert len(design.history) == 1


def test_a_new_screen_opens_as_its_own_design(studio_page, adopt, model):
    old = adopt({"index.html": "<h1>Old</h1>"})
    writing = call("write_file", path="html/index.html", content="<h1>Plants</h1>")
    model.play(calls(call("new_design", title="Plant care")), calls(writing), say("Made it."))
    studio_page.show(old)
    send(studio_page, "A plant care app")
    expect(studio_page.button("Undo this turn")).to_be_visible()
    expect(studio_page.preview.locator("h1")).to_have_text("Plants")
    assert (studio_page.studio.design.slug, studio_page.studio.design.request) == ("plant-care", "A plant care app")
    assert len(old.history) == 1


def test_designs_are_started_deleted_and_brought_back(studio_page, ws, model):
    studio_page.display(Studio(workspace=ws))
    studio_page.ui.get_by_role("textbox", name="Name", exact=True).fill("Über uns")
    assert studio_page.looks("start") == []
    studio_page.button("Start blank").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Über uns")
    studio_page.command("Delete this design")
    expect(studio_page.ui.get_by_text("What shall we design?")).to_be_visible()
    assert ws.deleted() == ["uber-uns"]
    studio_page.ui.locator(".toast").get_by_role("button", name="Undo").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Über uns")
    assert studio_page.errors == []


def test_an_empty_chat_in_a_strip_shows_its_heading(studio_page, design, model):
    studio_page.page.set_viewport_size({"width": 860, "height": 920})
    studio_page.show(design)
    expect(studio_page.ui.locator(".strip .suggestion").first).to_be_visible()
    studio_page.screenshot("chat-strip-empty")
    expect(studio_page.ui.get_by_text("What should this become?")).to_be_in_viewport(ratio=1)


def test_in_a_strip_the_connect_form_waits_to_be_asked_for(studio_page, design):
    studio_page.page.set_viewport_size({"width": 1060, "height": 900})
    studio_page.show(design)
    expect(studio_page.button("Connect a model")).to_be_in_viewport(ratio=1)
    studio_page.screenshot("chat-strip")
    studio_page.button("Connect a model").click()
    expect(studio_page.ui.locator(".connect").first).to_be_in_viewport(ratio=1)
