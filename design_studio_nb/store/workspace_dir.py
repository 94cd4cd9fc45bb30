"""The `design-studio/` folder: its designs, its trash and its private `_studio/` folder."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from ..disk import disk_errors, sync_folder
from ..errors import ConflictError, FrozenError, InvalidInputError, NotFoundError, StudioError
from .folder import Folder
from .journal import Journal
from .paths import RECORD, STUDIO_FOLDER, tracked
from .record import Record, read_record, write_record
from .repository import Repository

FOLDER_NAME = "design-studio"
_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_LITTER_SECONDS = 24 * 3600
KEPT_BY_ID = {
    "chats": "chats/{}",
    "comments": "comments/{}.json",
    "changes": "changes/{}.json",
    "names": "names/{}.json",
    "selection": "selection/{}.json",
    "data": "data/{}.json",
    "exported": "exported/{}",
    "turn_lock": "locks/turn-{}.lock",
}
"""What is kept about a design under `_studio/`, by its id. Purging erases all of it."""
_COARSEST_TICK_SECONDS = 2


def check_slug(slug: str) -> str:
    if not (isinstance(slug, str) and _SLUG.fullmatch(slug)):
        raise InvalidInputError(
            f"{slug!r} is not a valid design name. Use up to 64 lower-case letters, digits and hyphens, like my-shop."
        )
    return slug


class WorkspaceDir:
    """Nothing is written until something is stored, so looking at a folder leaves no trace."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.private = root / STUDIO_FOLDER
        self.repository = Repository(self.private / "history.git")
        self.lock = self.repository.lock

    def slugs(self) -> list[str]:
        return sorted(entry.name for entry in self.entries())

    def entries(self) -> list[os.DirEntry[str]]:
        if not self.root.is_dir():
            return []
        with os.scandir(self.root) as found:
            return [entry for entry in found if _SLUG.fullmatch(entry.name) and entry.is_dir(follow_symlinks=False)]

    def records(self) -> dict[str, Record]:
        return {slug: listed_record(os.path.join(self.root, slug)) for slug in self.slugs()}

    def has(self, slug: str) -> bool:
        return bool(_SLUG.fullmatch(slug)) and (self.root / slug).is_dir() and not (self.root / slug).is_symlink()

    def require(self, slug: str) -> Path:
        if not self.has(check_slug(slug)):
            known = ", ".join(self.slugs()[:10]) or "none yet"
            raise NotFoundError(f"There is no design {slug!r} in {self.root}. Designs there: {known}.")
        return self.root / slug

    def identify(self, slug: str) -> Record:
        """A design's record. A folder that has none, or is a copy of another design, gets its own id."""
        root = self.require(slug)
        with self.lock:
            record = read_record(root)
            if record is None or "id" not in record.model_fields_set or self._is_copy(slug, record):
                record = (record or Record()).model_copy(update={"id": Record().id})
                write_record(root, record)
            return record

    def current(self, slug: str, design_id: str) -> Record | None:
        """The record of a design that was opened earlier, unless its folder is gone or now holds another."""
        record = read_record(self.require(slug))
        if record and record.id != design_id:
            raise ConflictError(f"{slug} was replaced by another design of that name. Open it again.")
        return record

    def track(self, slug: str, design_id: str) -> Folder:
        def guard() -> None:
            if (record := self.current(slug, design_id)) and record.freeze:
                raise FrozenError(f"{slug} is frozen. Thaw it, or fork it and edit the fork.")

        return Folder(self.root / slug, self.repository, _ref(design_id), tracked, guard)

    @contextmanager
    def adding(self, slug: str, record: Record) -> Iterator[Path]:
        """Yield a hidden folder to fill. It becomes the design only if the block succeeds."""
        self._require_free(slug)
        with disk_errors(f"create {slug}"), self.scratch() as staging:
            yield staging
            write_record(staging, record)
            self._move_in(staging, slug)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder that is deleted afterwards. Those that killed processes left go too, once they are old."""
        for litter in self.private.glob("staging/*"):
            with suppress(OSError):
                if time.time() - litter.stat().st_mtime > _LITTER_SECONDS:
                    shutil.rmtree(litter)
        folder = self.private / "staging" / secrets.token_hex(8)
        try:
            folder.mkdir(parents=True)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def trash(self, slug: str) -> None:
        with self.lock:
            source, place = self.require(slug), self.private / "trash" / slug
            place.mkdir(parents=True, exist_ok=True)
            source.rename(place / str(time.time_ns()))

    def trashed(self) -> list[str]:
        return sorted({copy.parent.name for copy in self.private.glob("trash/*/*")})

    def untrash(self, slug: str) -> None:
        with self.lock:
            self._move_in(self._trashed_copies(slug)[-1], slug)

    def purge(self, slug: str) -> None:
        """Erase every deleted design of this name. It leaves the trash last, so a purge that was cut off can repeat."""
        with self.lock:
            copies = self._trashed_copies(slug)
            others = [self.root / name for name in self.slugs()]
            others += [copy for copy in self.private.glob("trash/*/*") if copy not in copies]
            kept = [] if self.has(slug) else [self.private / "handoff" / slug]
            for design_id in _ids(copies) - _ids(others):
                self.repository.drop(_ref(design_id))
                kept += [self.private / place.format(design_id) for place in KEPT_BY_ID.values()]
            with self.scratch() as rubbish:
                for number, item in enumerate(item for item in [*kept, copies[0].parent] if item.exists()):
                    item.rename(rubbish / str(number))

    def _trashed_copies(self, slug: str) -> list[Path]:
        if not (copies := sorted(self.private.glob(f"trash/{check_slug(slug)}/*"))):
            hint = "Delete it first." if self.has(slug) else f"In the trash: {', '.join(self.trashed()) or 'nothing'}."
            raise NotFoundError(f"{slug!r} is not in the trash. {hint}")
        return copies

    def _require_free(self, slug: str) -> None:
        if (self.root / check_slug(slug)).exists():
            raise ConflictError(f"A design named {slug!r} already exists. Open it, or choose another name.")

    def _move_in(self, source: Path, slug: str) -> None:
        with self.lock:
            self._require_free(slug)
            source.rename(self.root / slug)
            sync_folder(self.root)

    def _is_copy(self, slug: str, record: Record) -> bool:
        head = Journal(self.repository, _ref(record.id), slug).head()
        return bool(
            head and head.folder != slug and self.has(head.folder) and record.id in _ids([self.root / head.folder])
        )


def listed_record(folder: str | Path) -> Record:
    """For lists, which must not change it. A design with a damaged record is still listed; opening it says why."""
    try:
        found = os.stat(os.path.join(folder, RECORD))
        # A file can change again within one tick of the disk's clock, so a fresh one is not remembered.
        read = _settled_record if time.time() - found.st_ctime > _COARSEST_TICK_SECONDS else _settled_record.__wrapped__
        return read(folder, (found.st_ctime_ns, found.st_mtime_ns, found.st_ino, found.st_size))
    except (OSError, StudioError):
        return Record()


@lru_cache(maxsize=20_000)
def _settled_record(folder: str | Path, _version: tuple[int, ...]) -> Record:
    return read_record(Path(folder)) or Record()


def _ref(design_id: str) -> str:
    return f"refs/designs/{design_id}"


def _ids(roots: list[Path]) -> set[str]:
    return {record.id for root in roots if (record := read_record(root))}
