"""Comments on the selection."""

from ...core.operations.declaration import WIDGET, operation
from ...core.session.part import SessionPart
from ..picker.picker_panel import PickerPanel
from .comments import Comments


class CommentsPanel(SessionPart):
    @operation("comment", "edit", via=WIDGET)
    def comment(self, text: str) -> None:
        """Pin a note to the selection."""
        self.session.scope.design.part(Comments).add(self.session.part(PickerPanel).current(), text)
