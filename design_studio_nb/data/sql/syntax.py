"""DuckDB's own syntax tree, as JSON. Since the parser that checks a query also runs it, the two cannot disagree."""

import json
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

from .database import database

Node = dict[str, Any]


def parse(sql: str) -> Node:
    """With `error`, it has `error_message` and perhaps `position`. Otherwise it has `statements`."""
    with database().cursor() as cursor:
        tree: Node = json.loads(cursor.execute("SELECT json_serialize_sql($1::VARCHAR)", [sql]).fetchall()[0][0])
    return tree


def as_sql(tree: Node) -> str:
    return _written(json.dumps(tree))


@lru_cache(maxsize=128)
def _written(tree: str) -> str:
    """Each view of a page asks for the same queries, with the same inputs."""
    with database().cursor() as cursor:
        return str(cursor.execute("SELECT json_deserialize_sql($1)", [tree]).fetchall()[0][0])


def nodes(part: Any, skip: Callable[[Node], bool] = lambda _: False) -> Iterator[Node]:
    """Every node in a part of a tree, parents first."""
    if isinstance(part, dict) and not skip(part):
        yield part
        yield from nodes(list(part.values()), skip)
    elif isinstance(part, list):
        for item in part:
            if isinstance(item, dict | list):
                yield from nodes(item, skip)


def rewritten(part: Any, replacement: Callable[[Node], Node | None]) -> Any:
    """A copy in which each node that has a replacement is replaced. Replacements are not searched."""
    if isinstance(part, dict):
        return replacement(part) or {key: rewritten(item, replacement) for key, item in part.items()}
    return [rewritten(item, replacement) for item in part] if isinstance(part, list) else part


def expression(sql: str, **parts: Node) -> Node:
    """The node of an expression, with these nodes in the place of the columns that they are named after."""
    made: Node = rewritten(_parsed_expression(sql), lambda node: parts.get(column_name(node) or ""))
    return made


@cache
def _parsed_expression(sql: str) -> Node:
    found: Node = select_node(f"SELECT {sql}")["select_list"][0]
    return found


def column_name(node: Node) -> str | None:
    """In lower case, and without its table."""
    return str(node["column_names"][-1]).lower() if node.get("class") == "COLUMN_REF" else None


def function_name(node: Node) -> str:
    return str(node.get("function_name", "")).lower()


def input_name(node: Node) -> str | None:
    return str(node["identifier"]) if node.get("class") == "PARAMETER" else None


def operands(node: Node) -> list[Node]:
    """The expressions directly under an expression, in their order."""
    if "arguments" in node:
        return [argument["expression"] for argument in node["arguments"]]
    named = [node[key] for key in ("child", "left", "right", "input", "lower", "upper") if node.get(key)]
    return [item for item in (*named, *node.get("children", ())) if "class" in item]


def is_comparison(node: Node) -> bool:
    return str(node.get("type")).startswith("COMPARE_") or function_name(node) == "contains"


def conjuncts(test: Node | None) -> list[Node]:
    """The tests that AND joins."""
    if test and test["type"] == "CONJUNCTION_AND":
        return [part for child in test["children"] for part in conjuncts(child)]
    return [test] if test else []


def select_node(sql: str) -> Node:
    found: Node = parse(sql)["statements"][0]["node"]
    return found


def select_sql(select: Node) -> str:
    return as_sql({"error": False, "statements": [{"node": select, "named_param_map": []}]})


def expression_sql(node: Node) -> str:
    select = _parsed_expression("(SELECT 1)")["subquery"]["node"] | {"select_list": [node | {"alias": ""}]}
    return select_sql(select).removeprefix("SELECT ")
