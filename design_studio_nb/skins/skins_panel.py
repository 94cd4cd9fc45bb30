"""Keeps an open Studio in the user's skin."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal
from weakref import WeakSet

from ..core.operations.table import WIDGET, operation
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..core.session.uploads import Key, Uploads
from .skins import FOLLOW, Skin, skin_changed


@dataclass(frozen=True)
class SkinChanged(Event):
    id: str
    css: str
    kind: Literal["skin"] = "skin"


class SkinsPanel(SessionPart):
    _sent = SkinChanged(FOLLOW, "")

    def send_state(self) -> None:
        _greeted.add(self)
        skin = self.session.workspace.skins.current
        if (skin.id, self._sent.id) != (FOLLOW, FOLLOW):
            self._sent = SkinChanged(skin.id, skin.css)
            self.session.send(self._sent)

    @operation("skin_from_upload", "host", via=WIDGET, slow=True)
    def upload(self, key: Key, name: str) -> Skin:
        """Make a skin from an uploaded CSS token file."""
        return self.session.workspace.skins.import_bytes(self.session.part(Uploads).take(key), PurePath(name).stem)


def _tell_all(_: None) -> None:
    for part in list(_greeted):
        part.send_state()


_greeted: WeakSet[SkinsPanel] = WeakSet()
skin_changed.connect(_tell_all)
