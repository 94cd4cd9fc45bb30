"""A tracked folder, and the one path that every write to it takes."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..disk import disk_errors
from ..errors import AccessError, ConflictError, NotFoundError, StorageError
from ..signals import Signal
from .atomic_replace import check_room, in_the_way, replacing
from .journal import SELF, Entry, Journal, Kind
from .limits import check_file_count, check_file_size
from .paths import contain
from .repository import Delta, Listing, Repository, applied, content_hash, difference
from .scanner import Scanner
from .steps import Step, current_step

SCAN_ON_WRITE_FILES = 300
"""Up to this size a write first records outside edits to any file; above it, only to the files it names."""

ABSENT = ""
"""The hash to expect of a file that must not exist yet."""


def check_hash(path: str, actual: str, expected: str) -> None:
    if actual != expected:
        raise ConflictError(f"{path} changed since it was read. Read it again, then repeat the change.")


class Folder:
    """`tracks` is the inclusion rule. `guard` runs under the lock before each write, and raises to refuse it.

    `verify` runs before outside edits are recorded, and raises if the folder is no longer the one that was opened.
    """

    is_site = True
    """Whether browsers load its files as they are."""

    def __init__(
        self,
        root: Path,
        repository: Repository,
        ref: str,
        tracks: Callable[[str], bool],
        guard: Callable[[], None],
        verify: Callable[[], object] = lambda: None,
    ) -> None:
        self.root = root
        self.repository = repository
        self.lock = repository.lock
        self.journal = Journal(repository, ref, root.name)
        self.tracks = tracks
        self.files_changed: Signal[Delta] = Signal()
        self.history_changed: Signal[Entry] = Signal()
        self._guard = guard
        self._verify = verify
        self._scanner = Scanner(root, tracks)
        self._intent = os.path.join(repository.path, "writing", ref.replace("/", "-"))
        """Names the last snapshot and the next tree while several files are being replaced."""
        self._recorded: tuple[str | None, Listing] = (None, {})
        self._announced: Listing | None = None
        self._announced_commit: str | None = None

    def contain(self, path: str) -> str:
        """A path in its normal form, or an error if the folder may not hold it."""
        return contain(self.root, path, self.repository.includes)

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""
        target = self.root / self.contain(path)
        with disk_errors(f"read {path}"):
            if not target.is_file():
                return None
            check_file_size(path, target.stat().st_size)
            return target.read_bytes()

    def hash(self, path: str) -> str | None:
        return self._scanner.hash(self.contain(path))

    def scan(self) -> Listing:
        """The files on disk now."""
        self._require_root()
        with disk_errors(f"read {self.root.name}"):
            return self._scanner.scan()

    def listing(self, entry: Entry | None) -> Listing:
        """The files of a snapshot. The result is shared and must not be changed."""
        tree, recorded = entry.tree if entry else None, self._recorded
        if recorded[0] != tree:
            recorded = self._recorded = (tree, self.repository.listing(tree) if tree else {})
        return recorded[1]

    def head(self) -> Entry | None:
        """The latest snapshot, without looking for outside edits."""
        return self.journal.head()

    def steps(self) -> Iterator[Entry]:
        """The last snapshot of each step, newest first."""
        return self.journal.steps()

    def find(self, revision: str | int) -> Entry:
        """The step with a number such as 3 or "r3"."""
        return self.journal.find(revision)

    def before(self, entry: Entry) -> Entry | None:
        """The last snapshot of the step before."""
        return self.journal.before(entry)

    def read_at(self, tree: str, path: str) -> bytes | None:
        """A file's bytes in a snapshot's tree, or None if it has no such file."""
        return self.repository.read(tree, path)

    def diff(self, old: str | None, new: str) -> dict[str, tuple[str | None, str | None]]:
        """The hashes before and after of each file that differs between two trees."""
        return self.repository.changes(old, new)

    def blob(self, blob: str) -> bytes:
        """The stored content that has this hash."""
        return self.repository.blob(blob)

    def has_blob(self, blob: str) -> bool:
        return blob in self.repository.git

    def differs_from(self, tree: str) -> bool:
        """Whether the files are now other than those of a tree, which this history need not hold."""
        now = self.sync().tree
        return now != tree and (not self.has_blob(tree) or bool(self.diff(tree, now)))

    def sync(self, label: str | None = None) -> Entry:
        """Snapshot whatever changed outside, and return the latest snapshot. `label` claims it for the caller."""
        with self.lock:
            return self._sync(self.journal.head(), label)

    def announce(self, paths: Iterable[str]) -> None:
        """Tell listeners about outside edits at once, ahead of the slower snapshot."""
        with self.lock:
            if (announced := self._announced) is not None:
                hashes = {path: self._scanner.hash(path) for path in paths if self.tracks(path)}
                self._notify(None, {path: blob for path, blob in hashes.items() if blob != announced.get(path)})

    def is_recorded(self) -> bool:
        """Whether listeners and history know everything. It takes no lock, so polling disturbs no writer."""
        on_disk, head = self.scan(), self.journal.head()  # In this order, a removed workspace gets no new history.
        return head is not None and head.commit == self._announced_commit and on_disk == self.listing(head)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock around a read that decides a write."""
        self._require_root()
        with self.lock:
            self._guard()
            yield

    def require_writable(self) -> None:
        """Raise if a write would be refused, because the design is frozen or gone."""
        with self.writing():
            pass

    def write(self, files: Mapping[str, bytes | None], label: str, expect: Mapping[str, str] | None = None) -> Entry:
        """Replace or remove files as one snapshot. `expect` names the hashes that they must have now."""
        with self.writing():
            contents = {self._writable(path, data): data for path, data in files.items()}
            head = self._catch_up(contents)
            for path, expected in (expect or {}).items():
                check_hash(path, self.listing(head).get(self.contain(path), ABSENT), expected)
            delta = {path: None if data is None else content_hash(data) for path, data in contents.items()}
            delta = {path: blob for path, blob in delta.items() if blob != self.listing(head).get(path)}
            return self._commit(head, delta, label, "edit", (SELF, None), contents) if delta else head

    def check_out(
        self, tree: str, label: str, kind: Kind, stacks: tuple[str | None, str | None] = (SELF, None)
    ) -> Entry:
        """Make the files equal a stored tree, as a new snapshot."""
        with self.writing():
            return self.force_check_out(tree, label, kind, stacks)

    def force_check_out(self, tree: str, label: str, kind: Kind, stacks: tuple[str | None, str | None]) -> Entry:
        """The same past the guard, for putting a frozen design back as it was frozen."""
        with self.lock:
            head = self.sync()
            delta = {path: after for path, (_, after) in self.repository.changes(head.tree, tree).items()}
            for path in delta:
                if self.contain(path) != path:
                    raise AccessError(f"{path} is now behind a link. Remove the link, then try again.")
            return self._commit(head, delta, label, kind, stacks, {})

    def mark(self, label: str) -> Entry:
        """Add a named step that changes no file, and leaves undo and redo as they are."""
        with self.lock:
            head = self.sync()
            step = Step(current_step().author)
            prepared = self.journal.prepare(head, head.tree, step, label, "checkpoint", (head.undo, head.redo))
            self._notify(entry := self.journal.publish(prepared), {})
            return entry

    def _require_root(self) -> None:
        if not self.root.is_dir():
            raise NotFoundError(f"The design {self.root.name} was deleted or moved. Undelete it or open another.")

    def _writable(self, path: str, data: bytes | None) -> str:
        inside = self.contain(path)
        if not self._is_writable(inside):
            raise AccessError(f"{inside} belongs to the Studio and cannot be written directly.")
        check_file_size(inside, len(data or b""))
        return inside

    def _is_writable(self, path: str) -> bool:
        return self.tracks(path)

    def _catch_up(self, paths: Iterable[str]) -> Entry:
        head = self.journal.head()
        listing = self.listing(head)
        small = len(listing) <= SCAN_ON_WRITE_FILES
        edited = (self._scanner.hash(path) != listing.get(path) for path in paths)
        return self._sync(head) if head is None or small or os.path.exists(self._intent) or any(edited) else head

    def _sync(self, head: Entry | None, label: str | None = None) -> Entry:
        self._undo_half_write(head)
        if self._announced is None:
            self._scanner.sweep()
        on_disk = self.scan()
        head = self._record(head, difference(self.listing(head), on_disk), label)
        self._notify(head, difference(on_disk if self._announced is None else self._announced, on_disk))
        self._announced = on_disk
        return head

    def _record(self, head: Entry | None, found: Delta, label: str | None) -> Entry:
        if head and not found:
            return head
        self._verify()
        delta: dict[str, str | None] = {}
        with self.repository.batch():
            for path, blob in found.items():
                data = self.read(path) if blob else None
                delta[path] = None if data is None else self.repository.store(data)
            tree = self.repository.build(head.tree if head else None, delta)
        listing = applied(self.listing(head), delta)
        step = current_step() if label else self._outside_step()
        label = label or ("Edited outside the Studio" if head else "First seen")
        prepared = self.journal.prepare(head, tree, step, label)
        self._recorded = (tree, listing)
        return self.journal.publish(prepared)

    def _outside_step(self) -> Step:
        """Whom the changes that are found on disk are put down to."""
        return Step("outside")

    def _commit(
        self,
        head: Entry,
        delta: Delta,
        label: str,
        kind: Kind,
        stacks: tuple[str | None, str | None],
        contents: Mapping[str, bytes | None],
    ) -> Entry:
        before = self.listing(head)
        after = applied(before, delta)
        check_file_count(len(after))
        check_room(self.root, delta, before)
        with replacing(self.root) as swap:
            with self.repository.batch() as batch:
                for path, blob in delta.items():
                    if (data := contents.get(path)) is not None:
                        batch.blob(data, blob)
                    swap.add(path, self.repository.blob(blob) if blob and data is None else data)
                tree = self.repository.build(head.tree, delta)
                prepared = self.journal.prepare(head, tree, current_step(), label, kind, stacks)
                if several := len(delta) > 1:
                    batch.put(self._intent, json.dumps([head.commit, tree]).encode())
            try:
                swap.sync()
                if raced := [path for path in delta if self._scanner.hash(path) != before.get(path)]:
                    Path(self._intent).unlink(missing_ok=True)
                    raise ConflictError(f"{raced[0]} was saved by another program just now. Try again.")
                swap.finish()
            except (OSError, ConflictError):
                with suppress(OSError):  # The next sync tries again.
                    self._undo_half_write(head)
                    os.unlink(prepared.ref)
                raise
        self._recorded = (tree, after)
        entry = self.journal.publish(prepared)
        self._notify(entry, delta)
        if several:
            Path(self._intent).unlink(missing_ok=True)
        return entry

    def _undo_half_write(self, head: Entry | None) -> None:
        """If a write of several files stopped between two of them, put back those that it had replaced.

        What someone has edited or put in their way since then stays.
        """
        if not os.path.exists(self._intent):
            return
        changes = {}
        with suppress(StorageError), self.repository.reading():  # Purging removes a tree that was never published.
            base, tree = json.loads(Path(self._intent).read_bytes())
            if head and head.commit == base:
                changes = self.repository.changes(head.tree, tree)
        now = {path: self._scanner.hash(path) for path in changes}
        if self._scanner.sweep() or any(now[path] == old for path, (old, _) in changes.items()):
            unlinked = (path for path in changes if os.path.realpath(self.root / path) == str(self.root / path))
            back = {path: changes[path][0] for path in unlinked if now[path] == changes[path][1]}
            with replacing(self.root) as swap:
                for path, old in back.items():
                    if now[path] or not in_the_way(self.root, path, back):
                        swap.add(path, self.repository.blob(old) if old else None)
                swap.sync()
                swap.finish()
        os.unlink(self._intent)

    def _notify(self, head: Entry | None, delta: Delta) -> None:
        if delta:
            if self._announced is not None:
                self._announced = applied(self._announced, delta)
            self.files_changed.emit(delta)
        if head and head.commit != self._announced_commit:
            self._announced_commit = head.commit
            self.history_changed.emit(head)
