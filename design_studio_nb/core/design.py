"""The part of a design that every feature builds on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..store.record import Record, read_record, write_record
from ..store.workspace_dir import KEPT_BY_ID
from .files import TrackedFiles
from .history import History
from .naming import title_from_slug
from .pages.pages import Pages
from .preview.site import Site

if TYPE_CHECKING:
    from ..store.watcher import Watcher
    from .workspace import BaseWorkspace

T = TypeVar("T")


@dataclass(frozen=True)
class DesignInfo:
    id: str
    slug: str
    title: str
    frozen: bool

    @classmethod
    def of(cls, slug: str, record: Record) -> "DesignInfo":
        return cls(record.id, slug, record.title or title_from_slug(slug), record.freeze is not None)


class BaseDesign(TrackedFiles):
    """A design's files, record, history and pages. The public `Design` adds the features to it."""

    def __init__(self, workspace: "BaseWorkspace", slug: str, design_id: str) -> None:
        super().__init__(workspace.directory.track(slug, design_id), slug)
        self.workspace = workspace
        self.slug = slug
        """The name of its folder."""
        self.id = design_id
        self.settings_key = f"{self.path}#{design_id}"
        """Its name in the user's settings. A clone can supply an id, but not the folder that the person trusted."""
        self.history = History(self.folder, self.private_path("names"))
        """Its steps, with undo and redo."""
        self.pages = Pages(self.folder)
        """Its pages, in order."""
        self.skipped: list[str] = []
        """What `Workspace.adopt` or `fork` left out."""
        self.has_real_data = False
        """Whether rows are bound in this process. Its preview is then sealed from the network."""
        self._parts: dict[object, Any] = {}

    def part(self, kind: Callable[["BaseDesign"], T]) -> T:
        """This design's one instance of a feature's class, made on first use."""
        found: T = self._parts[kind] if kind in self._parts else self._parts.setdefault(kind, kind(self))
        return found

    def private_path(self, kind: str) -> Path:
        """Where a feature keeps what it knows of this design, outside its files. `KEPT_BY_ID` lists the kinds."""
        return self.workspace.private_path(KEPT_BY_ID[kind].format(self.id))

    @property
    def record(self) -> Record:
        return read_record(self.path) or Record(id=self.id)

    @property
    def title(self) -> str:
        return self.info().title

    @property
    def request(self) -> str | None:
        """What the person first asked for."""
        return self.record.request

    @property
    def frozen(self) -> bool:
        return self.info().frozen

    @property
    def stamp(self) -> str:
        """A hash of all its files, which changes whenever any of them does."""
        return self.folder.sync().tree

    @cached_property
    def watcher(self) -> "Watcher":
        from ..store.watcher import Watcher

        return Watcher(self.folder)

    def site(self, revision: str | None = None) -> Site:
        """Its public files, now or at a revision."""
        return Site(self.path, (self.folder.repository, self.folder.find(revision).tree) if revision else None)

    def bind_saved_outputs(self) -> None:
        """Bring the figures of a design that was made from a notebook up to date. The public `Design` does it."""

    def update_record(self, **changes: Any) -> None:
        with self.folder.lock:
            record = self.workspace.directory.current(self.slug, self.id) or Record(id=self.id)
            write_record(self.path, record.model_copy(update=changes))

    def info(self) -> DesignInfo:
        return DesignInfo.of(self.slug, self.record)

    def __repr__(self) -> str:
        return f"<Design {self.slug}: {self.title}{' (frozen)' if self.frozen else ''}>"
