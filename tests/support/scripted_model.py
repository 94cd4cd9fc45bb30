"""A model server on loopback that plays a script, so the real model client runs."""

import json
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model_protocols import BY_PATH
from tests.support.model_rules import signature, violations


@dataclass
class Reply:
    """One model response. With `hold`, the stream pauses part-way through its last part until `release` is set."""

    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    status: int = 200
    finish: str | None = "auto"
    hold: float | None = None
    holding: threading.Event = field(default_factory=threading.Event)
    release: threading.Event = field(default_factory=threading.Event)
    raw: str | None = None
    """A whole event stream."""
    error: dict = field(default_factory=dict)
    """More fields for the error of a reply whose status is not 200."""
    headers: dict = field(default_factory=dict)
    silent: bool = False
    """The server sends nothing at all until `release` is set."""
    usage: dict | None = field(
        default_factory=lambda: {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
    )

    def reason(self, stop, tool_calls):
        return self.finish if self.finish != "auto" else tool_calls if self.calls else stop


def call(tool, **arguments):
    return tool, arguments


def calls(*made, **options):
    return Reply(calls=list(made), **options)


def say(text, **options):
    return Reply(text=text, **options)


class ScriptedModel:
    """`play` queues replies; each may be a function of the request. `requests` holds the bodies received."""

    def __init__(self):
        self.script, self.requests, self.headers, self._played = [], [], [], []
        self.facts = {}
        """What the server says of itself, by path."""
        self.service, self.rejected = None, []
        """With a provider's id as `service`, requests that it would reject get a 400 and are listed here."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.daemon_threads = True
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        return {"DESIGN_STUDIO_MODEL": "scripted", "DESIGN_STUDIO_BASE_URL": self.url}

    def play(self, *replies):
        self.script.extend(replies)

    def reset(self):
        for reply in self._played:
            reply.release.set()
        for collected in (self.script, self.requests, self.headers, self._played, self.facts, self.rejected):
            collected.clear()
        self.service = None

    def close(self):
        self.reset()
        self._server.shutdown()
        self._server.server_close()

    def last_message(self, role, request=-1):
        return next(m["content"] for m in reversed(self.requests[request]["messages"]) if m["role"] == role)

    def _handler(self):
        model = self

        class Handler(BaseHTTPRequestHandler):
            def log_message(self, *_):
                pass

            def do_GET(self):
                if self.path not in model.facts:
                    return self.send_error(404)
                self.send_response(200)
                self.end_headers()
                return self.wfile.write(json.dumps(model.facts[self.path]).encode())

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if self.path in model.facts or self.path.startswith("/api/"):
                    self.do_GET()
                    return
                model.requests.append(body)
                model.headers.append(self.headers)
                if model.service and (broken := next(violations(model.service, self.path, body), None)):
                    model.rejected.append(broken)
                    model.script.insert(0, Reply(broken, status=400))
                reply = model.script.pop(0) if model.script else Reply(text="The script has ended.", status=400)
                reply = reply(body) if callable(reply) else reply
                model._played.append(reply)
                if reply.silent:
                    reply.holding.set()
                    reply.release.wait(60)
                    return
                self.send_response(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.send_header("Content-Type", "text/event-stream" if reply.status == 200 else "application/json")
                self.end_headers()
                try:
                    for piece in stream(reply, self.path, body, len(model.requests)):
                        self.wfile.write(piece if isinstance(piece, bytes) else piece.encode())
                except ConnectionError:  # The client cancelled.
                    return

        return Handler


def _chunk(model, delta=None, finish=None, **extra):
    choices = [{"index": 0, "delta": delta or {}, "finish_reason": finish}]
    chunk = {"id": "c", "object": "chat.completion.chunk", "created": 1, "model": model, "choices": choices}
    return f"data: {json.dumps(chunk | extra)}\n\n"


def stream(reply, path, body, number):
    if reply.status != 200:
        yield json.dumps({"error": {"message": reply.text} | reply.error})
        return
    if reply.raw:
        yield reply.raw
        return
    if protocol := next((write for mark, write in BY_PATH.items() if mark in path), None):
        yield from protocol(reply, body, number)
        return
    event = partial(_chunk, body["model"])
    yield event({"role": "assistant"})
    if reply.reasoning and body["model"].startswith("anthropic/"):  # As OpenRouter passes on Claude's.
        detail = {"type": "reasoning.text", "text": reply.reasoning, "format": "anthropic-claude-v1", "index": 0}
        yield event({"reasoning_details": [detail | {"signature": signature(body)}]})
    elif reply.reasoning:
        yield event({"reasoning_content": reply.reasoning})
    for piece in _slices(reply, reply.text, not reply.calls):
        yield event({"content": piece})
    for index, (name, arguments) in enumerate(reply.calls):
        opening = {"index": index, "id": f"call-{number}-{index}", "type": "function"}
        yield event({"tool_calls": [opening | {"function": {"name": name, "arguments": ""}}]})
        for piece in _slices(reply, json.dumps(arguments), index == len(reply.calls) - 1):
            yield event({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    if finish := reply.reason("stop", "tool_calls"):
        yield event(finish=finish, usage=reply.usage)
        yield "data: [DONE]\n\n"


def _slices(reply, text, is_last):
    size = max(8, len(text) // 100)
    for start in range(0, len(text), size):
        if is_last and reply.hold is not None and start >= reply.hold * len(text) and not reply.holding.is_set():
            reply.holding.set()
            reply.release.wait(60)
        yield text[start : start + size]
