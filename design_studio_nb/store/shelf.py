"""The `design-studio/` folder: its designs, its trash and its private `_studio/` folder."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..disk import disk_errors, replace_file, sync_folder
from ..errors import ConflictError, FrozenError, InvalidInputError, NotFoundError
from .folder import Folder
from .journal import Journal
from .paths import STUDIO_FOLDER, tracked
from .record import Record, read_record, write_record
from .repository import Repository

FOLDER_NAME = "design-studio"
_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def check_slug(slug: str) -> str:
    if not (isinstance(slug, str) and _SLUG.fullmatch(slug)):
        raise InvalidInputError(
            f"{slug!r} is not a valid design name. Use up to 64 lower-case letters, digits and hyphens, like my-shop."
        )
    return slug


class Shelf:
    """Nothing is written until something is stored, so looking at a folder leaves no trace."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.private = root / STUDIO_FOLDER
        self.repository = Repository(self.private / "history.git")

    def slugs(self) -> list[str]:
        found = self.root.iterdir() if self.root.is_dir() else ()
        return sorted(item.name for item in found if self.has(item.name))

    def has(self, slug: str) -> bool:
        return bool(_SLUG.fullmatch(slug)) and (self.root / slug).is_dir() and not (self.root / slug).is_symlink()

    def holds(self, entry: os.DirEntry[str]) -> bool:
        """`has` for an entry of a scan, which needs no further look at the disk."""
        return bool(_SLUG.fullmatch(entry.name)) and entry.is_dir(follow_symlinks=False)

    def require(self, slug: str) -> Path:
        if not self.has(check_slug(slug)):
            known = ", ".join(self.slugs()[:10]) or "none yet"
            raise NotFoundError(f"There is no design {slug!r} in {self.root}. Designs there: {known}.")
        return self.root / slug

    @contextmanager
    def locked(self) -> Iterator[None]:
        if not (self.private / ".gitignore").exists():
            replace_file(self.private / ".gitignore", b"*\n")
        with self.repository.locked():
            yield

    def identify(self, slug: str) -> Record:
        """A design's record. A folder that has none, or is a copy of another design, gets its own id."""
        root = self.require(slug)
        with self.locked():
            record = read_record(root)
            if record is None or "id" not in record.model_fields_set or self._is_copy(slug, record):
                record = (record or Record()).model_copy(update={"id": Record().id})
                write_record(root, record)
            return record

    def track(self, slug: str, design_id: str) -> Folder:
        root = self.root / slug

        def guard() -> None:
            record = read_record(root)
            if record and record.id != design_id:
                raise ConflictError(f"{slug} was replaced by another design of that name. Open it again.")
            if record and record.freeze:
                raise FrozenError(f"{slug} is frozen. Thaw it, or fork it and edit the fork.")

        return Folder(root, self.repository, _ref(design_id), tracked, guard)

    @contextmanager
    def adding(self, slug: str, record: Record) -> Iterator[Path]:
        """Yield a hidden folder to fill. It becomes the design only if the block succeeds."""
        self._require_free(slug)
        staging = self.private / "staging" / secrets.token_hex(8)
        try:
            with disk_errors(f"create {slug}"):
                staging.mkdir(parents=True)
                yield staging
                write_record(staging, record)
                self._move_in(staging, slug)
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def trash(self, slug: str) -> None:
        with self.locked():
            source, place = self.require(slug), self.private / "trash" / slug
            place.mkdir(parents=True, exist_ok=True)
            source.rename(place / str(time.time_ns()))

    def trashed(self) -> list[str]:
        return sorted({copy.parent.name for copy in self.private.glob("trash/*/*")})

    def untrash(self, slug: str) -> None:
        with self.locked():
            self._move_in(self._trashed_copies(slug)[-1], slug)

    def purge(self, slug: str) -> list[str]:
        """Erase every deleted design of this name with its history, and return the ids that are gone."""
        with self.locked():
            copies = self._trashed_copies(slug)
            others = [self.root / name for name in self.slugs()]
            others += [copy for copy in self.private.glob("trash/*/*") if copy not in copies]
            gone = _ids(copies) - _ids(others)
            for design_id in gone:
                self.repository.drop(_ref(design_id))
            shutil.rmtree(copies[0].parent)
            return sorted(gone)

    def _trashed_copies(self, slug: str) -> list[Path]:
        if not (copies := sorted(self.private.glob(f"trash/{check_slug(slug)}/*"))):
            hint = "Delete it first." if self.has(slug) else f"In the trash: {', '.join(self.trashed()) or 'nothing'}."
            raise NotFoundError(f"{slug!r} is not in the trash. {hint}")
        return copies

    def _require_free(self, slug: str) -> None:
        if (self.root / check_slug(slug)).exists():
            raise ConflictError(f"A design named {slug!r} already exists. Open it, or choose another name.")

    def _move_in(self, source: Path, slug: str) -> None:
        with self.locked():
            self._require_free(slug)
            source.rename(self.root / slug)
            sync_folder(self.root)

    def _is_copy(self, slug: str, record: Record) -> bool:
        head = Journal(self.repository, _ref(record.id), slug).head()
        return bool(
            head and head.folder != slug and self.has(head.folder) and record.id in _ids([self.root / head.folder])
        )


def _ref(design_id: str) -> str:
    return f"refs/designs/{design_id}"


def _ids(roots: list[Path]) -> set[str]:
    return {record.id for root in roots if (record := read_record(root))}
