"""The session behind `design.widget()`, whose viewer may load one design, query its data and use its controls."""

from collections.abc import Callable
from typing import Any

from ..core.session.events import Event
from ..core.session.session import Session
from ..core.workspace import BaseWorkspace
from ..errors import AccessError
from ..session_parts import SESSION_PARTS

OPERATIONS = frozenset(
    [
        "hello",
        "load_ahead",
        "load_page",
        "load_file",
        "note_inputs",
        "page_data",
        "page_queries",
        "renew_grant",
        "show_page",
    ]
)
EVENTS = frozenset(["view", "files", "rebound", "failed"])


class EmbeddedSession(Session):
    def __init__(self, workspace: BaseWorkspace, send: Callable[[Event], None]) -> None:
        super().__init__(
            workspace, "view", lambda event: send(event) if vars(event)["kind"] in EVENTS else None, SESSION_PARTS
        )
        self._allowed = [name for name in self._allowed if name in OPERATIONS]

    def call(self, name: object, arguments: object) -> Any:
        if not self.may(str(name)):
            raise AccessError("This widget only shows its design. Open a Studio to do more.")
        return super().call(name, arguments)
