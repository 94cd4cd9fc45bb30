"""An ACP agent whose prompt's last word says how to behave: crash, silent, ask, or anything else to build a file."""

import json
import os
import sys
from pathlib import Path


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def say(text):
    update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
    send(method="session/update", params={"sessionId": "s", "update": update})


def take_turn(request):
    prompt = request["params"]["prompt"][0]["text"]
    if prompt.endswith("crash"):
        sys.exit("out of memory")
    if prompt.endswith("silent"):
        return
    if prompt.endswith("ask"):
        options = [{"optionId": kind, "name": kind, "kind": f"{kind}_once"} for kind in ("allow", "reject")]
        call = {"toolCallId": "t", "title": "Run <b>it</b>", "rawInput": {"command": "make"}}
        send(
            id="q", method="session/request_permission", params={"sessionId": "s", "toolCall": call, "options": options}
        )
        answer = next(message for message in map(json.loads, sys.stdin) if message.get("id") == "q")
        say(str(answer["result"]["outcome"].get("optionId")))
    else:
        Path("built.txt").write_text(prompt)
        say(f"Built by {os.getpid()} with {os.environ.get('JUPYTERHUB_API_TOKEN')}")
    send(id=request["id"], result={"stopReason": "end_turn"})


for message in map(json.loads, sys.stdin):
    if message.get("method") == "initialize":
        send(id=message["id"], result={"protocolVersion": 1})
    elif message.get("method") == "session/new":
        send(id=message["id"], result={"sessionId": "s"})
    elif message.get("method") == "session/prompt":
        take_turn(message)
