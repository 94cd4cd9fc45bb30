"""Gives a named query its inputs as bound parameters, in the form that each place in it expects."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any

from ..query import MAX_CHOICES
from ..shape import NUMERIC
from .categories import MergedCategories
from .failures import QueryError
from .named_query import NamedQuery
from .statement import Column, Parameters
from .syntax import (
    Node,
    as_sql,
    column_name,
    expression,
    expression_sql,
    function_name,
    input_name,
    nodes,
    operands,
    rewritten,
)

_FRACTION = re.compile(r"-?(\d{0,18}\.\d{1,18}|\d{1,9}(\.\d{1,9})?[eE]-\d)")
_WHOLE = re.compile(r"-?\d{1,18}")
_NUMBER = re.compile(r"\(?-?[\d.]+\)?")
_GIVES_A_NUMBER = re.compile(r"count.*|f?sum|f?avg|mean|round|floor|ceil|abs|len|length|year|quarter|month|day|hour")
_GIVES_AN_OPERAND = ("coalesce", "ifnull", "nullif", "greatest", "least", "min", "max", "median")
_TAKES_A_LIST = re.compile(r"(list|array)_(?!value|agg).*|unnest")
_TAKES_ONE = re.compile(r"!?~~\*?|lower|upper|trim|starts_with|make_date|strptime|to_(day|week|month|year)s")
_ARITHMETIC = ("+", "-", "*", "/", "//", "%", "**", "^")
_RANGES = ("LESSTHAN", "GREATERTHAN", "BETWEEN")
_READINGS = ("DECIMAL(38, 18)", "TIMESTAMP", "VARCHAR")


def with_inputs(query: NamedQuery, inputs: Mapping[str, Any], columns: Mapping[str, Column]) -> tuple[str, Parameters]:
    """`columns` are those of the tables that it reads, by their names in lower case."""
    binder = _Binder(query, {name: _checked(name, inputs.get(name)) for name in query.inputs}, columns)
    has_categories = any(column.order for column in columns.values())
    if not query.inputs and not has_categories:
        return query.sql, binder.parameters
    [statement] = query.tree["statements"]
    top = binder.categories.in_order(query.top) if has_categories else query.top
    statement = statement | {"node": binder.bound(top), "named_param_map": []}
    return as_sql(query.tree | {"statements": [statement]}), binder.parameters


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str | list | tuple) and len(value) == 0)


def _checked(name: str, value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy's and pandas' values
    many = isinstance(value, list | tuple | set | frozenset | range)
    items = [item.item() if hasattr(item, "dtype") else item for item in value] if many else [value]
    simple = all(item is None or isinstance(item, str | int | float | Decimal | date | timedelta) for item in items)
    if not simple or len(items) > MAX_CHOICES:
        raise QueryError(f"The input {name} takes a value, or a list of at most {MAX_CHOICES:,} values.")
    items = [item.encode(errors="replace").decode() if isinstance(item, str) else item for item in items]
    return None if is_empty(value := items if many else items[0]) else value


def _branches(node: Node) -> list[Node]:
    """The results of a CASE."""
    return [*(check["then_expr"] for check in node["case_checks"]), node["else_expr"]] if "case_checks" in node else []


def _alternatives(node: Node) -> list[Node]:
    """The expressions of which this one gives one, and which DuckDB therefore casts to a single type."""
    picks = node["type"] == "OPERATOR_COALESCE" or function_name(node) in _GIVES_AN_OPERAND
    return operands(node) if picks else _branches(node)


def _has_no_type(node: Node) -> bool:
    """Whether only inputs give an expression its value, so that no column or constant says what they are."""
    return bool(input_name(node)) or (bool(choices := _alternatives(node)) and all(map(_has_no_type, choices)))


class _Binder:
    def __init__(self, query: NamedQuery, values: Mapping[str, Any], columns: Mapping[str, Column]) -> None:
        self._query, self._values, self._columns = query, values, columns
        self.parameters, self.categories = Parameters(), MergedCategories(query, columns)

    def bound(self, node: Node) -> Node:
        made: Node = rewritten(node, self._replacement)
        return made

    def _replacement(self, node: Node) -> Node | None:
        if name := input_name(node):
            return self._parameter(self._values[name], node)
        if "class" not in node or not (parts := operands(node) or _branches(node)):
            return None
        if membership := self._membership(node, parts):
            return membership | {"alias": node.get("alias", "")}
        if len(parts) > 1 and all(map(_has_no_type, parts)) and (made := self._among_inputs(node, parts)):
            return made | {"alias": node.get("alias", "")}
        replaced = {id(part): made for part in parts if (made := self._operand(part, node, parts))}
        return self._with(node, replaced) if replaced else None

    def _with(self, node: Node, replaced: Mapping[int, Node]) -> Node:
        """With these nodes in the place of the operands that have their ids."""
        return {
            key: rewritten(item, lambda inner: replaced.get(id(inner)) or self._replacement(inner))
            for key, item in node.items()
        }

    def _among_inputs(self, node: Node, parts: list[Node]) -> Node | None:
        """Fields give text, in which "9" comes after "10". This is SQL, so that it holds in an exported file too."""
        kind, function = node["type"], function_name(node)
        if function in ("greatest", "least"):
            test = f"b IS NULL OR a {'>=' if function == 'greatest' else '<='} b"
            return self.bound(reduce(lambda a, b: expression(f"CASE WHEN {test} THEN a ELSE b END", a=a, b=b), parts))
        if kind not in ("COMPARE_EQUAL", "COMPARE_NOTEQUAL") and not any(word in kind for word in _RANGES):
            return None
        given = {id(part): self._operand(part, node, parts) or self.bound(part) for part in parts}

        def read_as(sql: str) -> Node:
            return self._with(node | {"alias": ""}, {key: expression(sql, a=part) for key, part in given.items()})

        numbers, times, texts = (read_as(f"TRY_CAST(a::VARCHAR AS {reading})") for reading in _READINGS)
        return expression("coalesce(a, b, c)", a=numbers, b=times, c=texts)

    def _membership(self, node: Node, parts: list[Node]) -> Node | None:
        """`x in $a`, `x in ($a)` and `x = any($a)`. Each choice is a parameter, and so takes the type of `x`."""
        kind, function = node["type"], function_name(node)
        if function in ("contains", "list_contains") and len(parts) == 2:
            choices, tested = parts
            if function == "contains" and self._is_text_search(node):
                return None
        elif kind in ("COMPARE_IN", "COMPARE_NOT_IN") and len(parts) == 2:
            tested, choices = parts
        elif node.get("subquery_type") == "ANY" and node.get("comparison_type") == "COMPARE_EQUAL":
            inner = node["subquery"]["node"]
            listed = inner.get("select_list", ())
            if len(listed) != 1 or function_name(listed[0]) != "unnest" or inner["from_table"]["type"] != "EMPTY":
                return None
            tested, choices = parts[0], operands(listed[0])[0]
        else:
            return None
        if (name := input_name(choices)) is None:
            return None
        values = value if isinstance(value := self._values[name], list) else [value]
        listed = [self._parameter(self._typed(item, [tested], False)) for item in values]
        made = expression("a IN (b)") | {"children": [subject := self.bound(tested), *listed]}
        if value is not None and None in values:  # Missing is one of the choices.
            made = expression("a IS NULL OR coalesce(b, false)", a=subject, b=made)
        return expression("NOT a", a=made) if kind == "COMPARE_NOT_IN" else made

    def _is_text_search(self, node: Node) -> bool:
        """The parser turns `x in $a` into a call of contains, which only the text tells from a written one."""
        return self._query.text.encode()[node["query_location"] :][:8].lower() == b"contains"

    def _operand(self, part: Node, parent: Node, parts: list[Node]) -> Node | None:
        kind, function, name = parent["type"], function_name(parent), input_name(part)
        compares, ranges = kind.startswith("COMPARE_"), any(word in kind for word in _RANGES)
        made = None
        if name and (value := self._values[name]) is not None:
            cast_to_list = any(node.get("type_name") == "list" for node in nodes(parent.get("type_expr")))
            if cast_to_list or (part is parts[0] and (_TAKES_A_LIST.fullmatch(function) or kind == "ARRAY_EXTRACT")):
                made = self._parameter(value if isinstance(value, list) else [value])
            elif compares or function in _ARITHMETIC or kind == "OPERATOR_CAST" or self._takes_one(parent):
                if isinstance(value, list) and len(value) > 1:
                    raise QueryError(
                        f"The input {name} holds several values, and one is expected here. Write `column in ${name}`.",
                        path=self._query.path,
                        line=self._query.inputs[name],
                    )
                value = value[0] if isinstance(value, list) else value
                if function in _ARITHMETIC and isinstance(value, str) and _WHOLE.fullmatch(value):
                    value = int(value)  # A select gives text, and DuckDB finds no type for '2026' - 1.
                beside = _alternatives(parent) or parts
                made = self._parameter(self._typed(value, beside, ranges or function in _ARITHMETIC))
            elif isinstance(value, str) and (choices := _alternatives(parent)):
                made = self._parameter(self._typed(value, choices, False))
        ordered = [other for other in parts if (column := self._column(other)) and column.order]
        if ranges and ordered and part["class"] in ("CONSTANT", "PARAMETER"):
            # DuckDB would compare a category with text by the alphabet.
            return expression("cast_to_type(a, b)", a=made or self.bound(part), b=self.categories.ranked(ordered[0]))
        return self.categories.ranked(part) if ranges and part in ordered else made

    def _takes_one(self, node: Node) -> bool:
        """Whether a list makes no sense here, so that a select's list of one choice stands for that choice."""

        def is_single(part: Node) -> bool:
            if column := self._column(part):
                return column.type != "other"
            return part["class"] == "CONSTANT" and expression_sql(part) != "NULL"

        alike = operands(node) if function_name(node) == "||" else _alternatives(node)
        return bool(_TAKES_ONE.fullmatch(function_name(node))) or any(map(is_single, alike))

    def _typed(self, value: Any, beside: list[Node], calculates: bool) -> Any:
        """A field's "2.5" beside an integer must be a number, or DuckDB would round it to that type."""
        if not (isinstance(value, str) and _FRACTION.fullmatch(value)):
            return value
        types = {column.type for column in map(self._column, beside) if column}
        return Decimal(value) if (calculates and "text" not in types) or any(map(self._is_number, beside)) else value

    def _is_number(self, node: Node) -> bool:
        if column := self._column(node):
            return column.type in NUMERIC
        if node["class"] == "CONSTANT":
            return bool(_NUMBER.fullmatch(expression_sql(node)))
        computed = function_name(node) in _ARITHMETIC or _GIVES_A_NUMBER.fullmatch(function_name(node))
        return bool(computed) or any(map(self._is_number, _alternatives(node)))

    def _column(self, node: Node) -> Column | None:
        return self._columns.get(column_name(node) or "")

    def _parameter(self, value: Any, original: Node | None = None) -> Node:
        return (original or expression("$a")) | {"identifier": self.parameters.name_of(value)}
