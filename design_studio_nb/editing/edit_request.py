"""EDIT_REQUEST.md: requests parked for an agent to apply later. The file is outside history."""

from ..core.design import BaseDesign
from ..core.operations.declaration import EVERYWHERE, NOT_THE_AGENT, operation
from ..core.requests import check_request
from ..disk import disk_errors, replace_file
from ..signals import Signal
from ..source.text import Text
from ..store.paths import EDIT_REQUEST
from .element import Element
from .picker.quoting import quote_element

_HEADING = "# Edit requests\n\nApply each request below to this design, then delete this file.\n"


class EditRequest:
    """
    >>> design.edit_request.save("Shorter, please", design.element("h1"))
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self.changed: Signal[None] = Signal()

    @operation("edit_request", "edit", via=NOT_THE_AGENT)
    def read(self) -> str | None:
        """Read the parked requests, if there are any."""
        data = self._design.folder.read(EDIT_REQUEST)
        return Text.decode(data).value if data and data.strip() else None

    def save(self, request: str, element: Element | None = None) -> None:
        """Park a request after any that are already waiting."""
        parts = ["## Request", check_request(request), *([quote_element(element)[0]] if element else [])]
        with self._design.folder.writing():
            self._store("\n".join([self.read() or _HEADING, "\n\n".join(parts), ""]))

    @operation("clear_edit_request", "edit", via=EVERYWHERE)
    def clear(self) -> None:
        """Clear EDIT_REQUEST.md."""
        self._store("")

    def settle(self, applied: str) -> None:
        """Remove the requests that were applied, and keep any that were parked meanwhile."""
        with self._design.lock:
            if (current := self.read()) and current.startswith(applied):
                rest = current.removeprefix(applied)
                self._store(_HEADING + rest if rest.strip() else "")

    def _store(self, text: str) -> None:
        if text:
            replace_file(self._design.path / EDIT_REQUEST, text.encode())
        else:
            with disk_errors(f"delete {EDIT_REQUEST}"):
                (self._design.path / EDIT_REQUEST).unlink(missing_ok=True)
        self.changed.emit(None)
