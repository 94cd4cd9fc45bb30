"""Bytes to text and back, keeping the encoding, byte-order mark and line ends."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import webencodings
from turbohtml.detect import detect

from ..errors import InvalidInputError

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")
_CSS_CHARSET = re.compile(rb'@charset "([\w.:-]+)";')
_MARKUP = re.compile(rb"\s*<")


class Splice(NamedTuple):
    """Replace the code points from `start` up to `end` with `text`."""

    start: int
    end: int
    text: str


def splice(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices that do not overlap. Every other character stays."""
    pieces, position = [], 0
    for start, end, replacement in sorted(splices):
        pieces += [text[position:start], replacement]
        position = end
    return "".join([*pieces, text[position:]])


def encoding_of(data: bytes) -> str:
    """The WHATWG name of the encoding that a browser would choose."""
    if declared := _CSS_CHARSET.match(data):  # It means what a page's meta element means.
        data = b'<meta charset="%b">%b' % (declared[1], data)
    elif not _MARKUP.match(data) and _is_utf8(data):  # A meta element that a script quotes declares nothing.
        return "UTF-8"
    # Plain ASCII fits every encoding. One more UTF-8 letter makes it UTF-8 unless the file declares otherwise.
    match = detect(data + "é".encode() if data.isascii() else data)
    return "UTF-8" if match.encoding in (None, "UTF-8-SIG", "replacement") else str(match.encoding)


def well_formed(text: str) -> str:
    """Without the half of a surrogate pair that a cut leaves, or a byte that was no text. Neither can be stored."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000] and not data.startswith((b"\xff\xfe", b"\xfe\xff"))


@dataclass(frozen=True)
class Text:
    """A file's text, and what is needed to write it back the way it came."""

    value: str
    encoding: str
    bom: bool
    lossless: bool = True

    @classmethod
    def decode(cls, data: bytes, like: bytes | None = None) -> "Text":
        """For a part of a file, `like` is the whole of it."""
        encoding = encoding_of(like or data)
        codec = webencodings.lookup(encoding).codec_info
        value = codec.decode(data, "replace")[0]
        lossless = codec.encode(value, "replace")[0] == data
        return cls(value.removeprefix(_BOM), encoding, value.startswith(_BOM), lossless)

    @property
    def newline(self) -> str:
        first = _LINE_END.search(self.value)
        return first.group() if first else "\n"

    def with_newlines(self, text: str) -> str:
        """`text` with this file's line ends."""
        return _LINE_END.sub(self.newline, text)

    def with_references(self, text: str) -> str:
        """`text` with an HTML character reference for whatever this file's encoding cannot hold."""
        codec = webencodings.lookup(self.encoding).codec_info
        return str(codec.decode(codec.encode(text, "xmlcharrefreplace")[0])[0])

    def encode(self, value: str) -> bytes:
        """An edited version of this text, as the bytes to store."""
        if not self.lossless:
            raise InvalidInputError(
                f"The file has bytes that are not valid {self.encoding}, and an edit would damage them. "
                "Save it as UTF-8 first."
            )
        return _encode(_BOM * self.bom + value, self.encoding)


def encode_whole(value: str, previous: bytes | None) -> bytes:
    """A whole new text as bytes: after the old byte-order mark, else in the charset it declares, else UTF-8.

    A file in an older encoding that declares none stays in it, because browsers read it in that of its page.
    """
    if previous and (old := Text.decode(previous[:4])).bom:
        return _encode(_BOM + value.removeprefix(_BOM), old.encoding)
    if value.startswith(_BOM):
        return _encode(value, "UTF-8")
    if (declared := _declared_encoding(value)) or not previous or _is_utf8(previous) or is_binary(previous):
        return _encode(value, declared or "UTF-8")
    if (old := Text.decode(previous)).value == value:
        return previous
    return _encode(value, "UTF-8" if _declared_encoding(old.value) else old.encoding)


def declares_encoding(data: bytes) -> bool:
    """Whether a page or a stylesheet names its own."""
    return _declared_encoding(data[:1024].decode("ascii", "ignore")) is not None


def is_in_older_encoding(data: bytes) -> bool:
    """Whether it is not UTF-8, by its bytes or by its own word."""
    return not _is_utf8(data) or encoding_of(data[:1024].decode("ascii", "ignore").encode()) != "UTF-8"


def _declared_encoding(text: str) -> str | None:
    start = text[:1024].encode("ascii", "ignore")
    encoding = encoding_of(start)
    # A byte that is not UTF-8 changes the answer only where nothing is declared.
    return encoding if encoding != "UTF-8" or encoding_of(start + b" \xe9 ") == encoding else None


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _encode(value: str, encoding: str) -> bytes:
    try:
        return bytes(webencodings.lookup(encoding).codec_info.encode(value)[0])
    except UnicodeEncodeError as error:
        raise InvalidInputError(
            f"The file is {encoding}, which cannot hold {error.object[error.start]!r}. "
            "Use an escape for that character, or save the file as UTF-8."
        ) from error


class Lines:
    """Maps a parser's line and column to an offset in the original text, whatever its line ends."""

    def __init__(self, text: str, line_end: re.Pattern[str] = _LINE_END) -> None:
        self._starts = [0, *(match.end() for match in line_end.finditer(text))]

    def offset(self, line: int, column: int) -> int:
        """Lines count from 1 and columns from 0."""
        return self._starts[line - 1] + column

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def replace_once(file: Text, old: str, new: str) -> str:
    """Replace the one place where `old` stands. Both are literal, and match whatever the line ends."""
    if not old:
        raise InvalidInputError("The text to replace is empty. Quote the text that should change.")
    pattern = re.compile(r"(?:\r\n|\r(?!\n)|(?<!\r)\n)".join(map(re.escape, _LINE_END.split(old))))
    found: list[re.Match[str]] = []
    while len(found) < 6 and (match := pattern.search(file.value, found[-1].start() + 1 if found else 0)):
        found.append(match)
    if not found:
        raise InvalidInputError("The text to replace is not in the file. Read the file again and quote it exactly.")
    if len(found) > 1:
        lines = Lines(file.value)
        places = ", ".join(str(lines.line(match.start())) for match in found)
        raise InvalidInputError(
            f"The text to replace matches more than once (lines {places}). Quote more of its surroundings."
        )
    return splice(file.value, [Splice(*found[0].span(), file.with_newlines(new))])


def split_line_ends(text: str) -> tuple[list[str], list[str]]:
    """The lines, and the line ends between them."""
    return _LINE_END.split(text), _LINE_END.findall(text)
