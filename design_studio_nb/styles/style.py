"""A style: a set of tokens in two modes, and the words that go with it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import InvalidInputError
from ..source.tokens import Tokens
from .colours import is_dark
from .palette import Mode

CUSTOM = "Custom"
_MODE_WORDS = {"light": ["light", "浅色", "亮色", "明亮"], "dark": ["dark", "深色", "暗色", "暗黑", "夜间"]}
MARKER = "--style"
"""The token that names a design's style. Being in the files, it follows undo, forks and page scope."""


@dataclass(frozen=True)
class StyleInfo:
    id: str
    name: str
    group: str
    suits: str


@dataclass(frozen=True, repr=False)
class Style:
    """
    >>> ws.styles["swiss"].tokens(mode="dark")["--radius"]
    '0px'
    """

    id: str
    name: str
    group: str
    _keywords: list[str]
    suits: str
    guidance: str
    _ground: str
    _derive: Callable[[Mode], Tokens] = field(compare=False)

    @property
    def mode(self) -> Mode:
        """The mode that it was drawn in. The other is derived."""
        return "dark" if is_dark(self._ground) else "light"

    @property
    def keywords(self) -> list[str]:
        return [*self._keywords, *_MODE_WORDS[self.mode]]

    def tokens(self, mode: Mode = "light") -> Tokens:
        if mode not in ("light", "dark"):
            raise InvalidInputError(f"{mode!r} is not a mode. Use 'light' or 'dark'.")
        return dict(self._derive(mode))

    def matches(self, query: str) -> bool:
        words = " ".join([self.id, self.name, self.group, self.suits, *self.keywords]).casefold()
        return all(word in words for word in query.casefold().split())

    def info(self) -> StyleInfo:
        return StyleInfo(self.id, self.name, self.group, self.suits)

    def __repr__(self) -> str:
        return f"<Style {self.id}: {self.suits}>"
