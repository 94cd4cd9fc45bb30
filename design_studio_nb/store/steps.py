"""Who is writing, and which writes belong to one step of history."""

import getpass
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Literal

from .. import interrupts

Author = Literal["person", "agent", "outside"]

OBSERVED = " observed"
"""Ends the key of a step that was only seen to happen during a turn, so that its author is not certain."""


@dataclass(frozen=True)
class Step:
    """Consecutive snapshots with one key form one step. `label` outranks the label of each write."""

    author: Author = "person"
    key: str | None = None
    label: str | None = None


_current: ContextVar[Step | None] = ContextVar("step", default=None)


def current_step() -> Step:
    return _current.get() or Step()


@contextmanager
def step(label: str | None = None, *, author: Author = "person", key: str | None = None) -> Iterator[None]:
    """Make the writes inside one step. Inside another step, they join that one."""
    with interrupts.held():  # Otherwise the step could stay open, and take in every later write.
        token = _current.set(_current.get() or Step(author, key or secrets.token_hex(8), label))
        try:
            yield
        finally:
            _current.reset(token)


@cache
def user_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # Containers often run under a number that has no account.
        return "unknown"
