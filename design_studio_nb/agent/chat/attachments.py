"""The images of a request: those attached to it, and the design's own that it names."""

import os
import posixpath
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

from ... import settings
from ...checks.capture import Capture
from ...core.design import BaseDesign
from ...disk import disk_errors, given_path
from ...errors import InvalidInputError, NotFoundError
from ..models.vision import NO_VISION, Picture, find_route

Image = str | os.PathLike[str] | bytes | Capture

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".avif")
MAX_IMAGES = 12
MAX_IMAGE_BYTES = 50_000_000


def pictures(design: BaseDesign, request: str, images: Sequence[Image] | Image) -> list[Picture]:
    """A name in the request reaches only the design's files. Only `images` may name others on this machine."""
    given = [images] if isinstance(images, str | os.PathLike | bytes | Capture) else list(images)
    if len(given) > MAX_IMAGES:
        raise InvalidInputError(f"A request may have {MAX_IMAGES} images, and this has {len(given)}. Send fewer.")
    found = [_picture(design, image, number) for number, image in enumerate(given, 1)]
    for path in named_images(design, request):
        if len(found) < MAX_IMAGES and all(picture.name != path for picture in found):
            with suppress(InvalidInputError):  # The request may well be to replace a broken file.
                found.append(_picture(design, path, 0))
    return found


def warn_if_unseen(images: Sequence[Image] | Image) -> None:
    """For a caller in Python, who has no chat to show the warning."""
    if images and find_route(settings.load()) is None:
        warnings.warn(f"The agent will not see the images. {NO_VISION}", stacklevel=3)


def named_images(design: BaseDesign, request: str) -> list[str]:
    if not any(suffix in request.lower() for suffix in SUFFIXES):
        return []
    paths = [path for path in design.files() if path.lower().endswith(SUFFIXES)]

    def mentions(name: str) -> bool:
        return bool(re.search(rf"(?<![\w/-])(?:\.\./)*{re.escape(name)}(?!\w)", request, re.IGNORECASE | re.ASCII))

    return [path for path in paths if mentions(path) or mentions(posixpath.basename(path))]


def design_images(design: BaseDesign, paths: Sequence[str]) -> list[str]:
    """For callers who may name nothing outside the design."""
    for path in paths:
        if design.site().read(path) is None:
            raise NotFoundError(f"{design.slug} has no image {path}. Add it to the assets first.")
    return list(paths)


def _picture(design: BaseDesign, image: Image, number: int) -> Picture:
    from ...checks.browser.pictures import for_model

    if isinstance(image, Capture | bytes):
        name, data = f"image {number}", image if isinstance(image, bytes) else image.png
    elif not isinstance(image, str | os.PathLike):
        raise InvalidInputError(f"An image is a path, bytes or a capture, not {type(image).__name__}.")
    elif (own := design.site().read(os.fspath(image))) is not None:
        name, data = os.fspath(image), own
    else:
        if not (path := given_path(image)).is_file():
            raise NotFoundError(f"{str(image)[:200]} is neither a file of {design.slug} nor one on this machine.")
        with disk_errors(f"read {path}"), open(path, "rb") as file:
            name, data = path.name, file.read(MAX_IMAGE_BYTES + 1)
    if len(data) > MAX_IMAGE_BYTES:
        raise InvalidInputError(f"{name} is larger than {MAX_IMAGE_BYTES // 1_000_000} MB. Scale it down.")
    return Picture(name, for_model(data, name))
