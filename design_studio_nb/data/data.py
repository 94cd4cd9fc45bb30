"""A design's bound data. Rows live in this process alone; only the schema is written down."""

import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..core.design import BaseDesign
from ..core.display import table
from ..core.operations.declaration import MODELS, WIDGET, operation
from ..core.preview.site import State
from ..errors import InvalidInputError, NotFoundError
from ..signals import Signal
from .bound import Bound, Catalogue
from .briefing import data_briefing, page_api
from .contract import broken_by
from .shape import Schema, Shape
from .stand_ins import stand_in_catalogue
from .stored import contract, read_schema, write_schema
from .wire import Result

MAX_EMBEDDED_CELLS = 2_000_000
_NAME = re.compile(r"[^\W\d]\w{0,63}")


@dataclass(frozen=True)
class BindingInfo:
    """Without `live`, only its schema is known here, and pages show stand-ins. `breaks` came with its latest bind."""

    name: str
    shape: Shape
    live: bool
    rows: int | None
    shared: bool
    breaks: list[str]


class Data:
    """
    >>> design.bind(sales=frame)
    >>> design.data.schema["sales"].columns
    >>> design.data.share("sales")
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._lock = threading.Lock()
        self.bound: Mapping[str, Bound] = {}
        self.changed: Signal[None] = Signal()
        self._shared: set[str] = set()
        self._withheld: set[str] = set()
        self._breaks: dict[str, list[str]] = {}

    @property
    def schema(self) -> Schema:
        """The names and types of what is bound, here or in another process."""
        return read_schema(self._design.path) | {name: bound.shape for name, bound in self.bound.items()}

    @property
    def private(self) -> bool:
        """Whether a frame may show rows that were not shared. Unbinding does not end that: a pick may be on its way."""
        return bool(self._withheld)

    def bind(self, values: Mapping[str, object]) -> None:
        """Bind all of them, or none."""
        for name in values:
            if not (isinstance(name, str) and _NAME.fullmatch(name)):
                raise InvalidInputError(f"{str(name)[:80]!r} cannot name a binding. Use letters, digits and _.")
        taken = {name: Bound.of(value, name) for name, value in values.items()}
        design = self._design
        if refused := [line for lines in broken_by(design, contract(design.path), taken).values() for line in lines]:
            advice = "Nothing was bound. Fix the data, or thaw the design and change those elements."
            raise InvalidInputError("\n".join([f"This data breaks the frozen design {design.slug}:", *refused, advice]))
        with self._lock:
            before = read_schema(design.path)
            breaks = broken_by(design, before, taken)
            if (after := before | {name: bound.shape for name, bound in taken.items()}) != before:
                write_schema(design.path, design.id, after)
            self._breaks |= breaks
            self._withheld |= taken.keys()
            self._shared -= taken.keys()
            self._set_bound({**self.bound, **taken})
        self.changed.emit(None)
        if broken := [line for lines in breaks.values() for line in lines]:
            warnings.warn("\n".join([f"This data breaks parts of {design.slug}:", *broken]), stacklevel=3)

    @operation("unbind", "host", via=WIDGET)
    def unbind(self, name: str) -> None:
        """Forget a binding: its rows and its schema."""
        with self._lock:
            if name not in (schema := self.schema):
                raise self._unknown(name)
            write_schema(self._design.path, self._design.id, {key: schema[key] for key in schema if key != name})
            self._set_bound({key: bound for key, bound in self.bound.items() if key != name})
            self._shared.discard(name)
        self.changed.emit(None)

    @operation("share_data", "host", via=WIDGET)
    def share(self, name: str, shared: bool = True) -> None:
        """Let the design agent read a binding's first rows, until it is bound again. They are then kept in the chat."""
        with self._lock:
            self.require(name)
            (self._shared if shared else self._withheld).add(name)
            (self._withheld if shared else self._shared).discard(name)
        self.changed.emit(None)

    @operation("data", "view", via=MODELS)
    def describe(self) -> str:
        """Give the columns and types of the notebook's bound data, and the page API that shows it."""
        return self.briefing() or f"Nothing is bound yet. The person can run design.bind(name=frame).\n\n{page_api()}"

    def briefing(self) -> str:
        return data_briefing(self)

    def query(self, name: str, /, **query: Any) -> Result:
        """Run a query on a bound frame, as a page does.

        >>> design.data.query("sales", group=["region"], measures={"total": "sum(revenue)"}).rows
        """
        return self.require(name).query(name, query)

    def catalogue(self, real: bool, state: State = "real", known: Mapping[str, str] | None = None) -> Catalogue:
        """What a page gets. `known` holds the versions that it has already."""
        bound = dict(self.bound) if real and state == "real" else {}
        catalogue = stand_in_catalogue({name: shape for name, shape in self.schema.items() if name not in bound}, state)
        catalogue.bindings.update({name: item.offer((known or {}).get(name)) for name, item in bound.items()})
        return catalogue

    def embedded(self) -> Catalogue:
        """Every row, for a file that opens with no kernel."""
        if missing := [name for name in self.schema if name not in self.bound] or ["anything"] * (not self.bound):
            raise NotFoundError(f"This process has not bound {', '.join(missing)}. Bind the data, then export.")
        if sum((item.rows or 0) * len(item.shape.columns) for item in self.bound.values()) > MAX_EMBEDDED_CELLS:
            raise InvalidInputError(
                f"One HTML file holds at most {MAX_EMBEDDED_CELLS:,} cells. Bind less, or use design.ship()."
            )
        offers = {name: replace(item.offer(), table=item.first(item.rows or 0)) for name, item in self.bound.items()}
        return Catalogue(offers, python=False)

    def __iter__(self) -> Iterator[BindingInfo]:
        for name, shape in self.schema.items():
            bound = self.bound.get(name)
            rows = bound.rows if bound else None
            yield BindingInfo(name, shape, bool(bound), rows, name in self._shared, self._breaks.get(name, []))

    def __repr__(self) -> str:
        return "\n".join(f"{item.name}: {item.shape}" for item in self) or "No data is bound."

    def _repr_html_(self) -> str:
        rows = ((i.name, i.shape, "shared" if i.shared else "private" if i.live else "stand-ins") for i in self)
        return table(["Binding", "Shape", "Rows"], rows)

    def require(self, name: str) -> Bound:
        if (bound := self.bound.get(name)) is None:
            raise self._unknown(name)
        return bound

    def _set_bound(self, bound: Mapping[str, Bound]) -> None:
        self.bound, self._design.has_real_data = bound, bool(bound)

    def _unknown(self, name: str) -> NotFoundError:
        return NotFoundError(f"Nothing is bound as {name[:80]!r} here. Bind it with design.bind(name=frame).")
