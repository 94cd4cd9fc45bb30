"""The user's ledger: a file a day, and in it a line of JSON for each model request."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from ... import settings
from ...disk import disk_errors, file_lock

Purpose = Literal["turn", "repair", "review", "vision", "skin", "test"]


@dataclass(frozen=True)
class LedgerEntry:
    """`input_tokens` includes those read from the cache. `cost` is in US dollars, and None if unknown.

    A request that is not `complete` was cut or cancelled, and the provider may have charged for more than it reported.
    """

    time: float
    purpose: Purpose
    model: str
    workspace: str
    design: str
    turn: str
    input_tokens: int
    output_tokens: int
    cache_read_tokens: int
    cost: float | None
    complete: bool

    @property
    def day(self) -> date:
        return date.fromtimestamp(self.time)


@dataclass
class UsageTotal:
    """`cost` is None if any request's cost is unknown. `unpriced` counts those, and `known_cost` sums the others."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cost: float | None = 0
    known_cost: float = 0
    unpriced: int = 0

    @classmethod
    def of(cls, entries: Iterable[LedgerEntry]) -> "UsageTotal":
        total = cls()
        for entry in entries:
            total.add(entry)
        return total

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def add(self, entry: LedgerEntry) -> None:
        self.requests += 1
        self.input_tokens += entry.input_tokens
        self.output_tokens += entry.output_tokens
        self.cache_read_tokens += entry.cache_read_tokens
        self.known_cost = round(self.known_cost + (entry.cost or 0), 12)
        self.unpriced += entry.cost is None
        self.cost = None if self.unpriced else self.known_cost


_ENTRY = TypeAdapter(LedgerEntry)


def record(entry: LedgerEntry) -> None:
    with disk_errors("write the usage ledger"):
        settings.home().mkdir(parents=True, exist_ok=True, mode=0o700)
        _folder().mkdir(exist_ok=True)
        # Appending is not atomic on a network disk. The line end goes first, to close a line that a crash tore.
        with file_lock(_folder() / "ledger.lock"), open(_folder() / f"{entry.day}.jsonl", "ab") as file:
            file.write(b"\n" * (file.seek(0, os.SEEK_END) > 0) + _ENTRY.dump_json(entry))


def entries(since: date | None = None, until: date | None = None) -> Iterator[LedgerEntry]:
    """Oldest first. Both days are included."""
    for path in sorted(_folder().glob("*.jsonl")):
        if str(since or date.min) <= path.stem <= str(until or date.max):
            with disk_errors("read the usage ledger"):
                lines = path.read_bytes().splitlines()
            for number, line in enumerate(lines, 1):
                try:
                    yield from [_ENTRY.validate_json(line)] if line.strip() else []
                except ValidationError:
                    logging.getLogger(__name__).warning("Line %d of %s is damaged and not counted.", number, path)


def _folder() -> Path:
    return settings.home() / "usage"
