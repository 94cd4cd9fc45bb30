"""Which folder the Files and Changes panels show, and the element at a place in the editor."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ...core.operations.declaration import WIDGET, operation
from ...core.operations.operation import Scope
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...errors import ConflictError, NotFoundError
from ...signals import Signal
from ...source.cursor import element_at
from ...source.html import parse_html
from ...store.folder import Folder
from ...store.repository import content_hash


@dataclass(frozen=True)
class Found:
    """An element, by its number in the version `hash` of a page."""

    file: str
    hash: str
    source: int


class FilesPanel(SessionPart):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.project: Folder | None = None
        """The project that is shown in place of the design, if any."""
        self.changed: Signal[object] = Signal()
        """The shown folder is another one, or the project's files changed."""

    @operation("element_at_cursor", "edit", via=WIDGET)
    def element_at_cursor(
        self, path: str, hash: str, line: Annotated[int, Field(ge=1)], column: Annotated[int, Field(ge=0)]
    ) -> Found:
        """Find the element that a place in a file is about.

        In a page, that is the innermost element around the place. In a sheet, it is the first that its rule styles.
        """
        design, shown = self.session.scope.design, self.session.page
        if content_hash(data := design.read_bytes(path)) != hash:
            raise ConflictError(f"{path} has changed. Save it, then try again.")
        file = parse_html(data)
        offset = file.lines.offset(min(line, file.lines.line(len(file.text))), column)
        for page in sorted(design.pages, key=lambda page: (page.path != path, page != shown)):
            parsed = parse_html(source := design.read_bytes(page.path))
            if (found := element_at(parsed, page.path, path, offset, design.site().read)) is not None:
                self.session.show_revision(None)
                return Found(page.path, content_hash(source), parsed.number(found))
        raise NotFoundError("No element of a page belongs to that place. Put the cursor in a tag or in a CSS rule.")


def shown_folder(scope: Scope) -> Folder:
    """The design's folder, unless the caller is a Studio that has been turned to the design's project."""
    return (FilesPanel in scope.parts and scope.part(FilesPanel).project) or scope.design.folder
