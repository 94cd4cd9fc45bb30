"""Finds the rows in a database that a FROM stands for: a bound table, a plain SELECT of one, or a join of them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from ..sql.failures import QueryError
from ..sql.statement import Read, identifier
from ..sql.syntax import Node, conjuncts, nodes, rewritten
from .dialect import Value
from .expressions import Translator
from .local import LocalEngine, is_volatile, kind_of
from .remote_rows import RemoteColumn, RemoteRows, RemoteTable, UntranslatableError

_MOST_INLINED = 1000
_STAR_OPTIONS = ("replace_list", "rename_list", "qualified_exclude_list", "columns", "expr")


class FromClauses:
    def __init__(self, local: LocalEngine, reads: Mapping[str, Read], tables: Mapping[str, RemoteTable]) -> None:
        self._local, self._reads, self._tables, self._numbers = local, reads, tables, count()

    def is_bound_table(self, part: Node) -> bool:
        return part.get("type") == "BASE_TABLE" and identifier(part["table_name"]) in self._tables

    def rows(self, part: Node) -> RemoteRows:
        if part["type"] == "JOIN":
            return self._join(part)
        if self.is_bound_table(part):
            return self._table(identifier(part["table_name"]), part["alias"] or part["table_name"])
        if part["type"] == "SUBQUERY" and not (part["sample"] or part["column_name_alias"]):
            rows = self._select(part["subquery"]["node"])
            return replace(rows, columns=tuple(replace(column, table=part["alias"]) for column in rows.columns))
        raise UntranslatableError("a join with rows that are not in it")

    def filtered(self, select: Node) -> RemoteRows:
        """The rows that pass the whole WHERE of a SELECT."""
        if select["type"] != "SELECT_NODE" or select["sample"] or select["cte_map"]["map"]:
            raise UntranslatableError("this kind of subquery")
        rows = self.rows(select["from_table"])
        tests = map(Translator(self._local, rows).test, conjuncts(select["where_clause"]))
        return replace(rows, tests=(*rows.tests, *tests))

    def _table(self, name: str, alias: str) -> RemoteRows:
        table, read = self._tables[name], self._reads[name]
        columns = tuple(
            RemoteColumn(alias, column.name, column.sql_type, table.values[key] if key in read.columns else None)
            for key, column in read.source.columns.items()
        )
        return self._apart(RemoteRows(table.connection, f"({table.sql}) bound", columns))

    def _apart(self, rows: RemoteRows) -> RemoteRows:
        """As a subquery, whose names and filter cannot meet those of another table."""
        alias = f"t{next(self._numbers)}"
        listed = [f"{column.value.sql} AS c{at}" for at, column in enumerate(rows.columns) if column.value]
        columns = tuple(
            replace(column, value=column.value and replace(column.value, sql=f"{alias}.c{at}"))
            for at, column in enumerate(rows.columns)
        )
        return RemoteRows(rows.connection, f"(SELECT {', '.join(listed) or '1 AS c'} {rows.sql}) {alias}", columns)

    def _select(self, select: Node) -> RemoteRows:
        rows = self.filtered(select)
        if any(select[key] for key in ("modifiers", "group_sets", "having", "qualify")) or groups_by_all(select):
            raise UntranslatableError("a subquery that sorts, limits or groups")
        values: list[Value | None] = []
        for item in select["select_list"]:
            if item["class"] != "STAR":
                values.append(Translator(self._local, rows).value(item))
            elif any(item[key] for key in _STAR_OPTIONS):
                raise UntranslatableError("this form of *")
            else:
                left_out, table = {name.lower() for name in item["exclude_list"]}, item["relation_name"].lower()
                named = [c for c in rows.columns if (c.table.lower() == table if table else not c.qualified_only)]
                values += [column.value for column in named if column.name.lower() not in left_out]
        columns = self._local.columns(select)
        pairs = list(zip(columns, values, strict=False))
        if len(columns) != len(values) or any(value and value.kind != kind_of(column) for column, value in pairs):
            raise UntranslatableError("a subquery's columns")
        return replace(rows, columns=tuple(RemoteColumn("", c.name, c.sql_type, value) for c, value in pairs))

    def _join(self, join: Node) -> RemoteRows:
        if join["join_type"] not in ("INNER", "LEFT") or join["ref_type"] not in ("REGULAR", "CROSS") or join["sample"]:
            raise UntranslatableError("this kind of join")
        left, right = self.rows(join["left"]), self._apart(self.rows(join["right"]))
        if left.connection.backend is not right.connection.backend or join["alias"]:
            raise UntranslatableError("a join with a table of another connection")
        tests, using = [], [name.lower() for name in join["using_columns"]]
        for name in using:
            a, b = (column and column.value for column in (s.column({"column_names": [name]}) for s in (left, right)))
            if not (a and b and a.kind == b.kind):
                raise UntranslatableError(f"a join on {name}, which has two types")
            tests.append(f"{a.sql} = {b.sql}")
        hidden = (replace(c, qualified_only=c.qualified_only or c.name.lower() in using) for c in right.columns)
        both = replace(left, columns=(*left.columns, *hidden))
        tests += map(Translator(self._local, both).test, conjuncts(join["condition"]))
        return replace(
            both, source=f"{left.source} {join['join_type']} JOIN {right.source} ON {' AND '.join(tests) or 'TRUE'}"
        )


def groups_by_all(select: Node) -> bool:
    return bool(select["aggregate_handling"] == "FORCE_AGGREGATES")


def without_with(select: Node) -> Node:
    """With each name of a WITH replaced by its query, so that every part stands by itself.

    One that is recursive or random stays, since it has no such equivalent.
    """
    inlined = count()

    def within(part: Node, defined: Mapping[str, Node]) -> Node:
        made: Node = rewritten(part, lambda node: replacement(node, defined))
        return made

    def replacement(node: Node, defined: Mapping[str, Node]) -> Node | None:
        if node.get("type") == "BASE_TABLE" and (entry := defined.get(node["table_name"].lower())):
            if next(inlined) > _MOST_INLINED:
                raise QueryError("The query reads its own subqueries too many times to be sent to a database.")
            names = [*node["column_name_alias"], *entry["aliases"][len(node["column_name_alias"]) :]]
            subquery = {"node": within(entry["query_node"], entry["defined"]), "named_param_map": []}
            named = {"alias": node["alias"] or node["table_name"], "column_name_alias": names}
            return {"type": "SUBQUERY", "sample": node["sample"], "subquery": subquery, **named}
        if not (entries := (node.get("cte_map") or {}).get("map")):
            return None
        kept = []
        for entry in entries:
            name, query = entry["key"].lower(), entry["value"]["query_node"]
            others = {key: value for key, value in defined.items() if key != name}
            if query["type"] == "RECURSIVE_CTE_NODE":
                kept.append(within(entry, defined := others))
            elif any(map(is_volatile, nodes(query))):
                kept.append(within(entry, defined))
                defined = others
            else:
                defined = others | {name: entry["value"] | {"defined": defined}}
        return within(node | {"cte_map": {"map": []}}, defined) | {"cte_map": {"map": kept}}

    return within(select, {})
