"""Follows which columns are zoned times through a query's SELECTs, and has each one's expressions rewritten."""

from collections.abc import Iterable, Mapping

from ..data.sql.statement import Column
from ..data.sql.syntax import Node, as_sql, column_name, expression_sql, nodes, parse
from .zoned_expressions import IN_TABLE, Zoned, ZonedExpressions, ZoneNeededError

Columns = list[tuple[str, Zoned]]
"""Those of a table, in their order and in lower case."""
Tables = Mapping[str, Columns]
Names = Mapping[str, Zoned]


def without_zones(sql: str, tables: Mapping[str, Mapping[str, Column]], macro: str) -> str:
    """SQL for times that are stored as UTC. It gives what the kernel gives in the macro's zone, or this raises."""
    tree = parse(sql)
    known: Tables = {key: [(c.name.lower(), bool(c.zone)) for c in columns.values()] for key, columns in tables.items()}
    [statement] = tree["statements"]
    statement["node"], _ = _ZonedQuery(macro).query(statement["node"], known, {})
    return as_sql(tree)


class _ZonedQuery:
    """Each method gives the rewritten node and its columns. `outer` are the names of the SELECTs around it."""

    def __init__(self, macro: str) -> None:
        self._macro = macro

    def query(self, node: Node, tables: Tables, outer: Names) -> tuple[Node, Columns]:
        defined = []
        for entry in node["cte_map"]["map"]:
            made, columns = self.query(entry["value"]["query_node"], tables, outer)
            tables = {**tables, entry["key"].lower(): _renamed(columns, entry["value"]["aliases"])}
            defined.append(entry | {"value": entry["value"] | {"query_node": made}})
        made, columns = (self._select if node["type"] == "SELECT_NODE" else self._union)(node, tables, outer)
        return made | {"cte_map": {"map": defined}}, columns

    def _union(self, node: Node, tables: Tables, outer: Names) -> tuple[Node, Columns]:
        first, *others = node.get("children") or (node["left"], node["right"])
        made, columns = self.query(first, tables, outer)
        if name := node.get("cte_name"):
            tables = {**tables, name.lower(): _renamed(columns, node["aliases"])}
        parts = [made]
        for other in others:
            made, more = self.query(other, tables, outer)
            parts.append(made)
            if node.get("setop_type") == "UNION_BY_NAME":
                columns = list(_by_name([*columns, *more]).items())
                agree = all(zoned is not None for _, zoned in columns)
            else:
                agree = _zoned_positions(columns) == _zoned_positions(more)
            if not agree:
                raise ZoneNeededError("unites zoned times with other values")
        sides = {"children": parts} if node.get("children") else dict(zip(("left", "right"), parts, strict=True))
        sorting = self._expressions(tables, {**outer, **_by_name(columns)}).within(node["modifiers"])
        return node | sides | {"modifiers": sorting}, columns

    def _select(self, node: Node, tables: Tables, outer: Names) -> tuple[Node, Columns]:
        source, read = self._source(node["from_table"], tables, outer)
        own = _by_name(read)
        listed: list[Node] = []
        columns: Columns = []
        for item in node["select_list"]:
            expressions = self._expressions(tables, {**outer, **dict(columns), **own})
            if item["class"] == "STAR":
                listed.append(item | {"replace_list": expressions.within(item["replace_list"])})
                columns += _of_star(item, read, expressions)
                continue
            if _has_zoned(read) and any(n.get("class") in ("STAR", "POSITIONAL_REFERENCE") for n in _own_nodes(item)):
                raise ZoneNeededError("computes with columns that it does not name, beside a zoned time")
            made, zoned = expressions.translated(item)
            name = item.get("alias") or column_name(item) or expression_sql(item)
            listed.append(made if made == item else made | {"alias": name})
            columns.append((name.lower(), zoned))
        # After the grouping, a name may mean the table's column or the SELECT's.
        early = self._expressions(tables, {**outer, **dict(columns), **own})
        late = self._expressions(tables, {**outer, **_by_name([*columns, *read])})
        parts = {key: early.within(node[key]) for key in ("where_clause", "group_expressions")}
        parts |= {key: late.within(node[key]) for key in ("having", "qualify", "modifiers")}
        return node | parts | {"from_table": source, "select_list": listed}, _numbered(columns)

    def _source(self, node: Node, tables: Tables, outer: Names) -> tuple[Node, Columns]:
        """What follows FROM. Each column is listed under its own name, and under its table's."""
        if node["type"] == "JOIN":
            left, first = self._source(node["left"], tables, outer)
            right, second = self._source(node["right"], tables, {**outer, **_by_name(first)})
            names, is_natural = _by_name([*first, *second]), node["ref_type"] == "NATURAL"
            merged = dict(first).keys() & dict(second) if is_natural else set(map(str.lower, node["using_columns"]))
            if any(names.get(name, False) is None for name in merged):
                raise ZoneNeededError("joins zoned times with other values by their name")
            condition = self._expressions(tables, {**outer, **names}).within(node["condition"])
            kept = [column for column in second if column[0] not in merged]
            return node | {"left": left, "right": right, "condition": condition}, first + kept
        if node["type"] == "SUBQUERY":
            select, columns = self.query(node["subquery"]["node"], tables, outer)
            made = node | {"subquery": node["subquery"] | {"node": select}}
        elif node["type"] == "BASE_TABLE":
            made, columns = node, tables.get(node["table_name"].lower(), [])
        else:
            made, columns = self._other_source(node, tables, outer), []
        table = (node["alias"] or node.get("table_name", "unnamed_subquery")).lower()
        columns = _renamed(columns, node.get("column_name_alias", ()))
        return made, [*columns, *((f"{table}{IN_TABLE}{name}", zoned) for name, zoned in columns)]

    def _other_source(self, node: Node, tables: Tables, outer: Names) -> Node:
        """A PIVOT, VALUES or a table function, whose columns are not known and so must not be zoned."""
        expressions = self._expressions(tables, outer)
        source, read = self._source(node["source"], tables, outer) if node.get("source") else (None, [])
        values = [expressions.translated(value)[1] for row in node.get("values", ()) for value in row]
        if _has_zoned(read) or any(zoned is not False for zoned in values):
            raise ZoneNeededError("has a zoned time in a PIVOT or in VALUES")
        return {key: source if key == "source" else expressions.within(item) for key, item in node.items()}

    def _expressions(self, tables: Tables, names: Names) -> ZonedExpressions:
        def subquery(node: Node) -> tuple[Node, Zoned]:
            made, columns = self.query(node, tables, names)
            return made, columns[0][1] if columns else False

        return ZonedExpressions(self._macro, names, subquery)


def _of_star(star: Node, read: Columns, expressions: ZonedExpressions) -> Columns:
    if _has_zoned(read) and (star["columns"] or star["rename_list"] or star["qualified_exclude_list"]):
        raise ZoneNeededError("has COLUMNS, RENAME or a table's EXCLUDE beside a zoned time")
    table, excluded = star["relation_name"].lower(), set(map(str.lower, star["exclude_list"]))
    replaced = {entry["key"].lower(): expressions.translated(entry["value"])[1] for entry in star["replace_list"]}
    parted = [(*name.rpartition(IN_TABLE), zoned) for name, zoned in read]
    chosen = [(name, zoned) for owner, _, name, zoned in parted if owner == table]
    return [(name, replaced.get(name, zoned)) for name, zoned in chosen if name not in excluded]


def _own_nodes(item: Node) -> Iterable[Node]:
    return nodes(item, skip=lambda node: "cte_map" in node)


def _by_name(columns: Columns) -> dict[str, Zoned]:
    names: dict[str, Zoned] = {}
    for name, zoned in columns:
        names[name] = zoned if names.get(name, zoned) is zoned else None
    return names


def _numbered(columns: Columns) -> Columns:
    """DuckDB calls a second "day" "day_1"."""
    names = [name for name, _ in columns]
    counts = (names[:at].count(name) for at, name in enumerate(names))
    return [(f"{name}_{count}" if count else name, zoned) for (name, zoned), count in zip(columns, counts, strict=True)]


def _renamed(columns: Columns, names: Iterable[str]) -> Columns:
    renamed = [(name.lower(), zoned) for name, (_, zoned) in zip(names, columns, strict=False)]
    return renamed + columns[len(renamed) :]


def _zoned_positions(columns: Columns) -> list[tuple[int, Zoned]]:
    return [(at, zoned) for at, (_, zoned) in enumerate(columns) if zoned is not False]


def _has_zoned(columns: Columns) -> bool:
    return bool(_zoned_positions(columns))
