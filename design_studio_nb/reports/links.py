"""Finds the bare addresses in Markdown that Jupyter shows as links."""

import re

from linkify_it import LinkifyIt
from linkify_it.main import Match

_CHINESE_PUNCTUATION = re.compile("[，。；：！？、（）“”]")


class LinkFinder(LinkifyIt):  # type: ignore[misc]
    """An address starts with a scheme or www., or is an email's. So setup.py and df.info are none."""

    def __init__(self) -> None:
        www = {"validate": _length_after_www, "normalize": _add_scheme}
        super().__init__({"www.": www, "//": None}, {"fuzzy_link": False})

    def test_schema_at(self, text: str, name: str, position: int) -> int:
        """The length of the address after its scheme. Chinese has no space after a sentence to end one."""
        end = _CHINESE_PUNCTUATION.search(text, position)
        return int(super().test_schema_at(text[: end.start()] if end else text, name, position))


def _length_after_www(finder: LinkifyIt, text: str, start: int) -> int:
    return max(0, int(finder.test_schema_at(f"//{text[start:]}", "http:", 0)) - len("//"))


def _add_scheme(_: LinkifyIt, match: Match) -> None:
    match.url = f"http://{match.url}"
