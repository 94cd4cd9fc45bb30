"""Each provider's real client, against a loopback server that speaks its protocol."""

import json

import pytest

from design_studio_nb import AgentError, settings
from tests.support.scripted_model import Reply, call, calls, say

WRITE = {"path": "b.txt", "content": "b"}


def anthropic(block, delta, stop):
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    events = [
        {"type": "message_start", "message": message | {"usage": {"input_tokens": 9, "output_tokens": 0}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 3}},
        {"type": "message_stop"},
    ]
    return Reply(raw="".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events))


def google(part):
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return Reply(raw=f"data: {json.dumps({'candidates': [candidate], 'modelVersion': 'm'})}\n\n")


def responses(item, finished=True):
    whole = {"id": "r", "object": "response", "created_at": 1, "model": "m", "output": [], "status": "in_progress"}
    usage = {"input_tokens": 9, "output_tokens": 3, "total_tokens": 12}
    events = [{"type": "response.created", "response": whole}]
    if isinstance(item, str):
        place = {"item_id": "i", "output_index": 0, "content_index": 0}
        events.append({"type": "response.output_text.delta", "delta": item, "logprobs": []} | place)
    else:
        events.append({"type": "response.output_item.added", "output_index": 0, "item": item})
    if finished:
        events.append({"type": "response.completed", "response": whole | {"status": "completed", "usage": usage}})
    return Reply(raw="".join(f"data: {json.dumps(e | {'sequence_number': n})}\n\n" for n, e in enumerate(events)))


SCRIPTS = {
    "anthropic": [
        anthropic(
            {"type": "tool_use", "id": "t", "name": "write_file", "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(WRITE)},
            "tool_use",
        ),
        anthropic({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}, "end_turn"),
    ],
    "google": [google({"functionCall": {"name": "write_file", "args": WRITE}}), google({"text": "Done."})],
}


@pytest.mark.parametrize(
    "provider", ["deepseek", "openrouter", "openai", "anthropic", "google", "ollama", "compatible"]
)
def test_a_tool_loop_completes(ws, design, model, provider):
    ws.models.connect(provider, "maker/some-model", model.url, "made-up-key")
    model.play(*SCRIPTS.get(provider, [calls(call("write_file", **WRITE)), say("Done.")]))
    run = design.ask("Go").wait()
    assert (run.files, run.summary) == (["b.txt"], "Done.")
    assert "made-up-key" in str(model.headers[0])


@pytest.mark.parametrize("effort", [None, "high"])
def test_an_openai_model_that_reasons_gets_its_tools_through_responses(ws, design, model, effort):
    ws.models.connect("openai", "gpt-6.2-sol", model.url, "made-up-key")
    settings.update(reasoning_effort=effort)
    write = {"type": "function_call", "id": "f", "call_id": "c", "name": "write_file", "arguments": json.dumps(WRITE)}
    model.play(responses(write), responses("Done."), responses("Cut", finished=False))
    run = design.ask("Go").wait()
    assert (run.files, run.summary, run.usage.input_tokens) == (["b.txt"], "Done.", 18)
    assert (model.requests[0].get("reasoning", {}).get("effort"), model.requests[0]["store"]) == (effort, False)
    with pytest.raises(AgentError, match="cut"):
        design.ask("Again").wait()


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
