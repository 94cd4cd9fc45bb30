"""Downloads from an open Studio."""

import base64
from dataclasses import dataclass

from ..core.operations.declaration import WIDGET, operation
from ..core.session.part import SessionPart
from ..errors import InvalidInputError
from .export import check_packed_size, render

MAX_DOWNLOAD_BYTES = 128 * 1024 * 1024


@dataclass(frozen=True)
class Download:
    """`data` is in base64."""

    name: str
    data: str
    outside: list[str]
    notes: list[str]


class ExportPanel(SessionPart):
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
