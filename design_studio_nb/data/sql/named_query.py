"""One file of `queries/`: the check that it only reads tables, and what its text says about how it reads them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import duckdb

from .failures import QueryError
from .syntax import Node, as_sql, column_name, function_name, input_name, is_comparison, nodes, operands, parse

MAX_CHARACTERS = 100_000
_TABLE_FUNCTIONS = ("range", "generate_series", "unnest", "json_each", "json_tree")
_CLOSED_FUNCTIONS = re.compile(
    r"current_(setting|query.*|database|catalog|schemas?)|get(env|variable)|json_(de)?serialize_.*|pg_.*|duckdb_.*"
    r"|get_block_size|format_type|write_log|sleep_ms|setseed|(next|curr|set)val|stats"
)
_CHANGING = re.compile(
    r"now|today|ago|age|random|uuid.*|gen_random_uuid|(get_)?current_.*|localtime.*|transaction_timestamp"
)
_BY_ROW_ORDER = re.compile(
    r"first|last|any_value|arbitrary|list|mode|(string|array)_agg|group_concat|listagg|arg_?m(in|ax).*|m(in|ax)_by"
    r"|json_group_.*|approx_.*|reservoir_.*"
)
_AGGREGATES = re.compile(r"count.*|f?sum|f?avg|mean|min|max|median|quantile.*|stddev.*")
_GIVES_NAN = re.compile(r"corr|regr_.*|pow(er)?|\*\*|\^")
_RENAMED = re.compile(r"[_:]\d+(?=(?:[_:]\d+)*$)")
_BY_THE_CLOCK = re.compile(r".*(year|quarter|month|week|day|dow|hour|minute|date|time|decade|century).*|age|\+")


@dataclass(frozen=True, eq=False)
class NamedQuery:
    """Names of tables and columns are in lower case here, since SQL ignores theirs."""

    path: str
    text: str
    tree: Node
    tables: dict[str, list[int]]
    """The lines on which it reads each table."""

    @property
    def top(self) -> Node:
        found: Node = self.tree["statements"][0]["node"]
        return found

    @cached_property
    def nodes(self) -> list[Node]:
        return list(nodes(self.top))

    @cached_property
    def sql(self) -> str:
        """Without its comments and its semicolon."""
        return as_sql(self.tree)

    @cached_property
    def inputs(self) -> dict[str, int]:
        """Each with the line that first names it."""
        return {name: _line(self.text, node) for node in reversed(self.nodes) if (name := input_name(node))}

    @cached_property
    def words(self) -> frozenset[str]:
        """Every name of a column that it may read."""
        unread = ("type", "class", "exclude_list")
        values = (item for node in self.nodes for key, item in node.items() if key not in unread)
        flat = (word for item in values for word in (item if isinstance(item, list) else [item]))
        return with_first_names(word.lower() for word in flat if isinstance(word, str))

    @cached_property
    def excluded(self) -> frozenset[str]:
        """The columns that EXCLUDE names, which must exist though their values are not read."""
        return frozenset(name.lower() for node in self.nodes for name in node.get("exclude_list", ()))

    @cached_property
    def column_names(self) -> frozenset[str]:
        return frozenset(filter(None, map(column_name, self.nodes)))

    def is_merged(self, column: Node) -> bool:
        """Whether a column's name may stand for those of two tables, which USING, NATURAL or UNION has made one."""
        merged = {name.lower() for node in self.nodes for name in node.get("using_columns", ())}
        natural = any(node.get("ref_type") == "NATURAL" for node in self.nodes)
        read = [node for node in self.nodes if str(node.get("table_name")).lower() in self.tables]
        own = {(node["alias"] or node["table_name"]).lower() for node in read}
        of_one_table = any(table.lower() in own for table in column["column_names"][:-1])
        is_united = column.get("query_location") in self._united_columns
        return not of_one_table and (natural or is_united or column_name(column) in merged)

    @cached_property
    def _united_columns(self) -> frozenset[int]:
        """The places in its text of the columns that a SELECT names which reads a UNION or the like."""
        united: set[str] = set()

        def has_union(part: Any) -> bool:
            return any(
                node.get("type") == "SET_OPERATION_NODE" or str(node.get("table_name")).lower() in united
                for node in nodes(part)
            )

        for entry in self._definitions:
            united.update([entry["key"].lower()] if has_union(entry["value"]) else ())
        readers = [node for node in self.nodes if has_union(node.get("from_table"))]
        own = (
            nodes(list(select.values()), skip=lambda inner: "cte_map" in inner or "map" in inner) for select in readers
        )
        return frozenset(
            node["query_location"] for found in own for node in found if node.get("class") in ("COLUMN_REF", "STAR")
        )

    @cached_property
    def _definitions(self) -> list[Node]:
        """The tables that WITH defines."""
        return [entry for node in self.nodes for entry in (node.get("cte_map") or {}).get("map", ())]

    @cached_property
    def passes_columns_on(self) -> bool:
        """Whether it is a plain `select *`, so that its reader decides which columns matter."""
        return bool(self._plain_stars(self.top)) and self._is_open(self.top)

    @cached_property
    def uses_every_column(self) -> bool:
        """Whether its rows can depend on a column that it does not name."""
        inner = [node for node in self.nodes if "column_name_alias" in node or node.get("subquery_type") == "EXISTS"]
        selects = [self.top, *(node["subquery"]["node"] for node in inner if "subquery" in node)]
        selects += [entry["value"].get("query_node") or {} for entry in self._definitions]
        harmless = {id(star) for select in selects for star in self._plain_stars(select)}
        closed = [node for node in self.nodes if "select_list" in node and not self._is_open(node)]
        harmless |= {id(item) for select in closed for item in select["select_list"]}
        harmless |= {id(node["orders"][0]["expression"]) for node in self.nodes if sorts_by_all(node)}
        rows = self.tables.keys() | {entry["key"].lower() for entry in self._definitions}
        rows |= {str(node.get("alias")).lower() for node in inner}
        return bool(rows & self.column_names) or any(
            (node.get("class") == "STAR" and id(node) not in harmless)
            or node.get("class") == "POSITIONAL_REFERENCE"
            or node.get("type") == "PIVOT"
            or node.get("ref_type") == "NATURAL"
            or node.get("column_name_alias")
            or node.get("aliases")
            for node in self.nodes
        )

    @cached_property
    def filters(self) -> dict[str, set[str]]:
        """For each input, the columns that it is compared with."""
        found: dict[str, set[str]] = {}
        for node in filter(is_comparison, self.nodes):
            for name in filter(None, map(input_name, nodes(node))):
                found.setdefault(name, set()).update(filter(None, map(column_name, operands(node))))
        return found

    @cached_property
    def summarises(self) -> bool:
        return any(map(self._groups, self.nodes)) and bool(self.top.get("modifiers") or not self._plain_stars(self.top))

    @cached_property
    def scans_once(self) -> bool:
        """Whether it surely goes through each table once. What WITH defines may be read any number of times."""
        return not self._definitions and all(len(lines) == 1 for lines in self.tables.values())

    @cached_property
    def sorted(self) -> bool:
        return any(modifier["type"] == "ORDER_MODIFIER" for modifier in self.top.get("modifiers", ()))

    @cached_property
    def ranks(self) -> bool:
        """Whether it is a top ten or the like, which SQL may pick from tied rows as it pleases."""
        return self.sorted and any(modifier["type"] == "LIMIT_MODIFIER" for modifier in self.top["modifiers"])

    @cached_property
    def shuffles(self) -> bool:
        """Whether its rows can come in another order each time, unless it sorts them."""
        mixing = ("JOIN", "SET_OPERATION_NODE", "DISTINCT_MODIFIER", "PIVOT")
        return any(
            node.get("type") in mixing or node.get("class") in ("WINDOW", "SUBQUERY") or self._groups(node)
            for node in self.nodes
        )

    @cached_property
    def depends_on_row_order(self) -> bool:
        def depends(node: Node) -> bool:
            kinds = {modifier["type"] for modifier in node.get("modifiers", ())}
            return bool(
                _BY_ROW_ORDER.fullmatch(function_name(node))
                or (node.get("class") == "WINDOW" and not _AGGREGATES.fullmatch(function_name(node)))
                or ("LIMIT_MODIFIER" in kinds and "ORDER_MODIFIER" not in kinds)
                or node.get("distinct_on_targets")
                or node.get("sample")
                or node.get("ref_type") == "POSITIONAL"
            )

        return any(map(depends, self.nodes))

    @cached_property
    def names_that_may_be_nan(self) -> frozenset[str]:
        """Its aliases, if it computes anything that gives NaN of ordinary numbers, as 0 / 0 does."""

        def gives_nan(node: Node) -> bool:
            if function_name(node) not in ("/", "%") or len(operands(node)) != 2:
                return bool(_GIVES_NAN.fullmatch(function_name(node)))
            # A division by nullif(), or by one number for all rows, stays as it is and so can be sent to a database.
            parts = nodes(divisor := operands(node)[1], skip=lambda inner: inner.get("class") == "SUBQUERY")
            varies = any(column_name(part) or _AGGREGATES.fullmatch(function_name(part)) for part in parts)
            return varies and function_name(divisor) != "nullif"

        aliases = (str(node.get("alias") or "").lower() for node in self.nodes)
        return frozenset(filter(None, aliases) if any(map(gives_nan, self.nodes)) else ())

    @cached_property
    def changes_by_itself(self) -> bool:
        keywords = any(name.startswith(("current_", "localtime")) for name in self.column_names)
        return keywords or any(_CHANGING.fullmatch(function_name(node)) for node in self.nodes)

    @cached_property
    def read_by_the_clock(self) -> frozenset[str]:
        """The columns of which it takes a day or an hour, or that it compares with a constant, in no stated zone."""
        found: set[str | None] = set()
        for node in self.nodes:
            constant = is_comparison(node) and not all(map(column_name, operands(node)))
            if constant or node.get("class") == "CAST" or _BY_THE_CLOCK.fullmatch(function_name(node)):
                found.update(map(column_name, nodes(node, skip=lambda inner: function_name(inner) == "timezone")))
        return frozenset(filter(None, found))

    def _is_open(self, part: Node, around: frozenset[str] = frozenset()) -> bool:
        """Whether a SELECT, or what follows a FROM, may give columns of a table that nothing in it lists."""
        kind, name = part["type"], str(part.get("table_name")).lower()
        if kind == "SELECT_NODE":
            stars = [node for node in nodes(part["select_list"]) if node.get("class") == "STAR"]
            return any(star["relation_name"] or self._is_open(part["from_table"], around) for star in stars)
        if kind == "BASE_TABLE" and name not in self.tables and name not in around:
            defined = (entry["value"]["query_node"] for entry in self._definitions if entry["key"].lower() == name)
            return any(self._is_open(select, around | {name}) for select in defined)
        if kind == "SUBQUERY":
            return self._is_open(part["subquery"]["node"], around)
        if kind in ("JOIN", "SET_OPERATION_NODE"):
            return any(self._is_open(side, around) for side in part.get("children") or (part["left"], part["right"]))
        return kind not in ("EMPTY", "EXPRESSION_LIST", "TABLE_FUNCTION")

    def _plain_stars(self, select: Node) -> list[Node]:
        """Those of a SELECT whose rows and their order depend on no column that it does not name."""
        modifiers = select.get("modifiers", ())
        keys = [order["expression"]["class"] for modifier in modifiers for order in modifier.get("orders", ())]
        distinct = any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in modifiers)
        if distinct or "STAR" in keys or "CONSTANT" in keys or self._groups(select):
            return []
        return [item for item in select.get("select_list", ()) if item["class"] == "STAR" and not item["columns"]]

    @staticmethod
    def _groups(node: Node) -> bool:
        """Whether a SELECT has GROUP BY or one of the usual aggregates."""
        calls = nodes(node.get("select_list"), skip=lambda inner: inner.get("class") in ("WINDOW", "SUBQUERY"))
        return bool(node.get("group_expressions") or node.get("aggregate_handling") == "FORCE_AGGREGATES") or any(
            _AGGREGATES.fullmatch(function_name(call)) for call in calls
        )


def with_first_names(names: Iterable[str]) -> frozenset[str]:
    """`select *` calls a second "name" "name_1", so whoever reads that reads "name"."""
    return frozenset(
        name[:end] for name in names for end in (len(name), *(found.start() for found in _RENAMED.finditer(name)))
    )


def sorts_by_all(modifier: Node) -> bool:
    keys = [order["expression"] for order in modifier.get("orders", ())]
    is_star = modifier.get("type") == "ORDER_MODIFIER" and len(keys) == 1 and keys[0]["class"] == "STAR"
    return is_star and not any(keys[0][part] for part in ("expr", "exclude_list", "replace_list", "relation_name"))


@lru_cache(maxsize=256)
def named_query(path: str, text: str) -> NamedQuery:
    """Refuses anything but one SELECT that reads only tables."""
    if len(text) > MAX_CHARACTERS or "\0" in text:
        raise QueryError(f"A query is text of at most {MAX_CHARACTERS:,} characters. Bind data instead.", path=path)
    try:
        tree = parse(text)
        _check_statement(path, text, tree)
        tables: dict[str, list[int]] = {}
        for node in _table_references(tree["statements"][0], frozenset()):
            tables.setdefault(".".join(node["qualified_name"]["path"]).lower(), []).append(_line(text, node))
        query = NamedQuery(path, text, tree, tables)
        for node in query.nodes:
            if refusal := _refusal(node):
                raise QueryError(refusal, path=path, line=_line(text, node))
    except RecursionError:
        raise QueryError("The query is nested too deeply. Split it into several files.", path=path) from None
    return query


def _check_statement(path: str, text: str, tree: Node) -> None:
    if tree.get("error_type") == "parser":
        line = text.count("\n", 0, int(tree["position"])) + 1 if "position" in tree else None
        raise QueryError(f"This is not valid SQL: {tree['error_message']}", path=path, line=line)
    if tree["error"]:
        kinds = [statement.type.name for statement in duckdb.extract_statements(text)]
        if re.search(r"\bpivot\b", text, re.IGNORECASE) and "MULTI" in kinds:
            raise QueryError("A PIVOT must list its values with IN (…), since they become column names.", path=path)
        other = next((kind for kind in kinds if kind != "SELECT"), "this")
        raise QueryError(f"A query can only read, so {other} is refused. Write one SELECT.", path=path)
    if (count := len(tree["statements"])) != 1:
        raise QueryError(f"A query's file holds one SELECT, and this has {count}.", path=path)


def _refusal(node: Node) -> str | None:
    if node.get("type") == "TABLE_FUNCTION" and (name := function_name(node["function"])) not in _TABLE_FUNCTIONS:
        return f"A query reads no files or settings, so {name}() is refused. Bind a file: design.bind(name=Path(…))."
    if _CLOSED_FUNCTIONS.fullmatch(function_name(node)):
        return f"A query reads only tables, so {function_name(node)}() is refused."
    kind = str(node.get("type"))
    if kind == "SHOW_REF":
        return "A query reads only tables, so DESCRIBE, SHOW and SUMMARIZE are refused."
    if kind.endswith("_NODE") and kind not in ("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"):
        return f"A query can only read, so {kind.partition('_')[0]} is refused."
    if (input_name(node) or "").isdigit():
        return "Name each input, as in $region."
    return None


def _table_references(part: Any, local: frozenset[str]) -> Iterator[Node]:
    """Those that no WITH around them defines."""
    if isinstance(part, list):
        for item in part:
            yield from _table_references(item, local)
    elif isinstance(part, dict):
        for entry in (part.get("cte_map") or {}).get("map", ()):
            yield from _table_references(entry["value"], local)
            local |= {entry["key"].lower()}
        path = part["qualified_name"]["path"] if part.get("type") == "BASE_TABLE" else None
        if path and (len(path) > 1 or path[0].lower() not in local):
            yield part
        for key, item in part.items():
            recursive = key == "right" and part.get("type") == "RECURSIVE_CTE_NODE"
            if key != "cte_map":
                yield from _table_references(item, local | {part["cte_name"].lower()} if recursive else local)


def _line(text: str, node: Node) -> int:
    return text.encode().count(b"\n", 0, min(node.get("query_location", 0), MAX_CHARACTERS * 4)) + 1
