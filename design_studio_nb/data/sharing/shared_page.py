"""The data of a page that the design agent may see with its real rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...core.preview.site import Site
from ...errors import StudioError
from ..bound import Bound, Catalogue
from ..page_data import PageData, PageQuery
from ..shape import Schema
from ..usage import usage_of_page
from ..wire import Result


class SharedPageData(PageData):
    """It holds real rows of `shared` alone, so a page that asks for more gets stand-ins, and is found out.

    `read` has the bindings that the page's markup and scripts name, and gains those that it then asks for.
    """

    def __init__(self, site: Site, path: str, schema: Schema, shared: Mapping[str, Bound]) -> None:
        super().__init__(site, schema, shared)
        self.read: set[str] = set()
        self._schema, self._shared = schema, shared
        usage = usage_of_page(site, path)
        for name in [*schema, *self.usage.queries]:
            if any(usage.views_of(name)) or usage.shows_figure(name):
                self._note(name)

    @property
    def unshared(self) -> list[str]:
        return sorted(self.read - self._shared.keys())

    def catalogue(self, known: Mapping[str, str] | None = None) -> Catalogue:
        """A binding that the page does not read must not make it say that it shows sample data."""
        found = super().catalogue(known)
        return replace(found, bindings={name: replace(offer, real=True) for name, offer in found.bindings.items()})

    def answer(self, asked: PageQuery, shared_columns: frozenset[str] | None = None) -> Result | dict[str, Any]:
        self._note(asked.name)
        return super().answer(asked, shared_columns)

    def stand_ins(self) -> list[str]:
        """Only those of this page."""
        return self.unshared

    def _note(self, name: str) -> None:
        with suppress(StudioError):  # A broken query reads nothing, and the page shows its error.
            self.read.update(table for table in self.tables.read_by(name) if table in self._schema)
