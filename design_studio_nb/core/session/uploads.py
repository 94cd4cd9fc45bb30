"""Files from the browser. They come in acknowledged chunks, because a large comm message is dropped silently."""

import posixpath
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from ...errors import ConflictError, InvalidInputError
from ...source.text import is_binary
from ...store.folder import ABSENT
from ...store.limits import check_file_size
from ...styles.palette import Mode
from ...styles.presets import Preset
from ..assets.outside_files import free_path
from ..operations.table import WIDGET, operation
from .part import SessionPart

Key = Annotated[str, Field(max_length=64)]
_OPEN_UPLOADS = 4
_CODE_FOLDERS = {".html": "pages", ".htm": "pages", ".css": "css", ".js": "js", ".mjs": "js"}


@dataclass(frozen=True)
class Joined:
    path: str
    what: Literal["image", "page", "file"]
    duplicate: bool = False


class Uploads(SessionPart):
    _partial: dict[str, bytearray] | None = None

    @operation("upload", "edit", via=WIDGET)
    def upload(self, key: Key, offset: int, data: Base64Bytes) -> None:
        """Take the next chunk of a file. Of uploads that were abandoned, only the latest few are held."""
        if offset == 0:
            self._partial = dict(list((self._partial or {}).items())[1 - _OPEN_UPLOADS :]) | {key: bytearray()}
        if (held := (self._partial or {}).get(key)) is None or len(held) != offset:
            raise ConflictError("The upload was interrupted. Add the file again.")
        check_file_size("The upload", offset + len(data))
        held += data

    @operation("cancel_upload", "edit", via=WIDGET)
    def cancel(self, key: Key) -> None:
        """Forget the chunks of a file."""
        (self._partial or {}).pop(key, None)

    @operation("join_upload", "edit", writes=True, via=WIDGET, slow=True)
    def join(self, key: Key, name: str, slug: str) -> Joined:
        """Add an uploaded file to a design: code beside its like, anything else to the assets."""
        design, data = self.session.workspace[slug], self.take(key)
        with design.folder.writing():
            files = design.folder.scan()
            if (folder := _CODE_FOLDERS.get(posixpath.splitext(name)[1].lower())) is None:
                asset = design.assets.add_bytes(data, name)
                return Joined(asset.path, "image" if asset.mime.startswith("image/") else "file", asset.path in files)
            if is_binary(data):
                raise InvalidInputError(f"{name} is not text. Give it the suffix of what it is.")
            path = free_path(folder, name, files)
            design.save({path: data}, f"Added {path}", {path: ABSENT})
        return Joined(path, "page" if folder == "pages" else "file")

    @operation("preset_from_upload", "edit", via=WIDGET, slow=True)
    def preset(self, key: Key, name: str, mode: Mode = "light") -> Preset:
        """Make a preset from an uploaded token file or image."""
        return self.session.workspace.presets.import_bytes(self.take(key), name, mode=mode)

    def take(self, key: str) -> bytes:
        if (data := (self._partial or {}).pop(key, None)) is None:
            raise ConflictError("The upload was interrupted. Add the file again.")
        return bytes(data)
