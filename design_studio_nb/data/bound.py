"""One binding, and what a page is told of it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from ..errors import InvalidInputError
from .figures import Figure, as_figure
from .shape import Shape
from .wire import Result

if TYPE_CHECKING:
    from .sql.statement import Source

StandIns = Literal["marked", "unmarked", "never"]
"""A page leaves them unmarked only where its host says what is shown: the Studio, a capture or an export."""


@dataclass(frozen=True)
class Offer:
    """What a page is told of a binding or a named query. Only a stand-in that was just made has a `table`."""

    shape: Shape
    version: str
    real: bool
    table: Result | None = None
    figure: Figure | None = None
    inputs: list[str] = field(default_factory=list)
    """Those that a named query takes."""


@dataclass(frozen=True)
class Catalogue:
    """`actions` is None while designing. Without `python`, nothing that needs a kernel will ever work."""

    bindings: dict[str, Offer]
    state: str = "real"
    inputs: dict[str, Any] = field(default_factory=dict)
    actions: list[str] | None = None
    python: bool = True
    answers: list[tuple[str, Any, dict[str, Any], Result]] = field(default_factory=list)
    """Queries that the page is expected to make, each with its table's name, its inputs and its result."""
    stand_ins: StandIns = "marked"
    fed: dict[str, list[str]] = field(default_factory=dict)
    """For each table that Python loads anew when an input changes, those inputs."""
    failed: list[str] = field(default_factory=list)
    """The tables that Python could not load for the present inputs."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """What each input of the design starts with, on whichever page it is declared."""


@dataclass(frozen=True, repr=False)
class Bound:
    """`shape` is what anyone may know. The column names of `named`, a dict's keys or a Series' name, are private."""

    shape: Shape
    source: "Source | None" = None
    named: "Source | None" = None
    figure: Figure | None = None
    real: bool = True
    version: str = field(default_factory=lambda: secrets.token_hex(6))

    @classmethod
    def of(cls, given: object, name: str, before: Shape | None = None) -> "Bound":
        """A column with no values keeps the type that it had `before`."""
        if isinstance(given, Bound):
            return given
        if figure := as_figure(given, name):
            return cls(Shape(kind="figure"), figure=figure)
        from .sources.intake import sources_of
        from .sources.plain import is_scalar
        from .sources.scanned import Binding

        source, named = sources_of(given, Binding(name, before.all_columns if before else {}))
        return cls(Shape(kind="value" if is_scalar(given) else "table", columns=source.types), source, named)

    @property
    def rows(self) -> int | None:
        return self.source.rows if self.source else None

    @property
    def sources(self) -> list["Source"]:
        return [source for source in (self.source, self.named) if source]

    @property
    def whole_shape(self) -> Shape:
        """With every private name."""
        return self.revealing(lambda _: True).shape

    def revealing(self, is_known: Callable[[str], bool]) -> "Bound":
        """The same, with a shape that has the private names which are known anyway."""
        if self.named is None:
            return self
        is_dict = self.named.library is None
        shared = set() if is_dict else self.shape.columns.keys() & self.named.columns.keys()
        columns = {key: kind for key, kind in self.named.types.items() if key in shared or is_known(key)}
        named = Shape(kind="value" if is_dict else "table", columns=columns) if columns.keys() - shared else None
        return replace(self, shape=self.shape.model_copy(update={"named": named}))

    def refreshed(self) -> "Bound":
        """Itself, or a new version if its files have changed."""
        if self.source is None or (source := self.source.refreshed()) is self.source:
            return self
        return Bound(Shape(kind="table", columns=source.types), source)

    def source_for(self, columns: frozenset[str] = frozenset(), by_name: bool = False) -> "Source":
        """The source that has the columns which a query names, in lower case.

        Only `by_name` does it have the private names that are not in the shape, which an error could otherwise list.
        """
        if self.source is None:
            raise InvalidInputError("This is a figure, and not a table. Show it with data-nb-figure.")
        if self.named is None or not (by_name or self.shape.named):
            return self.source
        named = self.named if by_name or not self.shape.named else self.named.narrowed(self.shape.named.columns)
        public, private = ({key.lower() for key in source.columns} for source in (self.source, named))
        return self.source if columns & (public - private) and not columns & (private - public) else named

    def offer(self, known_version: str | None = None) -> Offer:
        version = "+".join([self.version, *(self.shape.named.columns if self.shape.named else ())])
        return Offer(self.shape, version, self.real, figure=None if known_version == version else self.figure)
