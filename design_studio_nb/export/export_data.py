"""The data behind one export: real rows or stand-ins, with the inputs that it is made for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..core.preview.site import Site
from ..data.bound import Bound, Catalogue
from ..data.page_data import PageData, PageQuery
from ..data.shape import Schema
from ..data.wire import Result
from .view_inputs import ChosenInputs


@dataclass(frozen=True)
class ExportCatalogue(Catalogue):
    """A page starts with the `chosen` inputs. It cannot change the `fixed` ones, and True stands for all of them."""

    chosen: dict[str, Any] = field(default_factory=dict)
    fixed: list[str] | Literal[True] = field(default_factory=list)


class ExportData(PageData):
    """It keeps every answer that it gives."""

    def __init__(
        self, site: Site, schema: Schema, real: Mapping[str, Bound], chosen: ChosenInputs, viewer: bool = False
    ) -> None:
        super().__init__(site, schema, real, viewer=viewer)
        self.chosen = chosen
        self.answered: dict[str, tuple[PageQuery, Result | dict[str, Any]]] = {}

    def catalogue(self, known: Mapping[str, str] | None = None) -> ExportCatalogue:
        """An export marks its stand-ins outside the page."""
        return ExportCatalogue(
            super().catalogue(known).bindings,
            stand_ins="unmarked",
            chosen=self.chosen.values,
            defaults=self.usage.defaults,
        )

    def first_queries(self, path: str, catalogue: Catalogue, at_once: bool = False) -> list[PageQuery]:
        chosen = Catalogue(catalogue.bindings, inputs=self.chosen.values, defaults=catalogue.defaults)
        return super().first_queries(path, chosen, at_once)

    def answer(self, asked: PageQuery, shared_columns: frozenset[str] | None = None) -> Result | dict[str, Any]:
        key = json.dumps([asked.name, asked.query, asked.inputs], sort_keys=True)
        if key not in self.answered:
            self.answered[key] = asked, super().answer(asked, shared_columns)
        return self.answered[key][1]

    def failures(self) -> list[str]:
        found = (answer.get("error") for _, answer in self.answered.values() if isinstance(answer, dict))
        return [f"A query failed: {error}" for error in dict.fromkeys(found) if error]
