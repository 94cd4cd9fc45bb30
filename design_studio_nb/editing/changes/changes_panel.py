"""Tells the views which changes and comments await the person."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.preview import grants
from ...core.preview.access import grant_for
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...errors import StudioError
from ...signals import Lock
from ..comments.comments import CommentInfo, Comments
from ..comments.pins import Pins
from ..files.files_panel import FilesPanel, shown_folder
from .changes import Changes

SETTLE_SECONDS = 0.1


@dataclass(frozen=True)
class Pending(Event):
    """`counts` is the number of hunks that await review in each file."""

    counts: dict[str, int]
    comments: list[CommentInfo]
    trouble: str | None = None
    kind: Literal["pending"] = "pending"


class ChangesPanel(SessionPart):
    events = (Pending,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._timer: threading.Timer | None = None
        self._secrets: Sequence[str | None] = ()
        self._sending = Lock()

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        until_closed.callback(self._revoke)
        if self.session.may("changes"):
            until_closed.callback(self._cancel)
            self.session.listen(design.folder.history_changed, self.refresh)
            self.session.listen(Changes.on(design.folder).review.changed, self.refresh)
            self.session.listen(self.session.part(FilesPanel).changed, self.refresh)
            self.session.listen(design.part(Pins).changed, self.refresh)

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

    def _send(self) -> None:
        with self._sending:
            scope = self.session.scope
            try:
                if scope.opened:
                    self.session.send(
                        Pending(Changes.on(shown_folder(scope)).review.counts(), scope.design.part(Comments).recorded())
                    )
            except StudioError as error:
                self.session.send(Pending({}, [], str(error)))

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _revoke(self) -> None:
        for secret in filter(None, self._secrets):
            grants.revoke(secret)
        self._secrets = ()
