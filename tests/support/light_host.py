"""A page that hosts the real widget, bundle and preview routes without JupyterLab.

It starts in a fraction of the time and keeps the widget in the test's process. What depends on Jupyter itself is
tested in a real one.
"""

import asyncio
import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from playwright.sync_api import expect
from tornado import httpserver, netutil, web, websocket

from design_studio_nb import Studio
from design_studio_nb.core.preview.grants import REGISTRY_VARIABLE
from design_studio_nb.server import add_routes
from tests.support.browser import SAVES_SCREENSHOTS, StudioPage

_PAGE = """<!doctype html><html lang="en"><title>Host</title>
<script id="jupyter-config-data" type="application/json">{"baseUrl": "/", "designStudioRoutes": true}</script>
<style>
body { margin: 0; --jp-ui-font-family: Inter, system-ui; background: var(--jp-layout-color1) }
body[data-jp-theme-light=false] { --jp-layout-color1: #212121; --jp-ui-font-color0: #fff; --jp-brand-color1: #2196f3 }
</style>
<body data-jp-theme-light="true"><div id="view"></div>
<script type="module">
import make from "/widget.js";
const socket = new WebSocket(`ws://${location.host}/comm`);
window.sent = [];
const [state, changed, listeners] = [{}, {}, new EventTarget()];
function update(values) {
  const names = Object.keys(values).filter((name) => JSON.stringify(state[name]) != JSON.stringify(values[name]));
  Object.assign(state, values);
  for (const name of names) listeners.dispatchEvent(new CustomEvent(`change:${name}`));
}
let unechoed = 0;
socket.onmessage = ({data}) => {
  const {method, state, content} = JSON.parse(data);
  if (method == "custom") listeners.dispatchEvent(new CustomEvent("msg:custom", {detail: content}));
  else if (method == "update" || !(unechoed = Math.max(0, unechoed - 1))) update(state);
};
window.model = {
  widget_manager: {kernel: window.connection},
  send(content) {
    sent.push(...(content.calls ?? [content]).filter(({id}) => id));
    socket.send(JSON.stringify({method: "custom", content}));
  },
  get: (name) => state[name],
  set(name, value) { changed[name] = value; update({[name]: value}) },
  save_changes() {
    unechoed++;
    socket.send(JSON.stringify({method: "update", state: changed}));
    for (const name in changed) delete changed[name];
  },
  on(name, listener) { listeners.addEventListener(name, ({detail}) => listener(detail, [])) },
  off() {},
};
socket.onopen = async () => {
  await new Promise((synced) => socket.addEventListener("message", synced, {once: true}));
  const widget = await make();
  await widget.initialize({model});
  widget.render({model, el: view});
};
</script>"""


class LightHost:
    def __init__(self):
        self.widget = None
        self.kernel = ThreadPoolExecutor(1)
        """Handles messages one at a time, as a kernel's main thread does."""
        self._sockets = set()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._listen(), self._loop).result()

    def attach(self, widget):
        self.widget = widget
        widget._send = lambda message, buffers=None: self._loop.call_soon_threadsafe(self._send, json.dumps(message))

    def close(self):
        self._loop.call_soon_threadsafe(self._server.stop)
        self.kernel.shutdown()

    def _send(self, text):
        for socket in self._sockets:
            if socket.ws_connection and not socket.ws_connection.is_closing():
                socket.write_message(text).add_done_callback(lambda sent: sent.exception())

    async def _listen(self):
        host = self

        class Page(web.RequestHandler):
            def get(self, name):
                self.set_header("Content-Type", "text/javascript" if name else "text/html")
                self.finish(host.widget._esm if name else _PAGE)

        class Comm(websocket.WebSocketHandler):
            def open(self):
                self.set_nodelay(True)
                host._sockets.add(self)
                names = [name for name in host.widget.keys if not name.startswith("_")]
                self.write_message({"method": "update", "state": host.widget.get_state(names)})

            def on_message(self, text):
                host.kernel.submit(host.widget._handle_msg, {"content": {"data": json.loads(text)}, "buffers": []})

            def on_close(self):
                host._sockets.discard(self)

        application = web.Application([(r"/(widget\.js|)", Page), ("/comm", Comm)], log_function=lambda _: None)
        add_routes(application, "/")
        self.registry = os.environ.pop(REGISTRY_VARIABLE)
        [socket] = netutil.bind_sockets(0, "127.0.0.1")
        self.url = f"http://127.0.0.1:{socket.getsockname()[1]}/"
        self._server = httpserver.HTTPServer(application)
        self._server.add_socket(socket)


class LightPage(StudioPage):
    """`studio` is the Python widget itself."""

    def __init__(self, page, host):
        super().__init__(page)
        self.host = host
        self.studio = None
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))

    def display(self, widget):
        self.studio = widget
        self.host.attach(widget)
        self.page.goto(self.host.url)
        return self

    def show(self, design, **options):
        """Open a Studio on a design and wait for its page."""
        self.display(Studio(design, **options))
        self.eventually(
            lambda: (
                self.in_preview("document.readyState") == "complete"
                and self.in_preview("location.href") != "about:blank"
            )
        )
        expect(self.preview.locator("body")).to_be_attached()
        return self

    @contextmanager
    def cell_running(self):
        """Keep the kernel from taking messages until the block ends."""
        self.host.kernel.submit((ended := threading.Event()).wait)
        try:
            yield
        finally:
            ended.set()

    def set_theme(self, dark):
        self.page.evaluate("light => document.body.dataset.jpThemeLight = light", not dark)

    def looks(self, name):
        """Returns axe-core's faults in dark and light. With SCREENSHOTS set, it saves both, narrow and wide."""
        faults = []
        for theme, rules in (("dark", ["color-contrast", "link-in-text-block"]), ("light", None)):
            self.set_theme(theme == "dark")
            for width in (760, 1400) if SAVES_SCREENSHOTS else (1400,):
                self.page.set_viewport_size({"width": width, "height": 920})
                self.screenshot(f"{name}-{theme}-{width}")
            faults += self.accessibility_faults(rules)  # A theme changes only colours, so other rules run once.
        return faults

    def close(self):
        self.page.context.close()
        if self.studio:
            self.studio.close()
