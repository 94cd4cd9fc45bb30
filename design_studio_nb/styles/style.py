"""A style: a set of tokens in two modes, and the words that go with it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..errors import InvalidInputError
from ..source.tokens import Tokens
from .colours import is_dark
from .palette import Mode

CUSTOM = "Custom"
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
    keywords: list[str]
    suits: str
    guidance: str
    _ground: str
    _derive: Callable[[Mode], Tokens] = field(compare=False)

    @property
    def mode(self) -> Mode:
        """The mode that it was drawn in. The other is derived."""
        return "dark" if is_dark(self._ground) else "light"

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
