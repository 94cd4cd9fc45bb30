"""One warm browser for the whole process. It lives on a thread of its own and stops when it is idle."""

import asyncio
import atexit
import os
import shutil
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Browser, Error, Playwright, async_playwright

from ... import settings
from ...cancellation import cancellable
from ...errors import UnavailableError
from .tab import Tab

T = TypeVar("T")

TABS = 3
START_SECONDS = 60
CLOSE_SECONDS = 5
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "msedge")
_PLACES = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)
# Chromium would build its address bar's pop-ups for every context, which costs more than loading a page. This switch
# replaces Playwright's own, so it also repeats the features whose absence Playwright relies on.
WITHOUT_UNUSED_FEATURES = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,HttpsUpgrades,LensOverlay,MediaRouter,OptimizationHints,AimEnabled,"
    "NetworkTimeServiceQuerying,PreconnectToSearch"
)
# Every load has a new opaque origin, and site isolation would start a process for each. A tab holds one design only.
_ARGUMENTS = ("--disable-quic", "--dns-prefetch-disable", "--disable-gpu", "--disable-site-isolation-trials")
_ADVICE = "Install Chrome, Edge or Chromium, run `playwright install chromium`, or set DESIGN_STUDIO_BROWSER."


def find_browser(named: str | None) -> str | None:
    """The program to start. None leaves the choice to Playwright, which has its own if one was installed."""
    if not named:
        return next(filter(None, map(shutil.which, (*_COMMANDS, *map(os.path.expandvars, _PLACES)))), None)
    if found := shutil.which(Path(named).expanduser()):
        return str(found)
    raise UnavailableError(f"The browser {named!r} was not found. {_ADVICE}")


class Headless:
    def __init__(self) -> None:
        self._loop = asyncio.ProactorEventLoop() if os.name == "nt" else asyncio.new_event_loop()  # type: ignore[attr-defined]
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self._program: str | None = None
        self._spare: list[Tab] = []
        self._starting = asyncio.Lock()
        self._room = asyncio.Semaphore(TABS)
        self._users = 0
        self._chores: set[asyncio.Task[None]] = set()
        self._idle: asyncio.TimerHandle | None = None
        threading.Thread(target=self._loop.run_forever, name="design-studio-browser", daemon=True).start()
        atexit.register(self.stop)

    @property
    def running(self) -> bool:
        return self._driver is not None

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for work on the browser's thread. An interrupt cancels the work and leaves the browser running."""
        future = asyncio.run_coroutine_threadsafe(cancellable(work), self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def stop(self) -> None:
        """End the browser, unless it is in use. The next capture starts it again."""
        self.run(self._stop_if_unused())

    @asynccontextmanager
    async def tab(self, subject: str, reuse: bool = True, more_seconds: int = 0) -> AsyncIterator[Tab]:
        """Lend a tab for a bounded time. One that failed, or that may hold cookies, is never lent again."""
        chosen, tab = settings.load(), None
        seconds = chosen.capture_timeout + more_seconds
        self._users += 1
        try:
            async with self._room:
                browser = await asyncio.shield(self._started(find_browser(chosen.browser)))
                async with asyncio.timeout(seconds):
                    tab = self._spare.pop() if reuse and self._spare else await Tab.create(browser)
                    yield tab
                    await tab.run_scripts(False)
                if reuse and browser is self._browser:
                    self._spare.append(tab)
                    tab = None
        except TimeoutError:
            raise UnavailableError(
                f"{subject} did not finish rendering in {seconds:g} s. "
                "Look for a script that never ends, or raise capture_timeout."
            ) from None
        except Error as error:
            raise UnavailableError(f"The browser could not render {subject}: {_reason(error)}. Try again.") from None
        finally:
            # Nothing is awaited here, where a cancellation would cut the count short.
            if tab:
                self._in_background(_discard(tab))
            self._users -= 1
            if self._idle:
                self._idle.cancel()
            self._idle = self._loop.call_later(chosen.browser_idle, lambda: self._in_background(self._stop_if_unused()))

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._chores.add(task := self._loop.create_task(work))
        task.add_done_callback(self._chores.discard)

    async def _started(self, program: str | None) -> Browser:
        async with self._starting:
            if self._browser and self._browser.is_connected() and program == self._program:
                return self._browser
            await self._close()
            self._driver, self._program = await async_playwright().start(), program
            # Chromium's own sandbox cannot start as root or in most containers.
            for sandboxed in (False,) if hasattr(os, "geteuid") and os.geteuid() == 0 else (True, False):
                try:
                    self._browser = await self._driver.chromium.launch(
                        executable_path=program,
                        chromium_sandbox=sandboxed,
                        handle_sigint=False,
                        timeout=START_SECONDS * 1000,
                        args=(*_ARGUMENTS, WITHOUT_UNUSED_FEATURES),
                    )
                    return self._browser
                except Error as error:
                    reason = _reason(error)
            await self._close()
            raise UnavailableError(f"No browser could be started ({reason}). {_ADVICE}")

    async def _stop_if_unused(self) -> None:
        async with self._starting:
            if not self._users:
                await self._close()

    async def _close(self) -> None:
        browser, driver, self._browser, self._spare = self._browser, self._driver, None, []
        if browser:
            with suppress(Error, TimeoutError):  # The driver kills a browser that will not close.
                await asyncio.wait_for(browser.close(), CLOSE_SECONDS)
        if driver:
            await driver.stop()
        self._driver = None


async def _discard(tab: Tab) -> None:
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(tab.page.context.close(), CLOSE_SECONDS)


def _reason(error: Error) -> str:
    return error.message.partition("\n")[0].split(": ", 1)[-1][:200]


_made: dict[int, Headless] = {}
_making = threading.Lock()


def headless() -> Headless:
    """This process's browser. A forked child has no thread behind its parent's, so it gets its own."""
    with _making:
        if os.getpid() not in _made:
            for inherited in _made.values():
                atexit.unregister(inherited.stop)
            _made[os.getpid()] = Headless()
        return _made[os.getpid()]
