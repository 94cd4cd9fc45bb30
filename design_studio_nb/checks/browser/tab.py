"""One tab: serves a design into it under the preview's policy, and waits until the page has settled."""

import asyncio
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import quote, urljoin

from playwright.async_api import Browser, CDPSession, Error, Page, Request, Route

from ...core.preview.policy import CDNS, SANDBOX, content_policy
from ...data.stand_in_files import FOLDER, respond_with_data
from ...errors import InvalidInputError, UnavailableError
from ...resources import bundle
from .scene import OWN, LiveScene, Scene, origin_of, own_path

SETTLE_SECONDS = 5
MAX_REDIRECTS = 10
_FROM_CDNS = ("script", "stylesheet", "font")


class Tab:
    """`missing` holds the design's paths that the page asked for in vain."""

    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self.page = page
        self.devtools = devtools
        self.missing: set[str] = set()
        self.settled = False
        self.uses_data = False
        self.tried_to_leave = False
        self._scene: Scene | LiveScene | None = None
        self._entering = False
        self._refused: str | None = None
        self._unservable: str | None = None
        self._pending: set[Request] = set()
        self._quiet = asyncio.Event()

    @classmethod
    async def create(cls, browser: Browser) -> "Tab":
        context = await browser.new_context(service_workers="block", accept_downloads=False)
        context.set_default_timeout(0)  # Whoever lends the tab bounds the whole visit.
        await context.add_init_script(bundle("probe.js"))
        page = await context.new_page()
        tab = cls(page, await context.new_cdp_session(page))
        await context.route("**/*", tab._route)
        page.on("request", tab._began)
        page.on("requestfinished", tab._ended)
        page.on("requestfailed", tab._ended)
        return tab

    async def show(self, scene: Scene | LiveScene, whole: bool = False) -> None:
        """Load a page. With `whole`, also what it loads only once it is scrolled."""
        self._scene, self._entering, self._refused, self.missing = scene, True, None, set()
        self._unservable, self.uses_data, self.tried_to_leave = None, False, False
        self._pending.clear()
        await self.run_scripts(True)
        width, height = scene.size
        if self.page.viewport_size != {"width": width, "height": height}:
            await self.page.set_viewport_size({"width": width, "height": height})
        if isinstance(scene, Scene):
            address = OWN + quote(scene.path)
            if self.page.url.startswith(f"{address}#"):  # That would only move within the old document.
                address += f"?{secrets.token_hex(4)}"
            await self.page.goto(address, wait_until="commit")
        else:
            await self._enter(scene)
        await self.wait(whole)

    async def wait(self, whole: bool = False) -> None:
        """Wait until the page has settled, or has had its time."""
        scene = self._scene
        self.settled = await self._settle(whole)
        # Real rows can take longer than a page may. Each query has a time limit of its own.
        while not self.settled and isinstance(scene, Scene) and scene.sealed and self._pending:
            self.settled = await self._settle(whole)
        if self._unservable:
            raise InvalidInputError(self._unservable)

    async def run_scripts(self, running: bool) -> None:
        """A page that is left in a spare tab must not burn time, or start a loop that the next visit would meet."""
        await self.devtools.send("Emulation.setScriptExecutionDisabled", {"value": not running})

    async def probe(self, name: str, *arguments: Any) -> Any:
        """Call a function of js/src/probe. The page shares its realm, so what comes back is only ever data."""
        return await self.page.evaluate("([name, args]) => __designProbe[name](...args)", [name, list(arguments)])

    async def _enter(self, scene: LiveScene) -> None:
        try:
            response = await self.page.goto(scene.url, wait_until="domcontentloaded")
        except Error:
            if self._refused is None:
                raise
            response = None
        if response is None or not response.ok:
            reason = f"answered {response.status}" if response else self._refused
            raise UnavailableError(f"{scene.url} {reason}. Start the implementation, and check its address.")

    async def _settle(self, whole: bool) -> bool:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + SETTLE_SECONDS
        while await self.probe("settle", max(0, deadline - loop.time()) * 1000, whole):
            if not self._pending:
                return True
            self._quiet.clear()
            try:
                await asyncio.wait_for(self._quiet.wait(), deadline - loop.time())
            except TimeoutError:
                break
        return False

    def _began(self, request: Request) -> None:
        if request.resource_type not in ("eventsource", "media", "document"):
            self._pending.add(request)

    def _ended(self, request: Request) -> None:
        self._pending.discard(request)
        if not self._pending:
            self._quiet.set()

    async def _route(self, route: Route, request: Request) -> None:
        scene, origin = self._scene, origin_of(request.url)
        assert scene is not None
        with suppress(Error):  # The page has gone meanwhile.
            if request.is_navigation_request() and request.frame is self.page.main_frame:
                entering, self._entering = self._entering, False
                if not entering:  # As the preview's wrapper does, keep the page from leaving.
                    self.tried_to_leave = True
                    await route.fulfill(status=204)
                    return
            if isinstance(scene, Scene) and (path := own_path(request.url)) is not None:
                await self._serve(route, scene, path)
            elif isinstance(scene, LiveScene) and origin == origin_of(scene.url):
                await (self._relay(route, scene) if request.is_navigation_request() else route.continue_())
            elif isinstance(scene, Scene) and scene.sealed:
                await route.abort("blockedbyclient")
            elif origin in scene.allowed or (origin in CDNS and request.resource_type in _FROM_CDNS):
                await route.continue_()
            else:
                await route.abort("blockedbyclient")

    async def _serve(self, route: Route, scene: Scene, path: str) -> None:
        navigation, body = route.request.is_navigation_request(), route.request.post_data_buffer or b""
        try:
            response = await asyncio.to_thread(
                respond_with_data, scene.site, path, navigation, body, scene.data, "unmarked"
            )
        except InvalidInputError as error:  # Left unanswered, the request would hold the page until the timeout.
            self._unservable = f"{path} cannot be shown. {error}"
            await route.fulfill(content_type="text/html", body="")
            return
        if response.status == 404 and path != "favicon.ico":
            self.missing.add(path)
        self.uses_data |= path.startswith(FOLDER)
        policy = content_policy(OWN, (), cdns=False) if scene.sealed else content_policy(OWN, scene.allowed)
        headers = {
            "Content-Type": response.content_type,
            "Content-Security-Policy": f"sandbox {SANDBOX}; {policy}",
            "Access-Control-Allow-Origin": "*",
        }
        await route.fulfill(status=response.status, headers=headers, body=response.body)

    async def _relay(self, route: Route, scene: LiveScene) -> None:
        """Fetch a document of the implementation, so that no redirect leaves its origin and the policy is added."""
        origin, address = origin_of(scene.url), route.request.url
        self._refused = "redirects without end"
        for _ in range(MAX_REDIRECTS):
            try:
                response = await route.fetch(url=address, max_redirects=0)
            except Error:
                self._refused = "did not answer"
                break
            if not (300 <= response.status < 400 and "location" in response.headers):
                self._refused = None
                if address != route.request.url:
                    return await route.fulfill(status=302, headers={"Location": address})
                policy = content_policy(f"{origin} ws{origin.removeprefix('http')}", scene.allowed)
                return await route.fulfill(
                    response=response, headers=response.headers | {"content-security-policy": policy}
                )
            if origin_of(address := urljoin(address, response.headers["location"])) != origin:
                self._refused = f"redirects to {origin_of(address)}, which was not entered"
                break
        return await route.abort()
