"""The Studio widget."""

import os
import threading
from typing import TYPE_CHECKING, Any, Literal, cast

import traitlets

from ..resources import bundle
from .base import SessionWidget, served_by_voila, sized

if TYPE_CHECKING:
    from ..core.operations.declaration import Access
    from ..design import Design
    from ..workspace import Workspace

FIRST_EXAMPLE = "dashboard"


class Studio(SessionWidget):
    """The whole studio in a cell. `design`, `page`, `viewport` and `selection` can be observed; set the first three.

    `access` is what its viewer may do: "view", "edit" or "host". It is "host" in a notebook and "view" under Voilà.
    `height` is in pixels, or "window" to fill the browser's window.

    >>> studio = Studio("shop")
    >>> studio.viewport = "phone"
    >>> studio.observe(lambda change: print(change.new), "selection")
    """

    # None of these is synced: a saved notebook must hold nothing of a design, and a page may set no trait.
    design = traitlets.Any(None)
    page = traitlets.Unicode(None, allow_none=True)
    viewport = traitlets.Any("desktop")
    selection = traitlets.Any(None, read_only=True)

    def __init__(
        self,
        design: "str | Design | None" = None,
        *,
        workspace: "str | os.PathLike[str] | Workspace | None" = None,
        access: "Access | None" = None,
        height: int | Literal["window"] | None = None,
    ) -> None:
        from ..core.session.session import Session
        from ..design import Design
        from ..session_parts import SESSION_PARTS
        from ..workspace import Workspace

        size = sized(height)
        if isinstance(design, Design):
            workspace, design = design.workspace, design.slug
        self.workspace = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
        self._session = Session(
            self.workspace, _default_access() if access is None else access, self._send_event, SESSION_PARTS
        )
        self._mirroring = threading.local()
        slug = self.workspace.create(design, exist_ok=True).slug if design is not None else self._first_design()
        self._esm = bundle("studio.js")
        super().__init__(**size)
        self._session.changed.connect(self._mirror)
        self._session.open(slug)

    def _first_design(self) -> str | None:
        """The design edited last. In an empty workspace: the start screen, or an example if there is no model."""
        if slugs := self.workspace.slugs():
            return max(slugs, key=lambda slug: (self.workspace.root / slug).stat().st_mtime_ns)
        return None if self.workspace.models.status().connected else self.workspace.add_example(FIRST_EXAMPLE).slug

    def _mirror(self, _: None) -> None:
        from ..editing.picker.picker_panel import PickerPanel

        session = self._session
        self.workspace = cast("Workspace", session.workspace)
        state = {
            "design": session.design,
            "page": session.page.id if session.page else None,
            "viewport": session.viewport,
            "selection": session.part(PickerPanel).selection,
        }
        for name, value in state.items():
            self._mirroring.name = name
            self.set_trait(name, value)

    @traitlets.validate("design", "page", "viewport")
    def _apply(self, proposal: Any) -> Any:
        """Setting a trait asks the session, which raises on a bad value and then mirrors the result back."""
        name, value = proposal["trait"].name, proposal["value"]
        if vars(self._mirroring).pop("name", None) == name:
            return value
        if name == "design":
            self._session.open(getattr(value, "slug", value))
        elif name == "page":
            self._session.show_page(value)
        else:
            self._session.set_viewport(value)
        return getattr(self, name)

    def __repr__(self) -> str:
        return "Studio()"


def _default_access() -> "Access":
    """Whoever opens a notebook can run any code anyway. Whoever opens a Voilà page cannot."""
    return "view" if served_by_voila() else "host"
