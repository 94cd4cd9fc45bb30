"""Connecting a design to its running app. The connection is saved in the user's settings, per design."""

import os
from contextlib import nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from .. import settings
from ..core.design import BaseDesign
from ..errors import InvalidInputError, UnavailableError, missing_extra
from ..signals import Lock
from ..validation import checked
from .targets.connections import (
    AndroidConnection,
    ComposeConnection,
    Connection,
    QaLensConnection,
    SavedConnections,
    TargetKind,
)

if TYPE_CHECKING:
    from .targets.link import Link
    from .targets.target import Target

_KINDS: dict[TargetKind, type[Connection]] = {
    "android": AndroidConnection,
    "compose": ComposeConnection,
    "qalens": QaLensConnection,
}
_PATHS = ("project", "jdk", "sdk", "script", "access_file")


def _target(connection: Connection) -> "Target":
    if not all(map(find_spec, ("appium", "mcp", "tree_sitter_kotlin"))):
        raise missing_extra("Pointing at a running app", "android")
    if isinstance(connection, AndroidConnection):
        from .targets.android import AndroidTarget

        if not connection.package:
            raise InvalidInputError("The package is missing. Give the app's id, such as com.example.app.")
        return AndroidTarget(connection)
    if isinstance(connection, ComposeConnection):
        from .targets.compose import ComposeTarget

        return ComposeTarget(connection)
    from .targets.qalens import QaLensTarget

    return QaLensTarget(connection)


class AppConnection:
    def __init__(self, design: BaseDesign) -> None:
        self.design = design
        self._held: tuple[Connection, Link] | None = None
        self._opening: Link | None = None
        self._shown_app: tuple[str, ...] | None = None
        self._holding = Lock()

    @property
    def saved(self) -> SavedConnections:
        stored = settings.load().apps.get(self.design.settings_key, {})
        return checked(SavedConnections, stored, f"The connection of {self.design.slug} under `apps` in settings.json")

    @property
    def connected(self) -> bool:
        return self._held is not None and self._held[1].up

    def configure(self, kind: TargetKind, **fields: Any) -> Connection:
        """Save a connection without opening it. Fields that are not given keep their saved values."""
        self._save(**{kind: (connection := self._filled_in(kind, fields))})
        return connection

    def connect(self, kind: TargetKind, **fields: Any) -> Self:
        """Open a connection and save it. From then on it comes back by itself, in later kernels too.

        The connection in use stays until the new one works.
        """
        self._open(kind, self._proposed(kind, fields), launch=True)
        return self

    def cancel_connect(self) -> None:
        """Give up a connection that is still being opened, and keep the one in use."""
        with self._holding:
            link, self._opening = self._opening, None
        if link:
            link.close()

    def disconnect(self) -> None:
        """End the connection, and keep it from coming back. What was saved stays."""
        self.cancel_connect()
        self._save(active=None)
        self._release()

    def _proposed(self, kind: TargetKind, fields: dict[str, Any]) -> Connection:
        """It is saved at once, unless that would overwrite the connection in use."""
        return self._filled_in(kind, fields) if self.saved.active == kind else self.configure(kind, **fields)

    def _filled_in(self, kind: TargetKind, fields: dict[str, Any]) -> Connection:
        if kind not in _KINDS:
            raise InvalidInputError(f"There is no target {kind!r}. Use one of {', '.join(_KINDS)}.")
        values = {
            name: os.fspath(v) if isinstance(v, os.PathLike) else v for name, v in fields.items() if v is not None
        }
        connection = checked(_KINDS[kind], getattr(self.saved, kind).model_dump() | values, "The connection")
        given = {name: path for name in _PATHS if (path := getattr(connection, name, ""))}
        base = self.design.workspace.path
        whole = {name: os.path.abspath(Path(base, os.path.expanduser(path))) for name, path in given.items()}
        return connection.model_copy(update=whole)

    def _open(self, kind: TargetKind, connection: Connection, launch: bool) -> None:
        from .targets.gradle import project_folder

        if connection.project:
            project_folder(connection.project)
        with self._holding:
            link = self._new_link(connection)
            self.cancel_connect()
            self._opening, old = link, self._held

        def adopt() -> None:
            with self._holding:
                if self._opening is not link:
                    raise UnavailableError("Connecting was cancelled. Connect again to go on.")
                self._save(active=kind, **{kind: connection})
                self._opening = None
                self._hold(connection, link)

        try:
            with old[1].not_reopening() if old else nullcontext():
                link.open(launch, adopt)
        except BaseException:
            link.close()
            raise

    def _link(self) -> "Link":
        with self._holding:
            if (connection := self.saved.current) is None:
                raise UnavailableError(
                    f"No app is connected to {self.design.slug}. The person connects one in the Studio's App panel, "
                    "or with design.connect_android()."
                )
            if self._held and self._held[0] == connection and not self._held[1].closed:
                return self._held[1]
            return self._hold(connection, self._new_link(connection))

    def _new_link(self, connection: Connection) -> "Link":
        from .targets.link import Link

        return Link(_target(connection), lambda: self.saved.current == connection)

    def _hold(self, connection: Connection, link: "Link") -> "Link":
        with self._holding:
            if connection.app != self._shown_app:
                self._shown_app = connection.app
                self._switched_to(connection)
            elif self._held and not self._held[1].closed:
                link.target.take_over(self._held[1].target)
            self._release()
            self._held = connection, link
            return link

    def _switched_to(self, connection: Connection) -> None:
        """Forget what belonged to the app before this one."""

    def _release(self) -> None:
        with self._holding:
            held, self._held = self._held, None
        if held:
            held[1].close()

    def _save(self, **changes: Any) -> None:
        with self._holding:
            saved = self.saved.model_copy(update=changes).model_dump(mode="json")
            settings.update_entry("apps", self.design.settings_key, saved)
