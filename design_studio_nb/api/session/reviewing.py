"""Keeps the views told about comments and changes, and ties them and the editor to the page."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from ...errors import ConflictError, NotFoundError
from ...source.cursor import element_at
from ...source.html import parse_html
from ...store.repository import content_hash
from ..design import Design
from ..operations import WIDGET, operation
from .events import Event
from .part import Part
from .picking import Picking


@dataclass(frozen=True)
class Reviewed(Event):
    """Comments or changes are different, although no file is."""

    kind: Literal["reviewed"] = "reviewed"


class Reviewing(Part):
    def opened(self, design: Design, until_closed: ExitStack) -> None:
        if self.session.may("changes"):
            for signal in (design.changes.review.changed, design.comments.changed):
                until_closed.callback(signal.connect(lambda _: self.session.send(Reviewed())))

    @operation("comment", "edit", via=WIDGET)
    def comment(self, text: str) -> None:
        """Pin a note to the selection."""
        self.session.scope.design.comments.add(self.session.part(Picking).current(), text)

    @operation("element_at_cursor", "edit", via=WIDGET)
    def element_at_cursor(
        self, path: str, hash: str, line: Annotated[int, Field(ge=1)], column: Annotated[int, Field(ge=0)]
    ) -> int:
        """Show the page that a place in a file is about, and give the number of its element there.

        In a page, that is the innermost element around the place. In a sheet, it is the first that its rule styles.
        """
        design, shown = self.session.scope.design, self.session.page
        if content_hash(data := design.read_bytes(path)) != hash:
            raise ConflictError(f"{path} has changed. Save it, then try again.")
        file = parse_html(data)
        offset = file.lines.offset(min(line, file.lines.line(len(file.text))), column)
        for page in sorted(design.pages, key=lambda page: (page.path != path, page != shown)):
            parsed = parse_html(design.read_bytes(page.path))
            if (found := element_at(parsed, page.path, path, offset, design.site().read)) is not None:
                self.session.show_revision(None)
                self.session.show_page(page.path)
                return parsed.number(found)
        raise NotFoundError("No element of a page belongs to that place. Put the cursor in a tag or in a CSS rule.")
