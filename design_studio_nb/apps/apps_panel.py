"""The Studio's side of the running app. The device is read only when a visible panel asks."""

import secrets
from contextlib import ExitStack
from typing import Literal

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.session.part import SessionPart
from ..core.session.session import Session
from ..errors import ConflictError, NotFoundError
from ..signals import Lock
from .app import App
from .events import AppDraft, AppFrame, AppProject, AppState, mirror_image
from .mirror import SHOWN_LOG_CHARACTERS, Mirror
from .node import Node
from .request import AppRequest
from .targets.connections import TargetKind

Point = tuple[int, int]


class AppsPanel(SessionPart):
    events = (AppFrame, AppState)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._mirror: Mirror | None = None
        self._sending = Lock()
        self._draft: tuple[str, AppRequest] | None = None

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self._mirror, self._draft = None, None

    @property
    def mirror(self) -> Mirror:
        self._mirror = self._mirror or Mirror(self._app, self.session)
        return self._mirror

    @property
    def _app(self) -> App:
        return self.session.scope.design.part(App)

    @operation("app_poll", "host", via=WIDGET)
    def poll(self, everything: bool = False) -> None:
        """Read the app on a worker, unless that is under way. What has changed arrives as events."""
        self.mirror.poll(everything)

    @operation("app_connect", "host", via=WIDGET, slow=True)
    def connect(self, kind: TargetKind, fields: dict[str, str | bool], build: bool = False) -> None:
        """Connect with the form's fields, or build and install first."""
        app = self._app
        if build:
            app.build(None, **fields)
        else:
            app.connect(kind, **fields)
        self.mirror.refresh(read=not build)

    @operation("app_do", "host", via=WIDGET, slow=True)
    def do(
        self,
        what: Literal[
            "back", "restart", "start", "stop", "reload", "build", "disconnect", "cancel_connect", "clear_baseline"
        ],
    ) -> None:
        """Press one of the panel's plain buttons."""
        getattr(self._app, what)()
        self.mirror.refresh()

    @operation("app_cancel", "host", via=WIDGET)
    def cancel(self) -> None:
        """Stop the build."""
        if job := self._app.job:
            job.cancel()

    @operation("app_tap", "host", via=WIDGET, slow=True)
    def tap(self, at: Point | None = None) -> None:
        """Tap a point, or the selection."""
        self._app.tap(at or self._selected())
        self.mirror.refresh()

    @operation("app_drag", "host", via=WIDGET, slow=True)
    def drag(self, start: Point, end: Point) -> None:
        """Swipe or scroll, so that what is at `start` moves to `end`."""
        self._app.scroll(start, start[1] - end[1], start[0] - end[0])
        self.mirror.refresh()

    @operation("app_type", "host", via=WIDGET, slow=True)
    def type(self, text: str) -> None:
        """Type into the selected field, or else the one that has the focus."""
        app = self._app
        node = selection.node if (selection := app.selection) and not selection.stale else None
        if node and app.latest and app.saved.active == "android":
            node = next((field for field in (node, *app.latest.ancestors(node)) if field.editable), None)
        app.type(text, node)
        self.mirror.refresh()

    @operation("app_resize", "host", via=WIDGET, slow=True)
    def resize(self, width: int, height: int) -> None:
        """Resize the app's window."""
        self._app.resize(width, height)
        self.mirror.refresh()

    @operation("app_go_to", "host", via=WIDGET, slow=True)
    def go_to(self, name: str) -> None:
        """Navigate through a tagged control."""
        self._app.go_to(name)
        self.mirror.refresh()

    @operation("app_logs", "host", via=WIDGET, slow=True)
    def logs(self) -> str:
        """The app's last lines of log."""
        return self._app.logs()[-SHOWN_LOG_CHARACTERS:]

    @operation("app_project", "host", via=WIDGET, slow=True)
    def project(self) -> AppProject:
        """The routes and colour tokens in the app's source."""
        index = self._app.index()
        return AppProject(index.routes, index.colours, index.troubles)

    @operation("app_select", "host", via=WIDGET, slow=True)
    def select(self, frame: str, index: int | None, pin: bool = False) -> None:
        """Select an element of a frame, and perhaps pin it. None selects nothing."""
        app, node = self._app, None
        if index is not None:
            if not 0 <= index < len(nodes := app.own_screen(app.recall(frame)).nodes):
                raise NotFoundError("That element is not on the screen. Point at it again.")
            node = nodes[index]
        app.select(node)
        if node and pin:
            app.pin(node)
        self.mirror.send()

    @operation("app_unpin", "host", via=WIDGET, slow=True)
    def unpin(self, position: int | None = None) -> None:
        """Take away one pin, or all."""
        self._app.unpin(position)
        self.mirror.send()

    @operation("app_baseline", "host", via=WIDGET, slow=True)
    def baseline(self, frame: str) -> None:
        """Outline from now on what differs from this frame."""
        self._app.set_baseline(self._app.recall(frame))
        self.mirror.send()

    @operation("app_capture", "host", writes=True, via=WIDGET, slow=True)
    def capture(self, frame: str) -> str:
        """Save the frame that the person sees, and return its path."""
        return self._app.capture(screen=self._app.recall(frame)).path

    @operation("app_draft", "host", via=WIDGET, slow=True)
    def draft(self, request: str, frame: str) -> AppDraft:
        """Put a request together for review."""
        draft = self._app.draft(request, screen=self._app.recall(frame))
        self._draft = secrets.token_hex(8), draft
        return AppDraft(self._draft[0], draft.text, mirror_image(draft.screen), str(draft.project))

    @operation("app_send", "host", via=WIDGET, slow=True)
    def send(self, draft: str, screenshot: bool = True) -> None:
        """Send exactly what was reviewed."""
        with self._sending:  # Two clicks arrive on two workers.
            if self._draft is None or self._draft[0] != draft:
                raise ConflictError("That request was sent or replaced. Review it again.")
            self._draft[1].send(screenshot)
            self._draft = None
        self.unpin()

    def _selected(self) -> Node:
        if (selection := self._app.selection) is None:
            raise NotFoundError("Nothing is selected. Select an element first.")
        return selection.node
