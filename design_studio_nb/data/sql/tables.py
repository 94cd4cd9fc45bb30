"""Answers queries of a design's tables: what is bound, and the named queries that read it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import pyarrow as pa

from ...errors import InvalidInputError, NotFoundError
from ..bound import Bound
from ..query import MAX_ROWS, Plan, Query, plan
from ..query_files import query_path
from ..wire import Result
from .database import StoredTable, database
from .failures import QueryError
from .named_query import NamedQuery, named_query
from .relations import Needs, QueryRelation, Relation, SourceRelation
from .results import as_frame, cells
from .short_form import ShortForm, sort_keys
from .statement import ROW, Column, Statement, digest

MAX_CELLS = 100_000
MAX_CHARACTERS = 8_000_000
MAX_QUERIES_READ = 200
SHARED_CELLS = 4_000_000
"""The most that is kept of a summary or of a filter's rows, for all the views of it."""
SHARE_FROM_ROWS = 500_000


@dataclass(frozen=True)
class TableQuery:
    """A short-form query of a bound table or a named query."""

    name: str
    query: Query
    inputs: Mapping[str, Any]
    visible: Callable[[str], bool] | None = None
    """Which columns it gives if it selects none."""
    shared_columns: frozenset[str] | None = None
    """What all the queries that have its filter need, if several came together."""


class Tables:
    """`queries` holds the text of each named query. With `by_name`, a dict gives its fields and a Series its name."""

    def __init__(
        self,
        bound: Mapping[str, Bound],
        queries: Mapping[str, str],
        seconds: float | None = None,
        by_name: bool = False,
    ) -> None:
        self.bound, self.queries, self._seconds, self._by_name = bound, queries, seconds, by_name
        self.database = database()

    def run(self, asked: TableQuery) -> Result:
        """One page of a query's rows."""
        with self._naming_the_file(asked.name):
            checked, form, rows, count = self._statements(asked)
            most = min(MAX_ROWS, MAX_CELLS // max(1, len(checked.columns)))
            size, page = min(checked.limit or most + 1, most + 1), checked.page if checked.limit else 1

            def fetch(page: int) -> tuple[pa.Table, dict[str, Column]]:
                offset = min((page - 1) * size, 2**60)
                return self._fetch(rows.within(f"{rows.sql} LIMIT {size} OFFSET {offset}"), checked, form)

            if asked.query.total_only:
                return Result({}, [], total := count(), 1, _pages(total, checked.limit))
            table, columns = fetch(page)
            if len(table) > most:
                raise InvalidInputError(
                    f"This query of {asked.name} gives more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
                    "Add a limit, a group or a select."
                )
            if checked.grouped and len(table):
                total = table[-1][0].as_py()
            else:
                total = len(table) if page == 1 and len(table) < size else count()
            if page > (pages := _pages(total, checked.limit)):
                table, columns = fetch(page := pages)
            if table.nbytes > MAX_CHARACTERS:
                raise InvalidInputError(f"This query of {asked.name} gives too much text. Lower its limit.")
            return replace(_result(table, columns), total=total, page=page, pages=pages)

    def whole(self, asked: TableQuery) -> tuple[pa.Table, dict[str, Column]]:
        """A query's rows, however many they are. The table may have more columns after those that are named."""
        with self._naming_the_file(asked.name):
            checked, form, rows, _ = self._statements(asked)
            limit = f" LIMIT {checked.limit} OFFSET {(checked.page - 1) * checked.limit}" if checked.limit else ""
            return self._fetch(rows.within(rows.sql + limit), checked, form, cached=False)

    def frame(self, asked: TableQuery) -> Any:
        return as_frame(*self.whole(asked))

    def all_rows(self, asked: TableQuery) -> Result:
        return _result(*self.whole(asked))

    def named(self, name: str) -> NamedQuery:
        if name in self.bound:
            raise QueryError(f"{name} is also the name of bound data. Rename one of them.", path=query_path(name))
        return named_query(query_path(name), self.queries[name])

    def read_by(self, name: str) -> list[str]:
        """The names that a table depends on, each after those that it reads, and last its own."""
        found: dict[str, None] = {}
        visits = 0

        def visit(name: str, chain: tuple[str, ...]) -> None:
            nonlocal visits
            if name in chain:
                circle = " → ".join([*chain[chain.index(name) :], name])
                raise QueryError(f"Queries read each other in a cycle: {circle}.", path=query_path(chain[-1]))
            if (visits := visits + 1) > MAX_QUERIES_READ:
                raise QueryError(
                    f"It reads other tables more than {MAX_QUERIES_READ} times.", path=query_path(chain[0])
                )
            if name in self.queries:
                for table in self._tables_of(self.named(name)).values():
                    visit(table, (*chain, name))
            found[name] = None

        if name not in self.queries and name not in self.bound:
            raise NotFoundError(self._unknown(name))
        visit(name, ())
        return list(found)

    def inputs_of(self, name: str) -> list[str]:
        """The inputs that a table's rows depend on."""
        queries = [self.named(item) for item in self.read_by(name) if item in self.queries]
        return sorted({found for query in queries for found in query.inputs})

    def relation(
        self, name: str, inputs: Mapping[str, Any], columns: frozenset[str] = frozenset(), run: bool = True
    ) -> Relation:
        """`columns` are those that its reader names. With `run`, a summary is computed once for all its readers."""
        if name not in self.queries:
            source = self.bound[name].source_for(columns, self._by_name)
            return SourceRelation(source, shuffled=source.remote)
        query = self.named(name)
        wanted = query.column_names | (columns if query.passes_columns_on else frozenset())
        tables = {key: self.relation(table, inputs, wanted, run) for key, table in self._tables_of(query).items()}
        with self._naming_the_file(name):
            relation = QueryRelation(self.database, query, tables, inputs)
            if run and query.summarises:
                return (
                    self._shared(relation.statement(Needs()), lambda: relation.columns, relation.shuffled) or relation
                )
        return relation

    def _tables_of(self, query: NamedQuery) -> dict[str, str]:
        """SQL ignores the case of names."""
        found = {}
        for key, lines in query.tables.items():
            names = [name for name in {**self.bound, **self.queries} if name.lower() == key]
            if len(names) != 1:
                reason = f"SQL cannot tell {' from '.join(names)}. Rename one." if names else self._unknown(key)
                raise QueryError(reason, path=query.path, line=lines[0])
            if names[0] in self.bound and self.bound[names[0]].source is None:
                raise QueryError(f"{names[0]} is a figure, and not a table.", path=query.path, line=lines[0])
            found[key] = names[0]
        return found

    def _unknown(self, name: str) -> str:
        if not name.isidentifier():
            return f"There is no table {name[:80]!r}. A query reads no files: bind one with design.bind(name=Path(…))."
        near = get_close_matches(name, [*self.bound, *self.queries], 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"Bind it with design.bind({name[:80]}=frame)."
        return f"Nothing is bound as {name[:80]!r} here, and there is no {query_path(name[:80])}. {hint}"

    def _statements(self, asked: TableQuery) -> tuple[Plan, ShortForm, Statement, Callable[[], int]]:
        """The plan, its translation, the statement of its rows, and a function that counts them."""
        self.read_by(asked.name)
        relation = self.relation(asked.name, asked.inputs, frozenset(map(str.lower, asked.query.names())))
        columns = relation.columns
        checked = plan(asked.query, {key: item.type for key, item in columns.items()}, asked.name, asked.visible)
        form = ShortForm(checked, columns)

        def lowered(keys: Iterable[str]) -> frozenset[str]:
            return frozenset(columns[key].name.lower() for key in keys if key in columns)

        source = relation.source if isinstance(relation, SourceRelation) else None
        numbered = bool(source and source.numbered)
        filters = lowered(key for key, operator, _ in checked.conditions if operator not in ("ne", "contains"))
        needs = Needs(lowered(checked.reads), filters, checked.grouped or (numbered and bool(checked.sort)))
        if relation.shuffled:
            ties = [sql for item in columns.values() if item.type != "other" for sql in sort_keys(item)]
            needs = needs if checked.grouped else replace(needs, columns=None)
        else:
            ties = [ROW if numbered else "row_number() OVER ()"] * bool(checked.sort)
        large = source and not source.remote and (source.rows is None or source.rows >= SHARE_FROM_ROWS)
        if source and large and asked.shared_columns and form.where:
            wanted = Needs(lowered(asked.shared_columns | checked.reads), filters, any_order=True)
            relation = self._filtered(SourceRelation(source), form, wanted) or relation

        def statement(sql: Callable[[str], str], needs: Needs) -> Statement:
            table = relation.statement(needs, numbered=True)
            return table.within(sql(f"({table.sql})"), form.parameters)

        def count() -> int:
            if source and source.rows is not None and not (form.where or checked.grouped):
                return source.rows
            counting = statement(form.count, replace(needs, any_order=True))
            return int(self.database.fetch(counting, self._seconds).table[0][0].as_py())

        return checked, form, statement(lambda table: form.rows(table, ties), needs), count

    def _filtered(self, relation: SourceRelation, form: ShortForm, needs: Needs) -> SourceRelation | None:
        """The rows that pass a filter, found once for all its views, unless a prepared copy finds them as fast."""
        [read] = relation.statement(needs).reads
        if self.database.copy_for(read):
            return None
        source, table = relation.source, relation.statement(replace(needs, any_order=False), numbered=True)
        columns = {key: column for key, column in source.columns.items() if key in read.columns}
        listed = ", ".join([column.sql for column in columns.values()] + [ROW] * source.numbered)
        rows = table.within(f"SELECT {listed} FROM ({table.sql}){form.where}", form.parameters)
        return self._shared(rows, lambda: columns, numbered=source.numbered)

    def _shared(
        self,
        statement: Statement,
        columns: Callable[[], dict[str, Column]],
        shuffled: bool = False,
        numbered: bool = False,
    ) -> SourceRelation | None:
        """A statement's rows as a table, or None if they are too many to keep."""

        def store() -> StoredTable | None:
            most = SHARED_CELLS // len(found := columns())
            limited = statement.within(f"SELECT * FROM ({statement.sql}) LIMIT {most + 1}")
            table = self.database.store(limited, digest(statement.key), found, self._seconds)
            table.numbered = numbered
            return table if (table.rows or 0) <= most else None

        table = self.database.shared.get(statement.key, store)
        return SourceRelation(table, shuffled) if table else None

    def _fetch(
        self, statement: Statement, checked: Plan, form: ShortForm, cached: bool = True
    ) -> tuple[pa.Table, dict[str, Column]]:
        found = self.database.fetch(statement, self._seconds, cached)
        return found.table, {
            key: form.described(key, column) for key, column in zip(checked.columns, found.columns, strict=False)
        }

    @contextmanager
    def _naming_the_file(self, name: str) -> Iterator[None]:
        try:
            yield
        except QueryError as error:
            raise (error.at(query_path(name)) if name in self.queries else error) from None


def _pages(total: int, limit: int | None) -> int:
    return max(1, -(-total // limit)) if limit else 1


def _result(table: pa.Table, columns: Mapping[str, Column]) -> Result:
    found = {key: cells(table[position], column) for position, (key, column) in enumerate(columns.items())}
    rows = [list(row) for row in zip(*found.values(), strict=True)] if found else [[] for _ in range(len(table))]
    # Only the categories that the rows show, since the others are values too.
    orders = {
        key: list(filter(set(found[key]).__contains__, column.ordered(found[key])))
        for key, column in columns.items()
        if column.order
    }
    return Result({key: column.type for key, column in columns.items()}, rows, len(rows), orders=orders)
