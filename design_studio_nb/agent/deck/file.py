"""A workspace's deck file, and which version of it is in force.

The last good version is kept in the user's own folder, under a random name that the workspace holds outside git. A
deck that arrives with a clone has no such copy, and is not in force until the person accepts it.
"""

import hashlib
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from ... import settings
from ...disk import replace_file
from ...errors import InvalidInputError
from ...store.documents import parse_json, read_document
from ...validation import checked
from .cards import Cards

NAME = "deck.json"


@dataclass(frozen=True)
class DeckState:
    """`cards` are in force. `offered` are those of a file that waits to be accepted. `version` is the file's hash."""

    cards: Cards
    version: str
    problem: str | None = None
    offered: Cards | None = None


class DeckFile:
    def __init__(self, folder: Path, private: Path, tools: Callable[[], Collection[str]]) -> None:
        self.path, self._name, self._tools = folder / NAME, private / "deck.id", tools
        self._known: tuple[tuple[bytes | None, Path | None], DeckState] | None = None

    def state(self) -> DeckState:
        """The same object for as long as the file is unchanged."""
        now = read_document(self.path), self._copy()
        if (known := self._known) is None or known[0] != now:
            known = self._known = now, self._judge(*now)
        return known[1]

    def write(self, cards: Cards) -> str:
        """Return the version that was written, which an editor may have replaced already."""
        data = cards.model_dump_json(indent=2, exclude_defaults=True).encode() + b"\n"
        self._parse(data, "The deck")
        self.accept(data)
        replace_file(self.path, data)
        return _version(data)

    def accept(self, data: bytes) -> None:
        if (copy := self._copy()) is None:
            replace_file(self._name, name := secrets.token_hex(16).encode())
            copy = _copy_named(name)
        replace_file(copy, data)

    def _judge(self, data: bytes | None, copy: Path | None) -> DeckState:
        kept = read_document(copy) if copy else None
        version = _version(data)
        try:
            cards = Cards() if data is None else self._parse(data, NAME)
        except InvalidInputError as error:
            if kept is None:
                return DeckState(Cards(), version, f"{error} No deck is in force.")
            last = checked(Cards, parse_json(kept, str(copy)), str(copy))
            return DeckState(last, version, f"{error} The last good deck stays in force.")
        if copy and kept != (good := data or b"{}"):
            replace_file(copy, good)
        if copy or data is None:
            return DeckState(cards, version)
        waiting = (
            f"{NAME} was not made in your Studio, so it is not in force. Read it, then accept it in the Prompt deck "
            "panel or with ws.deck.accept()."
        )
        return DeckState(Cards(), version, waiting, cards)

    def _parse(self, data: bytes, name: str) -> Cards:
        cards = checked(Cards, parse_json(data, name), name)
        if unknown := cards.tools_off and set(cards.tools_off) - set(self._tools()):
            raise InvalidInputError(
                f"{name} switches off {min(unknown)[:40]!r}, which is no tool. Use one of {', '.join(self._tools())}."
            )
        return cards

    def _copy(self) -> Path | None:
        name = read_document(self._name)
        return copy if name and (copy := _copy_named(name)).exists() else None


def _version(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def _copy_named(name: bytes) -> Path:
    return settings.home() / "decks" / f"{hashlib.sha256(name).hexdigest()[:32]}.json"
