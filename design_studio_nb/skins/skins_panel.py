"""Keeps an open Studio in the user's skin."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from ..core.operations.declaration import WIDGET, operation
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..core.session.session import Session
from ..core.session.uploads import Key, Uploads
from .skins import FOLLOW, Skin, Skins, skin_changed


@dataclass(frozen=True)
class SkinChanged(Event):
    id: str
    css: str
    kind: Literal["skin"] = "skin"


class SkinsPanel(SessionPart):
    events = (SkinChanged,)

    _sent = SkinChanged(FOLLOW, "")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.listen_always(skin_changed, lambda _: self.send_state())

    def send_state(self) -> None:
        skin = self.session.workspace.part(Skins).current
        if (skin.id, self._sent.id) != (FOLLOW, FOLLOW):
            self._sent = SkinChanged(skin.id, skin.css)
            self.session.send(self._sent)

    @operation("skin_from_upload", "host", via=WIDGET, slow=True)
    def upload(self, key: Key, name: str) -> Skin:
        """Make a skin from an uploaded CSS token file."""
        return self.session.workspace.part(Skins).import_bytes(
            self.session.part(Uploads).take(key), PurePath(name).stem
        )
