"""A named query with slots for its inputs, so that an exported file can fill them without reading SQL."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from ..data.sql.inputs import with_inputs
from ..data.sql.named_query import NamedQuery
from ..data.sql.statement import Column
from ..data.sql.syntax import Node, as_sql, expression, input_name, parse, rewritten

_PARAMETER = re.compile(r"\$(p[0-9a-f]{24})")
_SLOT = re.compile(r"\$design_studio_slot_(\d+)")


@dataclass(frozen=True)
class Slot:
    """js/src/standalone/engine/slots.ts fills it."""

    input: str
    form: Literal["given", "list", "one", "each", "has_missing"]
    """The value as it is, as a list, as a single value, as the items of an IN, or whether missing is among them."""
    numeric: bool
    """Whether a text such as "2.5" is a number here."""
    whole: bool
    """Whether a text such as "2026" is one too."""


class Templates:
    """Queries that it has prepared can be nested in each other as text, and are then cut at their slots."""

    def __init__(self) -> None:
        self._slots: list[Slot] = []

    def prepare(self, query: NamedQuery, columns: Mapping[str, Column]) -> str:
        """The kernel binds a probe for each input, alone and in a list, which shows what each place expects."""
        probes = {name: f"{position}.5" for position, name in enumerate(query.inputs)}
        names = {probe: name for name, probe in probes.items()}
        sql, alone = with_inputs(query, probes, columns)

        def in_each_place(inputs: Mapping[str, Any]) -> Iterator[Any]:
            sql, values = with_inputs(query, inputs, columns)
            return (values[key] for key in _PARAMETER.findall(sql) if key in values)

        in_lists = in_each_place({name: [probe] for name, probe in probes.items()})
        wholes = in_each_place(dict.fromkeys(probes, "1"))

        def slot(found: re.Match[str]) -> str:
            if found[1] not in alone:
                return found[0]
            value, in_list = alone[found[1]], next(in_lists)
            form: Any = "list" if isinstance(value, list) else "given" if isinstance(in_list, list) else "one"
            name = names[str(value[0] if form == "list" else value)]
            return self._add(Slot(name, form, isinstance(value, Decimal), isinstance(next(wholes), int)))

        tree = parse(_PARAMETER.sub(slot, sql))
        [statement] = tree["statements"]
        statement |= {"node": rewritten(statement["node"], self._membership), "named_param_map": []}
        return as_sql(tree)

    def parts(self, sql: str) -> list[str | Slot]:
        return [self._slots[int(part)] if position % 2 else part for position, part in enumerate(_SLOT.split(sql))]

    def _add(self, slot: Slot) -> str:
        if slot not in self._slots:
            self._slots.append(slot)
        return f"$design_studio_slot_{self._slots.index(slot)}"

    def _membership(self, node: Node) -> Node | None:
        if node.get("type") not in ("COMPARE_IN", "COMPARE_NOT_IN") or len(node["children"]) != 2:
            return None
        if (found := _SLOT.fullmatch(f"${input_name(node['children'][1])}")) is None:
            return None
        slot = self._slots[int(found[1])]
        each, missing = self._add(replace(slot, form="each")), self._add(replace(slot, form="has_missing"))
        test = f"CASE WHEN {missing} THEN a IS NULL OR coalesce(a IN ({each}), false) ELSE a IN ({each}) END"
        negation = "NOT " * (node["type"] == "COMPARE_NOT_IN")
        made = expression(negation + test, a=rewritten(node["children"][0], self._membership))
        return made | {"alias": node.get("alias", "")}
