"""The files through which the relay is answered. `python -m benchmarks.briefs.answers FOLDER` waits for a request.

An answer is plain text, then tool calls, then an end line. `@@ tool` starts a call, with its short arguments as JSON.
`@@@ name` starts an argument that is the following lines as they stand, without the last line break.

    I will rename it.
    @@ edit_file {"path": "html/index.html"}
    @@@ old
    <h1>Shop</h1>
    @@@ new
    <h1>Tea "room"</h1>
    @@ end
"""

import json
import re
import sys
import time
from pathlib import Path

RESULT = "result.json"
POLL_SECONDS = 0.3
WAIT_SECONDS = 540


def request_path(folder, number):
    return folder / f"request-{number}.md"


def answer_path(folder, number):
    return folder / f"answer-{number}.txt"


def read_answer(path):
    """The text and the calls. An answer that is unfinished or malformed raises ValueError."""
    body, end, rest = f"\n{path.read_text(encoding='utf-8')}".rpartition("\n@@ end")
    if not end or rest.strip():
        raise ValueError("Its last line must be `@@ end`.")
    text, *blocks = body.split("\n@@ ")
    return text.strip(), [_call(block) for block in blocks]


def _call(block):
    head, *raw = re.split(r"\n@@@ (\w+) *(?=\n|\Z)", block)
    name, inline = re.fullmatch(r"(\S*)(.*)", head, re.DOTALL).groups()
    try:
        arguments = json.loads(inline.strip() or "{}")
    except ValueError as error:
        raise ValueError(f"The arguments after `@@ {name}` are not JSON: {error}.") from None
    if not isinstance(arguments, dict):
        raise ValueError(f"The arguments after `@@ {name}` must be a JSON object.")
    return name, arguments | {key: value.removeprefix("\n") for key, value in zip(raw[::2], raw[1::2], strict=True)}


def next_step(folder):
    """What the answerer has to do now, or None while the agent is working."""
    if (folder / RESULT).exists():
        return "DONE: the brief has ended."
    if not (number := len(list(folder.glob("request-*.md")))):
        return None
    if not (answer := answer_path(folder, number)).exists():
        return f"REQUEST: read {request_path(folder, number)} and write {answer}"
    try:
        read_answer(answer)
    except ValueError as error:
        return f"FIX: {answer} was not sent. {error}"
    return None


def main():
    folder, deadline = Path(sys.argv[1]).resolve(), time.monotonic() + WAIT_SECONDS
    while not (step := next_step(folder)) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    print(step or "WAITING: no request has come yet. Run this again.")


if __name__ == "__main__":
    main()
