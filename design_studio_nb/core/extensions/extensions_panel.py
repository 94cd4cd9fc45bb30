"""The panels that extensions add to an open Studio."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from ...errors import NotFoundError, StudioError
from ..design import BaseDesign
from ..operations.declaration import LEVELS, WIDGET, operation
from ..session.events import Event
from ..session.part import SessionPart
from .extensions import AddedPanel, extensions


@dataclass(frozen=True)
class PanelsAdded(Event):
    """Each panel's title, with a hash of its module."""

    panels: dict[str, str]
    kind: Literal["panels"] = "panels"


class ExtensionsPanel(SessionPart):
    events = (PanelsAdded,)

    _sent = False

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(extensions.changed, lambda _: self.send_state())

    def send_state(self) -> None:
        panels = self._offered() if self.session.may("panel_module") else {}
        if panels or self._sent:
            self._sent = True
            hashes = {title: hashlib.sha256(panel.module.encode()).hexdigest() for title, panel in panels.items()}
            self.session.send(PanelsAdded(hashes))

    @operation("panel_module", "view", via=WIDGET)
    def module(self, title: str) -> str:
        """The code of an extension's panel."""
        return self._find(title).module

    @operation("panel_call", "view", via=WIDGET, slow=True)
    def call(self, title: str, name: str, arguments: dict[str, JsonValue]) -> Any:
        """Run a function of an extension's panel, if this viewer has the access that the panel asks for."""
        self._find(title)
        try:
            result = extensions.call(title, name, self.session.scope.design, arguments)
            return to_jsonable_python(result, inf_nan_mode="null")
        except StudioError:
            raise
        except (Exception, SystemExit) as error:
            raise StudioError(f"{name}() raised {type(error).__name__}: {error}") from error

    def _offered(self) -> dict[str, AddedPanel]:
        level = LEVELS.index(self.session.scope.access)
        return {title: panel for title, panel in extensions.panels.items() if LEVELS.index(panel.access) <= level}

    def _find(self, title: str) -> AddedPanel:
        if (panel := self._offered().get(title)) is None:
            raise NotFoundError(f"No panel {title[:60]!r} is offered here. It may have been removed.")
        return panel
