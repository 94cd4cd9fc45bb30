"""CSV files that are not in UTF-8. Excel saves them in the code page of Windows' language, such as GBK."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from ...errors import InvalidInputError
from ...source.text import encoding_of

_CHUNK_BYTES = 1 << 20
_SAMPLE_BYTES = 100_000
_WINDOWS_CODECS = {"gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc-kr": "cp949", "windows-874": "cp874"}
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
    copy = folder.joinpath(*Path(_COMPRESSED.sub("", file)).parts[1:])
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        with copy.open("w", encoding="utf-8", newline="") as written:
            written.writelines(codecs.iterdecode(_chunks(file), _encoding(file)))
    except (UnicodeError, LookupError):
        raise InvalidInputError(
            f"{file} is not in UTF-8, and its encoding cannot be told. Save it as CSV UTF-8, or bind "
            "pandas.read_csv(path, encoding=…)."
        ) from None
    return str(copy)


def _encoding(file: str) -> str:
    """Judged by the lines that are not ASCII, which may all lie far down."""
    sample, rest = b"", b""
    for chunk in _chunks(file):
        if not (sample or rest) and chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return "utf-16"
        *lines, rest = (rest + chunk).split(b"\n")
        sample += b"".join(line + b"\n" for line in lines if not line.isascii())
        if len(sample) > _SAMPLE_BYTES:
            break
    else:
        sample += rest
    # Read in a code page, every other letter of a UTF-8 file with a damaged line would be wrong.
    text = sample.decode(errors="replace")
    if 2 * sum("\ufffd" in line for line in text.splitlines()) < len(text.splitlines()):
        return "utf-8"
    name = encoding_of(sample)
    return _WINDOWS_CODECS.get(name.lower(), name)


def _chunks(file: str) -> Iterator[bytes]:
    with pa.input_stream(file) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            yield chunk
