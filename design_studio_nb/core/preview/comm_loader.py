"""The kernel's side of the comm loader."""

from dataclasses import dataclass
from typing import Any

from ...errors import NotFoundError
from ...resources import bundle
from ..operations.declaration import WIDGET, operation
from ..session.part import SessionPart
from . import grants
from .parcel import Parcel, file_parcel, page_parcel
from .policy import content_policy


@dataclass(frozen=True)
class Start:
    """All that a blank frame needs to become a page. `data` starts the page API, where the page gets real rows."""

    path: str
    parcel: Parcel
    policy: str
    loader: str
    runtime: str
    data: dict[str, Any] | None
    sealed: bool


def held_grant(secret: str) -> grants.Grant:
    if (grant := grants.held(secret)) is None:
        raise NotFoundError("This preview has ended. Reload it.")
    return grant


def start_of(held: grants.Grant, path: str, data: dict[str, Any] | None) -> Start:
    policy = content_policy("", held.allowed, held.cdns)
    return Start(*page_parcel(held.site.read, path), policy, bundle("loader.js"), bundle("frame.js"), data, held.sealed)


class CommLoader(SessionPart):
    @operation("load_file", "view", via=WIDGET)
    def load_file(self, grant: str, path: str) -> Parcel:
        """A file that a running page asked for, with those that it imports."""
        return file_parcel(held_grant(grant).site.read, path)
