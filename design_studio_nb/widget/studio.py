"""The Studio widget."""

import os
from typing import TYPE_CHECKING, Any, ClassVar, Literal, cast

import traitlets

from ..environment import served_by_voila
from ..resources import bundle
from .base import SessionWidget, sized

if TYPE_CHECKING:
    from ..core.operations.declaration import Access
    from ..design import Design
    from ..workspace import Workspace

FIRST_EXAMPLE = "dashboard"


class Studio(SessionWidget):
    """The whole studio in a cell. Its traits can be observed and linked.

    Set `design`, `page`, `viewport` and `revision`. `selection`, `slug`, `style`, `frozen` and `stamp` are read-only.

    `access` is what its viewer may do: "view", "edit" or "host". It is "host" in a notebook and "view" under Voilà.
    `height` is in pixels, or "window" to fill the browser's window.

    >>> studio = Studio("shop")
    >>> studio.viewport = "phone"
    >>> studio.observe(lambda change: print(change.new), "selection")
    """

    design = traitlets.Any(None)
    """The design that is open."""
    selection = traitlets.Any(None, read_only=True)
    """The element that was selected in the preview, or None."""
    viewport = traitlets.Any("desktop").tag(sync=True)
    """One of "desktop", "tablet" and "phone", or a width and a height."""
    revision = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    """The revision that is shown, such as "r3". None shows the present files."""
    slug = traitlets.Unicode(None, allow_none=True, read_only=True).tag(sync=True)
    style = traitlets.Unicode(None, allow_none=True, read_only=True).tag(sync=True)
    """The id of the shown page's style."""
    frozen = traitlets.Bool(False, read_only=True).tag(sync=True)
    stamp = traitlets.Unicode(None, allow_none=True, read_only=True).tag(sync=True)
    """The hash of the files that are shown."""

    _operations: ClassVar = {"page": "show_page", "viewport": "set_viewport", "revision": "show_revision"}
    _style: tuple[object, str | None] = (None, None)
    """What the style was last looked up for, and the answer."""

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
        slug = self.workspace.create(design, exist_ok=True).slug if design is not None else self._first_design()
        self._esm = bundle("studio.js")
        super().__init__(**size)
        self._session.open(slug)

    def _first_design(self) -> str | None:
        """The design edited last. In an empty workspace: the start screen, or an example if there is no model."""
        if slugs := self.workspace.slugs():
            slugs.sort(key=lambda slug: (self.workspace.root / slug).stat().st_mtime_ns, reverse=True)
            return next(filter(self.workspace.is_sound, slugs), slugs[0])
        return None if self.workspace.models.status().connected else self.workspace.add_example(FIRST_EXAMPLE).slug

    def _state(self) -> dict[str, Any]:
        from ..editing.picker.picker_panel import PickerPanel
        from ..styles.applied import applied_style

        session = self._session
        design, page, entry = session.design, session.page, session.entry
        self.workspace = cast("Workspace", session.workspace)
        stamp = entry.tree if entry else None
        if self._style[0] != (stamp, page):
            style = applied_style(design.folder, entry, page.path) if design and page and entry else None
            self._style = ((stamp, page), style)
        return {
            "design": design,
            "slug": design.slug if design else None,
            **super()._state(),
            "viewport": session.viewport,
            "revision": session.revision,
            "style": self._style[1],
            "frozen": session.frozen,
            "stamp": stamp,
            "selection": session.part(PickerPanel).selection,
        }

    def _apply(self, name: str, value: Any) -> None:
        from ..design import Design

        if name != "design":
            super()._apply(name, value)
        elif isinstance(value, Design):
            self._session.open_in(value.workspace, value.slug)
        else:
            self._session.open(getattr(value, "slug", value))

    def _observer_failed(self, name: str, error: Exception) -> None:
        super()._observer_failed(name, error)
        cause = "The server's log has the error." if served_by_voila() else f"{type(error).__name__}: {error}"[:300]
        self._tell(f"An observer of {name} failed. {cause}")

    def __repr__(self) -> str:
        return "Studio()"


def _default_access() -> "Access":
    """Whoever opens a notebook can run any code anyway. Whoever opens a Voilà page cannot."""
    return "view" if served_by_voila() else "host"
