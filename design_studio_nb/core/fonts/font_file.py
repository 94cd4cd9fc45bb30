"""Reads what an uploaded font file says of itself."""

import io
import re

from ...errors import InvalidInputError
from .bundled import Face

FONT_SUFFIXES = (".woff2", ".woff", ".ttf", ".otf")
_ITALIC = 1


def read_font(data: bytes, name: str) -> tuple[str, Face]:
    """Its family's name, made safe for a CSS string, and its style and weights."""
    from fontTools.ttLib import TTFont

    try:
        font = TTFont(io.BytesIO(data))
        for table in font.reader.keys():  # noqa: SIM118 (it cannot be iterated)
            font.reader[table]  # This finds a file that was cut short.
        family, metrics = font["name"].getBestFamilyName() or "", font["OS/2"]
        axes = font["fvar"].axes if "fvar" in font else []
    except Exception as error:  # fontTools lets through whatever its decoders raise.
        raise InvalidInputError(
            f"{name} cannot be read as a font. Give a whole WOFF2, WOFF, TTF or OTF file."
        ) from error
    ranges = (f"{axis.minValue:g} {axis.maxValue:g}" for axis in axes if axis.axisTag == "wght")
    face = Face(name, "italic" if metrics.fsSelection & _ITALIC else "normal", next(ranges, str(metrics.usWeightClass)))
    return " ".join(re.findall(r"[\w.+-]+", family))[:80] or "Uploaded font", face
