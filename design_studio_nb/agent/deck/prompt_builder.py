"""Works out what the deck adds to each model request of one turn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from ..chat.storage import Clock
from ..chat.turn import Turn
from .cards import Cards, Position
from .file import DeckState
from .knowledge import Activation, activate

SCANNED_TURNS = 50


@dataclass(frozen=True)
class PromptAdditions:
    """What the deck adds to one request. `warnings` are for the person."""

    texts: dict[Position, list[str]]
    sampling: dict[str, Any]
    knowledge: list[str]
    warnings: list[str]

    def system(self, instructions: str) -> str:
        return "\n\n".join([*self.texts["system_start"], instructions.strip(), *self.texts["system"]])

    def user(self, prompt: str) -> str:
        return "\n\n".join([*self.texts["user"], prompt])


class PromptBuilder:
    """The deck is read again for every request. `earlier` are the chat's turns, newest first."""

    def __init__(
        self, deck: Callable[[], DeckState], request: str, earlier: Iterable[Turn], clock: Clock, seed: str
    ) -> None:
        self._deck, self._request, self._earlier, self._start, self._seed = deck, request, earlier, clock, seed
        self._requests = clock.requests
        self._scanned: tuple[Cards, Activation] | None = None

    @property
    def clock(self) -> Clock:
        """Where the chat stands once this turn is over. A turn is two messages, the request and the reply."""
        if self._scanned is None:
            return self._start
        return Clock(self._requests, self._start.messages + 2, self._scanned[1].fired)

    def tools_off(self) -> list[str]:
        return self._deck().cards.tools_off

    def deal(self) -> PromptAdditions:
        """The hand for the next request."""
        state = self._deck()
        cards, found = state.cards, self._knowledge(state.cards)
        self._requests += 1
        due = [(entry, entry.text) for entry in cards.entries if entry.enabled and self._requests % entry.interval == 0]
        texts: dict[Position, list[str]] = {"system_start": [], "system": [], "user": []}
        for _, position, text in sorted(
            [(entry.order, entry.position, text.strip()) for entry, text in due]
            + [(entry.order, entry.position, text.strip()) for entry, text in found.chosen],
            key=lambda item: item[0],
        ):
            texts[position] += [text] if text else []
        warnings = [state.problem] if state.problem else []
        if left_out := found.over_budget:
            names = ", ".join(left_out[:5]) + (f" and {len(left_out) - 5} more" if len(left_out) > 5 else "")
            warnings.append(f"The knowledge budget of {cards.scan.budget:,} characters left out: {names}.")
        return PromptAdditions(texts, _sampling(cards), [entry.label for entry, _ in found.chosen], warnings)

    def _knowledge(self, cards: Cards) -> Activation:
        if self._scanned is None or self._scanned[0] is not cards:
            messages = self._messages if cards.knowledge else []
            self._scanned = cards, activate(cards, messages, self._start.messages + 1, self._start.fired, self._seed)
        return self._scanned[1]

    @cached_property
    def _messages(self) -> list[str]:
        turns = islice(self._earlier, SCANNED_TURNS)
        return [self._request, *(text for turn in turns for text in (turn.summary, turn.request))]


def _sampling(cards: Cards) -> dict[str, Any]:
    given = cards.sampling
    values = {"temperature": given.temperature, "max_tokens": given.max_tokens, "stop_sequences": given.stops or None}
    return {name: value for name, value in values.items() if given.enabled and value is not None}
