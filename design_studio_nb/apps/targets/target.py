"""The one interface behind the App panel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from ...errors import UnavailableError
from ..node import Node
from ..screen import Screen

Verb = Literal[
    "tap", "type", "swipe", "scroll", "back", "restart", "resize", "start", "stop", "reload", "logs", "install"
]


class ConnectionLostError(UnavailableError):
    """The server or the session is gone, so opening the target again may help."""


class NoAnswerError(ConnectionLostError):
    """The server let a call time out. Trying again at once would only double the wait."""


@dataclass(frozen=True, repr=False)
class Action:
    """`amount` is a swipe's or a scroll's distance, or a window's size. `text` may be a password: never show it."""

    verb: Verb
    node: Node | None = None
    point: tuple[int, int] = (0, 0)
    amount: tuple[int, int] = (0, 0)
    text: str = ""
    around: Sequence[Node] = ()
    """The ancestors of `node`, from its parent up."""


class Target(ABC):
    """Calls come one at a time, except `close`, which may come at any moment."""

    title: ClassVar[str]
    server_name: ClassVar[str]
    verbs: ClassVar[tuple[Verb, ...]] = ()

    @abstractmethod
    def open(self, launch: bool) -> None:
        """Connect, or connect again. Only with `launch` may that change what the device shows."""

    @abstractmethod
    def read(self) -> Screen:
        """The frame and the tree, which are read together so that they agree."""

    def act(self, action: Action) -> str:
        """Carry out one of `verbs`, such as a tap or a reload. Only `logs` has something to return."""
        raise NotImplementedError

    def take_over(self, old: "Target") -> None:  # noqa: B027
        """Keep what an earlier connection to the same app has started. That one is closed next."""

    @abstractmethod
    def ping(self) -> None:
        """Keep the connection from expiring."""

    @abstractmethod
    def close(self) -> None:
        """End the connection and whatever it started. It never fails."""
