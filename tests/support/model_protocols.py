"""A scripted reply in the protocols other than Chat Completions. Each function yields the pieces of a stream."""

import json
import struct
import zlib

from tests.support.model_rules import signature


def anthropic(reply, body, number):
    def event(kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind} | fields)}\n\n"

    blocks = []
    if reply.reasoning:
        deltas = [{"type": "thinking_delta", "thinking": reply.reasoning}]
        deltas.append({"type": "signature_delta", "signature": signature(body)})
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, [{"type": "text_delta", "text": reply.text}]))
    for index, (name, arguments) in enumerate(reply.calls):
        use = {"type": "tool_use", "id": f"call-{number}-{index}", "name": name, "input": {}}
        blocks.append((use, [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}]))
    message = {"id": "m", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield event("message_start", message=message | {"usage": {"input_tokens": 1000, "output_tokens": 0}})
    for index, (block, deltas) in enumerate(blocks):
        yield event("content_block_start", index=index, content_block=block)
        yield from (event("content_block_delta", index=index, delta=delta) for delta in deltas)
        yield event("content_block_stop", index=index)
    if reason := reply.reason("end_turn", "tool_use"):
        yield event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 50})
        yield event("message_stop")


def google(reply, body, number):
    parts = [{"text": reply.text}] if reply.text else []
    parts += [{"functionCall": {"name": name, "args": args}, "thoughtSignature": "c2ln"} for name, args in reply.calls]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": reply.reason("STOP", "STOP")}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 50}
    yield f"data: {json.dumps({'candidates': [candidate], 'modelVersion': 'gemini', 'usageMetadata': usage})}\n\n"


def responses(reply, body, number):
    whole = {"id": "r", "object": "response", "created_at": 1, "model": body["model"], "output": []}
    events = [{"type": "response.created", "response": whole | {"status": "in_progress"}}]
    if reply.text:
        place = {"item_id": f"text-{number}", "output_index": 0, "content_index": 0}
        events.append({"type": "response.output_text.delta", "delta": reply.text, "logprobs": []} | place)
        item = {"type": "message", "id": place["item_id"], "role": "assistant", "status": "completed", "content": []}
        events.insert(1, {"type": "response.output_item.added", "output_index": 0, "item": item})
        item = item | {"content": [{"type": "output_text", "text": reply.text, "annotations": []}]}
        events.append({"type": "response.output_item.done", "output_index": 0, "item": item})
    for index, (name, arguments) in enumerate(reply.calls):
        item = {"type": "function_call", "id": f"fc-{number}-{index}", "call_id": f"call-{number}-{index}"}
        namespace, _, name = name.rpartition(".")
        item |= {"name": name, "arguments": json.dumps(arguments)} | ({"namespace": namespace} if namespace else {})
        for stage in ("added", "done"):
            events.append({"type": f"response.output_item.{stage}", "output_index": index, "item": item})
    if reason := reply.reason("completed", "completed"):
        status = "completed" if reason == "completed" else "incomplete"
        whole |= {"status": status, "usage": {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050}}
        whole |= {"incomplete_details": {"reason": reason} if status == "incomplete" else None}
        events.append({"type": f"response.{status}", "response": whole})
    yield from (f"data: {json.dumps(event | {'sequence_number': n})}\n\n" for n, event in enumerate(events))


def bedrock(reply, body, number):
    yield _aws_event("messageStart", role="assistant")
    if reply.reasoning:
        for content in ({"text": reply.reasoning}, {"signature": signature(body)}):
            yield _aws_event("contentBlockDelta", contentBlockIndex=0, delta={"reasoningContent": content})
    if reply.text:
        yield _aws_event("contentBlockDelta", contentBlockIndex=1, delta={"text": reply.text})
    for index, (name, arguments) in enumerate(reply.calls, 2):
        use = {"toolUseId": f"call-{number}-{index}", "name": name}
        given = {"input": json.dumps(arguments)}
        yield _aws_event("contentBlockStart", contentBlockIndex=index, start={"toolUse": use})
        yield _aws_event("contentBlockDelta", contentBlockIndex=index, delta={"toolUse": given})
        yield _aws_event("contentBlockStop", contentBlockIndex=index)
    if reason := reply.reason("end_turn", "tool_use"):
        yield _aws_event("messageStop", stopReason=reason)
        yield _aws_event("metadata", usage={"inputTokens": 1000, "outputTokens": 50, "totalTokens": 1050})


def _aws_event(kind, **fields):
    """One frame of AWS's binary event stream: lengths, headers and payload, with two checksums."""
    headers = b"".join(
        bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value
        for name, value in ((b":message-type", b"event"), (b":event-type", kind.encode()))
    )
    payload = json.dumps(fields).encode()
    lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


BY_PATH = {
    "/messages": anthropic,
    ":streamGenerateContent": google,
    "/responses": responses,
    "/converse-stream": bedrock,
}
