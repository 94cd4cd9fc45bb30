"""A design's bound data. Rows live in this process alone; only the schema is written down."""

import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from ..core.design import BaseDesign
from ..core.display import table
from ..core.operations.declaration import MODELS, WIDGET, operation
from ..errors import InvalidInputError, NotFoundError, StudioError
from ..signals import Signal
from .bound import Bound
from .briefing import data_briefing, page_api
from .contract import broken_by
from .query import Query
from .query_files import NAME, query_path, read_queries
from .reach import OpenTable, open_tables
from .shape import Schema, Shape
from .sharing.permits import Permit, with_sharing
from .stored import contract, read_schema, write_schema
from .usage import has_word, usage_of
from .wire import Result

if TYPE_CHECKING:
    from .sql.tables import TableQuery, Tables


@dataclass(frozen=True)
class BindingInfo:
    """Without `live`, only its schema is known here, and pages show stand-ins. `breaks` came with its latest bind."""

    name: str
    shape: Shape
    live: bool
    rows: int | None
    shared: bool
    breaks: list[str]
    queries: bool = False
    """Whether the design agent may query it, which is more than `shared` alone allows."""


class Data:
    """
    >>> design.bind(sales=frame)
    >>> design.data.schema["sales"].columns
    >>> design.data.share("sales", queries=True)
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._lock = threading.Lock()
        self.bound: Mapping[str, Bound] = {}
        self.changed: Signal[None] = Signal()
        self.permits: frozenset[Permit] = frozenset()
        """What the design agent may see now."""
        self.private = False
        """Whether a frame may show real rows. Unbinding does not end that: a pick may be on its way. Nor does sharing,
        because a pick also goes to coding agents and into files."""
        self._feeds: dict[str, object] = {}
        self._breaks: dict[str, list[str]] = {}
        self._requests: list[str] = []
        design.folder.files_changed.connect(lambda _: self._reveal())

    @property
    def schema(self) -> Schema:
        """The names and types of what is bound, here or in another process."""
        return read_schema(self._design.path) | {name: bound.shape for name, bound in self.bound.items()}

    def bind(self, values: Mapping[str, object], feed: object = None) -> None:
        """Bind all of them, or none. That ends their sharing, unless `feed` refreshes what the agent may query."""
        for name in values:
            if not (isinstance(name, str) and NAME.fullmatch(name)):
                raise InvalidInputError(f"{str(name)[:80]!r} cannot name a binding. Use letters, digits and _.")
            if self._design.site().read(query_path(name)) is not None:
                raise InvalidInputError(f"{name} is the name of {query_path(name)}. Bind the data under another.")
        known = self.schema | contract(self._design.path)
        self._take({name: Bound.of(value, name, known.get(name)) for name, value in values.items()}, feed)

    def inherit(self, other: "Data") -> None:
        """Start with what another design has bound. Nothing of it is shared here."""
        if link := other._design.record.notebook:
            self._design.update_record(notebook=link)
        if schema := {name: shape.model_copy(update={"named": None}) for name, shape in other.schema.items()}:
            write_schema(self._design.path, self._design.id, schema)
            self._take(dict(other.bound))

    def _take(self, taken: dict[str, Bound], feed: object = None) -> None:
        design, taken = self._design, self._revealing(taken)
        if refused := [line for lines in broken_by(design, contract(design.path), taken).values() for line in lines]:
            advice = "Nothing was bound. Fix the data, or thaw the design and change those elements."
            raise InvalidInputError("\n".join([f"This data breaks the frozen design {design.slug}:", *refused, advice]))
        with self._lock:
            before = read_schema(design.path)
            breaks = broken_by(design, before, taken)
            if (after := before | {name: bound.shape for name, bound in taken.items()}) != before:
                write_schema(design.path, design.id, after)
            self._breaks |= breaks
            self.private |= bool(taken)
            kept = {item.name for item in self.permits if item.queries and feed and self._feeds[item.name] is feed}
            self.permits = frozenset(item for item in self.permits if item.name not in taken.keys() - kept)
            self._feeds |= dict.fromkeys(taken, feed)
            self._set_bound({**self.bound, **taken})
        self.changed.emit(None)
        if broken := [line for lines in breaks.values() for line in lines]:
            warnings.warn("\n".join([f"This data breaks parts of {design.slug}:", *broken]), stacklevel=4)

    @operation("unbind", "host", via=WIDGET)
    def unbind(self, name: str) -> None:
        """Forget a binding: its rows and its schema."""
        with self._lock:
            if name not in (schema := self.schema):
                raise self._unknown(name)
            write_schema(self._design.path, self._design.id, {key: schema[key] for key in schema if key != name})
            self._set_bound({key: bound for key, bound in self.bound.items() if key != name})
            self.permits = with_sharing(self.permits, name, shared=False, queries=False)
            self._feeds.pop(name, None)
        self.changed.emit(None)

    @operation("share_data", "host", via=WIDGET)
    def share(self, name: str, shared: bool = True, *, queries: bool = False) -> None:
        """Let the design agent read a binding's first 20 rows, until it is bound again.

        With `queries`, it gets a profile instead, may query every row, and sees them in captures.
        """
        if not isinstance(queries, bool):
            raise InvalidInputError("queries must be True or False.")
        with self._lock:
            self.require(name)
            self.permits = with_sharing(self.permits, name, shared, queries)
        self.changed.emit(None)

    def permitted(self, permits: frozenset[Permit]) -> dict[Permit, Bound]:
        """Those of these permits that are still in force, each with what it is for."""
        if permits:
            self.current()
        with self._lock:
            return {permit: self.bound[permit.name] for permit in permits & self.permits}

    @operation("data", "view", via=MODELS)
    def describe(self) -> str:
        """Give the bound data's columns and the whole page API."""
        self._design.bind_saved_outputs()
        bound = self.briefing() or "Nothing is bound yet. The person can run design.bind(name=frame)."
        return f"{bound}\n\n{page_api()}"

    def briefing(self, request: str = "") -> str:
        """What any model may be told: no real row, but a dict's key or a Series' name that `request` has."""
        if request and any(item.named for item in self.bound.values()):
            self._requests.append(request)
            self._reveal()
        return data_briefing(self)

    def query(self, name: str, /, *, inputs: Mapping[str, Any] | None = None, **query: Any) -> Result:
        """Run a short-form query on a bound table or a named query, as a page does.

        >>> design.data.query("sales", group=["region"], measures={"total": "sum(revenue)"}).rows
        >>> design.data.query("by_region", sort=["-margin"], limit=3, inputs={"year": [2026]}).rows
        """
        with self._asking(name, query, inputs) as (tables, asked):
            return tables.run(asked)

    def frame(self, name: str, /, *, inputs: Mapping[str, Any] | None = None, **query: Any) -> Any:
        """The whole result of a named query or a short-form one, as a pandas DataFrame.

        >>> design.data.frame("by_region", inputs={"year": [2026]})
        """
        with self._asking(name, query, inputs) as (tables, asked):
            return tables.frame(asked)

    def open_tables(self) -> list[OpenTable]:
        """The tables whose rows a viewer of the design can read, each with those columns and the reason.

        >>> [(table.name, table.columns) for table in design.data.open_tables()]
        """
        return open_tables(usage_of(self._design.site()), self.tables())

    def tables(self) -> "Tables":
        """The real rows and the named queries as they are now, for SQL."""
        from .sql.tables import Tables

        return Tables(self.current(), read_queries(self._design.site()), by_name=True)

    def current(self) -> Mapping[str, Bound]:
        """What is bound, after a look at whether its files have changed."""
        self._design.bind_saved_outputs()
        newer = {}
        for name, item in (before := self.bound).items():
            with suppress(StudioError):  # The file is being written or has gone, which its next query reports.
                if (found := item.refreshed()) is not item:
                    newer[name] = found
        if newer:
            with self._lock:
                if self.bound is before:
                    self._set_bound({**before, **newer})
            self.changed.emit(None)
        return self.bound

    @contextmanager
    def _asking(
        self, name: str, query: object, inputs: Mapping[str, Any] | None
    ) -> Iterator[tuple["Tables", "TableQuery"]]:
        """The caller bound the rows, and so gets errors in full."""
        from .sql.failures import QueryError
        from .sql.tables import TableQuery

        try:
            taken = (tables := self.tables()).inputs_of(name)
            for key in inputs or {}:
                if key not in taken and not usage_of(self._design.site()).has_input(key):
                    raise InvalidInputError(f"{name} has no input {key!r}. It takes {', '.join(taken) or 'none'}.")
            yield tables, TableQuery(name, Query.of(query, name), inputs or {})
        except QueryError as error:
            raise error.in_full() from None

    def __iter__(self) -> Iterator[BindingInfo]:
        for name, shape in self.schema.items():
            bound = self.bound.get(name)
            rows = bound.rows if bound else None
            levels = [permit.queries for permit in self.permits if permit.name == name]
            yield BindingInfo(name, shape, bool(bound), rows, bool(levels), self._breaks.get(name, []), any(levels))

    def __repr__(self) -> str:
        return "\n".join(f"{item.name}: {item.shape}" for item in self) or "No data is bound."

    def _repr_html_(self) -> str:
        def state(item: BindingInfo) -> str:
            if item.shared:
                return "shared, with queries" if item.queries else "shared"
            return "private" if item.live else "stand-ins"

        return table(["Binding", "Shape", "Rows"], ((item.name, item.shape, state(item)) for item in self))

    def require(self, name: str) -> Bound:
        if (bound := self.bound.get(name)) is None:
            raise self._unknown(name)
        return bound

    def _revealing(self, bound: Mapping[str, Bound]) -> dict[str, Bound]:
        """With the private names that the design or a request has."""
        if not any(item.named for item in bound.values()):
            return dict(bound)
        usage, requests = usage_of(self._design.site()), "\n".join([self._design.request or "", *self._requests])

        def is_known(name: str, key: str) -> bool:
            return usage.names_column(name, key) or has_word(requests, key)

        return {name: item.revealing(partial(is_known, name)) for name, item in bound.items()}

    def _reveal(self) -> None:
        if not any(item.named for item in self.bound.values()):
            return
        with self._lock:
            found = self._revealing(self.bound)
            if not (shapes := {key: item.shape for key, item in found.items() if item.shape != self.bound[key].shape}):
                return
            write_schema(self._design.path, self._design.id, read_schema(self._design.path) | shapes)
            self._set_bound(found)
        self.changed.emit(None)

    def _set_bound(self, bound: Mapping[str, Bound]) -> None:
        kept = {source.version for item in bound.values() for source in item.sources}
        gone = {source.version for item in self.bound.values() for source in item.sources} - kept
        self.bound, self._design.has_real_data = bound, bool(bound)
        for version in gone:
            from .sql.database import database

            database().forget(version)

    def _unknown(self, name: str) -> NotFoundError:
        return NotFoundError(f"Nothing is bound as {name[:80]!r} here. Bind it with design.bind(name=frame).")
