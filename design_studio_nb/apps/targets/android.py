"""An Android app, through an Appium server with the UiAutomator2 driver."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from appium.options.android import UiAutomator2Options
from appium.webdriver.client_config import AppiumClientConfig
from appium.webdriver.webdriver import WebDriver
from selenium.common.exceptions import InvalidSessionIdException, WebDriverException
from selenium.webdriver.common.proxy import Proxy, ProxyType
from urllib3.exceptions import HTTPError, ReadTimeoutError

from ... import settings
from ...disk import replace_file
from ...errors import StudioError, UnavailableError
from ..screen import Screen, open_picture
from .android_tree import Hierarchy
from .connections import AndroidConnection
from .target import Action, ConnectionLostError, NoAnswerError, Target

CALL_SECONDS = 30
START_SECONDS = 180
QUIT_SECONDS = 5
IDLE_SECONDS = 120
SWIPE_MS = 300

_DEAD = ("instrumentation process is not running", "socket hang up", "econnrefused", "device offline")
_NO_DEVICE = "Appium found no device. Start an emulator or plug in a phone, and check that `adb devices` lists it."
_ADVICE = {
    "could not find a connected android device": _NO_DEVICE,
    "not in the list of connected devices": _NO_DEVICE,
    "could not find a driver": "Appium has no Android driver. Run `appium driver install uiautomator2`.",
    "android_home": "Appium cannot find the Android SDK. Start it with ANDROID_HOME set.",
    "could not find package": "The app is not on the device. Check the package, or use Build and install.",
    "cannot start the": "The app did not start. Check the package and activity, or use Build and install.",
    "'secure' flag": "This screen forbids screenshots. Turn FLAG_SECURE off in the debug build.",
    "resource could not be found": "Nothing answers at that path. Appium 2 and 3 need no /wd/hub in the address.",
}


class _Joined(WebDriver):
    """A driver for a session that exists already."""

    def start_session(self, capabilities: Any, browser_profile: str | None = None) -> None:
        pass


class AndroidTarget(Target):
    """A device takes one session, and a second would end the first. So processes share it through a private file."""

    title = "Android"
    server_name = "Appium"
    verbs = ("tap", "type", "swipe", "back", "restart", "install")

    def __init__(self, connection: AndroidConnection) -> None:
        self._connection = connection
        self._driver: WebDriver | None = None
        self._own_session: str | None = None
        self._display: list[int] | None = None
        name = hashlib.sha256(f"{connection.server} {connection.device}".encode()).hexdigest()[:24]
        self._shared = settings.home() / "apps" / f"{name}.json"
        local = urlsplit(connection.server).hostname in ("localhost", "127.0.0.1", "::1")
        self._config = AppiumClientConfig(
            connection.server,
            timeout=CALL_SECONDS,
            proxy=Proxy(raw={"proxyType": ProxyType.DIRECT if local else ProxyType.SYSTEM}),
            init_args_for_pool_manager={"init_args_for_pool_manager": {"retries": False}},
        )

    def open(self, launch: bool) -> None:
        if launch or not self._join():
            self._start(launch)

    def read(self) -> Screen:
        with self._calling() as driver:
            tree = before = Hierarchy(driver.page_source)
            picture = open_picture(driver.get_screenshot_as_png())
            # A password field that moved meanwhile is masked in both places.
            if before.passwords or before.turned_from(picture):
                tree = Hierarchy(driver.page_source)
            if tree.turned_from(picture):
                raise UnavailableError("The device is rotating. Try again once it has settled.")
            moved = [] if before.turned_from(picture) else before.passwords
            screen = tree.screen(picture, "", self._connection.package, self._display, moved)
            if screen.marker:
                return screen
            return tree.screen(picture, driver.current_activity or "", self._connection.package, self._display, moved)

    def act(self, action: Action) -> str:
        (x, y), package = action.point, self._connection.package
        slow = action.verb in ("install", "restart")
        with self._calling(START_SECONDS if slow else None, secret=action.text * (action.verb == "type")) as driver:
            if action.verb == "tap" or (action.verb == "type" and action.node):
                driver.tap([(x, y)])
            if action.verb == "type":
                driver.execute_script("mobile: type", {"text": action.text})
            elif action.verb == "swipe":
                driver.swipe(x, y, x + action.amount[0], y + action.amount[1], SWIPE_MS)
            elif action.verb == "back":
                driver.back()
            elif action.verb == "install":
                driver.install_app(action.text, replace=True, allowTestPackages=True)
            elif action.verb == "restart":
                driver.terminate_app(package)
                driver.activate_app(package)
        return ""

    def ping(self) -> None:
        with self._calling() as driver:
            driver.get_settings()

    def close(self) -> None:
        with suppress(StudioError), self._calling(QUIT_SECONDS) as driver:
            self._driver = None
            if driver.session_id == self._own_session:
                driver.quit()

    def _join(self) -> bool:
        try:
            shared = json.loads(self._shared.read_bytes())
            session, self._display = shared["session"], shared["display"]
        except (OSError, ValueError, KeyError, TypeError):
            return False
        self._driver = _Joined(self._connection.server, options=UiAutomator2Options(), client_config=self._config)
        self._driver.session_id = session
        try:
            self.ping()
        except UnavailableError:
            return False
        return True

    def _start(self, launch: bool) -> None:
        connection = self._connection
        wanted = {
            "noReset": True,
            "newCommandTimeout": IDLE_SECONDS,
            "settings[disableIdLocatorAutocompletion]": True,
            "udid": connection.device,
            "appPackage": launch and connection.package,
            "appActivity": launch and connection.activity,
            "appWaitActivity": launch and "*",
        }
        options = UiAutomator2Options().load_capabilities({name: value for name, value in wanted.items() if value})
        with self._explaining(START_SECONDS, ""):
            driver = self._driver = WebDriver(connection.server, options=options, client_config=self._config)
        self._own_session = driver.session_id
        sides = str(driver.capabilities.get("deviceScreenSize")).split("x")
        self._display = [int(side) for side in sides] if all(s.isdecimal() and int(s) for s in sides) else None
        replace_file(self._shared, json.dumps({"session": driver.session_id, "display": self._display}).encode())

    @contextmanager
    def _calling(self, seconds: int | None = None, secret: str = "") -> Iterator[WebDriver]:
        if (driver := self._driver) is None:
            raise ConnectionLostError("The app is not connected. Connect again.")
        with self._explaining(seconds or CALL_SECONDS, secret):
            yield driver

    @contextmanager
    def _explaining(self, seconds: int, secret: str) -> Iterator[None]:
        server = self._connection.server
        self._config.timeout = seconds
        try:
            yield
        except ReadTimeoutError:
            raise NoAnswerError(
                f"Appium gave no answer in {seconds} s. Check the device and its cable, or restart Appium."
            ) from None
        except (HTTPError, OSError):
            raise ConnectionLostError(
                f"No Appium server answers at {server}. Start one with `appium`, or correct the address."
            ) from None
        except (WebDriverException, KeyError, TypeError, AttributeError, ValueError) as error:
            if not isinstance(error, WebDriverException):
                raise UnavailableError(f"{server} does not answer as Appium does. Check the address.") from error
            said = error.msg or ""
            if isinstance(error, InvalidSessionIdException) or any(sign in said.lower() for sign in _DEAD):
                raise ConnectionLostError(
                    "The Appium session expired. A new one starts by itself: try again."
                ) from None
            advice = next((text for sign, text in _ADVICE.items() if sign in said.lower()), "See Appium's log.")
            said = said.replace(secret, "…") if secret else said
            raise UnavailableError(f"{advice} Appium said: {said.partition('; For documentation')[0][:400]}") from None
