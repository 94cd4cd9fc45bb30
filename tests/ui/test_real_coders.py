import json

import pytest
from playwright.sync_api import expect

from design_studio_nb.handoff.coder import catalogue
from tests.support.model_rules import nodes
from tests.support.real_coders import REAL_CODERS, real_coder
from tests.support.scripted_model import call, calls, say

pytestmark = pytest.mark.integration


@pytest.fixture
def coders_model(name, tmp_path_factory, monkeypatch):
    with real_coder(name, tmp_path_factory.mktemp("coder"), monkeypatch) as server:
        yield server


@pytest.mark.parametrize("name", REAL_CODERS)
def test_a_picked_edit_lands_through_our_tools_after_a_readable_question(
    name, studio_page, design, model, coders_model, monkeypatch
):
    coder, shown_name = REAL_CODERS[name], catalogue.resolve(name).name
    edit = call(coder.edit_tool, design="shop", path="html/index.html", old="<h1>Shop", new="<h1>Tea")
    replies, requests = [calls(edit), calls(coder.shell("touch mark")), say("Renamed the heading.")], []

    def reply(request):
        if request.get("text", {}).get("format"):  # Codex also asks for a title for its session, at any moment.
            return say('{"title": "Tea"}')
        requests.append(request)
        return replies.pop(0)

    coders_model.play(*[reply] * (len(replies) + 1))
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    model.play(say("Good\nThe heading now reads Tea."))
    studio_page.show(design).pick("h1")
    field = studio_page.ui.get_by_role("textbox", name="Describe the change")
    field.fill("Call it Tea")
    expect(studio_page.button("Ask my coding agent")).to_be_visible()
    field.press("Enter")

    question, log = studio_page.ui.locator(".permission"), studio_page.ui.get_by_role("log")
    expect(question.locator("strong")).to_have_text("Design Studio: edit file", timeout=90_000)
    expect(studio_page.ui.get_by_text(f"{shown_name} needs your permission")).to_be_visible()
    for detail in ("path: html/index.html", "old: <h1>Shop", "new: <h1>Tea"):
        expect(question).to_contain_text(detail)
    [first] = requests
    assert "<h1>Shop</h1>" in json.dumps(first)
    assert any(str(node.get("name")).endswith("edit_file") for node in nodes(first["tools"]))
    assert design.element("h1").text == "Shop"
    assert studio_page.looks(f"permission-{name}") == []
    assert question.evaluate("card => card.scrollWidth <= card.clientWidth")
    allow = question.get_by_role("button").first
    assert allow.inner_text() in ("Allow", "Allow once")
    allow.click()
    expect(studio_page.preview.locator("h1")).to_have_text("Tea")

    expect(question.locator("strong")).to_have_text("Run a command")
    expect(question).to_contain_text("touch mark")
    allow.click()
    expect(studio_page.ui.get_by_text(f"{shown_name} finished")).to_be_visible(timeout=60_000)
    for line in ("Edited html/index.html", "Ran touch mark", "verdict: GOOD"):
        expect(log).to_contain_text(line)
    expect(log).not_to_contain_text("did not load")
    assert [part["type"] for part in model.last_message("user")].count("image_url") == 2
    studio_page.screenshot(f"finished-{name}")
    studio_page.button("Undo this turn").click()
    expect(studio_page.preview.locator("h1")).to_have_text("Shop")
