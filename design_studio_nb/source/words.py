"""Which words differ between two texts, in a form that is bounded for showing."""

import os
import re
from dataclasses import dataclass
from difflib import SequenceMatcher

MAX_SHOWN_CHARACTERS = 6000
_CONTEXT_CHARACTERS = 160
_MAX_COMPARED_WORDS = 600
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class Piece:
    text: str
    changed: bool


def compare_words(before: str, after: str) -> tuple[list[Piece], list[Piece]]:
    """Each text in pieces. Long stretches that both share, as in a minified line, are shortened."""
    shared = max(0, len(os.path.commonprefix([before, after])) - _CONTEXT_CHARACTERS)  # noqa: RUF071 (these are texts)
    old, new = (_WORD.findall(text[shared : shared + MAX_SHOWN_CHARACTERS]) for text in (before, after))
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) + len(new) > _MAX_COMPARED_WORDS)
    sides: tuple[list[Piece], list[Piece]] = ([], [])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        for side, words in zip(sides, (old[start:end], new[new_start:new_end]), strict=True):
            text = "".join(words)
            if kind == "equal" and len(text) > 3 * _CONTEXT_CHARACTERS:
                text = f"{text[:_CONTEXT_CHARACTERS]} … {text[-_CONTEXT_CHARACTERS:]}"
            if text:
                side.append(Piece(text, kind != "equal" and bool(old and new)))
    for side, text in zip(sides, (before, after), strict=True):
        side[:0] = [Piece("… ", False)] * bool(shared)
        side += [Piece(" …", False)] * (len(text) > shared + MAX_SHOWN_CHARACTERS)
    return sides
