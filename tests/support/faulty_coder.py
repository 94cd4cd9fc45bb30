"""An ACP agent whose prompt's last word says how to behave, such as crash or ask. Otherwise it builds a file."""

import json
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def say(text):
    update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
    send(method="session/update", params={"sessionId": "s", "update": update})


def request_of(method, **params):
    send(id="q", method=method, params={"sessionId": "s", **params})
    return next(message for message in map(json.loads, sys.stdin) if message.get("id") == "q")["result"]


def take_turn(request):
    prompt = request["params"]["prompt"][0]["text"]
    if not prompt.endswith("without tools"):
        Path(receipt).touch()  # As our server does when an agent lists its tools.
    if prompt.endswith("crash"):
        sys.exit("out of memory")
    if prompt.endswith("silent"):
        return
    if prompt.endswith("ask"):
        options = [{"optionId": kind, "name": kind, "kind": f"{kind}_once"} for kind in ("allow", "reject")]
        call = {"toolCallId": "t", "title": "Run <b>it</b>", "rawInput": {"command": "make"}}
        answer = request_of("session/request_permission", toolCall=call, options=options)
        say(str(answer["outcome"].get("optionId")))
    elif prompt.endswith("shell") and offered["terminal"]:
        script, variables = ["-c", 'echo "é $WORD"; touch ran; exit 3'], [{"name": "WORD", "value": "a b"}]
        made = request_of("terminal/create", command="sh", args=script, env=variables, outputByteLimit=200)
        ended, output = request_of("terminal/wait_for_exit", **made), request_of("terminal/output", **made)
        request_of("terminal/release", **made)
        say(f"{ended['exitCode']}: {output['output']}")
    elif prompt.endswith("trust"):
        say(str(os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")))
    elif prompt.endswith("look"):
        links = [block["uri"] for block in request["params"]["prompt"][1:]]
        say(str([Path(url2pathname(urlsplit(link).path)).read_bytes()[1:4].decode() for link in links]))
    else:
        Path("built.txt").write_text(prompt)
        say(f"Built by {os.getpid()} with {os.environ.get('JUPYTERHUB_API_TOKEN')}")
    send(id=request["id"], result={"stopReason": "end_turn"})


for message in map(json.loads, sys.stdin):
    if message.get("method") == "initialize":
        offered = message["params"]["clientCapabilities"]
        send(id=message["id"], result={"protocolVersion": 1})
    elif message.get("method") == "session/new":
        [server] = message["params"]["mcpServers"]
        receipt = next(item["value"] for item in server["env"] if item["name"] == "DESIGN_STUDIO_TOOLS_RECEIPT")
        send(id=message["id"], result={"sessionId": "s"})
    elif message.get("method") == "session/prompt":
        take_turn(message)
