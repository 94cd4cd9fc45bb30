"""A design alone, as a widget."""

from typing import TYPE_CHECKING

from ..api.session.embedded import EmbeddedSession
from ..shipped import bundle
from .base import SessionWidget, height_layout

if TYPE_CHECKING:
    from ..api.design import Design


class DesignWidget(SessionWidget):
    """What `design.widget()` returns. It follows edits, and its viewer can do nothing but load that design.

    >>> app = design.widget(page="checkout")
    >>> app.page = "index"
    """

    def __init__(self, design: "Design", page: str | None = None, height: int | None = None) -> None:
        layout, first = height_layout(height), page and design.pages[page].id
        self.design = design
        self._session = EmbeddedSession(design.workspace, self._send_event)
        self._esm = bundle("design.js")
        super().__init__(layout=layout)
        self._session.open(design.slug)
        if first:
            self.page = first

    @property
    def page(self) -> str | None:
        """The id of the page that views start on. Setting it takes them there."""
        return self._session.page.id if self._session.page else None

    @page.setter
    def page(self, page: str) -> None:
        self._session.show_page(page)

    def __repr__(self) -> str:
        return "DesignWidget()"
