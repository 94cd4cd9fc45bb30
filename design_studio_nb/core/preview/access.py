"""Grants for a design's preview, and the outside hosts that the person has allowed it."""

import time

from ... import settings
from ...errors import ConflictError
from ..design import BaseDesign
from .grants import Grant, mint
from .policy import check_origin


def allowed_origins(design: BaseDesign) -> list[str]:
    return settings.load().allowed_origins.get(design.settings_key, [])


def set_allowed(design: BaseDesign, origin: str, allowed: bool) -> None:
    if allowed and design.has_real_data:
        raise ConflictError("A page with real data may reach no other host. Unbind the data, or add the file to it.")
    origins = set(allowed_origins(design)) - {origin := check_origin(origin)} | ({origin} if allowed else set())
    settings.update_entry("allowed_origins", design.settings_key, sorted(origins) or None)


def grant_for(
    design: BaseDesign, revision: str | None = None, expires: float | None = None, sealed: bool = False
) -> Grant:
    tree = design.folder.find(revision).tree if revision else None
    allowed = [] if sealed else allowed_origins(design)
    return Grant(str(design.path), str(design.folder.repository.path), tree, allowed, sealed, expires=expires)


def link(design: BaseDesign, path: str, seconds: float) -> tuple[str | None, str]:
    """A grant for a browser tab, and the file to open. The usual address leads to any design's first page."""
    if path in ("", "html/index.html") and design.site().read(path) is None:
        path = design.pages[None].path
    return mint(grant_for(design, expires=time.time() + seconds)), path
