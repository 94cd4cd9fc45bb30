"""A design's images, fonts and other media. `assets/assets.json` records them in the DSH plugin's format."""

import base64
import hashlib
import html
import json
import mimetypes
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from ...errors import ConflictError, InvalidInputError, NotFoundError, StorageError
from ...interrupts import is_none
from ...source.html import parse_html
from ...source.references import html_splices, relative_address, resolve, rewrite_css
from ...source.text import Text
from ...store.adopt import PAGE_SUFFIXES
from ...store.paths import is_public
from ..design import BaseDesign
from ..display import table
from ..fonts.font_changes import FOLDER as FONTS
from ..fonts.font_changes import is_bundled_file
from ..fonts.font_file import FONT_SUFFIXES, read_font
from ..fonts.fonts import Font, Fonts
from ..icons.icons import Icons, icon_svg
from ..operations.declaration import AGENT, EVERYWHERE, PEOPLE, WIDGET, operation
from . import images
from .outside_files import free_path, read_outside
from .photo_slots import SLOTS

INDEX = "assets/assets.json"
MAX_ALT_CHARACTERS = 1000
_REFERRING = (*PAGE_SUFFIXES, ".css", ".js", ".mjs", ".json")
_CODE = (*PAGE_SUFFIXES, ".css", ".js", ".mjs", ".map")


class Asset(BaseModel):
    """`hash` is the sha256 of its content. A font has the `family` that CSS names it by."""

    model_config = ConfigDict(extra="allow", frozen=True)

    path: str
    mime: str = ""
    bytes: int = 0
    width: int | None = None
    height: int | None = None
    hash: str = ""
    alt: str | None = None
    family: str | None = Field(default=None, exclude_if=is_none)


class _Index(BaseModel):
    version: int = 1
    assets: list[Asset] = []


class Assets:
    """Every image of the design, and whatever else lies under `assets/`.

    >>> logo = design.assets.add("logo.png", alt="Logo")
    >>> logo.path, logo.width, design.assets.uses(logo.path)
    ('assets/images/logo.png', 512, [])
    >>> design.assets.add_font("Fraunces").stack
    '"Fraunces", Georgia, "Noto Serif", serif'
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._measured: dict[tuple[str, str], Asset] = {}

    def __iter__(self) -> Iterator[Asset]:
        return iter(self.all())

    def __len__(self) -> int:
        return len(self.all())

    def __getitem__(self, path: str) -> Asset:
        found = next((asset for asset in self if asset.path == path), None)
        if found is None:
            raise NotFoundError(
                f"There is no asset {path}. Assets: {', '.join(a.path for a in self.all()[:8]) or 'none'}."
            )
        return found

    @operation("assets", "view", via=EVERYWHERE, slow=True)
    def all(self) -> list[Asset]:
        """List the design's images and other media."""
        recorded, found = self._recorded(), []
        for path, blob in sorted(self._design.folder.scan().items()):
            name = path.lower()
            is_asset = name.endswith(images.IMAGE_SUFFIXES) or (path.startswith("assets/") and not name.endswith(_CODE))
            if is_asset and is_public(path) and not (path == INDEX or path.startswith(SLOTS) or is_bundled_file(path)):
                if (path, blob) not in self._measured:
                    self._measured[path, blob] = _measure(path, self._design.read_bytes(path))
                facts = self._measured[path, blob].model_dump(exclude={"alt", "family"})
                found.append(recorded.get(path, Asset(path=path)).model_copy(update=facts))
        return found

    @operation("add_asset", "host", writes=True, slow=True)
    def add(self, source: str | Path, alt: str | None = None, name: str | None = None) -> Asset:
        """Copy a file of this machine into the assets. One that is already there is not stored twice."""
        own_name, data = read_outside(source)
        return self.add_bytes(data, name or own_name, alt)

    @operation("add_svg", "edit", writes=True, via=AGENT)
    def add_svg(self, name: str, svg: str, alt: str | None = None) -> Asset:
        """Add your drawing to the assets."""
        return self.add_bytes(svg.encode(), f"{name.removesuffix('.svg')}.svg", alt)

    @operation("add_image", "edit", writes=True, via=frozenset(["mcp"]))
    def add_image(self, name: str, data: Base64Bytes, alt: str | None = None) -> Asset:
        """Add an image to the assets. `data` is its file in base64. Refer to it by the path in the result."""
        if not name.lower().endswith(images.IMAGE_SUFFIXES):
            raise InvalidInputError(f"The name of an image has to end in one of {', '.join(images.IMAGE_SUFFIXES)}.")
        return self.add_bytes(data, name, alt)

    def add_bytes(self, data: bytes, name: str, alt: str | None = None) -> Asset:
        if not data:
            raise InvalidInputError(f"{name} is empty. Choose a file that has content.")
        stem, suffix = os.path.splitext(name)
        if is_image := suffix.lower() in images.IMAGE_SUFFIXES:
            fitting = images.SUFFIXES.get(images.inspect(data, name).mime, (suffix,))
            name = name if suffix.lower() in fitting else stem + fitting[0]
        font = read_font(data, name) if suffix.lower() in FONT_SUFFIXES else None
        digest = hashlib.sha256(data).hexdigest()
        with self._design.folder.writing():
            if same := next((asset for asset in self if asset.hash == digest and (asset.family or not font)), None):
                return self.describe(same.path, alt) if alt else same
            folder = "assets/images" if is_image else FONTS if font else "assets/files"
            path = free_path(folder, name, self._design.folder.scan())
            asset = _measure(path, data).model_copy(update={"alt": _checked(alt), "family": font and font[0]})
            files = self._design.part(Fonts).changes({path: data})
            if font:
                files.declare(font[0], [replace(font[1], file=posixpath.basename(path))])
                files.link(files.pages())
            self._save(files.changed, self._recorded() | {path: asset}, f"Added {posixpath.basename(path)}")
        return asset

    def fonts(self) -> list[Font]:
        """The fonts that were uploaded to the design, then the bundled ones."""
        return self._design.part(Fonts).all()

    def add_font(self, family: str) -> Font:
        """Copy a bundled font into the design with its licence, so that every page can name it."""
        return self._design.part(Fonts).add(family)

    def icons(self, query: str) -> list[str]:
        """The names of the Lucide icons that match a word or two, best first."""
        return Icons().search(query)

    def icon(self, name: str) -> str:
        """A Lucide icon as inline SVG."""
        return icon_svg(name)

    @operation("describe_asset", "edit", writes=True, via=PEOPLE + AGENT)
    def describe(self, path: str, alt: str) -> Asset:
        """Set an asset's alt text."""
        with self._design.folder.writing():
            asset = self[path].model_copy(update={"alt": _checked(alt)})
            self._save({}, self._recorded() | {path: asset}, f"Described {posixpath.basename(path)}")
        return asset

    @operation("asset_uses", "view", slow=True)
    def uses(self, path: str) -> list[str]:
        """The pages and stylesheets that refer to an asset, and the scripts that mention its name."""
        if family := self._recorded().get(path, Asset(path=path)).family:
            return self._design.part(Fonts).changes().mentioning(family)
        files = (file for file in self._design.files() if file != INDEX and is_public(file))
        return [file for file in files if file.lower().endswith(_REFERRING) and self._refers(file, path)]

    @operation("delete_asset", "edit", writes=True, via=EVERYWHERE)
    def delete(self, path: str, force: bool = False) -> None:
        """Delete an asset. One that is in use needs `force`."""
        with self._design.folder.writing():
            if (uses := self.uses(self[path].path)) and not force:
                raise ConflictError(f"{path} is used in {', '.join(uses[:10])}. Remove it there, or delete by force.")
            rest = {other: asset for other, asset in self._recorded().items() if other != path}
            files = self._design.part(Fonts).changes()
            files.remove([path])
            self._save(files.changed, rest, f"Deleted {posixpath.basename(path)}")

    @operation("asset_tag", "view")
    def tag(self, path: str, page: str | None = None) -> str:
        """The HTML that shows an image on a page, or links to any other asset."""
        asset = self[path]
        address = html.escape(relative_address(path, self._design.pages[page].path))
        if not asset.mime.startswith("image/"):
            return f'<a href="{address}">{html.escape(asset.alt or posixpath.basename(path))}</a>'
        size = f' width="{asset.width}" height="{asset.height}"' if asset.width else ""
        return f'<img src="{address}" alt="{html.escape(asset.alt or "")}"{size}>'

    @operation("asset_picture", "view", via=WIDGET, slow=True)
    def picture(self, path: str, side: Annotated[int, Field(ge=16, le=2400)] = 240) -> str:
        """A small copy as a data address. In an `img` element, an SVG runs no script and loads nothing."""
        if (data := self._design.site().read(path)) is None:
            raise NotFoundError(f"There is no asset {path}.")
        mime, small = images.thumbnail(data, path, side)
        return f"data:{mime};base64,{base64.b64encode(small).decode()}"

    def _refers(self, file: str, path: str) -> bool:
        data = self._design.read_bytes(file)
        text, named = Text.decode(data).value, set[str | None]()

        def note(address: str) -> str:
            named.add(resolve(address, file))
            return address

        if file.lower().endswith(".css"):
            rewrite_css(text, note)
            text = ""
        elif file.lower().endswith(PAGE_SUFFIXES):
            list(html_splices(page := parse_html(data), lambda _, address: note(address)))
            text = "".join(script.text for script in page.select("script"))
        return path in named or posixpath.basename(path) in unquote(text)

    def _recorded(self) -> dict[str, Asset]:
        data = self._design.folder.read(INDEX)
        try:
            return {asset.path: asset for asset in _Index.model_validate(json.loads(data or "{}")).assets}
        except ValueError as error:
            raise StorageError(f"{INDEX} is damaged. Undo the last step, or fix or delete it.") from error

    def _save(self, files: dict[str, bytes | None], assets: dict[str, Asset], label: str) -> None:
        index = _Index(assets=[assets[path] for path in sorted(assets)])
        self._design.save(files | {INDEX: index.model_dump_json(indent=2).encode() + b"\n"}, label)

    def __repr__(self) -> str:
        return f"<Assets {', '.join(asset.path for asset in self.all()[:10])}>"

    def _repr_html_(self) -> str:
        rows = (
            (a.path, a.mime, f"{a.width} x {a.height}" if a.width else "", f"{a.bytes:,}", a.alt or "") for a in self
        )
        return table(["Path", "Type", "Dimensions", "Bytes", "Alt text"], rows)


def _measure(path: str, data: bytes) -> Asset:
    picture = images.ImageInfo(
        mimetypes.guess_type(f"x{posixpath.splitext(path)[1]}")[0] or "application/octet-stream", None, None
    )
    if path.lower().endswith(images.IMAGE_SUFFIXES):
        with suppress(InvalidInputError):  # A damaged image that another program put here is listed all the same.
            picture = images.inspect(data, path, thorough=False)
    return Asset(path=path, bytes=len(data), hash=hashlib.sha256(data).hexdigest(), **vars(picture))


def _checked(alt: str | None) -> str | None:
    if alt and len(alt) > MAX_ALT_CHARACTERS:
        raise InvalidInputError(f"Alt text may have at most {MAX_ALT_CHARACTERS:,} characters. Shorten it.")
    return (alt or "").strip() or None
