"""A workspace: the folder that holds `design-studio/` and its designs."""

import logging
import os
import shutil
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from . import settings
from .core.design import DesignInfo
from .core.designs.library import Library
from .core.designs.starter_files import starter_files
from .core.display import table
from .core.fonts.font_changes import with_fonts
from .core.naming import check_title, title_from_slug
from .core.operations.declaration import NOT_THE_AGENT, WIDGET, operation
from .core.operations.operation import Operation
from .core.requests import check_request
from .core.workspace import BaseWorkspace
from .design import Design
from .disk import given_path
from .errors import ConflictError, FrozenError, InvalidInputError, NotFoundError, StudioError
from .resources import resource_folder
from .source.text import well_formed
from .store.adopt import copy_source
from .store.record import Record, read_record
from .store.workspace_dir import check_slug, listed_record
from .styles.catalogue import Styles
from .styles.palette import Mode
from .styles.starter import styled_starter

if TYPE_CHECKING:
    from .agent.chat.search import ChatSearch
    from .agent.deck.deck import Deck
    from .agent.models.models import Models
    from .agent.usage.usage import WorkspaceUsage
    from .skins.skins import Skins
    from .styles.presets import Presets
    from .workflows.workflows import Workflows


@cache
def _open_designs(root: Path) -> dict[str, Design]:
    """One object for each design in a process, however many handles on its workspace there are."""
    return {}


class Workspace(BaseWorkspace):
    """`Workspace(folder)` is exactly that folder. `Workspace()` is the nearest one here or above, else here.

    >>> ws = Workspace(".")
    >>> design = ws.create("shop")
    >>> [design.slug for design in ws]
    ['shop']
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        super().__init__(path)
        self._designs = _open_designs(self.root)
        self.styles = Styles()
        """The styles that can be applied, by id."""
        self.library = self.part(Library)
        """A search through its designs."""

    # The other features are imported on first use, so that a command starts quickly.

    @property
    def models(self) -> "Models":
        """The model that is connected."""
        from .agent.models.models import Models

        return self.part(Models)

    @property
    def presets(self) -> "Presets":
        """The user's identity presets."""
        from .styles.presets import Presets

        return Presets()

    @property
    def usage(self) -> "WorkspaceUsage":
        """Its model requests and their cost."""
        from .agent.usage.usage import WorkspaceUsage

        return self.part(WorkspaceUsage)

    @property
    def conversations(self) -> "ChatSearch":
        """A search through the chats of all its designs."""
        from .agent.chat.search import ChatSearch

        return self.part(ChatSearch)

    @property
    def workflows(self) -> "Workflows":
        """Its saved graphs of operations."""
        from .workflows.workflows import Workflows

        return self.part(Workflows)

    @property
    def deck(self) -> "Deck":
        """Its prompt deck."""
        from .agent.deck.deck import Deck

        return self.part(Deck)

    @property
    def skins(self) -> "Skins":
        """The skins of the Studio itself."""
        from .skins.skins import Skins

        return self.part(Skins)

    def operations(self) -> Mapping[str, Operation]:
        from .operations import table

        return table()

    def __getitem__(self, slug: str) -> Design:
        known, record = self._designs.get(slug), read_record(self.directory.require(slug))
        if known and record and record.id == known.id and self.directory.holds(slug, known.id):
            return known
        with self.lock:
            design_id = self.directory.identify(slug).id
            if (known := self._designs.get(slug)) is None or known.id != design_id:
                known = self._designs[slug] = Design(self, slug, design_id)
            return known

    def __iter__(self) -> Iterator[Design]:
        """The designs that can be opened. Each of the others is logged, with the reason."""
        for slug in self.slugs():
            try:
                yield self[slug]
            except StudioError as error:
                logging.getLogger(__name__).warning("The design %s was left out. %s", slug, error)

    def __len__(self) -> int:
        return len(self.slugs())

    def __contains__(self, design: object) -> bool:
        return self.directory.has(design.slug if isinstance(design, Design) else str(design))

    @operation("designs", "edit", via=NOT_THE_AGENT)
    def designs(self) -> list[DesignInfo]:
        """List the workspace's designs."""
        return [DesignInfo.of(slug, record) for slug, record in self.directory.records().items()]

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
        files = (
            starter_files(record.title, brief)
            if style is None
            else styled_starter(record.title, brief, self.styles[style], mode)
        )
        try:
            with self.directory.adding(slug, record) as folder:
                _write_files(folder, with_fonts(files))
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
        with self.lock:
            return self.create(self.free_slug(title), style, brief, title=title, mode=mode)

    @operation("adopt", "host", slow=True)
    def adopt(self, source: str | Path, slug: str | None = None, slides: bool = False, code: bool = False) -> Design:
        """Copy a folder, a zip or one HTML file in as a design, or make a report of a notebook in the workspace.

        A notebook can become `slides` instead, and show its `code`. `design.skipped` lists what was left out.
        """
        if (path := given_path(source)).suffix.lower() == ".ipynb":
            design = self.adopt_notebook(path if path.exists() else source, slug, slides, code)
            for note in design.skipped:
                warnings.warn(note, stacklevel=2)
            return design
        if slides or code:
            raise InvalidInputError(f"slides and code are for notebooks, and {path.name} is none. Leave them out.")
        return self._copy_in(path, slug, f"Adopted {well_formed(path.name)}")

    @operation("adopt_notebook", "host", via=WIDGET, slow=True)
    def adopt_notebook(
        self, notebook: str | Path, slug: str | None = None, slides: bool = False, code: bool = False
    ) -> Design:
        """Make a report or slides of a notebook, whose path is from the workspace's folder."""
        from .reports.adoption import report_of

        report = report_of(self, notebook, slides, code)
        slug = self.free_slug(Path(notebook).stem + " slides" * slides) if slug is None else check_slug(slug)
        with self.directory.adding(slug, report.record) as folder:
            _write_files(folder, with_fonts(report.files))
        design = self._begin(slug, f"Made from {well_formed(Path(notebook).name)}")
        design.skipped = report.notes
        design.bind_saved_outputs()
        return design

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
        with self.lock:
            return (
                self[name]
                if name in self
                else self._copy_in(
                    (resource_folder("examples") / name).resolve(), name, f"Copied the example {name}", fonts=True
                )
            )

    @operation("delete", "edit")
    def delete(self, slug: str) -> None:
        """Move a design to the trash, with its history kept."""
        with self.lock:
            if _summary(self.directory.require(slug)).frozen:
                raise FrozenError(f"{slug} is frozen. Thaw it before deleting it.")
            self.directory.trash(slug)

    @operation("deleted", "edit")
    def deleted(self) -> list[str]:
        """List the designs in the trash."""
        return self.directory.trashed_slugs()

    @operation("undelete", "edit")
    def undelete(self, slug: str, deletion: str | None = None) -> Design:
        """Bring back the design of that name that was deleted last, under a new slug if its own is taken.

        `deletion` picks an earlier one, as the library's list of deleted designs names it.
        """
        with self.lock:
            new_slug = self.free_slug(slug) if self.directory.is_taken(check_slug(slug)) else slug
            self.directory.untrash(slug, deletion, new_slug)
            return self[new_slug]

    @operation("purge", "host", slow=True)
    def purge(self, slug: str) -> None:
        """Erase every deleted design of that name for good, with its history, chats and thumbnails."""
        self.directory.purge(slug)
        # Version 0.1.0 kept the thumbnails of all designs here, under names that do not say whose they are.
        shutil.rmtree(settings.home() / "thumbnails", ignore_errors=True)

    def _copy_in(self, source: Path, slug: str | None, label: str, fonts: bool = False) -> Design:
        slug = self.free_slug(source.stem) if slug is None else check_slug(slug)
        original = read_record(source) if source.is_dir() else None
        record = Record(title=original.title, request=original.request) if original else Record()
        with self.directory.adding(slug, record) as folder:
            skipped = copy_source(source, folder, self.root)
            if fonts:
                paths = filter(Path.is_file, folder.rglob("*"))
                _write_files(folder, with_fonts({p.relative_to(folder).as_posix(): p.read_bytes() for p in paths}))
        design = self._begin(slug, label)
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


def _summary(folder: Path) -> DesignInfo:
    return DesignInfo.of(folder.name, listed_record(folder))


def _write_files(folder: Path, files: dict[str, bytes]) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
