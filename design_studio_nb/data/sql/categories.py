"""Keeps a category in its own order after USING or UNION has merged it with text, which DuckDB sorts as text."""

import re
from collections.abc import Iterator, Mapping

from .named_query import NamedQuery, sorts_by_all
from .statement import Column, literal
from .syntax import (
    Node,
    column_name,
    expression,
    expression_sql,
    function_name,
    nodes,
    operands,
    rewritten,
    select_node,
)

_BY_FIRST_ARGUMENT = re.compile(r"min|max|median|quantile(_disc)?")
_BY_SECOND_ARGUMENT = re.compile(r"arg_?m(in|ax)(_null)?|m(in|ax)_by")


class MergedCategories:
    """`columns` are those of the tables that the query reads, by their names in lower case."""

    def __init__(self, query: NamedQuery, columns: Mapping[str, Column]) -> None:
        self._query, self._columns = query, columns

    def ranked(self, node: Node) -> Node:
        """An expression as its category, if it names one. A value that is no category is then missing."""
        column = self._column(node)
        return expression(f"TRY_CAST(a AS {column.category_type})", a=node | {"alias": ""}) if column else node

    def in_order(self, top: Node) -> Node:
        """A SELECT whose sorts, least and greatest values go by the categories."""
        made: Node = rewritten(top, self._replacement)
        return made

    def order_of_result(self, name: str) -> tuple[str, ...] | None:
        """The categories of a text column that the query gives, if it hands one on."""
        return self._handed_on(self._query.top).get(name.lower())

    def _handed_on(self, select: Node, united: bool = False) -> dict[str, tuple[str, ...]]:
        """The categories of a SELECT's or a UNION's columns that may have become text, by those columns' names."""
        if select["type"] == "SET_OPERATION_NODE":
            found: dict[str, tuple[str, ...]] = {}
            for part in reversed(select["children"]):
                by_name = select["setop_type"] == "UNION_BY_NAME"
                renamed = {} if by_name else dict(zip(_names(part), _names(select), strict=False))
                found |= {renamed.get(name, name): order for name, order in self._handed_on(part, True).items()}
            return found
        listed = select.get("select_list", ())
        items = {_name(item): item for item in reversed(listed) if item["class"] != "STAR"}
        for star in (item for item in listed if item["class"] == "STAR"):
            place = {"class": "COLUMN_REF", "query_location": star["query_location"]}
            items = {name: place | {"column_names": [name]} for name in self._columns} | items
        columns = {
            name: self._columns.get(column_name(item) or "") if united else self._column(item)
            for name, item in items.items()
        }
        return {name: column.order for name, column in columns.items() if column and column.order}

    def _column(self, node: Node) -> Column | None:
        column = self._columns.get(column_name(node) or "")
        return column if column and column.order and (column.is_plain_text or self._query.is_merged(node)) else None

    def _replacement(self, node: Node) -> Node | None:
        if (keys := _keys_from_outside(node)) and (orders := self._handed_on(node)):
            return self._sorted_outside(node, keys, orders)
        if node.get("type") == "SET_OPERATION_NODE":
            return {key: item if key == "modifiers" else self.in_order(item) for key, item in node.items()}
        if listed := node.get("select_list"):
            return {key: self.in_order(item) for key, item in node.items()} | {
                "select_list": [self.in_order(self._with_its_name(item)) for item in listed],
                "modifiers": [self._sorting(modifier, listed) for modifier in node["modifiers"]],
            }
        if "orders" in node:
            return self._sorting(node, [])
        return self._with_ranked_argument(node)

    def _sorted_outside(self, node: Node, keys: list[Node], orders: Mapping[str, tuple[str, ...]]) -> Node:
        """Sorts in a SELECT around it, where DuckDB says which column a position or ALL stands for."""
        places = " ".join(
            f"WHEN {literal(name)} THEN list_position([{', '.join(map(literal, order))}], a::VARCHAR)"
            for name, order in orders.items()
        )

        def ranked(order: Node) -> Node:
            if (name := column_name(order["expression"])) and name not in orders:
                return order
            last = -1 if order["type"] == "DESCENDING" else max(map(len, orders.values())) + 1
            sql = f"CASE WHEN a IS NOT NULL THEN row(coalesce(CASE lower(alias(a)) {places} END, {last}), a) END"
            return order | {"expression": expression(sql, a=order["expression"])}

        distinct = [item for item in node["modifiers"] if item["type"] == "DISTINCT_MODIFIER"]
        rest = [item for item in node["modifiers"] if item not in distinct]
        outer = select_node("SELECT * FROM (SELECT 1)")
        outer["from_table"]["subquery"]["node"] = self.in_order(node | {"modifiers": distinct, "cte_map": {"map": []}})
        return outer | {
            "cte_map": self.in_order(node["cte_map"]),
            "modifiers": [item | {"orders": list(map(ranked, keys))} if "orders" in item else item for item in rest],
        }

    def _with_ranked_argument(self, node: Node) -> Node | None:
        function = function_name(node)
        position = 0 if _BY_FIRST_ARGUMENT.fullmatch(function) else 1 if _BY_SECOND_ARGUMENT.fullmatch(function) else -1
        if not 0 <= position < len(parts := operands(node)):
            return None
        return {
            key: rewritten(item, lambda inner: self._argument(inner, parts[position])) for key, item in node.items()
        }

    def _argument(self, node: Node, compared: Node) -> Node | None:
        return self.ranked(node) if node is compared and self._column(node) else self._replacement(node)

    def _sorting(self, node: Node, listed: list[Node]) -> Node:
        """Each key that is a category goes first by its rank. Values that have none follow by the alphabet."""
        made = self._with_ranked_argument(node) or {key: self.in_order(item) for key, item in node.items()}
        if not node.get("orders"):
            return made
        orders = []
        for order in _spelled_out(made["orders"], listed):
            if self._column(key := _resolved(order["expression"], listed)):
                orders.append(order | {"expression": self.ranked(key)})
            orders.append(order)
        return made | {"orders": orders}

    def _with_its_name(self, item: Node) -> Node:
        """DuckDB names a column after its expression, which must not come to list the categories."""
        computed = not item.get("alias") and not column_name(item)
        inner = list(nodes(item)) if computed else []
        changes = any(map(self._column, inner)) and not any(node.get("class") == "STAR" for node in inner)
        return item | {"alias": expression_sql(item)} if changes else item


def _named(listed: list[Node], name: str | None) -> Node | None:
    return next(
        (item for item in listed if name and (item.get("alias", "").lower() or column_name(item)) == name), None
    )


def _name(item: Node) -> str:
    return str(item.get("alias") or column_name(item) or expression_sql(item)).lower()


def _names(select: Node) -> list[str]:
    """Those of its first columns, as far as their positions are known."""
    if select["type"] == "SET_OPERATION_NODE":
        return _names(select["children"][0])
    return list(map(_name, _positions(select.get("select_list", []))))


def _keys_from_outside(select: Node) -> list[Node]:
    """The ORDER BY of a UNION, or one that counts the columns of a star, as a SELECT around it would write it."""
    modifiers, listed = select.get("modifiers", ()), select.get("select_list", [])
    sorting = next((item for item in modifiers if item["type"] == "ORDER_MODIFIER"), None)
    is_union = select.get("type") == "SET_OPERATION_NODE"
    if not sorting or any(item.get("distinct_on_targets") for item in modifiers):
        return []
    if not is_union and (listed == _positions(listed) or all(column_name(o["expression"]) for o in sorting["orders"])):
        return []
    names, found = _names(select), []
    for order in sorting["orders"]:
        key, first = order["expression"], select
        while "children" in first:
            first = first["children"][0]
        has_star = len(names) < len(first.get("select_list", ()))
        if key["class"] == "CONSTANT" and expression_sql(key).isdigit():
            key = expression(f"#{expression_sql(key)}")
        elif not sorts_by_all(sorting):
            is_column = len(key.get("column_names", ())) == 1 and (_name(key) in names or (is_union and has_star))
            if not is_column:
                return []
        found.append(order | {"expression": key})
    return found


def _positions(listed: list[Node]) -> list[Node]:
    """The items whose position is known, because no star comes before them."""
    stars = [at for at, item in enumerate(listed) if item["class"] == "STAR"]
    return listed[: min(stars, default=len(listed))]


def _spelled_out(orders: list[Node], listed: list[Node]) -> Iterator[Node]:
    """ORDER BY ALL as positions."""
    for order in orders:
        key = order["expression"]
        if listed and _positions(listed) == listed and key["class"] == "STAR" and not key.get("expr"):
            yield from (order | {"expression": expression(str(at))} for at in range(1, len(listed) + 1))
        else:
            yield order


def _resolved(key: Node, listed: list[Node]) -> Node:
    """What a key of ORDER BY stands for: a position or a name means that item of the SELECT."""
    if key["class"] == "CONSTANT":
        return {str(at): item for at, item in enumerate(_positions(listed), 1)}.get(expression_sql(key), key)
    return (len(key.get("column_names", ())) == 1 and _named(listed, column_name(key))) or key
