"""The base of everything that adds state, events or operations to an open Studio."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, ClassVar

from ..design import BaseDesign
from .events import Event

if TYPE_CHECKING:
    from .session import Session


class SessionPart:
    """A session makes one of each part that the top-level `session_parts.py` lists."""

    events: ClassVar[tuple[type[Event], ...]] = ()
    """What it sends. The TypeScript types are generated from these."""

    def __init__(self, session: "Session") -> None:
        self.session = session

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        """A design was opened. Follow it with `session.listen`. Put whatever else must end with it on the stack."""

    def shown(self) -> None:
        """The design, page or revision that is shown has changed."""

    def viewed(self, viewed: bool) -> None:
        """Whether any view is on a screen has changed. None is once the Studio is closed."""

    def send_state(self) -> None:
        """Send what a view that has just appeared needs to know."""
