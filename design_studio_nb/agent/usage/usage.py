"""Totals from the usage ledger, prices, balances and the budget."""

import csv
import io
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import astuple, dataclass, fields
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import Field

from ... import settings
from ...core.display import table
from ...core.operations.declaration import WIDGET, operation
from ...core.workspace import BaseWorkspace
from ...disk import given_path, replace_file
from ...errors import InvalidInputError, UnavailableError
from ...settings import Effort, Price
from ..models.providers import PROVIDERS, Connection, configured
from ..models.vision import fallback
from . import ledger
from .balances import WITH_BALANCE, Balance, balances
from .ledger import LedgerEntry, UsageTotal
from .prices import price_of

Grouping = Literal["day", "model", "design", "purpose"]
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@dataclass(frozen=True)
class UsageReport:
    """`calendar` gives the tokens of every day, whatever the period. A streak counts days in a row with a request."""

    total: UsageTotal
    groups: dict[str, dict[str, UsageTotal]]
    calendar: dict[str, int]
    today: date
    streak: int
    longest_streak: int
    budget: dict[str, float | None]


@dataclass(frozen=True)
class ModelTerms:
    label: str
    price: Price | None
    own_price: bool
    effort: Effort | None


class WorkspaceUsage:
    """This workspace's model requests. With `everywhere`, those of all the user's workspaces.

    >>> ws.usage.total().input_tokens
    >>> ws.usage.by("model", since="2027-01-01")
    """

    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace = workspace

    def entries(
        self, since: date | str | None = None, until: date | str | None = None, everywhere: bool = False
    ) -> list[LedgerEntry]:
        """Every request, oldest first. Days are local, and both ends are included."""
        here = str(self._workspace.path)
        return [entry for entry in ledger.entries(_day(since), _day(until)) if everywhere or entry.workspace == here]

    @operation("usage", "host", via=frozenset(["cli"]))
    def total(
        self, since: str | date | None = None, until: str | date | None = None, everywhere: bool = False
    ) -> UsageTotal:
        """Add up the tokens and cost of model requests. Days are given like 2027-01-31."""
        return UsageTotal.of(self.entries(since, until, everywhere))

    def by(
        self, what: Grouping, since: date | str | None = None, until: date | str | None = None, everywhere: bool = False
    ) -> dict[str, UsageTotal]:
        """Totals by "day", "model", "design" or "purpose"."""
        if what not in get_args(Grouping):
            raise InvalidInputError(f"Usage cannot be grouped by {what!r}. Use one of {', '.join(get_args(Grouping))}.")
        return self._grouped(self.entries(since, until, everywhere), what)

    @operation("usage_report", "host", via=WIDGET, slow=True)
    def report(
        self, days: Annotated[int, Field(ge=1, le=36500)] | None = None, everywhere: bool = False
    ) -> UsageReport:
        """Totals of the last so many days, with the calendar, the streaks and the budget."""
        today, whole = date.today(), self.entries(everywhere=everywhere)
        recent = [entry for entry in whole if days is None or (today - entry.day).days < days]
        calendar = {day: total.tokens for day, total in self._grouped(whole, "day").items()}
        groups = {what: self._grouped(recent, what) for what in get_args(Grouping)}
        budget = settings.load().model_dump(include={"budget_per_run", "budget_per_day", "token_budget_per_run"})
        current, longest = streaks({entry.day for entry in whole}, today)
        return UsageReport(UsageTotal.of(recent), groups, calendar, today, current, longest, budget)

    @operation("usage_csv", "host", slow=True)
    def csv(self, since: str | date | None = None, until: str | date | None = None, everywhere: bool = False) -> str:
        """The usage ledger as CSV, a row for each request."""
        writer = csv.writer(text := io.StringIO())
        writer.writerow(field.name for field in fields(LedgerEntry))
        for entry in self.entries(since, until, everywhere):
            when = datetime.fromtimestamp(entry.time).astimezone().isoformat(timespec="seconds")
            writer.writerow([when, *map(_cell, astuple(entry)[1:])])
        return text.getvalue()

    def export(self, path: str | Path, everywhere: bool = False) -> Path:
        """Write the CSV, with the byte-order mark that spreadsheets need to read it as UTF-8."""
        replace_file(target := given_path(path), self.csv(everywhere=everywhere).encode("utf-8-sig"))
        return target

    def set_budget(self, run: float | None = None, day: float | None = None, run_tokens: int | None = None) -> None:
        """Dollars a run, dollars a day and tokens a run, for all workspaces. What is left out has no limit."""
        settings.update(budget_per_run=run, budget_per_day=day, token_budget_per_run=run_tokens)

    @operation("set_price", "host")
    def set_price(
        self, model: str, input: float | None = None, output: float | None = None, cached: float | None = None
    ) -> None:
        """Give a model's price in dollars a million tokens, for requests from now on. With no figures, forget it."""
        price = {"input": input, "output": output, "cached": cached}
        settings.update_entry("prices", model, None if (input, output) == (None, None) else price)

    @operation("model_terms", "host", via=WIDGET, slow=True)
    def terms(self, provider: str, model: str) -> ModelTerms:
        """A model's price, if it is known, and the reasoning effort that is asked for. No request is made."""
        if provider not in PROVIDERS:
            raise InvalidInputError(f"{provider!r} is not a provider. Use one of {', '.join(PROVIDERS)}.")
        chosen, named = settings.load(), Connection(PROVIDERS[provider], model.strip(), None, None)
        price = price_of(named, chosen) if named.model else None
        return ModelTerms(named.label, price, named.label in chosen.prices, chosen.reasoning_effort)

    @operation("balances", "host", slow=True)
    def balances(self) -> list[Balance]:
        """Ask the connected DeepSeek or OpenRouter account how much credit is left."""
        chosen = settings.load()
        accounts = [configured(chosen)] if chosen.model else []
        accounts += [fallback(chosen.vision_model, chosen.vision_url)] if chosen.vision_model else []
        if not (asked := {(item.account, item.key): item for item in accounts if item.provider.id in WITH_BALANCE}):
            raise UnavailableError("Only DeepSeek and OpenRouter report a balance. Connect a model of theirs first.")
        return [balance for account in asked.values() for balance in balances(account)]

    def _grouped(self, entries: Iterable[LedgerEntry], what: Grouping) -> dict[str, UsageTotal]:
        totals, here = defaultdict[str, UsageTotal](UsageTotal), str(self._workspace.path)
        for entry in entries:
            elsewhere = what == "design" and entry.design and entry.workspace != here
            totals[f"{entry.workspace}: {entry.design}" if elsewhere else str(getattr(entry, what))].add(entry)
        return dict(totals)

    def __repr__(self) -> str:
        return repr(self.total())

    def _repr_html_(self) -> str:
        rows = (
            (model, t.requests, t.input_tokens, t.cache_read_tokens, t.output_tokens, _cell(t.cost))
            for model, t in self.by("model").items()
        )
        return table(["Model", "Requests", "Input", "Cached", "Output", "US dollars"], rows)


def streaks(days: Collection[date], today: date) -> tuple[int, int]:
    """The current streak, which is not broken until today is over, and the longest."""
    ending, one = dict[date, int](), timedelta(days=1)
    for day in sorted(days):
        ending[day] = ending.get(day - one, 0) + 1
    return ending.get(today) or ending.get(today - one, 0), max(ending.values(), default=0)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r")) else value
    return "unknown" if value is None else f"{value:.8f}" if isinstance(value, float) else value


def _day(given: date | str | None) -> date | None:
    try:
        return None if given is None else date.fromisoformat(str(given)[:10])
    except ValueError:
        raise InvalidInputError(f"{str(given)[:40]!r} is not a day. Write it like 2027-01-31.") from None
