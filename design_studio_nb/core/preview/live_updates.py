"""Sends edits to the views with their content, so that the preview changes without asking for anything."""

from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ...store.paths import is_public
from ...store.repository import Delta
from ..design import BaseDesign
from ..session.events import Event
from ..session.part import SessionPart
from .patch import Patch, patch
from .serve import media_type, served_css

MAX_SENT_BYTES = 4 * 1024 * 1024
MAX_SENT_FILES = 50


@dataclass(frozen=True)
class FileUpdate:
    """With neither `css` nor `patch`, a page that uses the file reloads."""

    path: str
    css: str | None = None
    patch: Patch | None = None


@dataclass(frozen=True)
class FilesChanged(Event):
    """`updates` is None where too much changed to list."""

    updates: list[FileUpdate] | None
    kind: Literal["files"] = "files"


@dataclass(frozen=True)
class HistoryChanged(Event):
    commit: str
    number: int
    can_undo: bool
    can_redo: bool
    kind: Literal["history"] = "history"


class LiveUpdates(SessionPart):
    events = (FilesChanged, HistoryChanged)

    _page: tuple[str, bytes | None] = ("", None)
    """The shown page's file, and its content as the views last heard of it."""

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(design.folder.files_changed, partial(self._follow_files, design))
        self.session.listen(design.folder.history_changed, lambda _: self.send_state())

    def shown(self) -> None:
        design, page = self.session.design, self.session.page
        self._page = (page.path, design.site().read(page.path)) if design and page else ("", None)

    def send_state(self) -> None:
        with self.session.lock:
            if self.session.design and (head := self.session.design.folder.head()):
                self.session.send(HistoryChanged(head.commit, head.number, bool(head.undo), bool(head.redo)))

    def _follow_files(self, design: BaseDesign, delta: Delta) -> None:
        # Writers on several threads can arrive in any order, so each patch starts from what was sent last.
        with self.session.lock:
            if self.session.design is design and not self.session.revision:
                self._send_files(delta)

    def _send_files(self, delta: Delta) -> None:
        if len(paths := [path for path in delta if is_public(path)]) > MAX_SENT_FILES:
            self.shown()
            self.session.send(FilesChanged(None))
        elif paths:
            self.session.send(FilesChanged([self._update(path) for path in paths]))

    def _update(self, path: str) -> FileUpdate:
        site, (shown, before) = self.session.scope.design.site(), self._page
        if path == shown:
            self._page = (path, after := site.read(path))
            return FileUpdate(path, patch=patch(before, after, path, site) if before and after else None)
        data = site.read(path) if media_type(path) == "text/css" else None
        return FileUpdate(path, css=served_css(data, path) if data is not None and len(data) < MAX_SENT_BYTES else None)
