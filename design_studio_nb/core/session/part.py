"""The base of everything that adds state, events or operations to an open Studio."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from ..operations.table import Operations, Scope

if TYPE_CHECKING:
    from ...design import Design
    from .session import Session


class SessionPart(Operations):
    """Each session makes one of every direct subclass in this package, so a new feature edits no shared list."""

    def __init__(self, session: "Session") -> None:
        self.session = session

    @classmethod
    def of(cls, scope: Scope) -> Self:
        assert scope.session is not None
        return scope.session.part(cls)

    def opened(self, design: "Design", until_closed: ExitStack) -> None:
        """A design was opened. Follow it with `session.listen`. Put whatever else must end with it on the stack."""

    def shown(self) -> None:
        """The design, page or revision that is shown has changed."""

    def send_state(self) -> None:
        """Send what a view that has just appeared needs to know."""
