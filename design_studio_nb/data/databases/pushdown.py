"""Runs in a database each part of a statement that translates faithfully, and leaves the rest to DuckDB.

A summary is computed there. For any other SELECT, the columns that it names are fetched, of the rows that pass those
of its filters that translate. DuckDB applies all the filters again, so one that stays behind only costs rows.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ..sql.statement import Read, Statement, identifier
from ..sql.syntax import Node, column_name, conjuncts, expression_sql, nodes, rewritten, select_node, select_sql
from .dialect import ARROW_TYPES, Value
from .expressions import Translator
from .from_clauses import FromClauses, without_with
from .local import LocalEngine
from .remote_rows import RemoteRows, RemoteTable, UntranslatableError
from .summaries import Summary, summarises

_ROWS_NEEDED = "it needs the rows themselves"


class Pushdown:
    def __init__(
        self,
        cursor: DuckDBPyConnection,
        statement: Statement,
        reads: Mapping[str, Read],
        tables: Mapping[str, RemoteTable],
        seconds: float,
    ) -> None:
        self._cursor, self._statement, self._seconds = cursor, statement, seconds
        self._local = LocalEngine(cursor, statement, reads, lambda node: rewritten(node, self._replacement))
        self._from = FromClauses(self._local, reads, tables)
        self._fetched: dict[tuple[object, ...], str] = {}

    def local_sql(self) -> str:
        """The statement that gives the same rows from what was fetched, which the cursor now holds."""
        select = without_with(_with_names(select_node(self._statement.sql)))
        return select_sql(rewritten(select, self._replacement))

    def _replacement(self, node: Node) -> Node | None:
        if self._from.is_bound_table(node):
            return self._pulled(node, self._from.rows(node), None, _ROWS_NEEDED)
        if node.get("type") != "SELECT_NODE" or not any(map(self._from.is_bound_table, nodes(node["from_table"]))):
            return None
        try:
            made = self._summary(node) if summarises(node) else self._rows(node)
        except UntranslatableError as error:
            reason = f"{error} cannot be computed there"
            made = node | {"from_table": self._by_table(node["from_table"], node, reason, filters=True)}
        return {key: rewritten(part, self._replacement) for key, part in made.items()}

    def _summary(self, select: Node) -> Node:
        summary = Summary(self._local, rows := self._from.filtered(select), select)
        group_by = f" GROUP BY {', '.join(str(at + 1) for at in range(summary.groups))}" * bool(summary.groups)

        def fetch() -> Node:
            name, cells = self._fetch(rows, summary.values, group_by, "it has that many groups")
            typed = zip(cells, summary.types, strict=True)
            return _subquery([f"CAST({cell} AS {kind}) AS __c{at}" for at, (cell, kind) in enumerate(typed)], name)

        return summary.rewritten(fetch)

    def _rows(self, select: Node) -> Node:
        """With a LIMIT, only the rows up to the end of the page are fetched."""
        if select["from_table"]["type"] == "JOIN":
            raise UntranslatableError("a join that is not summarised")
        rows, modifiers = self._from.filtered(select), {item["type"]: item for item in select["modifiers"]}
        ending, translator = "", Translator(self._local, rows)
        if limit := modifiers.get("LIMIT_MODIFIER"):
            counts = [limit["limit"], *filter(None, [limit["offset"]])]
            if any(node.get("class") == "WINDOW" for node in nodes(select)) or select["qualify"]:
                raise UntranslatableError("a window function")
            plain = all(item and item.get("literal", {}).get("text", "").isdigit() for item in counts)
            if not plain or limit["limit_type"] != "ROW_COUNT":
                raise UntranslatableError("a LIMIT that is not a plain number")
            for item in select["select_list"]:  # Such as unnest, which gives another number of rows.
                if any(node.get("function_name") in ("unnest", "unlist") for node in nodes(item)):
                    raise UntranslatableError("unnest()")
            orders = [
                _order(item, select, rows, translator) for item in modifiers.get("ORDER_MODIFIER", {}).get("orders", ())
            ]
            ending = f" ORDER BY {', '.join(orders)}" * bool(orders)
            ending += f" LIMIT {min(sum(int(item['literal']['text']) for item in counts), 2**31 - 1)}"
        return select | {"from_table": self._pulled(select["from_table"], rows, select, _ROWS_NEEDED, ending)}

    def _by_table(self, part: Node, select: Node, reason: str, filters: bool) -> Node:
        """Each table of a FROM by itself. A filter goes along unless an outer join could put NULLs in its place."""
        if part["type"] == "JOIN":
            regular = filters and part["ref_type"] in ("REGULAR", "CROSS") and not (part["sample"] or part["alias"])
            keeps = {"left": ("INNER", "LEFT"), "right": ("INNER",)}
            return part | {
                side: self._by_table(part[side], select, reason, regular and part["join_type"] in kinds)
                for side, kinds in keeps.items()
            }
        try:
            rows = self._from.rows(part)
        except UntranslatableError:
            return part
        for test in conjuncts(select["where_clause"]) if filters and not select["sample"] else ():
            with suppress(UntranslatableError):
                rows = replace(rows, tests=(*rows.tests, Translator(self._local, rows).test(test)))
        return self._pulled(part, rows, select, reason)

    def _pulled(self, part: Node, rows: RemoteRows, select: Node | None, reason: str, ending: str = "") -> Node:
        """What stands in the place of a table: the columns that its SELECT names, and NULL for the others."""
        names = _names(select, part) if select else None
        wanted = {c: c.value for c in rows.columns if c.value and (names is None or c.name.lower() in names)}
        name, cells = self._fetch(rows, list(wanted.values()) or [Value("1", "integer")], ending, reason)
        found = dict(zip(wanted, cells, strict=False))
        listed = [f"CAST({found.get(c, 'NULL')} AS {c.sql_type}) AS {identifier(c.name)}" for c in rows.columns]
        return _subquery(listed, name) | {"alias": part["alias"] or part.get("table_name", "")}

    def _fetch(self, rows: RemoteRows, values: Sequence[Value], ending: str, reason: str) -> tuple[str, list[str]]:
        """The name under which the cursor has the rows, and an expression for each value."""
        dialect = rows.connection.dialect
        inner = ", ".join(f"{value.sql} AS v{at}" for at, value in enumerate(values))
        outer = ", ".join(f"{dialect.fetched(replace(v, sql=f'v{at}'))} AS v{at}" for at, v in enumerate(values))
        sql = f"SELECT {outer} FROM (SELECT {inner} {rows.sql}{ending}) r"
        sql, texts = self._local.numbered(sql, dialect.placeholder)
        if (key := (id(rows.connection), sql, *texts)) not in self._fetched:
            schema = pa.schema({f"v{at}": ARROW_TYPES.get(value.kind, pa.string()) for at, value in enumerate(values)})
            started = time.monotonic()
            table = rows.connection.fetch(sql, texts, schema, self._seconds, reason)
            self._seconds = max(round(self._seconds - (time.monotonic() - started), 1), 0.1)
            self._cursor.register(name := f"__fetched_{len(self._fetched)}", table)
            self._fetched[key] = name
        cells = (
            f"timezone('UTC', v{at}::TIMESTAMP)" if v.kind == "instant" else f"v{at}" for at, v in enumerate(values)
        )
        return self._fetched[key], list(cells)


def _with_names(select: Node) -> Node:
    """A column without an alias is named after its text, which would change with a subquery in it."""
    for node in nodes(select):  # Parents come first, so a name holds no alias that was added here.
        for item in node.get("select_list", ()):
            if not item["alias"] and item["class"] != "STAR" and any("subquery" in part for part in nodes(item)):
                item["alias"] = expression_sql(item)
    return select


def _subquery(listed: list[str], table: str) -> Node:
    made: Node = select_node(f"FROM (SELECT {', '.join(listed)} FROM {table})")["from_table"]
    return made


def _order(item: Node, select: Node, rows: RemoteRows, translator: Translator) -> str:
    key, aliases = item["expression"], {entry["alias"].lower(): entry for entry in select["select_list"]}
    if len(key.get("column_names", ())) == 1:
        key = aliases.get(column_name(key) or "", key)
    elif any(column_name(node) in aliases for node in nodes(key)):
        raise UntranslatableError("a sort by an expression of an alias")
    if translator.is_constant(key) or any(
        entry.get("replace_list") or entry.get("rename_list") for entry in select["select_list"]
    ):
        raise UntranslatableError("this sort")
    direction = "DESC" if item["type"] == "DESCENDING" else "ASC"
    nulls = "NULLS FIRST" if item["null_order"] == "NULLS FIRST" else "NULLS LAST"
    return f"{rows.connection.dialect.ordered(translator.value(key))} {direction} {nulls}"


def _names(select: Node, table: Node) -> set[str] | None:
    """The columns of a table that its SELECT may read, or None for all of them."""

    def is_a_table(node: Node) -> bool:
        return node is table

    found = list(nodes(select, skip=is_a_table))
    names = {name.lower() for node in found for name in (*node.get("column_names", ()), *node.get("using_columns", ()))}
    own = nodes(list(select.values()), skip=lambda node: str(node.get("type")).endswith("_NODE"))
    by_position = any(node.get("class") in ("STAR", "POSITIONAL_REFERENCE") for node in own)
    alias = table["alias"].lower()
    whole = any(
        node.get("ref_type") == "NATURAL" or alias in (column_name(node), str(node.get("relation_name") or "*").lower())
        for node in found
    )
    return None if by_position or whole else names
