"""Keeps a category in its own order after USING has merged it with text, which DuckDB orders by the alphabet."""

import re
from collections.abc import Iterator, Mapping

from .named_query import NamedQuery
from .statement import Column
from .syntax import Node, column_name, expression, expression_sql, function_name, nodes, operands, rewritten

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
        listed = self._query.top.get("select_list", ())
        found = _named(listed, name.lower())
        if found is None and any(item["class"] == "STAR" for item in listed):
            found = {"class": "COLUMN_REF", "column_names": [name]}
        column = self._column(found) if found else None
        return column.order if column else None

    def _column(self, node: Node) -> Column | None:
        column = self._columns.get(column_name(node) or "")
        return column if column and column.order and (column.is_plain_text or self._query.is_merged(node)) else None

    def _replacement(self, node: Node) -> Node | None:
        if node.get("type") == "SET_OPERATION_NODE":  # Its ORDER BY can only name its columns.
            return {key: item if key == "modifiers" else self.in_order(item) for key, item in node.items()}
        if listed := node.get("select_list"):
            return {key: self.in_order(item) for key, item in node.items()} | {
                "select_list": [self.in_order(self._with_its_name(item)) for item in listed],
                "modifiers": [self._sorting(modifier, listed) for modifier in node["modifiers"]],
            }
        if "orders" in node:
            return self._sorting(node, [])
        return self._with_ranked_argument(node)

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
