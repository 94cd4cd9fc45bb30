"""The Checks panel's side of a Studio."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ..agent.chat.attachments import named_images
from ..core.operations.table import WIDGET, operation
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..design import Design
from .capture import Version
from .check import check
from .findings import Finding


@dataclass(frozen=True)
class Checked:
    """`undecided` counts the texts whose contrast cannot be told."""

    findings: list[Finding]
    undecided: int


@dataclass(frozen=True)
class Reviewed(Event):
    time: float
    kind: Literal["reviewed"] = "reviewed"


class ChecksPanel(SessionPart):
    def opened(self, design: Design, until_closed: ExitStack) -> None:
        if self.session.may("reviews"):
            self.session.listen(design.reviews.added, lambda review: self.session.send(Reviewed(review.time)))

    @operation("check_shown", "view", via=WIDGET, slow=True)
    def check_shown(self, all_pages: bool = False) -> Checked:
        """Check the page and revision that are shown, or all pages of that revision."""
        session = self.session
        pages = None if all_pages or session.page is None else [session.page.path]
        found = check(Version.at(session.scope.design, session.revision), pages)
        return Checked(list(found), len(found.undecided))

    @operation("named_images", "edit", via=WIDGET)
    def named_images(self, request: str) -> list[str]:
        """The design's images that a request names, and that would be sent with it."""
        return named_images(self.session.scope.design, request)
