"""Sends comments to the design agent."""

from ...core.operations.declaration import WIDGET, operation
from ...editing.comments.comments import Comments
from ...editing.picker.quoting import quote_element
from ...errors import NotFoundError
from ..designer.design_agent import ask
from .run import Run


class SendableComments(Comments):
    """What `design.comments` is.

    >>> design.comments.send().wait()
    """

    @operation("send_comments", "edit", writes=True, via=WIDGET)
    def send(self, ids: list[str] | None = None) -> Run:
        """Send the open comments, or these, to the design agent as one request."""
        chosen = [item for item in self.all() if (not item.resolved if ids is None else item.id in ids)]
        if not chosen:
            raise NotFoundError("There is no open comment. Pick an element and add one.")
        notes = [f"{item.number}. {item.text} ({item.name} in {item.file})" for item in chosen]
        places = [
            f"Comment {item.number}. "
            + (quote_element(found)[0] if (found := self.element_of(item)) else "Its element is no longer in the page.")
            for item in chosen
        ]
        request = "\n".join(["Address these comments:", *notes])
        run = ask(self._design, request, queue=True, view="\n\n".join(places))
        self.mark_sent({item.id for item in chosen})
        return run
