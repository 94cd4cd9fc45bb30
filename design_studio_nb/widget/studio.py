"""The Studio widget."""

import logging
import os
import threading
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from ..errors import StudioError
from ..shipped import bundle

if TYPE_CHECKING:
    from ..api.design import Design
    from ..api.operations import Access
    from ..api.session.events import Event
    from ..api.workspace import Workspace

FIRST_EXAMPLE = "dashboard"
_GREETING_PAUSES = (0.3, 0.7, 2.0, 5.0)


class Studio(anywidget.AnyWidget):
    """The whole studio in a cell. `design`, `page`, `viewport` and `selection` can be observed; set the first three.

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
        access: "Access" = "host",
        height: int | None = None,
    ) -> None:
        from ..api.design import Design
        from ..api.session.session import Session
        from ..api.workspace import Workspace

        if isinstance(design, Design):
            workspace, design = design.workspace, design.slug
        self.workspace = workspace if isinstance(workspace, Workspace) else Workspace(workspace)
        self._session = Session(self.workspace, access, self._send_event)
        self._mirroring = threading.local()
        self._displayed = False
        slug = self.workspace.create(design, exist_ok=True).slug if design is not None else self._first_design()
        self._esm = bundle("studio.js")
        super().__init__(layout={"height": f"{height}px"} if height else {})
        self.on_msg(self._receive)
        self._session.changed.connect(self._mirror)
        self._session.open(slug)

    def _first_design(self) -> str | None:
        """The design edited last. In an empty workspace: the start screen, or an example if there is no model."""
        shelf = self.workspace.shelf
        if slugs := shelf.slugs():
            return max(slugs, key=lambda slug: (shelf.root / slug).stat().st_mtime_ns)
        return None if self.workspace.models.status().connected else self.workspace.add_example(FIRST_EXAMPLE).slug

    def _mirror(self, _: None) -> None:
        from ..api.session.picking import Picking

        session = self._session
        state = {
            "design": session.design,
            "page": session.page.id if session.page else None,
            "viewport": session.viewport,
            "selection": session.part(Picking).selection,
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

    def _send_event(self, event: "Event") -> None:
        if self._displayed or self._session.greeted.is_set():
            self.send({"event": event.dump()})

    def _receive(self, _: object, message: Any, _buffers: object) -> None:
        from ..api.operations import table

        if isinstance(message, dict) and isinstance(message.get("id"), str):
            entry = table().get(str(message.get("op")))
            if entry and entry.slow and self._session.may(entry.name):
                threading.Thread(target=self._answer, args=(message,), name="design-studio-call", daemon=True).start()
            else:
                self._answer(message)

    def _answer(self, message: dict[str, Any]) -> None:
        reply: dict[str, Any] = {"id": message["id"]}
        try:
            reply["result"] = self._session.call(message.get("op"), message.get("args", {}))
        except Exception as error:  # A failure is a reply too, or the view would wait for ever.
            if not isinstance(error, StudioError):
                logging.getLogger(__name__).exception("The operation %s failed", message.get("op"))
            reply["error"] = {"type": type(error).__name__, "message": str(error)}
        self.send(reply)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        if not self._displayed:
            self._displayed = True
            threading.Thread(target=self._greet_unasked, name="design-studio-greeting", daemon=True).start()
        return super()._repr_mimebundle_(**kwargs)

    def _greet_unasked(self) -> None:
        # Under Run All a view's hello waits behind every later cell, but what a thread sends arrives at once.
        for pause in _GREETING_PAUSES:
            if self._session.greeted.wait(pause):
                return
            self._session.greet()

    def close(self) -> None:
        """Stop watching, end the preview's grant and remove the views. A running turn finishes on its own."""
        if hasattr(self, "comm") and hasattr(self, "_session"):
            self._session.close()
            super().close()

    def __repr__(self) -> str:
        return "Studio()"
