"""What the translation asks of DuckDB itself: the types of a SELECT, and the value of a constant expression."""

import re
from collections.abc import Callable, Mapping
from functools import cache

import duckdb

from ..sql.database import database, with_tables
from ..sql.statement import Column, Read, Statement, identifier
from ..sql.syntax import Node, expression_sql, function_name, nodes, select_sql
from .dialect import Kind
from .remote_rows import UntranslatableError

_MARK = re.compile("\0(\\d+)\0")


class LocalEngine:
    """`fetched` gives an expression with what its subqueries need from the database in the place of their tables."""

    def __init__(
        self,
        cursor: duckdb.DuckDBPyConnection,
        statement: Statement,
        reads: Mapping[str, Read],
        fetched: Callable[[Node], Node],
    ) -> None:
        self._cursor, self._statement, self._fetched = cursor, statement, fetched
        self._remote = {name for name, read in reads.items() if read.source.remote}
        self._single: dict[str, bool] = {}
        self._constants: dict[tuple[str, str | None], tuple[list[str | None], Column]] = {}
        self._tables = {name: read.source.empty for name, read in reads.items()}
        self._texts: dict[str, int] = {}
        self.in_utc = statement.zone == "UTC"

    def columns(self, select: Node) -> list[Column]:
        """It fails for a subquery that refers to the query around it."""
        statement = self._statement.within(with_tables(self._tables, f"SELECT * FROM ({select_sql(select)})"))
        try:
            found = self._cursor.sql(statement.sql, params=statement.values)
            return [Column.of(name, kind) for name, kind in zip(found.columns, found.types, strict=True)]
        except (duckdb.BinderException, duckdb.CatalogException):
            raise UntranslatableError("a subquery that depends on the query around it") from None

    def is_single_value(self, node: Node) -> bool:
        """Whether it is a scalar subquery that reads only a database, and is the same for every row around it."""
        if node.get("subquery_type") != "SCALAR" or any(map(is_volatile, nodes(node))):
            return False
        tables = {identifier(part["table_name"]) for part in nodes(node) if part.get("type") == "BASE_TABLE"}
        if (sql := select_sql(node["subquery"]["node"])) not in self._single:
            try:
                self._single[sql] = tables <= self._remote and bool(self.columns(node["subquery"]["node"]))
            except UntranslatableError:
                self._single[sql] = False
        return self._single[sql]

    def constants(self, node: Node, sql_type: str | None = None) -> tuple[list[str | None], Column]:
        """As text, with their type. There are several only for `unnest`."""
        if (key := (expression_sql(node), sql_type)) not in self._constants:
            self._constants[key] = self._computed(self._fetched(node), sql_type)
        return self._constants[key]

    def _computed(self, node: Node, sql_type: str | None) -> tuple[list[str | None], Column]:
        value = f"CAST({expression_sql(node)} AS {sql_type})" if sql_type else expression_sql(node)
        statement = self._statement.within(f"SELECT v, v::VARCHAR FROM (SELECT {value} AS v)")
        try:
            found = self._cursor.sql(statement.sql, params=statement.values)
            return found.to_arrow_table()[1].to_pylist(), Column.of("", found.types[0])
        except (duckdb.ProgrammingError, duckdb.DataError):
            raise UntranslatableError("a value that does not fit its column") from None

    def parameter(self, text: str) -> str:
        """A mark that stands for a value until `numbered` makes it a bound parameter."""
        return f"\0{self._texts.setdefault(text, len(self._texts))}\0"

    def numbered(self, sql: str, placeholder: str) -> tuple[str, list[str]]:
        """Each use is a parameter of its own, since PostgreSQL gives a parameter one type."""
        texts, values = list(self._texts), list[str]()

        def place(mark: re.Match[str]) -> str:
            values.append(texts[int(mark[1])])
            return placeholder.format(len(values))

        return _MARK.sub(place, sql), values


def kind_of(column: Column) -> Kind:
    if column.sql_type == '"NULL"':
        return "null"
    if column.type == "datetime" and "NS" not in column.sql_type:
        return "instant" if column.zone else "timestamp"
    if column.type == "datetime" or column.type == "other" or column.order or column.sql_type in ("FLOAT", "UUID"):
        raise UntranslatableError("a value of a type that the database lacks")
    return column.type


def is_aggregate(node: Node) -> bool:
    return node.get("class") == "FUNCTION" and function_name(node) in _functions("function_type = 'aggregate'")


def is_volatile(node: Node) -> bool:
    return bool(node.get("sample")) or function_name(node) in _functions("stability = 'VOLATILE'")


@cache
def _functions(test: str) -> frozenset[str]:
    with database().cursor() as cursor:
        found = cursor.execute(f"SELECT function_name FROM duckdb_functions() WHERE {test}").fetchall()
    return frozenset(name for (name,) in found)


@cache
def lower_case() -> dict[str, str]:
    """Each letter that DuckDB's lower() changes. A database's own lower() depends on its locale."""
    letters = "SELECT chr(i::INTEGER) AS c FROM (FROM range(1, 55296) UNION ALL FROM range(57344, 131072)) t (i)"
    with database().cursor() as cursor:
        return dict(cursor.execute(f"SELECT c, lower(c) FROM ({letters}) WHERE c <> lower(c)").fetchall())
