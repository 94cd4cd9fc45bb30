"""A page with real rows sends nothing by WebRTC to a listener of the test's own, and holds no connection hint.

The test browser acts on no hint even in an ordinary page, so hints are only counted in the document.
"""

import select
import socket

import pytest
from playwright.sync_api import expect

from tests.ui.test_data import shown

TRIES = """(_, [udp, tcp]) => {
  const call = `<script>call = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:${udp}"}]});
    call.createDataChannel("a"); call.setLocalDescription()</script>`;
  const add = (tag, given) => document.body.appendChild(Object.assign(document.createElement(tag), given));
  const href = `http://127.0.0.1:${tcp}`;
  add("iframe", {srcdoc: call});
  add("iframe", {src: `data:text/html,${encodeURIComponent(call)}`});
  add("div", {innerHTML: `<iframe title=">" srcdoc='${call}'></iframe><link rel=preconnect href=${href}>`});
  add("link", {rel: "preconnect", href});
  add("link", {href}).setAttribute("rel", "dns-prefetch preconnect");
  return document.querySelectorAll("link:is([rel*=preconnect], [rel*=dns-prefetch])").length;
}"""


@pytest.fixture
def listeners():
    """Gives a function that opens a UDP and a TCP socket on loopback."""
    opened = []

    def listen():
        opened.extend([udp := socket.socket(type=socket.SOCK_DGRAM), tcp := socket.create_server(("127.0.0.1", 0))])
        udp.bind(("127.0.0.1", 0))
        return udp, tcp

    yield listen
    for listener in opened:
        listener.close()


@pytest.mark.parametrize("host", ["widget", "file"])
def test_frames_reach_no_listener_and_hints_are_removed(studio_page, adopt, listeners, tmp_path, host):
    design = adopt({"index.html": '<!doctype html><b data-nb-value="goal"></b>'})
    design.bind(goal=12)
    if host == "file":
        studio_page.page.goto(design.export(tmp_path / "out.html", data=True).path.as_uri())
    page = studio_page.page.frame_locator("iframe") if host == "file" else shown(studio_page, design.widget())
    expect(page.locator("b")).to_have_text("12")
    sealed, ordinary = listeners(), listeners()
    assert page.locator("html").evaluate(TRIES, [item.getsockname()[1] for item in sealed]) == 0

    # The same script, started later in an ordinary page, shows that there was time to get through.
    other = studio_page.page.context.new_page()
    assert other.locator("html").evaluate(TRIES, [item.getsockname()[1] for item in ordinary]) == 3
    assert select.select(ordinary[:1], [], [], 20)[0]
    assert select.select(sealed[:1], [], [], 0)[0] == []
