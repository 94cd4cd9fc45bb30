"""The person's leave for the design agent to see a binding. It lives in this process alone."""

import secrets
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Permit:
    """It is for a binding's first rows, or with `queries` for all of them. Sharing anew gives a new `id`."""

    name: str
    queries: bool
    id: str = field(default_factory=lambda: secrets.token_hex(8))


def with_sharing(permits: frozenset[Permit], name: str, shared: bool, queries: bool) -> frozenset[Permit]:
    """The permits once a binding is shared this far. Those that it had already stay the same."""
    held = {permit.queries: permit for permit in permits if permit.name == name}
    levels = {False, queries} if shared else set()
    return permits.difference(held.values()) | {held.get(level) or Permit(name, level) for level in levels}
