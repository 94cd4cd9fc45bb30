"""Reading and driving the connected app."""

import threading
import time
from typing import Any

from .. import settings
from ..core.design import BaseDesign
from ..errors import ConflictError, InvalidInputError, NotFoundError, UnavailableError
from .connection import AppConnection
from .node import Node
from .screen import Screen
from .targets.connections import AndroidConnection, Connection
from .targets.gradle import built_apk, gradle
from .targets.job import Job
from .targets.target import Action, Verb

KEPT_SCREENS = 4
STALL_SECONDS = 5
SLOW_VERBS = ("reload", "restart", "install")
MAX_WINDOW_SIDE = 7680

Point = tuple[int, int]


class AppControl(AppConnection):
    def __init__(self, design: BaseDesign) -> None:
        super().__init__(design)
        self.latest: Screen | None = None
        """The screen as it was last read."""
        self._recent: dict[str, Screen] = {}
        self._build: Job | None = None
        self._built_app: tuple[str, ...] | None = None
        self._reading = threading.Lock()
        self._read_started: float | None = None

    @property
    def verbs(self) -> tuple[Verb, ...]:
        """What the connected target can do."""
        return self._held[1].target.verbs if self._held else ()

    @property
    def job(self) -> Job | None:
        """The running Compose app, or the latest build."""
        started: Job | None = getattr(self._held[1].target, "job", None) if self._held else None
        return started or self._build

    @property
    def doing(self) -> Verb | None:
        """The slow action that is under way, such as a reload."""
        verb = held[1].doing if (held := self._held) else None
        return verb if verb in SLOW_VERBS else None

    @property
    def stall(self) -> str | None:
        """Says so while a reading of the screen is overdue, long before it times out."""
        held, started = self._held, self._read_started
        if not held or started is None or time.monotonic() - started < STALL_SECONDS:
            return None
        if self.doing or not (self.latest or held[1].up):  # These are expected to take long.
            return None
        return (
            f"{held[1].target.server_name} has not answered for over {STALL_SECONDS} s, so the screen is not live. "
            "Check that it and the app still respond."
        )

    def disconnect(self) -> None:
        super().disconnect()
        self.latest, self._recent = None, {}

    def screen(self) -> Screen:
        """Read the screen now. Its `intruder` is set if another app is in front."""
        with self._reading:
            self._read_started = time.monotonic()
            try:
                screen = self._link().read()
            finally:
                self._read_started = None
            self._recent.pop(screen.id, None)
            self._recent = dict([*self._recent.items(), (screen.id, screen)][-KEPT_SCREENS:])
            self.latest = screen
        return screen

    def recall(self, screen_id: str) -> Screen:
        """A screen that was read a moment ago, which is what the person saw when they pointed."""
        if (screen := self._recent.get(screen_id)) is None:
            raise ConflictError("The screen has changed since. Point at the element again.")
        return screen

    def own_screen(self, screen: Screen | None = None) -> Screen:
        """Like `screen`, but another app's is refused."""
        if (screen := screen or self.screen()).intruder:
            raise UnavailableError(screen.warning)
        return screen

    def element_at(self, x: float, y: float) -> Node:
        """The innermost element at a point in the app's pixels."""
        return self.own_screen().element_at(x, y)

    def elements(self, query: str = "") -> list[Node]:
        """The elements whose class, text, description or id holds the query."""
        return self.own_screen().search(query)

    def element(self, name: str) -> Node:
        """The one element with exactly this tag, id, text or description."""
        screen = self.own_screen()
        found = [node for node in screen.nodes if name and name in (node.tag, node.id, node.own_text, node.description)]
        if not found:
            raise NotFoundError(f"Nothing on {screen.name} is called {name!r}. `elements()` lists what is there.")
        if len(found) > 1:
            raise InvalidInputError(f"{name!r} matches {len(found)} elements ({found[:5]}). Use `element_at`.")
        return found[0]

    def tap(self, where: Node | str | Point | int, y: int | None = None) -> None:
        """Tap or click an element, the element of a name, or a point."""
        if isinstance(where, int | float):
            if y is None:
                raise InvalidInputError("A point needs both x and y.")
            where = (where, y)
        self._act("tap", where)

    def type(self, text: str, into: Node | str | Point | None = None) -> None:
        """Type into an element. On Android, None is the field that has the focus."""
        self._act("type", into, text=text)

    def swipe(self, start: Point, end: Point) -> None:
        """Drag a finger across an Android screen."""
        self._act("swipe", start, (round(end[0] - start[0]), round(end[1] - start[1])))

    def scroll(self, where: Node | str | Point, down: int, across: int = 0) -> None:
        """Scroll what holds an element or a point, by pixels. On Android that is a swipe."""
        if "scroll" in self._link().target.verbs:
            self._act("scroll", where, (across, down))
            return
        screen, _, (x, y) = self._aim(where)
        self.swipe((x, y), (min(max(x - across, 1), screen.size[0] - 1), min(max(y - down, 1), screen.size[1] - 1)))

    def back(self) -> None:
        """Press Android's Back."""
        self._act("back")

    def restart(self) -> None:
        """End the app and start it again. Its data stays."""
        self._act("restart")

    def start(self) -> None:
        """Run a Compose app, and return at once. `job` has its log."""
        self._act("start")

    def stop(self) -> None:
        """End the Compose app that `start` ran."""
        self._act("stop")

    def reload(self) -> None:
        """Recompile a Compose app and swap the changes in."""
        self._act("reload")

    def resize(self, width: int, height: int) -> None:
        """Resize a Compose app's window."""
        if not (0 < width <= MAX_WINDOW_SIDE and 0 < height <= MAX_WINDOW_SIDE):
            raise InvalidInputError(f"A window's sides are 1 to {MAX_WINDOW_SIDE} px. Choose such a size.")
        self._act("resize", amount=(width, height))

    def logs(self) -> str:
        """The last lines that a Compose app logged."""
        return self._act("logs")

    def build(self, timeout: float | None = None, **fields: Any) -> Job:
        """Run the saved Gradle task, install the APK and restart the Android app. It returns at once.

        `fields` change the Android connection. The one in use stays until the build has succeeded.
        """
        connection = self._proposed("android", fields)
        assert isinstance(connection, AndroidConnection)
        if self.saved.active not in (None, "android") or not connection.package:
            raise UnavailableError("Building needs an Android connection with a package. Save one first.")

        def install(job: Job) -> None:
            apk = built_apk(connection.project, connection.apk)
            job.say(f"Installing {apk}\n")
            if self.saved.current != connection:  # An app that is not installed yet cannot be connected to.
                self._open("android", connection, launch=False)
            self._act("install", text=str(apk))
            self.restart()

        with self._holding:
            if self._build and self._build.status == "running":
                raise ConflictError("A build is already running. Wait for it, or cancel it.")
            command = gradle(connection.project, connection.task, connection.jdk, connection.sdk)
            self._built_app = connection.app
            self._build = job = Job(command, timeout or settings.load().build_timeout, install)
        return job

    def _switched_to(self, connection: Connection) -> None:
        self.latest, self._recent = None, {}
        if self._build and self._built_app != connection.app:
            self._build.cancel()  # It would connect to its own app again to install it.
            self._build = None

    def _aim(self, where: Node | str | Point) -> tuple[Screen, Node | None, Point]:
        """Always on a fresh screen, so that nothing lands on what has taken an element's place."""
        if isinstance(where, str):
            where = self.element(where)
        screen = self.screen()
        if isinstance(where, Node):
            if (node := screen.find(where)) is None or not node.area:
                raise ConflictError(f"{where!r} is no longer on the screen. Select it again.")
            return screen, node, node.centre
        x, y = map(round, where)
        if not (0 <= x < screen.size[0] and 0 <= y < screen.size[1]):
            raise InvalidInputError(f"{x}, {y} is off the screen. Choose a point within {screen.size}.")
        try:
            return screen, screen.element_at(x, y), (x, y)
        except NotFoundError:  # A system bar has no element, and can be tapped all the same.
            return screen, None, (x, y)

    def _act(self, verb: Verb, where: Node | str | Point | None = None, amount: Point = (0, 0), text: str = "") -> str:
        link, node, point = self._link(), None, (0, 0)
        around: list[Node] = []
        if where is not None and verb in link.target.verbs:
            screen, node, point = self._aim(where)
            ability = {"tap": "clickable", "type": "editable", "scroll": "scrollable"}.get(verb, "enabled")
            if node:
                node = next((other for other in (node, *screen.ancestors(node)) if getattr(other, ability)), node)
                around = list(screen.ancestors(node))
        return link.act(Action(verb, node, point, amount, text, around))
