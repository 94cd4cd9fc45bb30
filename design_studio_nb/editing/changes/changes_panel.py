"""Keeps the views told about comments and changes, and ties them and the editor to the page."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from ...core.operations.table import WIDGET, operation
from ...core.preview import grants
from ...core.preview.access import grant_for
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...design import Design
from ...errors import ConflictError, NotFoundError, StudioError
from ...handoff.project.project_panel import ProjectPanel
from ...source.cursor import element_at
from ...source.html import parse_html
from ...store.repository import content_hash
from ..comments.comments import CommentInfo
from ..picker.picker_panel import PickerPanel
from .changes import Changes

SETTLE_SECONDS = 0.1


@dataclass(frozen=True)
class Pending(Event):
    """`counts` is the number of hunks that await review in each file."""

    counts: dict[str, int]
    comments: list[CommentInfo]
    trouble: str | None = None
    kind: Literal["pending"] = "pending"


@dataclass(frozen=True)
class Found:
    """An element, by its number in the version `hash` of a page."""

    file: str
    hash: str
    source: int


class ChangesPanel(SessionPart):
    _timer: threading.Timer | None = None
    _secrets: Sequence[str | None] = ()

    def opened(self, design: Design, until_closed: ExitStack) -> None:
        until_closed.callback(self._revoke)
        if self.session.may("changes"):
            until_closed.callback(self._cancel)
            self.session.listen(design.folder.history_changed, self.refresh)
            self.session.listen(design.changes.review.changed, self.refresh)
            self.session.listen(self.session.part(ProjectPanel).changed, self.refresh)
            self.session.listen(design.comments.changed, self.refresh)

    def send_state(self) -> None:
        if self.session.may("changes"):
            self.refresh()

    def refresh(self, _: object = None) -> None:
        """Send the counts and comments soon, from another thread, so that no write waits for them."""
        self._cancel()
        self._timer = timer = threading.Timer(SETTLE_SECONDS, self._send)
        timer.daemon = True
        timer.start()

    @operation("preview_revisions", "edit", via=WIDGET)
    def preview_revisions(self, revisions: Annotated[list[str], Field(max_length=2)]) -> list[str | None]:
        """A grant for each revision, to show a page before and after a turn. Earlier ones end."""
        self._revoke()
        self._secrets = [grants.mint(grant_for(self.session.scope.design, revision)) for revision in revisions]
        return list(self._secrets)

    @operation("comment", "edit", via=WIDGET)
    def comment(self, text: str) -> None:
        """Pin a note to the selection."""
        self.session.scope.design.comments.add(self.session.part(PickerPanel).current(), text)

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

    def _send(self) -> None:
        with self.session.workspace.shelf.repository.exclusive:
            scope = self.session.scope
            try:
                if scope.opened:
                    self.session.send(Pending(Changes.of(scope).review.counts(), scope.design.comments.recorded()))
            except StudioError as error:
                self.session.send(Pending({}, [], str(error)))

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _revoke(self) -> None:
        for secret in filter(None, self._secrets):
            grants.revoke(secret)
        self._secrets = ()
