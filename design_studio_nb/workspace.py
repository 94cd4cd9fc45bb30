"""A workspace: the folder that holds `design-studio/` and its designs."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .agent.chat.search import ChatSearch
from .agent.deck.deck import Deck
from .agent.models.models import Models
from .agent.usage.usage import WorkspaceUsage
from .core.designs.library import Library
from .core.designs.starter_files import starter_files
from .core.display import table
from .core.naming import check_title, free_slug, title_from_slug
from .core.operations.table import NOT_THE_AGENT, WIDGET, Operations, Scope, operation
from .design import Design, DesignInfo
from .disk import given_path
from .editing.edit_request import check_request
from .errors import ConflictError, FrozenError, InvalidInputError, NotFoundError
from .resources import resource_folder
from .skins.skins import Skins
from .source.text import well_formed
from .store.adopt import copy_source
from .store.record import Record, read_record
from .store.workspace_dir import FOLDER_NAME, WorkspaceDir, check_slug, listed_record
from .styles.catalogue import Styles
from .styles.palette import Mode
from .styles.presets import Presets
from .workflows.workflows import Workflows


@cache
def _shared(root: Path) -> tuple[WorkspaceDir, dict[str, Design]]:
    """One lock and one object per design in a process, however many handles there are."""
    return WorkspaceDir(root), {}


class Workspace(Operations):
    """`Workspace(folder)` is exactly that folder. `Workspace()` is the nearest one here or above, else here.

    >>> ws = Workspace(".")
    >>> design = ws.create("shop")
    >>> [design.slug for design in ws]
    ['shop']
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = _nearest(Path.cwd()) if path is None else given_path(path)
        if self.path.exists() and not self.path.is_dir():
            raise InvalidInputError(f"{self.path} is a file. A workspace is a folder.")
        self.shelf, self._designs = _shared((self.path / FOLDER_NAME).resolve())
        self.models = Models(self.path)
        self.styles = Styles()
        self.presets = Presets()
        self.library = Library(self)
        self.usage = WorkspaceUsage(self)
        self.conversations = ChatSearch(self)
        self.workflows = Workflows(self)
        self.deck = Deck(self)
        self.skins = Skins(self)

    @classmethod
    def of(cls, scope: Scope) -> "Workspace":
        return scope.workspace

    def __getitem__(self, slug: str) -> Design:
        known, record = self._designs.get(slug), read_record(self.shelf.require(slug))
        if known and record and record.id == known.id:
            return known
        with self.shelf.locked():
            design_id = self.shelf.identify(slug).id
            if (known := self._designs.get(slug)) is None or known.id != design_id:
                known = self._designs[slug] = Design(self, slug, design_id)
            return known

    def __iter__(self) -> Iterator[Design]:
        return (self[slug] for slug in self.shelf.slugs())

    def __len__(self) -> int:
        return len(self.shelf.slugs())

    def __contains__(self, design: object) -> bool:
        return self.shelf.has(design.slug if isinstance(design, Design) else str(design))

    @operation("designs", "edit", via=NOT_THE_AGENT)
    def designs(self) -> list[DesignInfo]:
        """List the workspace's designs."""
        return [DesignInfo.of(slug, record) for slug, record in self.shelf.records().items()]

    @operation("create", "edit", via=NOT_THE_AGENT)
    def create(
        self,
        slug: str,
        style: str | None = None,
        brief: str | None = None,
        exist_ok: bool = False,
        title: str | None = None,
        mode: Mode = "light",
    ) -> Design:
        """Start a design from the blank starter, in `style` if given. `brief` says what it is for, and is kept."""
        brief = check_request(brief) if brief and brief.strip() else None
        record = Record(title=check_title(title or title_from_slug(check_slug(slug))), request=brief)
        files = starter_files(record.title, brief, None if style is None else self.styles[style], mode)
        try:
            with self.shelf.adding(slug, record) as folder:
                for path, data in files.items():
                    (folder / path).parent.mkdir(exist_ok=True)
                    (folder / path).write_bytes(data)
        except ConflictError:
            if exist_ok:
                return self[slug]
            raise
        return self._begin(slug, "Created")

    @operation("create_titled", "edit", via=WIDGET)
    def create_titled(
        self, title: str, brief: str | None = None, style: str | None = None, mode: Mode = "light"
    ) -> Design:
        """Start a design under a slug that is made from its title and not yet taken."""
        with self.shelf.locked():
            return self.create(self.free_slug(title), style, brief, title=title, mode=mode)

    def free_slug(self, title: str) -> str:
        return free_slug(title, lambda slug: (self.shelf.root / slug).exists())

    @operation("adopt", "host", slow=True)
    def adopt(self, source: str | Path, slug: str | None = None) -> Design:
        """Copy a folder, a zip or one HTML file in as a design. `design.skipped` lists what was left out."""
        return self._copy_in(given_path(source), slug, "Adopted")

    @operation("examples", "edit")
    def examples(self) -> list[DesignInfo]:
        """List the example designs that ship with the package."""
        return [
            _summary(folder.resolve()) for folder in sorted(resource_folder("examples").iterdir()) if folder.is_dir()
        ]

    @operation("add_example", "edit")
    def add_example(self, name: str) -> Design:
        """Copy an example into the workspace, or return the design that already has its name."""
        example = next((item for item in self.examples() if item.slug == name), None)
        if example is None:
            raise NotFoundError(
                f"There is no example {name!r}. Use one of {', '.join(e.slug for e in self.examples())}."
            )
        with self.shelf.locked():
            return (
                self[name]
                if name in self
                else self._copy_in((resource_folder("examples") / name).resolve(), name, "Copied the example")
            )

    @operation("delete", "edit")
    def delete(self, slug: str) -> None:
        """Move a design to the trash, with its history kept."""
        with self.shelf.locked():
            if _summary(self.shelf.require(slug)).frozen:
                raise FrozenError(f"{slug} is frozen. Thaw it before deleting it.")
            self.shelf.trash(slug)

    @operation("deleted", "edit")
    def deleted(self) -> list[str]:
        """List the designs in the trash."""
        return self.shelf.trashed()

    @operation("undelete", "edit")
    def undelete(self, slug: str) -> Design:
        """Bring back the design of that name that was deleted last."""
        self.shelf.untrash(slug)
        return self[slug]

    @operation("purge", "host", slow=True)
    def purge(self, slug: str) -> None:
        """Erase a deleted design for good, with its history, chats and handoff bundle."""
        self.shelf.purge(slug)

    def _copy_in(self, source: Path, slug: str | None, label: str) -> Design:
        slug = self.free_slug(source.stem) if slug is None else check_slug(slug)
        original = read_record(source) if source.is_dir() else None
        record = Record(title=original.title, request=original.request) if original else Record()
        with self.shelf.adding(slug, record) as folder:
            skipped = copy_source(source, folder, self.shelf.root)
        design = self._begin(slug, f"{label} {well_formed(source.name)}")
        design.skipped = skipped
        return design

    def _begin(self, slug: str, label: str) -> Design:
        design = self[slug]
        design.folder.sync(label)
        return design

    def __repr__(self) -> str:
        return f"<Workspace {self.path}: {len(self)} designs>"

    def _repr_html_(self) -> str:
        return table(
            ["Slug", "Title", "Status"], ((d.slug, d.title, "Frozen" if d.frozen else "") for d in self.designs())
        )


def _nearest(start: Path) -> Path:
    return next((folder for folder in (start, *start.parents) if (folder / FOLDER_NAME).is_dir()), start)


def _summary(folder: Path) -> DesignInfo:
    return DesignInfo.of(folder.name, listed_record(folder))
