"""Reads the simple comparisons and the joins of a named query, for the stand-ins that it will run on."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from ..made_up.hints import ColumnTest, Expectations, Place
from ..query_files import query_path
from .database import database
from .failures import QueryError
from .named_query import named_query
from .syntax import Node, column_name, conjuncts, expression_sql, function_name, input_name, nodes, operands

_OPERATORS = {
    "COMPARE_EQUAL": "eq",
    "COMPARE_NOTEQUAL": "ne",
    "COMPARE_LESSTHAN": "lt",
    "COMPARE_LESSTHANOREQUALTO": "le",
    "COMPARE_GREATERTHAN": "gt",
    "COMPARE_GREATERTHANOREQUALTO": "ge",
    "COMPARE_IN": "eq",
    "COMPARE_NOT_IN": "ne",
}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_SAME_VALUES = re.compile(r"lower|upper|trim|abs|round|min|max|avg|mean|median")
_NUMBER_TYPES = {"double", "float", "decimal", "numeric", "int", "integer", "bigint"}
_CLEANS = re.compile(r"translate|(regexp_)?replace|[lr]?trim")
_CHEAP = re.compile(r"[-+*/]?|to_[a-z]+s|trunc|date_trunc|make_date|today|now")


def expectations_of(name: str, text: str) -> Expectations:
    """Nothing for a query with a fault, which its own run reports."""
    try:
        return _read(name, text, date.today())
    except QueryError:
        return Expectations()


@lru_cache(maxsize=256)
def _read(name: str, text: str, _day: date) -> Expectations:
    every, found = named_query(query_path(name), text).nodes, Expectations()
    tables = {node["alias"].lower(): node["table_name"] for node in every if node.get("type") == "BASE_TABLE"}

    def place(column: Node) -> Place:
        table = "".join(column["column_names"][-2:-1]).lower()
        return (tables.get(table, table) if table else ""), column["column_names"][-1]

    def comparisons(node: Node) -> Iterator[ColumnTest]:
        for subject, operator, others in _compared(node):
            column, year = _subject(subject)
            if column is None:
                continue
            inputs = [key for other in others for key in map(input_name, nodes(other)) if key]
            yield from (ColumnTest(*place(column), operator, input=key, year=year) for key in inputs)
            if values := tuple(value for other in others for value in _constant(other, operator)):
                yield ColumnTest(*place(column), operator, values, year=year)
        if node.get("type") in ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL") and column_name(node["children"][0]):
            yield ColumnTest(*place(node["children"][0]), "ne" if "NOT" in node["type"] else "eq", (None,))

    def required(test: Node) -> list[ColumnTest]:
        if test["type"] == "CONJUNCTION_OR":
            return next(filter(None, map(required, test["children"])), [])
        if column_name(flag := test["children"][0] if test["type"] == "OPERATOR_NOT" else test):
            return [ColumnTest(*place(flag), "eq", (str(flag is test),))]
        parts = conjuncts(test)
        return [item for part in parts for item in required(part)] if len(parts) > 1 else list(comparisons(test))

    for node in every:
        found.comparisons += comparisons(node)
        if test := node.get("where_clause") or node.get("filter"):
            found.filters.append(required(test))
        if node.get("alias") and "class" in node and (column := _subject(node)) and column[0] and not column[1]:
            found.renamed[node["alias"].lower()] = column_name(column[0]) or ""
        if _makes_a_time(node) and column_name(converted := operands(node)[0]):
            found.times.append(place(converted))
        if _cast_types(node) & _NUMBER_TYPES and column_name(converted := _uncleaned(operands(node)[0])):
            found.numbers.append(place(converted))
        if node.get("type") == "JOIN":
            left, right = (_first_table(node[side]) for side in ("left", "right"))
            found.joins += [((left, key), (right, key)) for key in node["using_columns"]]
        sides = operands(node) if node.get("type") == "COMPARE_EQUAL" else []
        if node.get("subquery_type") == "ANY":
            sides = [node["child"], *node["subquery"]["node"].get("select_list", ())]
        if len(sides) == 2 and all(map(column_name, sides)):
            # The table that is named later is taken to be the one that is looked up.
            order = [item["table_name"].lower() for item in every if item.get("type") == "BASE_TABLE"]
            first, second = sorted(map(place, sides), key=lambda at: [*order, at[0].lower()].index(at[0].lower()))
            found.joins.append((first, second))
    return found


def _cast_types(node: Node) -> set[str]:
    return {str(part.get("type_name")).lower() for part in nodes(node.get("type_expr"))}


def _uncleaned(node: Node) -> Node:
    """The text from which characters are taken out."""
    return _uncleaned(operands(node)[0]) if _CLEANS.fullmatch(function_name(node)) and operands(node) else node


def _makes_a_time(node: Node) -> bool:
    return bool(
        _cast_types(node) & {"date", "timestamp"} or (function_name(node).endswith("strptime") and operands(node))
    )


def _first_table(part: Node) -> str:
    return next((node["table_name"] for node in nodes(part) if node.get("type") == "BASE_TABLE"), "")


def _compared(node: Node) -> Iterator[tuple[Node, str, list[Node]]]:
    """What an expression tests, how, and against what. Either side of it may be the column."""
    kind, function, parts = str(node.get("type")), function_name(node), operands(node) if "class" in node else []
    if operator := _OPERATORS.get(kind):
        yield parts[0], operator, parts[1:]
        yield parts[1], _MIRRORED.get(operator, operator), parts[:1]
    elif kind == "COMPARE_BETWEEN":
        yield from ((parts[0], "ge", [parts[1]]), (parts[0], "le", [parts[2]]))
    elif function in ("~~", "~~*", "contains", "starts_with", "ends_with") and len(parts) == 2:
        yield parts[0], "contains", parts[1:]
        yield parts[1], "eq", parts[:1]  # The parser writes `column in $list` as contains($list, column).


def _subject(node: Node) -> tuple[Node | None, bool]:
    """The column that an expression stands for, and whether it takes its year."""
    function, parts = function_name(node), operands(node)
    unit = parts[0].get("literal", {}).get("text", "").lower() if parts else ""
    if function == "year" or (function == "date_part" and unit == "year"):
        return (_subject(parts[-1])[0] if parts else None), True
    if parts and (node["type"] in ("OPERATOR_CAST", "OPERATOR_COALESCE") or _SAME_VALUES.fullmatch(function)):
        return _subject(parts[0])
    if function == "date_trunc" and parts:
        return _subject(parts[-1])
    return (node if column_name(node) and not _is_clock(node) else None), False


def _is_clock(node: Node) -> bool:
    return column_name(node) in ("current_date", "current_timestamp")


def _constant(node: Node, operator: str) -> list[str]:
    """The text of a value such as 15 or `current_date - interval 30 day`, or nothing for any other expression."""
    if text := node.get("literal", {}).get("text"):
        return [text.replace("%", "") if operator == "contains" else text]
    parts = [part for part in nodes(node) if "class" in part and not _is_clock(part)]
    kinds = ("CONSTANT", "CAST", "TYPE", "FUNCTION")
    if all(part["class"] in kinds and _CHEAP.fullmatch(function_name(part)) for part in parts):
        try:
            with database().cursor(1) as cursor:
                [(value,)] = cursor.execute(f"SELECT ({expression_sql(node)})::VARCHAR").fetchall()
            return [value] if value else []
        except QueryError:
            return []
    return []
