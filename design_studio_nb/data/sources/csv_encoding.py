"""CSV files that are not in UTF-8. Excel saves them in the code page of Windows' language, such as GBK."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from turbohtml.detect import EncodingDetector

from ...errors import InvalidInputError

_CHUNK_BYTES = 1 << 20
_CODECS: dict[str | None, str] = {
    "GBK": "gb18030",
    "Big5": "cp950",
    "Shift_JIS": "cp932",
    "EUC-KR": "cp949",
    "UTF-16LE": "utf-16",
    "UTF-16BE": "utf-16",
}
"""Code pages of one byte a letter are left out, since they cannot be told apart: £ in one is Ł in another."""
_COMPRESSED = re.compile(r"\.(gz|zst)$", re.IGNORECASE)


def is_utf8(file: str) -> bool:
    try:
        for _ in codecs.iterdecode(_chunks(file), "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True


def utf8_copy(file: str, folder: Path) -> str:
    """The copy has the file's whole path below `folder`, since a folder such as year=2026 is a column."""
    detector = EncodingDetector()
    for chunk in _chunks(file):
        detector.feed(chunk)
    copy = folder.joinpath(*Path(_COMPRESSED.sub("", file)).parts[1:])
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        with copy.open("w", encoding="utf-8", newline="") as written:
            written.writelines(codecs.iterdecode(_chunks(file), _CODECS[detector.close().encoding]))
    except (UnicodeError, KeyError):
        raise InvalidInputError(
            f"{file} is not in UTF-8, and its encoding cannot be told for sure. Save it as CSV UTF-8, or name its "
            'encoding, as in pandas.read_csv(path, encoding="cp1252") for Excel in Western Europe and the Americas.'
        ) from None
    return str(copy)


def _chunks(file: str) -> Iterator[bytes]:
    with pa.input_stream(file) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk
