"""Tells the views of each new review."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Literal

from ...core.design import BaseDesign
from ...core.session.events import Event
from ...core.session.part import SessionPart
from .reviews import Reviews


@dataclass(frozen=True)
class Reviewed(Event):
    time: float
    kind: Literal["reviewed"] = "reviewed"


class ReviewsPanel(SessionPart):
    events = (Reviewed,)

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        if self.session.may("reviews"):
            self.session.listen(design.part(Reviews).added, lambda review: self.session.send(Reviewed(review.time)))
