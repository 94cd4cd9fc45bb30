"""Reads images: what one is, and a small copy of it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from ...errors import InvalidInputError

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

SVG = "image/svg+xml"
SUFFIXES = {
    "image/png": (".png",),
    "image/jpeg": (".jpg", ".jpeg"),
    "image/webp": (".webp",),
    "image/gif": (".gif",),
    "image/avif": (".avif",),
    "image/bmp": (".bmp",),
    "image/x-icon": (".ico",),
    SVG: (".svg",),
}
IMAGE_SUFFIXES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "BMP", "ICO")


@dataclass(frozen=True)
class ImageInfo:
    mime: str
    width: int | None
    height: int | None


@contextmanager
def open_image(data: bytes, name: str) -> Iterator["ImageFile"]:
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        most = 2 * (Image.MAX_IMAGE_PIXELS or 0) / 1e6
        raise InvalidInputError(f"{name} has more than {most:.0f} million pixels. Scale it down.") from error
    except (OSError, ValueError, SyntaxError) as error:
        reason = "it is not a PNG, JPEG, WebP, GIF or AVIF" if isinstance(error, UnidentifiedImageError) else error
        raise InvalidInputError(f"{name} cannot be read as an image: {reason}. Export it again.") from error


def inspect(data: bytes, name: str, thorough: bool = True) -> ImageInfo:
    """`thorough` decodes all of it, which finds a file that was cut short."""
    if name.lower().endswith(".svg"):
        return _svg(data, name)
    with open_image(data, name) as image:
        if thorough:
            image.load()
        turned = image.format != "PNG" and image.getexif().get(0x0112, 1) in (5, 6, 7, 8)
        width, height = image.size[::-1] if turned else image.size
        return ImageInfo("image/jpeg" if image.format == "MPO" else image.get_format_mimetype() or "", width, height)


def _svg(data: bytes, name: str) -> ImageInfo:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InvalidInputError(f"{name} is not a valid SVG: {error}. Export it again.") from error
    if root.tag.rpartition("}")[2] != "svg":
        raise InvalidInputError(f"{name} is XML but not an SVG. Give it the suffix of what it is.")
    stated = [root.get(side, "").removesuffix("px") for side in ("width", "height")]
    for size in (stated, root.get("viewBox", "").replace(",", " ").split()[2:]):
        if len(size) == 2 and all(side.replace(".", "", 1).isdecimal() for side in size):
            return ImageInfo(SVG, round(float(size[0])), round(float(size[1])))
    return ImageInfo(SVG, None, None)


def thumbnail(data: bytes, name: str, side: int) -> tuple[str, bytes]:
    """The media type and content of a copy that fits a square. An SVG scales by itself."""
    from PIL import ImageOps

    if name.lower().endswith(".svg"):
        return SVG, data
    with open_image(data, name) as image:
        image.thumbnail((side, side))
        ImageOps.exif_transpose(image).convert("RGBA").save(small := io.BytesIO(), "WEBP", quality=85, method=1)
    return "image/webp", small.getvalue()
