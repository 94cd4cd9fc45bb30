"""What can be said about where an element comes from."""

from dataclasses import dataclass, field
from typing import Literal

from .facts import SourcePlace


@dataclass(frozen=True)
class Origin:
    """`place` sets the tag or id, and `constant` holds its text if that is elsewhere.

    `call_sites` call the enclosing composable, or use the view's `R.id`. They are matched by name.
    """

    place: SourcePlace
    constant: SourcePlace | None
    call_sites: list[SourcePlace]


@dataclass(frozen=True)
class SourceClaim:
    status: Literal["unique", "ambiguous", "unavailable"]
    reason: str
    tag: str = ""
    origins: list[Origin] = field(default_factory=list)


@dataclass(frozen=True)
class Route:
    route: str
    place: SourcePlace
