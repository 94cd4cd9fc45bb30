"""Sends comments to the design agent."""

import threading
from dataclasses import replace

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...editing.comments.comments import Comments
from ...editing.picker.quoting import quote_element
from ...errors import NotFoundError
from ..designer.design_agent import DesignAgent
from .chat import Chat
from .new_request import new_request
from .run import Run
from .worker import start_turn


class SendableComments(Comments):
    """What `design.comments` is.

    >>> design.comments.send().wait()
    """

    def __init__(self, design: BaseDesign) -> None:
        super().__init__(design)
        design.part(Chat)  # It tells the pins what became of their turns.
        self._sending = threading.Lock()

    @operation("send_comments", "edit", writes=True, via=WIDGET)
    def send(self, ids: list[str] | None = None) -> Run:
        """Send the comments that the agent has not had yet, or these, to the design agent as one request."""
        with self._sending:
            waiting = [item for item in self.all() if item.state != "working"]
            chosen = [item for item in waiting if (not (item.resolved or item.sent) if ids is None else item.id in ids)]
            if not chosen:
                raise NotFoundError("There is no open comment to send. Select an element and add one.")
            notes = [f"{item.number}. {item.text} ({item.name} in {item.file})" for item in chosen]
            gone = "Its element is no longer in the page."
            places = [
                f"Comment {item.number}. {quote_element(found)[0] if (found := self.element_of(item)) else gone}"
                for item in chosen
            ]
            request = new_request(
                self._design, "\n".join(["Address these comments:", *notes]), view="\n\n".join(places)
            )
            request = replace(request, comments=[item.id for item in chosen])
            return start_turn(DesignAgent(self._design, request), queue=True)
