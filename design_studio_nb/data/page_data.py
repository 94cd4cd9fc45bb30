"""What one page can be told and can ask: real rows where it may have them, and stand-ins for everything else."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field

from ..core.preview.site import Site, State
from ..errors import AccessError, StudioError
from ..source.html import parse_html
from .bound import Bound, Catalogue, Offer
from .query import Query
from .query_files import read_queries
from .reach import visible_columns
from .shape import Schema, Shape
from .stand_ins import stand_in_tables
from .usage import DesignUsage, usage_of
from .views import TableView, filled, has_input, views_of
from .wire import Result

if TYPE_CHECKING:
    from .sql.tables import Tables

STAND_IN_SECONDS = 5
"""No query of a few dozen rows needs longer, and a capture waits for it."""
SHARE_FROM_VIEWS = 3
MAX_QUERIES = 100
"""That travel together. It is also in js/src/data/requests.ts."""


class PageQuery(BaseModel):
    """A page never sends SQL. It names a table, and gives a short-form query and the values of inputs."""

    id: Annotated[str, Field(max_length=200)]
    name: Annotated[str, Field(max_length=200)]
    query: Any = {}
    inputs: Annotated[dict[str, Any], Field(max_length=200)] = {}


@dataclass(frozen=True)
class QueryProblem:
    """`path` and `line` are the place in a named query, where one is known."""

    message: str
    path: str | None = None
    line: int | None = None


class PageData:
    """A `viewer` gets of real rows only what the design shows. `unsaved` replaces the text of named queries."""

    def __init__(
        self,
        site: Site,
        schema: Schema,
        real: Mapping[str, Bound] | None = None,
        state: State = "real",
        viewer: bool = False,
        unsaved: Mapping[str, str] | None = None,
    ) -> None:
        self._site, self._real, self._state, self._viewer = site, real or {}, state, viewer
        self._queries = read_queries(site) | dict(unsaved or {})
        unbound = {name: shape for name, shape in schema.items() if name not in self._real}
        self._bound = (stand_in_tables(unbound, state, self.usage) if unbound else {}) | dict(self._real)

    @property
    def has_real_rows(self) -> bool:
        return bool(self._real)

    @cached_property
    def tables(self) -> "Tables":
        from .sql.tables import Tables

        return Tables(self._bound, self._queries, None if self._real else STAND_IN_SECONDS)

    @cached_property
    def usage(self) -> DesignUsage:
        return usage_of(self._site)

    def catalogue(self, known: Mapping[str, str] | None = None) -> Catalogue:
        """`known` holds the versions that the page has already."""
        offers = {
            name: item.offer((known or {}).get(name))
            for name, item in self._bound.items()
            if not (self._viewer and item.real and item.figure) or self.usage.shows_figure(name)
        }
        queries = {name: self._query_offer(name) for name in self._queries}
        # With nothing bound, a page shows its own placeholders, unless a query needs no data.
        works = offers or any(offer.real for offer in queries.values())
        return Catalogue(offers | queries if works else {}, self._state, defaults=self.usage.defaults)

    def answer(self, asked: PageQuery, shared_columns: frozenset[str] | None = None) -> Result | dict[str, Any]:
        """One bad query does not fail those that travelled with it. The author is told if a viewer would be refused."""
        outcome = self.attempt(asked, shared_columns)
        if isinstance(outcome, QueryProblem):
            return {"error": outcome.message}
        if not self._viewer:
            try:
                self._visible(asked.name, Query.of(asked.query, asked.name))
            except AccessError as error:
                return asdict(outcome) | {"closed": str(error)}
        return outcome

    def attempt(self, asked: PageQuery, shared_columns: frozenset[str] | None = None) -> Result | QueryProblem:
        """A query's result, or where it went wrong. No error quotes a real row."""
        from .sql.failures import QueryError
        from .sql.tables import TableQuery

        try:
            query = Query.of(asked.query, asked.name)
            self._check_inputs(asked.name)
            visible = self._visible(asked.name, query) if self._viewer else None
            return self.tables.run(TableQuery(asked.name, query, asked.inputs, visible, shared_columns))
        except QueryError as error:
            return QueryProblem(str(error if self._real else error.in_full()), error.path, error.line)
        except StudioError as error:
            return QueryProblem(str(error))

    def queries_behind(self, name: str) -> dict[str, str]:
        """The text of each named query that a table depends on, its own first."""
        names = [name]
        with suppress(StudioError):  # A broken query is shown alone, with its error.
            names = self.tables.read_by(name)[::-1]
        return {item: self._queries[item] for item in names if item in self._queries}

    def stand_ins(self) -> list[str]:
        """The names that the design shows, and that have made-up rows here."""
        shown = {view.name for view in self.usage.views}
        return [
            name
            for name, offer in self.catalogue().bindings.items()
            if not offer.real and (name in shown or self.usage.is_scripted(name) or self.usage.shows_figure(name))
        ]

    def shared_columns(self, queries: Sequence[PageQuery]) -> dict[str, frozenset[str]]:
        """For each query that has the same filter as several others, the columns that they need together."""
        alike: dict[str, list[tuple[str, set[str]]]] = defaultdict(list)
        for asked in queries:
            with suppress(StudioError):
                query = Query.of(asked.query, asked.name)
                if query.select or query.group or query.measures or query.total_only:
                    key = json.dumps([asked.name, query.where, query.search, asked.inputs], sort_keys=True, default=str)
                    alike[key].append((asked.id, query.names()))
        groups = [group for group in alike.values() if len(group) >= SHARE_FROM_VIEWS]
        return {key: frozenset().union(*(names for _, names in group)) for group in groups for key, _ in group}

    def first_queries(self, path: str, catalogue: Catalogue, at_once: bool = False) -> list[PageQuery]:
        """The queries that a page will start with. A wrong guess only goes unused.

        `at_once` leaves out those that wait until a control has its default.
        """
        found: dict[str, PageQuery] = {}
        with suppress(StudioError, RecursionError):  # The page meets the same fault, and reports it.
            page = parse_html(self._site.read(path) or b"")
            values = catalogue.defaults | catalogue.inputs
            views = list(views_of(page))
            awaited = [view for view in views if at_once and view.default_of and not values.get(view.default_of)]
            for view in awaited or views:
                if (offer := catalogue.bindings.get(view.name)) and not (view.is_figure or view.is_nested):
                    query = query_for(view, offer, values, str(len(found)))
                    found.setdefault(query.model_dump_json(exclude={"id"}), query)
        return list(found.values())

    @property
    def version(self) -> tuple[object, ...]:
        """Equal versions need the same preparation."""
        return self._site, *(item.version for item in self._real.values())

    def prepare(self) -> None:
        """Make the filters of the design's pages fast. It takes a second or two for ten million rows."""
        from .sql.copies import COPY_FROM_ROWS, prepare

        if all((item.rows or 0) < COPY_FROM_ROWS for item in self._real.values()):
            return
        views = []
        for view in self.usage.views:
            with suppress(StudioError):
                where = view.query.get("where")
                tests = where.items() if isinstance(where, dict) else ()
                filters = frozenset(key for key, test in tests if has_input(test) and "contains" not in test)
                views.append((view.name, Query.of(filled(view.query, {}), view.name), filters))
        prepare(self.tables, views)

    def _visible(self, name: str, query: Query) -> Callable[[str], bool] | None:
        if not any(table in self._real for table in self.tables.read_by(name)):
            return None
        return visible_columns(self.usage, name, query)

    def _check_inputs(self, name: str) -> None:
        """A misspelled input would be NULL for ever, and so filter nothing."""
        from .sql.failures import QueryError

        for query in (self.tables.named(table) for table in self.tables.read_by(name) if table in self._queries):
            for key, line in query.inputs.items():
                if not self.usage.has_input(key):
                    known = ", ".join(self.usage.choices) or "none"
                    raise QueryError(
                        f'No page has the input {key!r}. Add data-nb-input="{key}". The inputs are: {known}.',
                        path=query.path,
                        line=line,
                    )

    def _query_offer(self, name: str) -> Offer:
        from .sql.statement import digest

        offer = Offer(Shape(kind="table"), "", real=False)
        try:
            read = self.tables.read_by(name)
            self._check_inputs(name)
        except StudioError as error:  # Its queries report that.
            return replace(offer, version=digest(str(error)), real=bool(self._real))
        version = digest(
            repr(
                [self._bound[table].offer().version if table in self._bound else self._queries[table] for table in read]
            )
        )
        real = all(self._bound[table].real for table in read if table in self._bound)
        return replace(offer, version=version, real=real, inputs=self.tables.inputs_of(name))


def query_for(view: TableView, offer: Offer, values: Mapping[str, Any], query_id: str = "") -> PageQuery:
    """What an element asks while the page's inputs have these values."""
    heeded = {**values, **dict.fromkeys(view.ignored)}
    inputs = filled({name: {"input": name} for name in offer.inputs}, heeded)
    return PageQuery(id=query_id, name=view.name, query=filled(view.query, heeded), inputs=inputs)
