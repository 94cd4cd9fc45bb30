"""Presets from files that were uploaded from the browser."""

from ..core.operations.declaration import WIDGET, operation
from ..core.session.part import SessionPart
from ..core.session.uploads import Key, Uploads
from .palette import Mode
from .presets import Preset, Presets


class StylesPanel(SessionPart):
    @operation("preset_from_upload", "edit", via=WIDGET, slow=True)
    def preset(self, key: Key, name: str, mode: Mode = "light", others: dict[str, str] | None = None) -> Preset:
        """Make a preset from an uploaded token file or image. `others` holds the text of further DTCG files."""
        rest = {file: text.encode() for file, text in (others or {}).items()}
        return Presets().import_bytes(self.session.part(Uploads).take(key), name, mode=mode, others=rest)
