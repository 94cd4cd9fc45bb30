"""Each provider's real client, against a loopback server that speaks its protocol and enforces its rules."""

import io
import json
import random

import pytest
from PIL import Image
from pydantic_ai import BinaryContent, ModelRequest, UserPromptPart

from design_studio_nb import AgentError, InvalidInputError, UnavailableError, settings
from design_studio_nb.agent.chat.turn import NoteItem
from design_studio_nb.agent.llm import history, waiting
from design_studio_nb.agent.llm.models import build
from design_studio_nb.agent.llm.progress import Progress
from design_studio_nb.agent.models.providers import PROVIDERS, connection
from design_studio_nb.checks.browser.pictures import MODEL_BYTES, for_model
from design_studio_nb.mcp.tools import input_schema, offered
from tests.support.model_rules import images, nodes, violations
from tests.support.scripted_model import Reply, call, calls, say
from tests.support.waiting import eventually

MODELS = {id: provider.suggested_model or "local" for id, provider in PROVIDERS.items()} | {
    "openrouter": "anthropic/claude-sonnet-5.6",
    "azure": "gpt-6.2-sol",
    "bedrock": "us.anthropic.claude-sonnet-5-6",
}


@pytest.fixture(scope="module")
def photo():
    """Noise, which is over 4 MB as a PNG."""
    Image.frombytes("RGB", (1200, 1200), random.Random(0).randbytes(4_320_000)).save(buffer := io.BytesIO(), "BMP")
    return buffer.getvalue()


@pytest.fixture
def connect(ws, model, monkeypatch):
    def connect(provider, name=None, context=32768):
        name, key = name or MODELS[provider], "made-up-key"
        if provider == "bedrock":  # Its SDK sends a key only over HTTPS, so these requests are signed instead.
            key = None
            monkeypatch.setenv("AWS_REGION", "us-east-1")
            monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up-key")
            monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
        model.service = provider
        model.facts |= {
            "/props": {"modalities": {"vision": True}},
            "/v1/models": {"data": [{"id": name, "architecture": {"input_modalities": ["image"]}}]},
            "/api/show": {"capabilities": ["vision"]},
            "/api/generate": {"done_reason": "load"},
            "/api/ps": {"models": [{"name": f"{name}:latest", "context_length": context}]},
        }
        ws.models.connect(provider, name, model.url, key)

    return connect


def notes(run):
    return " ".join(item.text for item in run.turn.items if isinstance(item, NoteItem))


def write(path, content="b"):
    return calls(call("write_file", path=path, content=content), reasoning=f"I will write {path}.")


def done():
    return say("Done.", reasoning="That is all.")


@pytest.mark.parametrize("provider", PROVIDERS)
def test_six_turns_with_images_trimming_a_rate_limit_and_a_stall(
    ws, design, model, connect, photo, provider, monkeypatch
):
    connect(provider)
    settings.update(context_tokens=8000)
    model.play(say("OK"))
    ws.models.test(provider, MODELS[provider], model.url)
    assert "made-up-key" in str(model.headers[0])

    model.play(write("1.txt"), done())
    run = design.ask("Turn 1", images=[photo]).wait()
    assert (run.files, run.summary, run.usage.input_tokens) == (["1.txt"], "Done.", 2000)
    assert [kind for kind, _ in images(model.requests[-1])] == ["jpeg"]
    if provider not in ("google", "vertex", "openai", "azure"):  # Their scripted replies have no reasoning.
        assert "I will write 1.txt" in json.dumps(model.requests[-1])
    tools = [request.get("tools") or request["toolConfig"] for request in model.requests]
    names = [{node["name"] for node in nodes(given) if isinstance(node.get("name"), str)} for given in tools]
    assert names[0] == names[1] > {"capture", "check"}

    model.play(*(write(f"2{part}.txt", part * 7000) for part in "abcd"), done())
    assert len(design.ask("Turn 2").wait().files) == 4
    assert "Left out to fit" in json.dumps(model.requests[-1])
    assert not list(images(model.requests[-1]))

    model.play(Reply("Slow down", status=429, headers={"Retry-After": "0.2"}), write("3.txt"), done())
    shown, show = [], Progress.show_wait
    monkeypatch.setattr(Progress, "show_wait", lambda self, notice: (shown.append(notice), show(self, notice)))
    run = design.ask("Turn 3").wait()
    assert (run.files, notes(run)) == (["3.txt"], "")
    assert ("is limiting requests. Trying again" in str(shown)) == (provider != "bedrock")  # Its SDK retries first.

    settings.update(model_timeout=0.3)
    model.play(stall := Reply(silent=True))
    with pytest.raises(AgentError, match=r"sent nothing for 0\.3 s"):
        design.ask("Turn 4").wait(30)
    stall.release.set()
    settings.update(model_timeout=300)
    model.script.clear()  # On a busy machine, the client may give up before the server has read its request.

    for number in (5, 6):
        model.play(write(f"{number}.txt"), done())
        assert design.ask(f"Turn {number}").wait().files == [f"{number}.txt"]
    last = json.dumps(model.requests[-1])
    assert ("Turn 1" in last, "I will write 1.txt" in last, model.rejected) == (True, False, [])


@pytest.mark.parametrize("provider", ["anthropic", "openrouter", "bedrock"])
def test_claude_caches_the_tools_the_instructions_and_the_conversation(design, model, connect, provider):
    connect(provider)
    model.play(done(), done())
    design.ask("One").wait()
    design.ask("Two").wait()
    prefixes = []
    for body in model.requests:
        prefix = [body.get("tools") or body["toolConfig"], body.get("system") or body["messages"][0]]
        for part in (*prefix, body["messages"][-1] | {name: 1 for name in body if name == "cache_control"}):
            assert any(node.keys() & {"cache_control", "cachePoint"} for node in nodes(part))
        assert all(tool["eager_input_streaming"] for tool in body.get("tools", ()))
        prefixes.append(prefix)
    assert prefixes[0] == prefixes[1]


def test_mcp_clients_get_schemas_that_their_models_accept():
    schemas = [input_schema(entry) for entry in offered()]
    assert list(violations("compatible", "", {"tools": schemas})) == []
    assert {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2} in nodes(schemas)


@pytest.mark.filterwarnings("ignore::pydantic_ai.exceptions.DeprecatedModelWarning")
@pytest.mark.parametrize(("name", "effort"), [("gpt-6.2-sol", "high"), ("gpt-5-pro", None), ("gpt-5.3-codex", None)])
def test_openai_models_that_need_responses_get_it_and_are_not_stored(design, model, connect, name, effort):
    connect("openai", name)
    settings.update(reasoning_effort=effort)
    model.play(done(), say("Cut", finish=None))
    design.ask("Go").wait()
    assert (model.requests[0].get("reasoning", {}).get("effort"), model.requests[0]["store"]) == (effort, False)
    with pytest.raises(AgentError, match="cut"):
        design.ask("Again").wait()


def test_only_a_proxy_for_openai_gets_chat_completions(model):
    built = [build(connection("openai", "gpt-4.1", address, "made-up-key")) for address in (None, model.url)]
    assert [type(item).__name__ for item in built] == ["OpenAIResponsesModel", "OpenAIChatModel"]


BAD_GOOGLE_KEY = {
    "code": 400,
    "status": "INVALID_ARGUMENT",
    "details": [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}],
}


@pytest.mark.parametrize(
    ("provider", "reply", "told"),
    [
        ("openai", Reply("Over", status=429, error={"code": "insufficient_quota"}), "no credit or quota left"),
        ("openai", Reply("Later", status=429, headers={"Retry-After": "600"}), "Try again in 600 s"),
        ("google", Reply("Not valid", status=400, error=BAD_GOOGLE_KEY), "key was refused.*400: Not valid$"),
        ("openrouter", Reply("Failed", status=400, error={"metadata": {"raw": "Bad made-up-key"}}), r"Bad \[key\]"),
        ("openai", say("Half", finish="content_filter"), "content filter"),
        ("anthropic", say("Half", finish="refusal"), "content filter"),
        ("bedrock", say("Half", finish="guardrail_intervened"), "content filter"),
        ("google", say("Half", finish="RECITATION"), "RECITATION"),
        ("google", say("Half", finish="OTHER"), "gave up"),
        ("deepseek", say("Half", finish="insufficient_system_resource"), "gave up.*insufficient_system_resource"),
    ],
)
def test_a_failure_names_its_cause_and_is_not_retried(design, model, connect, provider, reply, told):
    connect(provider)
    model.play(reply)
    with pytest.raises(AgentError, match=told):
        design.ask("Go").wait()
    assert len(model.requests) == 1


def test_a_missing_key_is_not_called_refused(design, model):
    model.play(Reply("Unauthorized", status=401))
    with pytest.raises(AgentError, match="wants a key, and none was sent"):
        design.ask("Go").wait()


def test_retries_end_and_a_wait_can_be_cancelled(design, model, monkeypatch):
    monkeypatch.setattr(waiting, "FIRST_DELAY_SECONDS", 0.001)
    monkeypatch.setattr(waiting, "NOTICE_SECONDS", 0.1)
    model.play(*[Reply("Down", status=503)] * waiting.ATTEMPTS)
    with pytest.raises(AgentError, match="503: Down"):
        design.ask("Go").wait()
    for reply, notice in [
        (Reply(status=429, headers={"Retry-After": "60"}), "after 60 s"),
        (say("It stops half way through", hold=0.5), "has sent nothing"),
    ]:
        model.play(reply)
        run = design.ask("Go")
        eventually(lambda: notice in notes(run))  # noqa: B023
        run.cancel()
        assert (run.wait(10).status, notes(run)) == ("cancelled", "")


def test_ollama_is_never_sent_more_than_it_has_room_for(ws, design, model, connect):
    connect("ollama", context=4096)
    settings.update(context_tokens=64_000)
    for attempt in (lambda: ws.models.test("ollama", "local", model.url), lambda: design.ask("Go").wait()):
        with pytest.raises(AgentError, match=r"4,096 tokens.*OLLAMA_CONTEXT_LENGTH=32768"):
            attempt()
    connect("ollama", context=12_000)
    with pytest.raises(AgentError, match="12,000 tokens"):
        design.ask("很长" * 4500).wait()
    assert model.requests == []
    model.play(*(write(f"{part}.txt", part * 7000) for part in "abcde"), done())
    design.ask("Go").wait()
    assert "Left out to fit" in json.dumps(model.requests[-1])


def test_a_cloud_that_is_not_set_up_says_what_is_missing(ws, model):
    with pytest.raises(InvalidInputError, match="AZURE_OPENAI_ENDPOINT"):
        ws.models.connect("azure", "deployment", key="made-up-key")
    with pytest.raises(UnavailableError, match="region"):
        ws.models.test("bedrock", MODELS["bedrock"], model.url, "made-up-key")


def test_bedrock_signs_with_the_machines_credentials_when_it_has_no_key(design, model, connect):
    connect("bedrock")
    model.play(done())
    assert design.ask("Go").wait().usage.cost > 0
    assert "Credential=made-up-key/" in model.headers[0]["Authorization"]


def test_pictures_stay_within_what_a_request_may_hold(photo):
    assert sum(map(len, for_model(photo, "photo"))) <= MODEL_BYTES
    picture = BinaryContent(bytes(MODEL_BYTES), media_type="image/png")
    kept = history.shed_bulk([ModelRequest(parts=[UserPromptPart([picture])])] * 20, 1_000_000)
    assert [message.parts[0].content == [picture] for message in kept] == [False] * 6 + [True] * 14


def test_reasoning_is_sent_back_and_no_developer_role_is_used(design, model):
    model.play(calls(call("list_files"), reasoning="Let me look."), say("Done."))
    design.ask("Go").wait()
    messages = model.requests[1]["messages"]
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "tool"]
    assert messages[2]["reasoning_content"] == "Let me look."


def test_a_model_from_the_environment_never_goes_to_a_saved_address(ws, monkeypatch):
    ws.models.connect("compatible", "local", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("DESIGN_STUDIO_MODEL", "deepseek:deepseek-flash")
    assert settings.load().base_url is None
    assert "DEEPSEEK_API_KEY" in ws.models.status().problem
