"""What a viewer can get by sending any message at all."""

import base64
import itertools
import json
import re
import threading

import pytest

from design_studio_nb import Studio
from design_studio_nb.core.preview import grants
from design_studio_nb.operations import table
from tests.support.scripted_model import call, calls, say
from tests.support.waiting import eventually

SECRET = "canary"
PLACES = ["EDIT_REQUEST.md", "css/../edit_request.md", "parked.html", "_studio/design.json", "other", "r2"]
PLACES += ["design_prompts_forcoders.md", "../other/secret.html", "../_studio/chats", "html/index.html", "index", "*"]


def listen(widget):
    sent = []
    widget.send = sent.append

    def request(op, **args):
        widget._answer({"id": "1", "op": op, "args": args})
        return next(message for message in reversed(sent) if "id" in message)

    return sent, request


def readable(messages):
    text = json.dumps(messages)
    return text + "".join(str(base64.b64decode(data)) for data in re.findall(r'"data": "([\w+/=]*)"', text))


def test_no_operation_shows_a_viewer_chats_requests_or_other_designs(ws, model, monkeypatch):
    design = ws.create("shop", brief=f"A {SECRET} shop")
    model.play(calls(call("write_file", path="a.txt", content="x")), say(SECRET))
    design.ask(f"Do the {SECRET} thing").wait().undo()
    (design.path / "EDIT_REQUEST.md").write_text(f"<p>{SECRET}</p>")
    (design.path / "parked.html").symlink_to("EDIT_REQUEST.md")
    ws.create("other", title=SECRET).write("secret.html", SECRET)
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    monkeypatch.setenv("DESIGN_STUDIO_BROWSER", "none")
    sent, request = listen(studio := Studio(design))
    request("hello")
    for name, entry in table().items():
        if not entry.allows("widget", "view"):
            assert request(name)["error"]["type"] == "AccessError", name
            continue
        fields = entry.arguments.model_fields
        required = [field for field, about in fields.items() if about.is_required()]
        request(name)
        for varied, place in itertools.product(fields, PLACES):
            arguments = dict.fromkeys(required, "*") | {varied: place}
            request(name, **arguments | ({"grant": studio._session._grant[1]} if "grant" in fields else {}))
    assert request("read", path="_studio/design.json")["error"]["type"] == "AccessError"
    assert "Shop" in request("read", path="html/index.html")["result"]
    assert [message for message in sent if SECRET in readable(message).lower()] == []
    studio.close()


def test_the_design_widget_only_loads_its_design(design):
    sent, request = listen(widget := design.widget())
    request("hello")
    assert {message["event"]["kind"] for message in sent if "event" in message} == {"view"}
    grant = sent[0]["event"]["grant"]
    assert "Shop" in request("load_page", grant=grant, path="html/index.html")["result"]["parcel"]["html"]
    assert request("load_file", grant="guess", path="a")["error"]["type"] == "NotFoundError"
    for name in ("read", "files", "history", "show_revision", "write", "designs"):
        assert request(name)["error"]["type"] == "AccessError"
    widget.set_state({"_esm": "forged"})
    assert widget._esm != "forged"
    widget.close()


@pytest.mark.parametrize("make", [Studio, lambda design: design.widget()])
def test_closing_frees_threads_and_the_grant(design, make):
    before = set(threading.enumerate())
    widget = make(design)
    widget._repr_mimebundle_()
    secret = widget._session._grant[1]
    assert set(threading.enumerate()) - before
    widget.close()
    eventually(lambda: not set(threading.enumerate()) - before)
    assert grants.held(secret) is None
