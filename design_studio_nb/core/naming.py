"""Titles and slugs for new designs."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from slugify import slugify

from ..errors import InvalidInputError

MAX_TITLE_CHARACTERS = 80

_SHORT_WORDS = 3
_LEAD_IN = re.compile(
    "an?|the|i|we|me|us|my|our|please|can|could|you|would|like|want|need|to|make|create|design|build|draw|give|show|new"
)
_CLAUSE = frozenset(["with", "that", "which", "where", "including", "showing", "using", "featuring", "so"])
_JOINING = frozenset(["a", "an", "the", "for", "of", "and", "in", "on", "to", "my", "our"])


def check_title(title: str) -> str:
    title = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", title).split())
    if not 1 <= len(title) <= MAX_TITLE_CHARACTERS:
        raise InvalidInputError(f"A title has 1 to {MAX_TITLE_CHARACTERS} characters, and this one has {len(title)}.")
    return title


def title_from_slug(slug: str) -> str:
    return slug.replace("-", " ").replace("_", " ").strip().capitalize()


def title_from_request(request: str) -> str:
    """A working title from the subject of a request. The agent replaces it; the slug made from it stays."""
    words: list[str] = []
    for word in re.sub("(?<=[，。])", " ", request).split():
        bare = word.strip(".,:;!?\"'，。")
        if words and (bare.lower() in _CLAUSE or len(words) == 6):
            break
        if bare and (words or not _LEAD_IN.fullmatch(bare.lower())):
            words.append(bare)
            if word[-1] in ".,:;!?，。":
                break
    while words and words[-1].lower() in _JOINING:
        words.pop()
    title = " ".join(words)[:48] or "Untitled design"
    return title[0].upper() + title[1:]


def numbered(name: str, separator: str = "-") -> Iterator[str]:
    """The name, then the name with 2, 3 and so on: candidates for one that is not taken."""
    yield name
    yield from (f"{name}{separator}{number}" for number in count(2))


def free_slug(title: str, taken: Callable[[str], bool], fallback: str = "design") -> str:
    """Only a sentence loses its small words, so that "Sign in" is still sign-in."""
    small = _JOINING if len(title.split()) > _SHORT_WORDS else ()
    stem = slugify(title, max_length=40, word_boundary=True, save_order=True, stopwords=small) or fallback
    return next(slug for slug in numbered(stem) if not taken(slug))
