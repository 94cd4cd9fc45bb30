"""Hands lazily loaded parts of the front end to a view."""

from typing import Annotated

from pydantic import Field

from ...resources import bundle
from ..operations.declaration import WIDGET, operation
from .part import SessionPart


class Chunks(SessionPart):
    @operation("chunk", "view", via=WIDGET)
    def chunk(self, name: Annotated[str, Field(max_length=100, pattern=r"^[\w-]+$")]) -> str:
        """The code of one chunk."""
        return bundle(f"chunks/{name}.js")
