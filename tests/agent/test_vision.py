import io
import json

import pytest
from PIL import Image

from design_studio_nb import AgentError, InvalidInputError, NotFoundError, UnavailableError, settings
from design_studio_nb.agent.chat.turn import NoteItem
from design_studio_nb.agent.models.vision import find_route
from design_studio_nb.agent.reviews.verdict import read_verdict
from design_studio_nb.agent.settings_form import SettingsForm
from tests.support.scripted_model import Reply, ScriptedModel, call, calls, say

PAGE = "<!doctype html><html lang=en><title>T</title>\n<h1>Plants</h1>\n<input>\n"


def png():
    Image.new("RGB", (8, 8), "red").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def images_in(request):
    return json.dumps(request).count("data:image/png;base64,")


def notes(run):
    return [item.text for item in run.turn.items if isinstance(item, NoteItem)]


def edit(old, new):
    return calls(call("edit_file", path="index.html", old=old, new=new))


@pytest.fixture
def seeing(model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "true")
    return model


@pytest.fixture
def fallback(model, monkeypatch):
    server = ScriptedModel()
    monkeypatch.setenv("DESIGN_STUDIO_VISION_MODEL", "maker/looker")
    monkeypatch.setenv("DESIGN_STUDIO_VISION_URL", server.url)
    monkeypatch.setenv("OPENROUTER_API_KEY", "made-up-for-this-test")
    yield server
    server.close()


@pytest.fixture
def site(adopt, monkeypatch):
    monkeypatch.delenv("DESIGN_STUDIO_REPAIR_ROUNDS")
    return adopt({"index.html": PAGE})


def test_attached_named_and_captured_images_arrive_as_pixels_for_one_turn(design, seeing, tmp_path):
    design.write("assets/images/logo.png", png())
    design.write("assets/images/old-logo.png", png())
    (tmp_path / "sketch.png").write_bytes(png())
    seeing.play(calls(call("capture")), say("Seen."), say("Again."))
    run = design.ask("Match logo.png.", images=[png(), tmp_path / "sketch.png"]).wait()
    design.ask("More").wait()
    assert run.turn.images == ["image 1", "sketch.png", "assets/images/logo.png"]
    assert [images_in(request) for request in seeing.requests] == [3, 4, 0]
    for bad, error in [(b"not an image", InvalidInputError), ("none.png", NotFoundError), (7, InvalidInputError)]:
        with pytest.raises(error):
            design.ask("Look", images=[bad])


def test_with_no_vision_the_agent_gets_an_outline_and_nothing_claims_a_look(design, model):
    model.play(calls(call("capture")), say("Read it."))
    with pytest.warns(UserWarning, match="will not see the images"):
        run = design.ask("Like this", images=[png()]).wait()
    assert not any(map(images_in, model.requests))
    assert "You cannot see images" in model.last_message("tool")
    assert "h1 at" in model.last_message("tool")
    assert ["could not see image 1" in notes(run)[0], "No visual check" in notes(run)[1]] == [True, True]
    with pytest.raises(UnavailableError, match="has to see the page"):
        design.review()


def test_the_fallback_describes_and_reviews(design, model, fallback, monkeypatch):
    fallback.play(say("A red square."), say("POOR\nIt is blank."))
    model.play(say("Done."), say("GOOD\nFine."))
    design.ask("Like this", images=[png()]).wait()
    assert "A red square." in json.dumps(model.requests[0])
    assert (images_in(model.requests[0]), images_in(fallback.requests[0])) == (0, 1)
    review = design.review()
    assert (review.verdict, review.route, review.model) == ("POOR", "fallback", "openrouter:maker/looker")
    monkeypatch.setenv("DESIGN_STUDIO_VISION_ROUTE", "primary")
    assert design.review().route == "primary"
    monkeypatch.setenv("DESIGN_STUDIO_VISION_ROUTE", "fallback")
    monkeypatch.setenv("DESIGN_STUDIO_API_KEY", "meant-for-the-main-server")
    monkeypatch.delenv("OPENROUTER_API_KEY")
    with pytest.raises(UnavailableError, match="needs a key"):
        design.review()


def test_a_review_sees_the_images_that_were_attached_to_the_request(design, seeing):
    design.assets.add_bytes(png(), "sketch.png")
    seeing.play(calls(call("write_file", path="a.txt", content="x")), say("Done."), say("GOOD\nIt matches."))
    design.ask("Like this", images=["assets/images/sketch.png"]).wait()
    design.review()
    assert images_in(seeing.requests[-1]) == 2
    assert "Attached to the request: assets/images/sketch.png" in json.dumps(seeing.requests[-1])


def test_reviews_are_kept_and_a_missing_verdict_is_an_error(design, seeing, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_REVIEW_STRICTNESS", "strict")
    monkeypatch.setenv("DESIGN_STUDIO_CAPTURE_VIEWPORT", "phone")
    design.update_record(request="A plant shop")
    seeing.play(say("GOOD\nIt sells plants."), say("Looks fine to me"), say("GOOD", finish=None))
    review = design.review()
    assert (review.verdict, review.reason, review.viewport) == ("GOOD", "It sells plants.", "phone")
    assert all(words in json.dumps(seeing.requests[0]) for words in ("A plant shop", "ready to ship"))
    for _ in range(2):
        with pytest.raises(AgentError):
            design.review()
    assert list(design.reviews) == [review]


@pytest.mark.parametrize("answer", ["**POOR** - Too dark", "Verdict: POOR\nReason: Too dark", "POOR. Too dark"])
def test_a_verdict_is_read_through_formatting(answer):
    assert read_verdict(answer) == read_verdict('{"verdict": "POOR", "reason": "Too dark"}') == ("POOR", "Too dark")


def test_a_verdict_on_a_line_of_its_own_needs_no_capitals():
    assert (
        read_verdict("Good\r\nGood contrast.")
        == read_verdict("**good.**\nGood contrast.")
        == ("GOOD", "Good contrast.")
    )
    assert read_verdict("Verdict: Poor")[0] == "POOR"


@pytest.mark.parametrize(
    "answer",
    [
        "Good, but broken",
        "Good\nPoor",
        "",
        "Not GOOD",
        "GOOD or POOR, hard to say",
        "GOOD\nPOOR",
        "Good grief",
        "GOODS",
    ],
)
def test_anything_else_is_no_verdict(answer):
    with pytest.raises(AgentError):
        read_verdict(answer)


def test_verification_shows_before_and_after(site, seeing, monkeypatch):
    site.edit("index.html", "Plants", "Ferns")
    seeing.play(say("GOOD\nRenamed."), say("GOOD\nThe text changed."))
    assert site.verify("Say Ferns", "r1").visual
    monkeypatch.setenv("DESIGN_STUDIO_VISION", "false")
    assert "no visual check" in str(site.verify("Say Ferns", "r1", "r2"))
    assert [images_in(request) for request in seeing.requests] == [2, 0]
    assert all(word in json.dumps(seeing.requests[1]) for word in (": Plants", ": Ferns"))


def test_only_what_the_turn_broke_goes_back(site, model):
    model.play(edit("<h1>", "\n<h1 style='color:#eee'>"), say("Paler."), edit("#eee", "#555"), say("Darkened it."))
    run = site.ask("Paler").wait()
    asked = model.last_message("user")
    assert "index.html:3: contrast" in asked
    assert "label" not in asked
    assert (run.summary, run.usage.requests, notes(run)[-1]) == ("Paler.", 4, "The checks find nothing new now.")
    run.undo()
    assert site.read("index.html") == PAGE


def test_repair_rounds_are_bounded(site, model, monkeypatch):
    monkeypatch.setenv("DESIGN_STUDIO_REPAIR_ROUNDS", "1")
    model.play(edit("<h1>", "<h1 style='color:#eee'>"), say("Paler."), edit("#eee", "#ddd"), say("Tried."))
    assert notes(site.ask("Paler").wait())[-1] == "This turn leaves 1 new finding. See Checks."
    assert len(model.requests) == 4


def test_a_failed_repair_or_a_missing_browser_does_not_fail_the_turn(site, model, monkeypatch):
    model.play(edit("<h1>", "<h1 style='color:#eee'>"), say("Paler."), Reply("No credit", status=402))
    assert "The repair stopped" in notes(site.ask("Paler").wait())[-1]
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "/no/such/browser")
    model.play(edit("Plants", "Ferns"), calls(call("capture")), say("Renamed."))
    run = site.ask("Rename").wait()
    assert run.status == "done"
    assert notes(run)[0].startswith("The result was not checked.")


def test_the_settings_form_takes_the_vision_key_and_never_returns_it(home):
    SettingsForm().save({"vision_model": "some/eyes", "vision_key": "sk-typed-here"})
    assert find_route(settings.load()).connection.key == "sk-typed-here"
    assert "sk-typed-here" not in repr(SettingsForm().form()) + (settings.home() / "settings.json").read_text()


def test_a_server_that_was_restarted_with_another_model_is_asked_again(ws, model):
    model.play(say("OK"), say("OK"))
    model.facts["/props"] = {"chat_template_caps": {"supports_tools": False}, "modalities": {"vision": False}}
    with pytest.raises(AgentError, match="drops tools"):
        ws.models.test("compatible", "scripted", model.url)
    assert find_route(settings.load()) is None
    model.facts["/props"] = {"chat_template_caps": {"supports_tools": True}, "modalities": {"vision": True}}
    ws.models.test("compatible", "scripted", model.url)
    assert find_route(settings.load()).name == "primary"


def test_ollama_is_asked_about_vision_where_its_requests_go(model, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", model.url)
    monkeypatch.setenv("DESIGN_STUDIO_MODEL", "ollama:llava")
    monkeypatch.delenv("DESIGN_STUDIO_BASE_URL")
    model.facts["/api/show"] = {"capabilities": ["vision"]}
    assert find_route(settings.load()).name == "primary"
