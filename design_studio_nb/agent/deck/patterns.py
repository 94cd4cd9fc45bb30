"""The deck's regular expressions. They are written as in JavaScript, and run within a time bound."""

import math
import re
import time
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from ...errors import InvalidInputError

if TYPE_CHECKING:
    import regex

REGEX_SECONDS = 1.0
MAX_REPEATS = 20_000
MAX_ADDED_CHARACTERS = 200_000

T = TypeVar("T")

_LITERAL = re.compile(r"/(.+)/([gimsu]*)", re.S)
_PLACEHOLDER = re.compile(r"\{\{match\}\}|\$([0-9$])", re.I)
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
_LETTER = rf"[^\W{_UNSPACED}]"
_CJK = f"[{_UNSPACED}]"


def literal(text: str) -> tuple[str, str] | None:
    """The pattern and flags of text in the form /pattern/flags."""
    found = _LITERAL.fullmatch(text)
    return (found[1], found[2]) if found else None


@lru_cache(maxsize=1024)
def compiled(pattern: str, flags: str) -> "regex.Pattern[str]":
    import regex

    known = {"g": 0, "i": regex.I, "m": regex.M, "s": regex.S, "u": 0}
    # Compiling unrolls counted repeats, and no timeout covers that.
    counts = [(bool(group), int(count) or 1) for group, count in regex.findall(r"(\))?\{(\d+)[,}]", pattern)]
    largest = max((count for grouped, count in counts if not grouped), default=1)
    if largest * math.prod(count for grouped, count in counts if grouped) > MAX_REPEATS:
        raise ValueError(f"/{pattern[:60]}/ asks for more than {MAX_REPEATS:,} repeats")
    try:
        return regex.compile(pattern, sum(known[flag] for flag in set(flags)))
    except (regex.error, RecursionError) as error:
        raise ValueError(f"/{pattern[:60]}/ is not a regular expression ({error})") from None


class Matcher:
    """One pass over the deck. All of its regular expressions share one allowance of time."""

    def __init__(self) -> None:
        self._left = REGEX_SECONDS

    def finds(self, key: str, text: str, case_sensitive: bool, whole_words: bool) -> bool:
        if parts := literal(key):
            pattern = compiled(*parts)
            return bool(self._bounded(f"The key {key[:60]}", lambda left: pattern.search(text, timeout=left)))
        if not case_sensitive:
            key, text = key.casefold(), text.casefold()
        start = text.find(key)
        while (
            start >= 0
            and whole_words
            and not compiled(_CJK, "").search(key)
            and _within_word(text, start, start + len(key))
        ):
            start = text.find(key, start + 1)
        return start >= 0

    def replace(self, name: str, find: str, flags: str, replacement: str, trim: list[str], text: str) -> str:
        find, flags = literal(find) or (find, flags)
        pattern, added = compiled(find, flags), 0

        def fill(match: "regex.Match[str]") -> str:
            def value(placeholder: re.Match[str]) -> str:
                nonlocal added
                if placeholder[1] == "$" or (number := int(placeholder[1] or 0)) > pattern.groups:
                    return "$" if placeholder[1] == "$" else placeholder[0]
                piece = match[number] or ""
                for unwanted in trim:
                    piece = piece.replace(unwanted, "")
                added += len(piece)
                return piece if added <= MAX_ADDED_CHARACTERS else ""

            nonlocal added
            added += len(replacement) - len(match[0])
            filled = _PLACEHOLDER.sub(value, replacement)
            if added > MAX_ADDED_CHARACTERS or len(text) > 2 * MAX_ADDED_CHARACTERS:
                raise InvalidInputError(f"The script “{name}” makes the text too long. Fix it or switch it off.")
            return filled

        count = 0 if "g" in flags else 1
        return self._bounded(f"The script “{name}”", lambda left: pattern.sub(fill, text, count, timeout=left))

    def _bounded(self, subject: str, work: Callable[[float], T]) -> T:
        started = time.thread_time()
        try:
            return work(max(self._left, 1e-6))
        except (TimeoutError, MemoryError):
            raise InvalidInputError(
                f"{subject} in the prompt deck was stopped after {REGEX_SECONDS:g} s, so the request was not sent. "
                "Simplify its regular expression or switch it off."
            ) from None
        finally:
            self._left -= time.thread_time() - started


def _within_word(text: str, start: int, end: int) -> bool:
    letter = compiled(_LETTER, "")
    return bool(letter.match(text[start - 1 : start]) or letter.match(text[end : end + 1]))
