"""The state of one Studio: which design, page, revision and viewport it shows."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, cast

from ...errors import InvalidInputError, NotFoundError, StudioError
from ...signals import Lock, Signal
from ...store.journal import Entry
from ...store.record import Record
from ..design import BaseDesign, DesignInfo
from ..operations.declaration import LEVELS, WIDGET, Access, operation
from ..operations.operation import Scope, require_operation
from ..pages.pages import MANIFEST, Manifest, Page, find_page, read_manifest
from ..preview import grants
from ..preview.access import grant_for, set_allowed
from ..viewports import SIZES, Viewport, viewport_size
from ..workspace import BaseWorkspace
from .events import Event
from .part import SessionPart
from .view_access import check_arguments, without_requests

P = TypeVar("P", bound=SessionPart)
T = TypeVar("T")


@dataclass(frozen=True)
class View(Event):
    """`grant` is the preview's secret, and None where no server extension runs. `trouble` is why it shows nothing."""

    access: Access
    allowed: list[str]
    design: DesignInfo | None
    pages: list[Page]
    page: Page | None
    revision: str | None
    viewport: str
    size: tuple[int, int]
    sizes: dict[str, tuple[int, int]]
    grant: str | None
    origins: list[str]
    trouble: str | None
    kind: Literal["view"] = "view"


@dataclass(frozen=True)
class ErrorEvent(Event):
    """Why something failed that no call of the view's was waiting for."""

    message: str
    kind: Literal["trouble"] = "trouble"


class Session:
    """`send` gets each event for the views. `changed` fires when something that Python can observe has changed."""

    events = (View, ErrorEvent)

    def __init__(
        self,
        workspace: BaseWorkspace,
        access: Access,
        send: Callable[[Event], None],
        parts: Iterable[type[SessionPart]],
    ) -> None:
        if access not in LEVELS:
            raise InvalidInputError(f"access must be one of {', '.join(LEVELS)}, not {access!r}.")
        self.workspace = workspace
        self.send = send
        self.changed: Signal[None] = Signal()
        self.called: Signal[None] = Signal()
        """An operation that a view called has ended."""
        self.lock = Lock()
        """Guards what is shown and what was sent. Take it before the workspace's lock, and never after."""
        self.design: BaseDesign | None = None
        self.page: Page | None = None
        self.revision: str | None = None
        self.viewport: Viewport = "desktop"
        self.entry: Entry | None = None
        """The snapshot that is shown."""
        self.frozen = False
        self.view_appeared = threading.Event()
        self._viewed = False
        self._access = access
        self._operations = workspace.operations()
        self._allowed = [name for name, entry in self._operations.items() if entry.allows("widget", access)]
        self._manifest = Manifest()
        self._grant: tuple[grants.Grant, str | None] | None = None
        self._trouble: str | None = None
        self._sent: View | None = None
        self._open = ExitStack()
        self._lifetime = ExitStack()
        self._parts: dict[type, SessionPart] = {}
        for kind in parts:
            self._parts[kind] = kind(self)

    @property
    def scope(self) -> Scope:
        return Scope("widget", self._access, self.workspace, self.design, {Session: self, **self._parts})

    @property
    def secret(self) -> str | None:
        """That of the preview's grant."""
        return self._grant[1] if self._grant else None

    @property
    def grant(self) -> grants.Grant:
        """What the preview may read."""
        if self._grant is None:
            raise NotFoundError("No design is shown. Open one first.")
        return self._grant[0]

    def part(self, kind: type[P]) -> P:
        return cast(P, self._parts[kind])

    def may(self, name: str) -> bool:
        return name in self._allowed

    def listen(self, signal: Signal[T], listener: Callable[[T], object]) -> None:
        """Hear a signal until the design is closed. If the listener fails, the person is told why."""
        self._open.callback(signal.connect(self.reporting()(listener)))

    def listen_always(self, signal: Signal[T], listener: Callable[[T], object]) -> None:
        """Like `listen`, but until the Studio is closed, whichever design it shows."""
        self._lifetime.callback(signal.connect(self.reporting()(listener)))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Send an error to the views, unless the canvas is showing a cause already."""
        try:
            yield
        except StudioError as error:
            if not (self._sent and self._sent.trouble):
                self.send(ErrorEvent(str(error)))

    def call(self, name: object, arguments: object) -> Any:
        """Run an operation for a view, within this session's access."""
        if self._access != "view" or not self.may(str(name)):
            result = require_operation(self._operations, name).call(self.scope, arguments)
            self.called.emit(None)
            return result
        check_arguments(self.design, name, arguments)
        return without_requests(name, require_operation(self._operations, name).call(self.scope, arguments))

    @operation("hello", "view", via=WIDGET)
    def hello(self) -> None:
        """A view appeared: send it everything."""
        self.view_appeared.set()
        self.send_state()

    def send_state(self) -> None:
        self._sent = None
        self.refresh()
        self._send_parts()

    def _send_parts(self) -> None:
        for part in self._parts.values():
            with self.reporting():
                part.send_state()

    @operation("open", "edit", via=WIDGET)
    def open(self, slug: str | None) -> None:
        """Show a design, or with None the screen for starting one."""
        design = self.workspace[slug] if slug is not None else None
        if design:
            design.folder.sync()
        with self.lock:
            self._open.close()
            if (own := _own_viewport(design)) or self.viewport == _own_viewport(self.design):
                self.viewport = own or "desktop"
            self.design, self.page, self.revision, self._trouble = design, None, None, None
            self.entry = None
            if design:
                self.listen(design.folder.history_changed, lambda _: self.refresh())
                self.listen(design.watcher.side_file_changed, lambda _: self.refresh())
                self.listen(design.watcher.trouble, self._report)
                self._open.enter_context(design.watcher.watching())
                design.watcher.set_viewed(self, self._viewed)
                self._open.callback(design.watcher.set_viewed, self, False)
                for part in self._parts.values():
                    part.opened(design, self._open)
            self._sent = None
            self.refresh()
        self._send_parts()

    def open_in(self, workspace: BaseWorkspace, slug: str) -> None:
        """Move to a workspace and show a design of it. If that cannot be read, nothing changes."""
        workspace[slug].folder.sync()
        self.workspace = workspace
        self.open(slug)

    def set_viewed(self, viewed: bool) -> None:
        """Say whether any view is on a screen, which is when outside edits must show at once."""
        with self.lock:
            self._viewed = viewed
            if self.design:
                self.design.watcher.set_viewed(self, viewed)
        for part in self._parts.values():
            part.viewed(viewed)

    @operation("skipped", "edit", via=WIDGET)
    def skipped(self) -> list[str]:
        """What was left out when this process adopted the open design."""
        return self.scope.design.skipped

    @operation("show_page", "view", via=WIDGET)
    def show_page(self, page: str) -> None:
        """Show a page, given its id or path."""
        if self.page is None or page not in (self.page.id, self.page.path):
            self.scope.design.folder.sync()
            self.refresh(find_page(self._manifest, page))

    @operation("show_revision", "view", via=WIDGET)
    def show_revision(self, revision: str | None) -> None:
        """Show a snapshot read-only, or with None the design as it is now."""
        self.revision = self.scope.design.history[revision].id if revision else None
        self.refresh()

    @operation("set_viewport", "view", via=WIDGET)
    def set_viewport(self, viewport: Viewport) -> None:
        """Show the page as "desktop", "tablet", "phone" or "slide", or at a width and height."""
        viewport_size(viewport)
        self.viewport = viewport
        self.refresh()

    @operation("allow_origin", "host", via=WIDGET)
    def allow_origin(self, origin: str, allowed: bool = True) -> None:
        """Let this design reach an outside host, or stop it again."""
        set_allowed(self.scope.design, origin, allowed)
        self.renew_grant()

    @operation("renew_grant", "view", via=WIDGET)
    def renew_grant(self) -> None:
        """Replace the preview's grant, which reloads every view."""
        self._revoke()
        self.refresh()

    def refresh(self, page: Page | None = None) -> None:
        """Bring the view up to date with the design, and tell everyone if it changed."""
        with self.lock:
            trouble, info, entry = self._trouble, None, self.entry
            try:
                self._follow_design(page or self.page)
                info = self.design.info() if self.design else None
            except StudioError as error:
                trouble = str(error)
            grant, secret = self._grant or (None, None)
            view = View(
                access=self._access,
                allowed=self._allowed,
                design=info or (DesignInfo.of(self.design.slug, Record(id=self.design.id)) if self.design else None),
                pages=self._manifest.pages,
                page=self.page,
                revision=self.revision,
                viewport=self.viewport if isinstance(self.viewport, str) else "custom",
                size=viewport_size(self.viewport),
                sizes=SIZES,
                grant=secret,
                origins=grant.allowed if grant else [],
                trouble=trouble,
            )
            previous, self._sent = self._sent, view
            self.frozen = bool(info and info.frozen)
            if view != previous:
                self.send(view)
            elif entry == self.entry:
                return
            if previous is None or (previous.page, previous.revision) != (view.page, view.revision):
                for part in self._parts.values():
                    part.shown()
        self.changed.emit(None)

    def close(self) -> None:
        self.set_viewed(False)
        with self.lock:
            self._open.close()
            self._lifetime.close()
            self._revoke()
        self.view_appeared.set()

    def _follow_design(self, wanted: Page | None) -> None:
        if (design := self.design) is None:
            self._manifest = Manifest()
            self._revoke()
            return
        folder = design.folder
        entry = folder.find(self.revision) if self.revision else folder.head() or folder.sync()
        self.entry = entry
        self._manifest = read_manifest(folder.read_at(entry.tree, MANIFEST), folder.listing(entry))
        same = (page for page in self._manifest.pages if wanted and page.path == wanted.path)
        self.page = next(same, None) or (find_page(self._manifest, None) if self._manifest.pages else None)
        tree = entry.tree if self.revision else None
        held, sealed = self._grant and self._grant[0], design.has_real_data
        if held is None or (held.root, held.tree, held.sealed) != (str(design.path), tree, sealed):
            self._revoke()
            grant = grant_for(design, self.revision, sealed=sealed)
            self._grant = (grant, grants.mint(grant))

    def _revoke(self) -> None:
        if self._grant and self._grant[1]:
            grants.revoke(self._grant[1])
        self._grant = None

    def _report(self, error: StudioError | None) -> None:
        self._trouble = str(error) if error else None
        self.refresh()


def _own_viewport(design: BaseDesign | None) -> Viewport | None:
    """The viewport that a design was made for. The canvas reports a damaged record, and a bad size is passed over."""
    with suppress(StudioError):
        if design and (saved := design.record.viewport):
            size = viewport_size(saved)
            return cast(Viewport, saved) if isinstance(saved, str) else size
    return None
