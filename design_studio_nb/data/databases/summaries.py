"""Splits a SELECT that groups: the database computes its groups and aggregates, and DuckDB all that is made of them."""

import json
from collections.abc import Callable
from typing import Any

from ..sql.statement import identifier
from ..sql.syntax import Node, column_name, expression, nodes, rewritten, select_node
from .dialect import Value
from .expressions import Translator
from .from_clauses import groups_by_all
from .local import LocalEngine, is_aggregate
from .remote_rows import RemoteRows, UntranslatableError

_ABOVE_THE_GROUPS = ("select_list", "having", "qualify", "modifiers")


def summarises(select: Node) -> bool:
    distinct = any(item["type"] == "DISTINCT_MODIFIER" for item in select["modifiers"])
    return bool(distinct or select["group_sets"] or groups_by_all(select) or _aggregates(select))


class Summary:
    """`values` are fetched, with the DuckDB types in `types`. The first `groups` of them are grouped by."""

    def __init__(self, local: LocalEngine, rows: RemoteRows, select: Node) -> None:
        self._local, self._rows, self._select = local, rows, select
        self._columns = local.columns(select)
        if len(select["group_sets"]) > 1 or any(item["class"] == "STAR" for item in select["select_list"]):
            raise UntranslatableError("grouping sets, or * among groups")
        translator = Translator(local, rows)
        groups = {self._key(item): item for item in self._groups(translator)}
        aggregates = {self._key(item): item for item in _aggregates(select)}
        listed = [item | {"alias": ""} for item in (*groups.values(), *aggregates.values())]
        if not listed:
            raise UntranslatableError("a summary of no column")
        plain = select_node("SELECT 1 GROUP BY ALL") | {"select_list": listed, "from_table": select["from_table"]}
        self.groups, self.values, self.types = len(groups), list[Value](), list[str]()
        self._fetched: dict[str, Node] = {}
        for key, item, column in zip([*groups, *aggregates], listed, local.columns(plain), strict=True):
            values = [translator.value(item)] if key in groups else translator.aggregate(item)
            names = [f"__c{len(self.values) + at}" for at in range(len(values))]
            self._fetched[key] = expression(names[0] if len(names) == 1 else "{} / nullif({}, 0)".format(*names))
            self.values += values
            self.types += [column.sql_type] * len(values)

    def rewritten(self, fetch: Callable[[], Node]) -> Node:
        """The same SELECT on the fetched rows. Nothing is fetched unless DuckDB finds that it has the same columns."""
        select, aliases = self._select, {item["alias"].lower() for item in self._select["select_list"]}

        def replacement(node: Node) -> Node | None:
            if "null_order" in node and _bare_name(node["expression"]) in aliases:
                return node  # In ORDER BY, an alias wins over a column.
            if node.get("class") == "SUBQUERY":
                self._local.columns(node["subquery"]["node"])
                return node | {"child": rewritten(node["child"], replacement)}
            return self._fetched.get(self._key(node)) if "class" in node and node["class"] != "CONSTANT" else None

        made = select | {key: rewritten(select[key], replacement) for key in _ABOVE_THE_GROUPS}
        named = zip(made["select_list"], self._columns, strict=True)
        made |= {"select_list": [item | {"alias": column.name} for item, column in named]}
        made |= {"where_clause": made["having"], "having": None, "group_expressions": [], "group_sets": []}
        made |= {"aggregate_handling": "STANDARD_HANDLING"}
        empty = ", ".join(f"NULL::{kind} AS {identifier(f'__c{at}')}" for at, kind in enumerate(self.types))
        if (
            self._local.columns(made | {"from_table": select_node(f"FROM (SELECT {empty})")["from_table"]})
            != self._columns
        ):
            raise UntranslatableError("this summary")
        return made | {"from_table": fetch()}

    def _groups(self, translator: Translator) -> list[Node]:
        select, listed = self._select, self._select["select_list"]
        if groups_by_all(select) or not (select["group_sets"] or _aggregates(select)):  # DISTINCT groups by all too.
            if any(item.get("distinct_on_targets") for item in select["modifiers"]) or select["qualify"]:
                raise UntranslatableError("DISTINCT ON or QUALIFY")
            found = [item for item in listed if not any(map(is_aggregate, nodes(item)))]
            return [item for item in found if not translator.is_constant(item)]
        aliases, found = {item["alias"].lower(): item for item in listed}, []
        for item in select["group_expressions"]:
            if item.get("literal", {}).get("kind") == "INTEGER":
                item = listed[int(item["literal"]["text"]) - 1]
            elif (name := _bare_name(item)) and not self._rows.column(item):
                item = aliases.get(name, item)
            if translator.is_constant(item):
                raise UntranslatableError("a group that is a constant")
            found.append(item)
        return found

    def _key(self, node: Node) -> str:
        """Equal for expressions that are the same but for their place, their alias and how they name a column."""

        def plain(part: Node) -> Any:
            if part.get("class") == "COLUMN_REF":
                return {"column": repr(self._rows.column(part) or part["column_names"])}
            kept = (key for key in part if key != "alias" and not key.startswith("query_location"))
            return {key: rewritten(part[key], plain) for key in kept}

        return json.dumps(plain(node))


def _aggregates(select: Node) -> list[Node]:
    parts = [select[key] for key in _ABOVE_THE_GROUPS]
    return list(filter(is_aggregate, nodes(parts, skip=lambda node: str(node.get("type")).endswith("_NODE"))))


def _bare_name(node: Node) -> str | None:
    return column_name(node) if len(node.get("column_names", ())) == 1 else None
