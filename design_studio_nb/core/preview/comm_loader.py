"""The kernel's side of the comm loader, and of downloads."""

import base64
from dataclasses import dataclass
from typing import Any

from ...errors import InvalidInputError, NotFoundError
from ...export.export import check_packed_size, render
from ...resources import bundle
from ..operations.table import WIDGET, operation
from ..session.part import SessionPart
from . import grants
from .parcel import Parcel, file_parcel, page_parcel
from .policy import content_policy

MAX_DOWNLOAD_BYTES = 128 * 1024 * 1024


@dataclass(frozen=True)
class Start:
    """All that a blank frame needs to become a page. `data` starts the page API, where the page gets real rows."""

    path: str
    parcel: Parcel
    policy: str
    loader: str
    runtime: str
    data: dict[str, Any] | None


@dataclass(frozen=True)
class Download:
    """`data` is in base64."""

    name: str
    data: str
    outside: list[str]
    notes: list[str]


def held_grant(secret: str) -> grants.Grant:
    if (grant := grants.held(secret)) is None:
        raise NotFoundError("This preview has ended. Reload it.")
    return grant


def start_of(held: grants.Grant, path: str, data: dict[str, Any] | None) -> Start:
    policy = content_policy("", held.allowed, held.cdns)
    return Start(*page_parcel(held.site.read, path), policy, bundle("loader.js"), bundle("frame.js"), data)


class CommLoader(SessionPart):
    @operation("load_file", "view", via=WIDGET)
    def load_file(self, grant: str, path: str) -> Parcel:
        """A file that a running page asked for, with those that it imports."""
        return file_parcel(held_grant(grant).site.read, path)

    @operation("download", "edit", via=WIDGET, slow=True)
    def download(self, suffix: str, slug: str | None = None) -> Download:
        """The open design, or the one named, as a file of the format that a suffix such as .zip names."""
        design, page = (self.session.workspace[slug], None) if slug else (self.session.scope.design, self.session.page)
        if suffix.lower() == ".zip":
            check_packed_size(design, "a download")
        made = render(design, suffix, page.id if page else None)
        if len(made.data) > MAX_DOWNLOAD_BYTES:
            raise InvalidInputError(
                f"A download may have at most {MAX_DOWNLOAD_BYTES >> 20} MiB. Use design.export() in Python."
            )
        return Download(design.slug + suffix, base64.b64encode(made.data).decode(), made.outside, made.notes)
