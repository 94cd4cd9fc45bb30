"""A page with real rows reaches no listener of the test's own, by WebRTC or by a connection hint."""

import select
import socket
import sys
from contextlib import ExitStack, closing

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium_path
from tests.support.environment import child_environment
from tests.support.servers import free_port, running
from tests.support.waiting import eventually

_START = """(_, [udp, tcp, name]) => {
  const href = `http://127.0.0.1:${tcp}`;
  const hints = `<link rel=preconnect href=${href}><link rel=dns-prefetch href=http://${name}>`;
  const call = `<script>call = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:${udp}"}]});
    call.createDataChannel("a"); call.setLocalDescription()</script>`;
  const add = (tag, given) => document.body.appendChild(Object.assign(document.createElement(tag), given));
"""
FRAMES_AND_HINTS = f"""{_START}
  add("iframe", {{srcdoc: call}});
  add("iframe", {{src: `data:text/html,${{encodeURIComponent(call)}}`}});
  add("div", {{innerHTML: `<iframe title=">" srcdoc='${{call}}'></iframe>${{hints}}`}});
  add("link", {{rel: "preconnect", href}});
  add("link", {{href}}).setAttribute("rel", "dns-prefetch preconnect");
  const rules = {{createHTML: (html) => html}};
  add("iframe", {{srcdoc: trustedTypes.createPolicy("library", rules).createHTML(call)}});
  try {{
    const own = TrustedTypePolicyFactory.prototype.createPolicy.call(trustedTypes, "own", rules);
    add("iframe", {{srcdoc: own.createHTML(call)}});
  }} catch {{}}
}}"""
SCRIPTED_PAGE = f"""{_START}
  add("a", {{href: `javascript:${{encodeURIComponent(JSON.stringify(call))}}`}}).click();
}}"""
OWN_PAGE = f"""{_START}
  add("link", {{href}}).relList.add("preconnect");
  setTimeout(() => location = `data:text/html,${{encodeURIComponent(`${{hints}}${{call}}<b>left</b>`)}}`);
}}"""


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


def serve(folder, base_url, servers):
    """Starts a shipped folder as its README says, and gives its address."""
    url = f"http://127.0.0.1:{(port := free_port())}{base_url}"
    command = [sys.executable, "-m", "voila", "app.ipynb", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    options = {"cwd": folder, "env": child_environment(folder.parent)}
    command += [f"--base_url={base_url}", "--pool_size=1"]
    servers.enter_context(running(command, f"{url}voila/static/x", folder / "log", **options))
    return url


@pytest.mark.integration  # The headless shell acts on no hint.
def test_webrtc_and_hints_reach_no_listener(studio_page, adopt, listeners, tmp_path):
    design = adopt({"index.html": '<!doctype html><b data-nb-value="goal"></b>'})
    design.bind(goal=12)
    first, sealed, ordinary = listeners(), listeners(), listeners()
    # Only a browser with a profile acts on hints. It asks no name server, and logs a lookup under the mapped address.
    log, names = tmp_path / "net.json", {"sealed.test": sealed, "ordinary.test": ordinary}
    mapped = {name: f"127.0.0.1:{udp.getsockname()[1]}" for name, (udp, _) in names.items()}
    rules = "".join(f"MAP {name} {to}, " for name, to in mapped.items()) + "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    options = {"executable_path": chromium_path(), "args": [f"--host-resolver-rules={rules}", f"--log-net-log={log}"]}
    browser = studio_page.page.context.browser.browser_type.launch_persistent_context(tmp_path / "profile", **options)

    def run(root, script, sockets, name):
        root.locator("html").evaluate(script, [*(item.getsockname()[1] for item in sockets), name])

    def gets_through(sockets):
        (other := browser.new_page()).goto(f"{studio_page.host.url}design-studio/_probe")
        other.evaluate("document.body.innerHTML = '<iframe sandbox=allow-scripts src=data:text/html,12></iframe>'")
        expect(other.frame_locator("iframe").locator("body")).to_have_text("12")
        run(other.frame_locator("iframe"), OWN_PAGE, sockets, "ordinary.test")
        return all(select.select([listener], [], [], 1)[0] for listener in sockets)

    cell = nbformat.v4.new_code_cell("design.bind(goal=12)", metadata={"tags": ["rows"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), notebook := tmp_path / "work.ipynb")
    alone = design.ship(tmp_path / "alone", data=True, check=False)
    with_cell = design.ship(tmp_path / "with-cell", notebook=notebook, cell="rows", check=False)

    with ExitStack() as servers, closing(browser):
        eventually(lambda: gets_through(first), 40)  # A browser that has just started may drop a hint.
        (file := browser.new_page()).goto(design.export(tmp_path / "out.html", data=True).path.as_uri())
        studio_page.host.attach(app := design.widget())
        (host := browser.new_page()).goto(studio_page.host.url)
        widget = host.frame_locator("iframe").first.frame_locator("iframe")
        for page in (file.frame_locator("iframe"), widget):
            expect(page.locator("b")).to_have_text("12")
            for script in (FRAMES_AND_HINTS, SCRIPTED_PAGE):
                run(page, script, sealed, "sealed.test")
        served = [widget]
        for folder, base_url in ((alone, "/"), (with_cell, "/sales/")):
            (viewer := browser.new_page()).goto(serve(folder, base_url, servers), timeout=90_000, wait_until="commit")
            served.append(viewer.frame_locator("iframe").first.frame_locator("iframe"))
        for page in served:
            expect(page.locator("b")).to_have_text("12", timeout=90_000)
            run(page, OWN_PAGE, sealed, "sealed.test")
            expect(page.locator("b")).to_have_text("left")

        # The last script, started later in an ordinary frame, shows that there was time to get through.
        eventually(lambda: gets_through(ordinary))
        expect(file.frame_locator("iframe").locator("b")).to_have_text("12")
        assert select.select(sealed, [], [], 0)[0] == []
    app.close()
    assert [name for name, to in mapped.items() if f'"host":"http://{to}"' in log.read_text()] == ["ordinary.test"]
