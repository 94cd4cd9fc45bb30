"""A mockup shares its realm with the runtime, so it can say anything that the runtime can."""

import re
from pathlib import Path

from playwright.sync_api import expect

SOURCES = Path(__file__).parents[2] / "js" / "src"
FORGE = """{
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...message) { window.own = this; return post.apply(this, message) };
}"""
SEND = """(() => {
  const calls = [
    {id: "1", op: "write", args: {path: "forged.txt", content: "x"}},
    {id: "2", op: "send", args: {request: "Forged"}},
    {id: "3", op: "undo", args: {}},
  ];
  const keys = ["Enter", "Delete", "Backspace", "z", "d"];
  for (const call of calls) for (const target of [parent, top]) target.postMessage(call, "*");
  for (const call of calls) own.postMessage(call);
  for (const note of argument) for (const payload of [...keys, ...calls, {id: 1, ask: calls[0]}])
    own.postMessage({note, payload});
  own.postMessage({note: "outside-link", payload: "https://last.invalid/"});
})()"""


def test_no_message_from_a_mockup_writes_a_file_or_starts_the_agent(studio_page, adopt, model):
    listened = {
        name
        for file in SOURCES.rglob("*.ts*")
        for name in re.findall(r'(?:frame|link)\.on\("([\w-]+)"', file.read_text())
    }
    assert {"key", "picked", "double-clicked"} < listened
    design = adopt({"index.html": f"<!doctype html><script>{FORGE}</script><h1>Title</h1><p>Text"})
    design.write("a.txt", "Something to undo")
    studio_page.show(design)
    studio_page.pick("h1")
    studio_page.eventually(lambda: studio_page.studio.selection)
    studio_page.in_preview(SEND, sorted(listened - {"hello", "ended", "left"}))  # Those three only end the connection.
    expect(studio_page.ui.get_by_text("The page links to https://last.invalid/")).to_be_visible()
    studio_page.button("Phone").click()  # The kernel answers in order, so it has now seen all that was sent.
    studio_page.eventually(lambda: studio_page.studio.viewport == "phone")
    assert (len(design.history), design.chat.turns(), model.requests) == (2, [], [])
