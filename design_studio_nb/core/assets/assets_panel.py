"""Adds files that were uploaded from the browser to a design."""

import posixpath
from dataclasses import dataclass
from typing import Literal

from ...errors import InvalidInputError
from ...source.text import is_binary
from ...store.folder import ABSENT
from ..operations.declaration import WIDGET, operation
from ..session.part import SessionPart
from ..session.uploads import Key, Uploads
from .assets import Assets
from .outside_files import free_path

_CODE_FOLDERS = {".html": "pages", ".htm": "pages", ".css": "css", ".js": "js", ".mjs": "js"}


@dataclass(frozen=True)
class Joined:
    path: str
    what: Literal["image", "page", "file"]
    duplicate: bool = False
    family: str | None = None


class AssetsPanel(SessionPart):
    @operation("join_upload", "edit", writes=True, via=WIDGET, slow=True)
    def join(self, key: Key, name: str, slug: str) -> Joined:
        """Add an uploaded file to a design: code beside its like, anything else to the assets."""
        design, data = self.session.workspace[slug], self.session.part(Uploads).take(key)
        with design.folder.writing():
            files = design.folder.scan()
            if (folder := _CODE_FOLDERS.get(posixpath.splitext(name)[1].lower())) is None:
                asset = design.part(Assets).add_bytes(data, name)
                is_image = asset.mime.startswith("image/")
                return Joined(asset.path, "image" if is_image else "file", asset.path in files, asset.family)
            if is_binary(data):
                raise InvalidInputError(f"{name} is not text. Give it the suffix of what it is.")
            path = free_path(folder, name, files)
            design.save({path: data}, f"Added {path}", {path: ABSENT})
        return Joined(path, "page" if folder == "pages" else "file")
