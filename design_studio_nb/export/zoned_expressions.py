"""Rewrites what an expression does with zoned times, for a DuckDB that holds them as UTC and knows no zones."""

import re
from collections.abc import Callable, Mapping

from ..data.sql.syntax import Node, column_name, expression, function_name, input_name, nodes, operands, rewritten
from .zone_offsets import HOUR, UNDER_AN_HOUR

Zoned = bool | None
"""Whether a name stands for times with a zone. None if it also stands for something else."""
IN_TABLE = "\0"
"""Stands between a table's name and its column's, which may both hold dots."""

_PICKS = re.compile(
    r"min|max|first|last|any_value|arbitrary|median|mode|quantile.*|arg_?m(in|ax)(_null)?|m(in|ax)_by"
    r"|lag|lead|(first|last|nth)_value"
)
_CHOOSES = ("coalesce", "ifnull", "nullif", "greatest", "least")
_IGNORES_THE_ZONE = re.compile(r"count|approx_count_distinct|epoch(_[mun]s)?|isfinite|isinf")
_READS_THE_CLOCK = re.compile(
    r"(iso)?year|quarter|month(name)?|week(day|ofyear)?|yearweek|day(name|of(week|month|year))?|isodow|do[wy]"
    r"|hour|minute|(milli|micro)?seconds?|decade|century|millennium|last_day|date"
)
_NOW = ("now", "get_current_timestamp", "transaction_timestamp", "current_timestamp")
_ZONED_TYPES = ("timestamptz", "timestamp with time zone")
_CLOCK_TYPES = ("date", "time", "timestamp", "datetime")
_SPAN = re.compile(r"to_(?!timestamp)\w+s")
_SHORT_SPAN = re.compile(r"to_(hours|minutes|seconds)|[\d.]+ *(hour|min|sec)[a-z]*")


class ZoneNeededError(Exception):
    """Its message names what a query does with a zoned time that cannot be done without zones."""


class ZonedExpressions:
    """`macro` begins the names of the zone's macros. `names` are the columns in reach, also under their tables.

    `subquery` rewrites a SELECT in that reach, and says whether its first column is zoned.
    """

    def __init__(self, macro: str, names: Mapping[str, Zoned], subquery: Callable[[Node], tuple[Node, Zoned]]) -> None:
        self._macro, self._names, self._subquery = macro, names, subquery

    def within(self, part: object) -> object:
        """Any part of a tree, with its expressions rewritten."""
        return rewritten(part, lambda node: self.translated(node)[0] if "class" in node else None)

    def translated(self, node: Node) -> tuple[Node, Zoned]:
        """An expression that gives the same, in UTC if it is zoned, and whether it is."""
        made, zoned = self._translated(node)
        return made | {"alias": node.get("alias", "")}, zoned

    def _translated(self, node: Node) -> tuple[Node, Zoned]:
        function = function_name(node)
        if (function or column_name(node)) in _NOW or function == "to_timestamp":
            return self._sql("a::TIMESTAMP", self._with(node, {})), True
        if node["class"] == "COLUMN_REF":
            return node, self._names.get(IN_TABLE.join(node["column_names"][-2:]).lower(), False)
        if node["class"] == "SUBQUERY":
            return self._of_subquery(node)
        parts = _results(node) or operands(node)
        found = [self.translated(part) for part in parts]
        if unclear := [part for part, (_, zoned) in zip(parts, found, strict=True) if zoned is None]:
            raise ZoneNeededError(f"gives zoned times and other values the one name {column_name(unclear[0])}")
        given, zoned = [made for made, _ in found], [bool(zoned) for _, zoned in found]

        def taking(made: list[Node]) -> Node:
            return self._with(node, {id(part): new for part, new in zip(parts, made, strict=True)})

        if _type_of(node) in _ZONED_TYPES:
            return self._moment(given[0], zoned[0]), True
        if any("_RANGE" in str(node.get(end)) and node.get(f"{end}_expr") for end in ("start", "end")):
            self._refuse_zoned_order(node)
        if not any(zoned):
            return taking(given), False
        return self._of_zoned(node, given, zoned, taking)

    def _of_zoned(
        self, node: Node, given: list[Node], zoned: list[bool], taking: Callable[[list[Node]], Node]
    ) -> tuple[Node, bool]:
        """`given` are the rewritten operands, of which at least one is zoned. `taking` puts others in their place."""
        kind, function, word = node["type"], function_name(node), _text(given[0])
        moments = list(map(self._moment, given, zoned))
        clocks = [
            self._sql("@_clock(a)", part) if is_zoned else part for part, is_zoned in zip(given, zoned, strict=True)
        ]
        if kind in ("COMPARE_IN", "COMPARE_NOT_IN") and len(given) == 2 and input_name(given[1]):
            test = f"a {'NOT' * (kind == 'COMPARE_NOT_IN')} IN (SELECT @_given(choice) FROM unnest([b]) AS _(choice))"
            return self._sql(test, moments[0], given[1]), False
        if kind.startswith("COMPARE_"):
            return taking(moments), False
        if kind in ("OPERATOR_COALESCE", "CASE_EXPR") or function in _CHOOSES:
            return taking(moments), True
        if function in ("lag", "lead") and zoned[0]:
            return taking([*given[:2], *moments[2:]]), True
        if _PICKS.fullmatch(function):
            return taking(given), zoned[0]
        if kind in ("OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL") or _IGNORES_THE_ZONE.fullmatch(function):
            return taking(given), False
        if _type_of(node) in _CLOCK_TYPES or _READS_THE_CLOCK.fullmatch(function):
            return taking(clocks), False
        if function in ("date_part", "datepart") and word and not word.startswith("timezone"):
            return taking(given if word == "epoch" else clocks), False
        if function == "strftime" and "%z" not in (next(filter(None, map(_text, given)), "%z")):
            return taking(clocks), False
        if function in ("date_sub", "datesub") and re.fullmatch(f"{UNDER_AN_HOUR}|{HOUR}", word):
            return taking([given[0], *moments[1:]]), False
        if function == "time_bucket" and len(given) == 2 and _is_short_span(given[0]):
            return taking(given), True
        return self._computed(function, given, zoned, moments)

    def _computed(self, function: str, given: list[Node], zoned: list[bool], moments: list[Node]) -> tuple[Node, bool]:
        if function in ("date_trunc", "datetrunc"):
            return self._sql("@_trunc(a, b)", *given), True
        if function in ("date_diff", "datediff"):
            return self._sql("@_diff(a, b, c)", given[0], *moments[1:]), False
        if function in ("+", "date_add") and len(given) == 2:
            return self._sql("@_plus(a, b)", *(given if zoned[0] else given[::-1])), True
        if function == "-" and len(given) == 2:
            if zoned[1] or _type_of(given[1]) in _CLOCK_TYPES:
                return self._sql("@_between(a, b)", *moments), False
            if _is_span(given[1]):
                return self._sql("@_plus(a, -(b))", *given), True
            raise ZoneNeededError("subtracts from a zoned time something that is not cast to INTERVAL or TIMESTAMP")
        raise ZoneNeededError(f"gives a zoned time to {f'{function}()' if function else 'a cast or an operator'}")

    def _of_subquery(self, node: Node) -> tuple[Node, Zoned]:
        select, zoned = self._subquery(node["subquery"]["node"])
        made = node | {"subquery": node["subquery"] | {"node": select}}
        if not node.get("child"):
            return made, zoned if node["subquery_type"] == "SCALAR" else False
        child, is_zoned = self.translated(node["child"])
        if zoned is None or is_zoned is not zoned:
            raise ZoneNeededError("looks for a zoned time among other values")
        return made | {"child": child}, False

    def _refuse_zoned_order(self, window: Node) -> None:
        if any(self.translated(order["expression"])[1] is not False for order in window["orders"]):
            raise ZoneNeededError("has a window whose RANGE is over a zoned time")

    def _with(self, node: Node, replaced: Mapping[int, Node]) -> Node:
        """With these nodes in the place of the operands that have their ids, and all its other parts rewritten."""

        def replacement(inner: Node) -> Node | None:
            return replaced.get(id(inner)) or (self.translated(inner)[0] if "class" in inner else None)

        return {key: rewritten(item, replacement) for key, item in node.items()}

    def _moment(self, node: Node, zoned: bool) -> Node:
        return node if zoned else self._sql("@_given(a)", node)

    def _sql(self, sql: str, *parts: Node) -> Node:
        return expression(sql.replace("@", self._macro), **{"abc"[at]: p | {"alias": ""} for at, p in enumerate(parts)})


def _results(node: Node) -> list[Node]:
    """Those of a CASE."""
    return [*(check["then_expr"] for check in node["case_checks"]), node["else_expr"]] if "case_checks" in node else []


def _type_of(cast: Node) -> str:
    return str((cast.get("type_expr") or {}).get("type_name", "")).lower()


def _text(constant: Node) -> str:
    return str((constant.get("literal") or {}).get("text", "")).lower()


def _is_span(node: Node) -> bool:
    if function_name(node) in ("*", "+", "-") and not any(map(column_name, nodes(node))):
        return all(map(_is_span, operands(node))) or (function_name(node) == "*" and any(map(_is_span, operands(node))))
    return _type_of(node) == "interval" or bool(_SPAN.fullmatch(function_name(node)))


def _is_short_span(node: Node) -> bool:
    return bool(_SHORT_SPAN.fullmatch(function_name(node) or _text(node.get("child") or node)))
