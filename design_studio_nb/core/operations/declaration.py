"""How a method is declared as an operation."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

Access = Literal["view", "edit", "host"]
Interface = Literal["widget", "cli", "agent", "mcp", "builder"]
F = TypeVar("F", bound=Callable[..., Any])
LEVELS: tuple[Access, ...] = get_args(Access)
WIDGET: tuple[Interface, ...] = ("widget",)
AGENT: tuple[Interface, ...] = ("agent",)
BUILDER: tuple[Interface, ...] = ("builder",)
"""Our own agent, while it implements a design in a project."""
PEOPLE: tuple[Interface, ...] = ("widget", "cli")
MODELS: tuple[Interface, ...] = ("agent", "mcp")
EVERYWHERE: tuple[Interface, ...] = PEOPLE + MODELS
NOT_THE_AGENT: tuple[Interface, ...] = (*PEOPLE, "mcp")
WARNING = "Warning:"
"""It starts the part of a successful call's result that a model must read before its turn ends."""


@dataclass
class OperationSpec:
    name: str
    function: Callable[..., Any]
    access: Access
    writes: bool
    via: Collection[Interface]
    slow: bool
    omit: Collection[str]


def operation(
    name: str,
    access: Access,
    *,
    writes: bool = False,
    via: Collection[Interface] = PEOPLE,
    slow: bool = False,
    omit: Collection[str] = (),
) -> Callable[[F], F]:
    """Declare a method as an operation. Its class must be listed in the top-level `operations.py`.

    `writes` marks one that changes the design's files, and so is refused while it is frozen. A `slow` one runs on a
    worker. `omit` names parameters that only Python callers can give.
    """

    def mark(function: F) -> F:
        function.operation = OperationSpec(name, function, access, writes, via, slow, omit)  # type: ignore[attr-defined]
        return function

    return mark
