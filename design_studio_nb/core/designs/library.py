"""The library: the designs of this workspace and of those used recently, a screenful at a time."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ... import settings
from ...disk import replace_file
from ...errors import StudioError
from ...store.adopt import PAGE_SUFFIXES
from ...store.workspace_dir import FOLDER_NAME, KEPT_BY_ID, listed_record
from ..assets.images import IMAGE_SUFFIXES
from ..naming import title_from_slug
from ..operations.declaration import operation
from ..workspace import BaseWorkspace
from .alternatives import Alternatives

RECENT_WORKSPACES = 12
Status = Literal["all", "draft", "frozen", "deleted"]


@dataclass(frozen=True)
class LibraryItem:
    """Times are seconds since 1970. A deleted design has no counts, and `deletion` tells it from its namesakes.

    Alternatives share a `family` with their original, whose title is `original` for as long as it exists.
    """

    slug: str
    title: str
    status: Status
    alternative: bool = False
    pages: int = 0
    images: int = 0
    revisions: int = 0
    edited: float | None = None
    exported: float | None = None
    deleted: float | None = None
    deletion: str | None = None
    family: str = ""
    original: str | None = None
    winner: bool = False


@dataclass(frozen=True)
class LibraryPage:
    total: int
    designs: list[LibraryItem]


def recent_workspaces() -> list[str]:
    """The folders in which a Studio was opened, latest first."""
    try:
        stored = json.loads((settings.home() / "workspaces.json").read_bytes())
        return [path for path in stored if Path(path, FOLDER_NAME).is_dir()]
    except (OSError, ValueError, TypeError):  # The list is a convenience, and starts again if it is lost.
        return []


def note_use(workspace: BaseWorkspace) -> None:
    if (recent := recent_workspaces())[:1] != [path := str(workspace.path)]:
        paths = [path, *(other for other in recent if other != path)][:RECENT_WORKSPACES]
        with suppress(StudioError):  # A read-only home must not keep a design from opening.
            replace_file(settings.home() / "workspaces.json", json.dumps(paths).encode())


class Library:
    """
    >>> [item.title for item in ws.library.find("checkout", status="frozen").designs]
    """

    def __init__(self, workspace: BaseWorkspace) -> None:
        self._workspace, self._directory = workspace, workspace.directory

    @operation("library", "edit", slow=True)
    def find(
        self,
        query: str = "",
        status: Status = "all",
        offset: Annotated[int, Field(ge=0)] = 0,
        limit: Annotated[int, Field(ge=1, le=1000)] = 24,
    ) -> LibraryPage:
        """Search the workspace's designs by title, slug and first request. The latest changed come first."""
        words = query.casefold().split()
        if status == "deleted":
            gone = [_describe_deleted(folder) for folder in self._directory.trashed()]
            gone = [item for item in gone if all(word in f"{item.slug} {item.title}".casefold() for word in words)]
            return LibraryPage(len(gone), gone[offset : offset + limit])
        slugs = self._latest_first()
        if words or status != "all":
            slugs = [slug for slug in slugs if self._matches(slug, words, status)]
        return LibraryPage(len(slugs), [self._describe(slug) for slug in slugs[offset : offset + limit]])

    def note_export(self, design_id: str) -> None:
        """Remember that a design was exported just now. It is kept apart, so that exporting changes no design."""
        with suppress(StudioError):  # A read-only workspace can still be exported from.
            replace_file(self._export_mark(design_id), b"")

    def _export_mark(self, design_id: str) -> Path:
        return self._directory.private / KEPT_BY_ID["exported"].format(design_id)

    def _latest_first(self) -> list[str]:
        # Every write is staged in the design's own folder, so its timestamp tells, and no design need be opened.
        return [slug for _, slug in sorted((-e.stat().st_mtime_ns, e.name) for e in self._directory.entries())]

    def _matches(self, slug: str, words: list[str], status: Status) -> bool:
        record = listed_record(self._directory.root / slug)
        text = f"{slug} {record.title} {record.request or ''}".casefold()
        return status in ("all", "frozen" if record.freeze else "draft") and all(word in text for word in words)

    def _describe(self, slug: str) -> LibraryItem:
        record, head, files, winner = listed_record(self._directory.root / slug), None, [], False
        with suppress(StudioError):  # A damaged design is still listed; opening it says why.
            folder = self._directory.track(slug, record.id)
            head = folder.head()
            files = [path.lower() for path in (folder.listing(head) if head else folder.scan())]
            if record.won:
                design = self._workspace[slug]
                winner = design.part(Alternatives).winner is design
        return LibraryItem(
            slug,
            record.title or title_from_slug(slug),
            "frozen" if record.freeze else "draft",
            record.parent is not None,
            sum(path.endswith(PAGE_SUFFIXES) for path in files),
            sum(path.endswith(IMAGE_SUFFIXES) for path in files),
            head.number if head else 0,
            head.time if head else None,
            mark.stat().st_mtime if (mark := self._export_mark(record.id)).exists() else None,
            family=record.family or record.id,
            original=self._title_of(record.family) if record.family else None,
            winner=winner,
        )

    def _title_of(self, design_id: str) -> str | None:
        slug = self._directory.slug_of(design_id)
        return slug and (listed_record(self._directory.root / slug).title or title_from_slug(slug))


def _describe_deleted(folder: Path) -> LibraryItem:
    slug = folder.parent.name
    title = listed_record(folder).title or title_from_slug(slug)
    return LibraryItem(slug, title, "deleted", deleted=int(folder.name) / 1e9, deletion=folder.name)
