"""Books the model requests of one run, and stops it at the budget."""

import time
from collections.abc import Callable
from datetime import date

from ... import settings
from ...errors import AgentError
from ..chat.turn import Usage
from ..models.providers import Connection
from . import ledger
from .ledger import LedgerEntry, Purpose, UsageTotal
from .prices import cost_of, price_of


class Meter:
    """`place` gives the workspace and the design. It is asked each time, since a turn may move to another design.

    `within` is the meter of the run that started this one, whose total and budget it shares.
    """

    def __init__(
        self,
        purpose: Purpose,
        place: Callable[[], tuple[str, str]] = lambda: ("", ""),
        turn: str = "",
        within: "Meter | None" = None,
    ) -> None:
        self.purpose: Purpose = purpose
        self._place, self._turn = place, turn
        self._total: UsageTotal = UsageTotal()
        self._within = within

    @property
    def usage(self) -> Usage:
        total = self._total
        cost = total.cost if total.requests else None
        return Usage(total.requests, total.input_tokens, total.output_tokens, total.cache_read_tokens, cost)

    def admit(self, model: Connection) -> None:
        """Raise unless there is budget left for another request."""
        if self._within:
            self._within.admit(model)
            return
        chosen = settings.load()
        if (chosen.budget_per_run, chosen.budget_per_day) != (None, None) and chosen.token_budget_per_run is None:
            reports_cost = model.provider.id == "openrouter" and not self._total.unpriced
            if not reports_cost and price_of(model, chosen) is None:
                raise AgentError(
                    f"A budget in dollars is set, but the price of {model.label} is unknown, so it could not be kept. "
                    "Enter the price in the model picker (0 for a free one), or set a token budget in Usage."
                )
        if chosen.token_budget_per_run is not None and self._total.tokens >= chosen.token_budget_per_run:
            raise _stopped(f"this run has used {self._total.tokens:,} of {chosen.token_budget_per_run:,} tokens")
        if chosen.budget_per_run is not None and self._total.known_cost >= chosen.budget_per_run:
            raise _stopped(f"this run has cost ${self._total.known_cost:.4f} of ${chosen.budget_per_run:g}")
        if chosen.budget_per_day is not None:
            today = UsageTotal.of(ledger.entries(date.today())).known_cost
            if today >= chosen.budget_per_day:
                raise _stopped(f"today has cost ${today:.4f} of ${chosen.budget_per_day:g}")

    def book(
        self,
        model: Connection,
        tokens: tuple[int, int, int, int],
        billed: float | None,
        complete: bool,
        purpose: Purpose | None = None,
    ) -> None:
        """`tokens` are those sent, received, read from the cache and written to it. `billed` is the provider's word."""
        cost = billed
        if cost is None and complete and any(tokens):
            cost = cost_of(model, settings.load(), *tokens)
        workspace, design = self._place()
        entry = LedgerEntry(
            time.time(),
            purpose or self.purpose,
            model.label,
            workspace,
            design,
            self._turn,
            *tokens[:3],
            cost,
            complete,
        )
        self._total.add(entry)
        if self._within:
            self._within._total.add(entry)
        ledger.record(entry)


def _stopped(reason: str) -> AgentError:
    return AgentError(f"Stopped by the budget: {reason}. Finished files are kept. Raise the budget in Usage to go on.")
