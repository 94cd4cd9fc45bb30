"""An OpenAI-compatible server on loopback that saves each request as a file, and waits for a file with its answer."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from benchmarks.briefs.answers import POLL_SECONDS, answer_path, read_answer, request_path
from benchmarks.briefs.tokens import content_parts, image_bytes
from design_studio_nb.disk import replace_file
from tests.support.scripted_model import Reply, stream

PATIENCE_SECONDS = 4 * 3600


@contextmanager
def relay(folder):
    """Gives the environment that connects the agent to it. It reports no usage."""
    numbers = count(1)

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_):
            pass

        def do_POST(self):
            body, number = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), next(numbers)
            replace_file(request_path(folder, number), readable(body, folder, number).encode())
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            with suppress(ConnectionError):  # The turn was stopped.
                while not (reply := answer(folder, number)):
                    self.wfile.write(b": waiting\n\n")  # A comment keeps the client's socket from timing out.
                    time.sleep(POLL_SECONDS)
                self.wfile.write("".join(stream(reply, self.path, body, number)).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield {
                "DESIGN_STUDIO_MODEL": "relay",
                "DESIGN_STUDIO_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
                "DESIGN_STUDIO_VISION": "true",
                "DESIGN_STUDIO_CONTEXT_TOKENS": "200000",
                "DESIGN_STUDIO_MODEL_TIMEOUT": str(PATIENCE_SECONDS),
                "DESIGN_STUDIO_TURN_TIMEOUT": str(PATIENCE_SECONDS),
            }
        finally:
            server.shutdown()


def answer(folder, number):
    try:
        text, calls = read_answer(answer_path(folder, number))
    except (FileNotFoundError, ValueError):  # The command that waits for a request says what is wrong with it.
        return None
    return Reply(text, calls, usage=None)


def readable(body, folder, number):
    """The whole request, with its images as files beside it and its calls in the form of an answer."""
    lines, images = ["===== TOOLS ====="], count(1)
    for tool in (tool["function"] for tool in body.get("tools", ())):
        lines.append(f"{tool['name']}: {tool['description']} {json.dumps(tool['parameters'], ensure_ascii=False)}")
    called = {}
    for message in body["messages"]:
        of = f" RESULT of {called[message['tool_call_id']]}" if message["role"] == "tool" else ""
        lines.append(f"\n===== {message['role'].upper()}{of} =====")
        for part in content_parts(message):
            if part["type"] == "text":
                lines.append(part["text"])
            else:
                suffix = "png" if part["image_url"]["url"].startswith("data:image/png") else "jpg"
                (path := folder / f"request-{number}-image-{next(images)}.{suffix}").write_bytes(image_bytes(part))
                lines.append(f"[Image: {path}]")
        for call in message.get("tool_calls", ()):
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            long = {key: value for key, value in arguments.items() if isinstance(value, str) and "\n" in value}
            short = {key: value for key, value in arguments.items() if key not in long}
            lines.append(f"@@ {name} {json.dumps(short, ensure_ascii=False)}")
            lines += [f"@@@ {key}\n{value}" for key, value in long.items()]
            called[call["id"]] = name
    return "\n".join(lines) + "\n"
