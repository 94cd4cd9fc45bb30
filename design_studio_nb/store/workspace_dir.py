"""The `design-studio/` folder: its designs, its trash and its private `_studio/` folder."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from .. import settings
from ..disk import disk_errors, sync_folder
from ..errors import ConflictError, FrozenError, InvalidInputError, NotFoundError, StorageError, StudioError
from .folder import Folder
from .journal import Journal
from .outer_git import PrivateFolder
from .paths import FILE_MANAGER_LITTER, RECORD, STUDIO_FOLDER, included_name, tracked
from .record import Holder, Record, claimed_ids, note_holder, read_holder, read_record, write_record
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
    "dropped": "dropped/{}",
    "exported": "exported/{}",
    "thumbnails": "thumbnails/{}",
    "holder": "holders/{}",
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
        history = self.private / "history.git"
        self.repository = Repository(history, PrivateFolder(history).protect)
        self.lock = self.repository.lock

    def slugs(self) -> list[str]:
        return sorted(entry.name for entry in self.entries())

    def entries(self) -> list[os.DirEntry[str]]:
        if not self.root.is_dir():
            return []
        with os.scandir(self.root) as found:
            folders = [entry for entry in found if _SLUG.fullmatch(entry.name) and entry.is_dir(follow_symlinks=False)]
        return [entry for entry in folders if _holds_files(entry.path)]

    def records(self) -> dict[str, Record]:
        return {slug: listed_record(os.path.join(self.root, slug)) for slug in self.slugs()}

    def has(self, slug: str) -> bool:
        folder = os.path.join(self.root, slug)
        return (
            bool(_SLUG.fullmatch(slug))
            and os.path.isdir(folder)
            and not os.path.islink(folder)
            and _holds_files(folder)
        )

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
            if record is None or "id" not in record.model_fields_set or self._is_copy(slug, record.id):
                record = (record or Record()).model_copy(update={"id": Record().id})
                write_record(root, record)
            note_holder(self._note(record.id), root)
            return record

    def current(self, slug: str, design_id: str) -> Record | None:
        """The record of a design that was opened earlier, unless its folder is gone or now holds another."""
        record = read_record(self.require(slug))
        if (record and record.id != design_id) or not self.holds(slug, design_id):
            raise ConflictError(f"{slug} was replaced by another design of that name. Open it again.")
        return record

    def holds(self, slug: str, design_id: str) -> bool:
        """False once the design has been opened under another name, whatever has taken its old one since."""
        holder = read_holder(self._note(design_id))
        return holder is None or holder.slug == slug

    def slug_of(self, design_id: str) -> str | None:
        """Where a design was last opened, if it is still there."""
        holder = read_holder(self._note(design_id))
        there = holder and self.has(holder.slug) and listed_record(self.root / holder.slug).id == design_id
        return holder.slug if holder and there else None

    def track(self, slug: str, design_id: str) -> Folder:
        def guard() -> None:
            if (record := self.current(slug, design_id)) and record.freeze:
                raise FrozenError(f"{slug} is frozen. Thaw it, or fork it and edit the fork.")

        return Folder(
            self.root / slug, self.repository, _ref(design_id), tracked, guard, lambda: self.current(slug, design_id)
        )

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
            shutil.rmtree(self.private / "handoff" / slug, ignore_errors=True)  # The next design may take the name.
            place.mkdir(parents=True, exist_ok=True)
            source.rename(place / str(time.time_ns()))

    def trashed(self) -> list[Path]:
        """The folder of each deleted design, latest first. It is named for that time, inside one named for its slug."""
        copies = (copy for copy in self.private.glob("trash/*/*") if copy.name.isdecimal())
        return sorted(copies, key=lambda copy: int(copy.name), reverse=True)

    def trashed_slugs(self) -> list[str]:
        return sorted({copy.parent.name for copy in self.trashed()})

    def untrash(self, slug: str, deletion: str | None, new_slug: str) -> None:
        with self.lock:
            chosen = [folder for folder in self._trashed_copies(slug) if deletion in (None, folder.name)]
            if not chosen:
                raise NotFoundError(f"That copy of {slug!r} is no longer in the trash. Look in the library.")
            self._move_in(chosen[0], new_slug)

    def purge(self, slug: str) -> None:
        """Erase every deleted design of this name. It leaves the trash last, so a purge that was cut off can repeat."""
        with self.lock:
            copies = self._trashed_copies(slug)
            others = [self.root / name for name in self.slugs()]
            others += [copy for copy in self.trashed() if copy not in copies]
            kept = [] if self.has(slug) else [self.private / "handoff" / slug]
            for design_id in _ids(copies) - _ids(others):
                self.repository.drop(_ref(design_id))
                _erase_private_turns(self.private / KEPT_BY_ID["chats"].format(design_id))
                kept += [self.private / place.format(design_id) for place in KEPT_BY_ID.values()]
            with self.scratch() as rubbish:
                for number, item in enumerate(item for item in [*kept, copies[0].parent] if item.exists()):
                    item.rename(rubbish / str(number))

    def is_taken(self, slug: str) -> bool:
        """A folder in which a file manager left only its own files, after git took the rest away, gives way."""
        place = self.root / slug
        if place.is_symlink() or not place.is_dir():
            return os.path.lexists(place)
        inside = (item for item in place.rglob("*") if item.is_symlink() or not item.is_dir())
        return any(item.name.lower() not in FILE_MANAGER_LITTER for item in inside)

    def _trashed_copies(self, slug: str) -> list[Path]:
        check_slug(slug)
        if not (copies := [copy for copy in self.trashed() if copy.parent.name == slug]):
            known = ", ".join(self.trashed_slugs()) or "nothing"
            hint = "Delete it first." if self.has(slug) else f"In the trash: {known}."
            raise NotFoundError(f"{slug!r} is not in the trash. {hint}")
        return copies

    def _require_free(self, slug: str) -> None:
        if self.has(check_slug(slug)):
            raise ConflictError(f"A design named {slug!r} already exists. Open it, or choose another name.")
        if self.is_taken(slug):
            raise ConflictError(
                f"{self.root / slug} already exists, and is not a design. Move it, or choose another name."
            )

    def _move_in(self, source: Path, slug: str) -> None:
        with self.lock:
            self._require_free(slug)
            shutil.rmtree(self.root / slug, ignore_errors=True)
            source.rename(self.root / slug)
            sync_folder(self.root)

    def _note(self, design_id: str) -> Path:
        return self.private / KEPT_BY_ID["holder"].format(design_id)

    def _is_copy(self, slug: str, design_id: str) -> bool:
        """Whether another folder, here or in the trash, has a better claim to the id that this one carries."""
        holder = read_holder(self._note(design_id)) or self._last_writer(design_id)
        if holder is None:  # In a fresh clone only names can tell, as with `shop` and `shop-v2`.
            shorter = (slug[:length] for length in range(1, len(slug)))
            return design_id in _ids(self.root / name for name in shorter if self.has(name))
        if holder.slug == slug:
            return False
        if design_id in _ids(copy for copy in self.trashed() if copy.parent.name == holder.slug):
            return True
        claimants = [name for name in self.slugs() if design_id in claimed_ids(self.root / name)]
        return max(claimants, key=holder.likeness(self.root), default=slug) != slug

    def _last_writer(self, design_id: str) -> Holder | None:
        with suppress(StorageError):  # A design whose history is damaged still opens.
            if head := Journal(self.repository, _ref(design_id), "").head():
                return Holder(head.folder)
        return None


def _holds_files(folder: str) -> bool:
    """Whether a folder holds a file that can be part of a design. One that cannot be read may."""
    if os.path.lexists(os.path.join(folder, RECORD)) or not os.access(folder, os.R_OK):
        return True
    for _, folders, files in os.walk(folder):
        if any(map(included_name, files)):
            return True
        folders[:] = filter(included_name, folders)
    return False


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


def _ids(roots: Iterable[Path]) -> set[str]:
    return {design_id for root in roots for design_id in claimed_ids(root)}


def private_turn_folder(turn_id: str) -> Path:
    """Where the user keeps a turn that saw shared data. The id is hashed, since a cloned workspace can supply any."""
    return settings.home() / "private-turns" / hashlib.sha256(turn_id.encode(errors="replace")).hexdigest()[:32]


def _erase_private_turns(chat: Path) -> None:
    """Erase what is kept for the turns in a chat's folder."""
    for file in chat.glob("*.turn.json"):
        if (folder := private_turn_folder(file.name.removesuffix(".turn.json"))).is_dir():
            with disk_errors("erase the chat"):
                shutil.rmtree(folder)
