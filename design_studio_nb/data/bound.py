"""One binding, and what a page is told of it."""

import secrets
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..errors import InvalidInputError
from .figures import Figure, as_figure
from .plain import as_table
from .shape import Shape
from .wire import Result

if TYPE_CHECKING:
    from .engine import Frame


@dataclass(frozen=True)
class Offer:
    """A page queries `table` itself. With neither that nor a figure, it asks the kernel, or has this version."""

    shape: Shape
    version: str
    real: bool
    table: Result | None = None
    figure: Figure | None = None


@dataclass(frozen=True)
class Catalogue:
    """`actions` is None while designing. Without `python`, nothing that needs a kernel will ever work."""

    bindings: dict[str, Offer]
    state: str = "real"
    inputs: dict[str, Any] = field(default_factory=dict)
    actions: list[str] | None = None
    python: bool = True
    answers: list[tuple[str, Any, Result]] = field(default_factory=list)
    """Queries that the page is expected to make, each with its binding's name and its result."""


@dataclass(frozen=True, repr=False)
class Bound:
    shape: Shape
    frame: "Frame | None" = None
    table: Result | None = None
    figure: Figure | None = None
    version: str = field(default_factory=lambda: secrets.token_hex(6))

    @classmethod
    def of(cls, given: object, name: str) -> "Bound":
        from .frames import as_frame, column_types

        if figure := as_figure(given, name):
            return cls(Shape(kind="figure"), figure=figure)
        if (frame := as_frame(given, name)) is not None:
            return cls(Shape(kind="table", columns=column_types(frame)), frame)
        shape, table = as_table(given, name)
        return cls(shape, table=table)

    @property
    def rows(self) -> int | None:
        return len(self.frame) if self.frame is not None else self.table.total if self.table else None

    def offer(self, known_version: str | None = None) -> Offer:
        content = (None, None) if known_version == self.version else (self.table, self.figure)
        return Offer(self.shape, self.version, True, *content)

    def query(self, name: str, query: object) -> Result:
        from .engine import run

        if self.frame is None:
            raise InvalidInputError(f"{name} is not a frame, so the kernel has nothing to query.")
        return run(self.frame, self.shape.columns, name, query)

    def first(self, count: int) -> Result | None:
        """Its first rows, or None for a figure."""
        from .engine import whole
        from .frames import own_order

        if self.frame is not None:
            orders = {column: order for column in self.shape.columns if (order := own_order(self.frame[column]))}
            return replace(whole(self.frame.head(count), self.shape.columns), orders=orders)
        return self.table and Result(self.table.columns, self.table.rows[:count], min(count, self.table.total))
