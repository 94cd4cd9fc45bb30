"""Work on pictures: thumbnails, copies that a model accepts, and where two differ."""

import io
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from ...errors import InvalidInputError
from .scene import Box

THUMBNAIL_WIDTH = 360
MODEL_SIDE = 2000
MAX_TILES = 4
MODEL_BYTES = 1_000_000
"""For all the parts of one picture. Twelve pictures then fit the 20 MB that the strictest provider takes at once."""
CELL = 16
TOLERANCE = 12
"""How far a channel may differ, of 255, before the pixel counts. It absorbs rounding in gradients and edges."""
_CUT_REACH = 460
"""More than half a slide, and less than half the shortest part."""
_EVEN_SHADES = 3
_MARK = (225, 29, 72)
_LABEL_MARGIN = 12
_SMALLEST_TO_COVER = (320, 160)


@dataclass(frozen=True)
class Difference:
    """`png` is the second picture, faded, with what differs marked. `share` is the part of the pixels that do."""

    share: float
    regions: list[Box]
    png: bytes


def thumbnail(png: bytes) -> bytes:
    picture = _open(png)
    picture.thumbnail((THUMBNAIL_WIDTH, THUMBNAIL_WIDTH * 3))
    return _encode(picture)


def for_model(data: bytes, name: str) -> list[bytes]:
    """Images of a size that providers take, without metadata. A long page comes in parts, so its text stays legible."""
    try:
        picture = _open(data)
    except (OSError, ValueError, Image.DecompressionBombError):
        raise InvalidInputError(f"{name} is not a readable image. Use a PNG, JPEG, WebP or GIF file.") from None
    picture.thumbnail((MODEL_SIDE, MODEL_SIDE * MAX_TILES))
    count = ceil(picture.height / MODEL_SIDE)
    cuts = [0, *(_cut_near(picture, picture.height * at // count) for at in range(1, count)), picture.height]
    parts = [picture.crop((0, top, picture.width, bottom)) for top, bottom in pairwise(cuts)]
    for part in parts:
        part.thumbnail((MODEL_SIDE, MODEL_SIDE))
    return [_within(part, MODEL_BYTES // len(parts)) for part in parts]


def _cut_near(picture: Image.Image, row: int) -> int:
    """The nearest row at which a slide or a section ends, or else the nearest empty one, or one that cuts no text."""
    top = row - _CUT_REACH
    grey = picture.crop((0, top, picture.width, row + _CUT_REACH)).convert("L").tobytes()
    rows = [grey[start : start + picture.width] for start in range(0, len(grey), picture.width)]
    is_even = [max(line) - min(line) <= _EVEN_SHADES for line in rows]

    def rank(at: int) -> tuple[bool, bool, bool, int]:
        is_empty = is_even[at] and is_even[at - 1]
        is_edge = is_empty and abs(rows[at][0] - rows[at - 1][0]) > _EVEN_SHADES
        return is_edge, is_empty, rows[at] == rows[at - 1], -abs(at - _CUT_REACH)

    return top + max(range(1, len(rows)), key=rank)


def difference(first: bytes, second: bytes) -> Difference:
    """What only one of the two covers counts as different."""
    one, other = _open(first), _open(second)
    size = max(one.width, other.width), max(one.height, other.height)
    red, green, blue = ImageChops.difference(one, other).split()
    mask = Image.new("L", size, 255)
    mask.paste(ImageChops.lighter(ImageChops.lighter(red, green), blue).point(lambda v: 255 * (v > TOLERANCE)))
    marked = Image.new("RGB", size, "white")
    marked.paste(other.convert("L").point(lambda value: 170 + value // 3))
    marked.paste(_MARK, mask=mask)
    regions = _regions(mask)
    for box in regions:
        ImageDraw.Draw(marked).rectangle((box.x, box.y, box.x + box.width, box.y + box.height), outline=_MARK, width=2)
    return Difference(mask.histogram()[255] / (size[0] * size[1]), regions, _encode(marked))


def _regions(mask: Image.Image) -> list[Box]:
    """Boxes around groups of touching cells, from the top."""
    grid = mask.reduce(CELL)
    cells = {divmod(index, grid.width) for index, value in enumerate(grid.tobytes()) if value}
    boxes = []
    while cells:
        group = [cells.pop()]
        for row, column in group:
            near = {(row + down, column + across) for down in (-1, 0, 1) for across in (-2, -1, 0, 1, 2)} & cells
            cells -= near
            group += near
        rows, columns = zip(*group, strict=True)
        x, y = min(columns) * CELL, min(rows) * CELL
        right, bottom = min((max(columns) + 1) * CELL, mask.width), min((max(rows) + 1) * CELL, mask.height)
        boxes.append(Box(x, y, right - x, bottom - y))
    return sorted(boxes, key=lambda box: (box.y, box.x))


def _open(data: bytes) -> Image.Image:
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _within(picture: Image.Image, limit: int) -> bytes:
    """A screen stays a sharp PNG. A photo becomes a JPEG, and is scaled down only if that is still too large."""
    data = _encode(picture)
    while len(data) > limit:
        picture.save(buffer := io.BytesIO(), "JPEG", quality=80)
        data, picture = buffer.getvalue(), ImageOps.scale(picture, 0.75)
    return data


def _encode(picture: Image.Image) -> bytes:
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=3)
    return buffer.getvalue()


def labelled(png: bytes, words: str) -> tuple[bytes, tuple[int, int]]:
    """A picture with a label in its top right corner, and its size. A small one gets a strip above it for that."""
    picture, font = Image.open(io.BytesIO(png)).convert("RGB"), ImageFont.load_default(14)
    width, height = round(font.getlength(words)) + 20, 26
    if picture.width < _SMALLEST_TO_COVER[0] or picture.height < _SMALLEST_TO_COVER[1]:
        room = max(0, width + 2 * _LABEL_MARGIN - picture.width)
        picture = ImageOps.expand(picture, (0, height + 2 * _LABEL_MARGIN, room, 0), "white")
    left, draw = picture.width - _LABEL_MARGIN - width, ImageDraw.Draw(picture)
    draw.rounded_rectangle((left, _LABEL_MARGIN, left + width, _LABEL_MARGIN + height), 6, "#fde68a", "#92400e")
    draw.text((left + width / 2, _LABEL_MARGIN + height / 2), words, "#451a03", font, anchor="mm")
    picture.save(buffer := io.BytesIO(), "PNG", compress_level=1)
    return buffer.getvalue(), picture.size
