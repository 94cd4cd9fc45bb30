"""What one source file says about tags, composables, routes and colours."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_PARTS = 200


class Reference(NamedTuple):
    """A dotted name in an expression, which may be a constant of any file.

    A variable's property is `Class.*.property`, or `*.property` if the variable's class is not written.
    """

    name: str


class Branches(NamedTuple):
    """The branches of an `if`, a `when` or a `?:`."""

    branches: "tuple[Expression, ...]"


Expression = tuple[str | Reference | Branches | None, ...]
"""The parts of a string. None stands for what is known only when the app runs."""


@dataclass(frozen=True)
class SourcePlace:
    """`file` is relative to the project. `composable` is the one around that line."""

    file: str
    line: int
    code: str
    composable: str | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class ColourToken:
    """`value` is CSS: #rrggbb or #rrggbbaa."""

    name: str
    value: str
    place: SourcePlace


class Argument(NamedTuple):
    """`parameter` is a name or a position. `instance` is the enum entry or object that the call constructs."""

    callee: str
    parameter: str | int
    value: Expression
    place: SourcePlace
    instance: str = ""


@dataclass
class Facts:
    signatures: list[tuple[str, list[str]]] = field(default_factory=list)
    """Functions and classes, with the names of their parameters."""
    tag_parameters: list[tuple[str, str]] = field(default_factory=list)
    """Functions, with a parameter that they pass to `testTag`."""
    arguments: list[Argument] = field(default_factory=list)
    tags: list[tuple[Expression, SourcePlace]] = field(default_factory=list)
    routes: list[tuple[Expression, SourcePlace]] = field(default_factory=list)
    constants: list[tuple[str, Expression, SourcePlace]] = field(default_factory=list)
    calls: list[tuple[str, SourcePlace]] = field(default_factory=list)
    view_ids: list[tuple[str, SourcePlace]] = field(default_factory=list)
    id_uses: list[tuple[str, SourcePlace]] = field(default_factory=list)
    colours: list[ColourToken] = field(default_factory=list)
    trouble: str | None = None


def css_colour(argb: str) -> str | None:
    """Android writes alpha first, in three, four, six or eight hex digits."""
    digits = argb.lower()
    if len(digits) not in (3, 4, 6, 8) or digits.strip("0123456789abcdef"):
        return None
    digits = digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)
    return f"#{digits[-6:]}{'' if digits[:-6] == 'ff' else digits[:-6]}"
