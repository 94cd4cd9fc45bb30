"""The workspace's bare git repository: blobs and trees built from raw bytes."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import count
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import pygit2
from pygit2.enums import MergeFlag, Option, RepositoryOpenFlag

from .. import interrupts
from ..disk import sync_folder
from ..errors import StorageError
from .lock import WorkspaceLock
from .objects import FILE, FOLDER, STAGED_PREFIX, Batch, TreeEntries, object_name
from .packs import Packs
from .paths import included

_LITTER_SECONDS = 3600
_SNAPSHOTS_CACHED = 200
"""libgit2 keeps every commit and tree that it reads, up to 256 MB, so it is opened afresh after this many writes."""
_PACKING_INTERVAL = 32
"""Whether packing is due is asked after this many steps of a design, or this many writes of a process."""

P = ParamSpec("P")
T = TypeVar("T")

Listing = dict[str, str]
"""Each file's path, and the git hash of its bytes."""

Delta = Mapping[str, str | None]
"""New hashes by path. None removes the file."""


_opening = threading.Lock()


@contextmanager
def _whoever_owns_it() -> Iterator[None]:
    """A team shares one history. Git distrusts another user's because of hooks and filters, and none is run here."""
    with _opening:
        before = pygit2.option(Option.GET_OWNER_VALIDATION)
        pygit2.option(Option.SET_OWNER_VALIDATION, False)
        try:
            yield
        finally:
            pygit2.option(Option.SET_OWNER_VALIDATION, before)


def content_hash(data: bytes) -> str:
    return object_name(b"blob", data)


def difference(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str | None]:
    """The delta that turns one listing into another."""
    if old == new:
        return {}
    return {path: new.get(path) for path in old.keys() | new.keys() if old.get(path) != new.get(path)}


def applied(listing: Listing, delta: Delta) -> Listing:
    result = dict(listing)
    for path, blob in delta.items():
        if blob is None:
            result.pop(path, None)
        else:
            result[path] = blob
    return result


def _explained(method: Callable[Concatenate["Repository", P], T]) -> Callable[Concatenate["Repository", P], T]:
    @wraps(method)
    def call(self: "Repository", /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self.reading():
            return method(self, *args, **kwargs)

    return call


class Repository:
    """Writers hold `lock`. Objects never change, so readers need no lock."""

    def __init__(
        self, path: Path, prepare: Callable[[], None] = lambda: None, includes: Callable[[str], bool] = included
    ) -> None:
        self.path = path
        self.includes = includes
        """Whether its folders may hold a path at all."""
        self.lock = WorkspaceLock(path, prepare)
        self.packs = Packs(path / "objects", self._handle)
        self._git: pygit2.Repository | None = None
        self._objects = str(path / "objects")
        self._snapshots = count(1)
        self._batch: Batch | None = None
        self._built: tuple[str | None, TreeEntries] = (None, {})
        """The last tree, which the next write nearly always starts from."""

    @property
    def git(self) -> pygit2.Repository:
        """Opened on first use, and started afresh if its folder was moved away."""
        if self._git is None or not os.path.exists(self._objects):
            with self.lock.threads, self.reading():
                self._git = self._open()
        return self._git

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn libgit2's failures into an error with a way out."""
        try:
            yield
        except (pygit2.GitError, KeyError, ValueError, OSError) as error:
            raise StorageError(
                f"Could not use the history in {self.path}: {error}. Check the free space and permissions. "
                "If it is damaged, run `design-studio doctor`, which repairs it from what survives."
            ) from error

    def _open(self) -> pygit2.Repository:
        pygit2.option(Option.ENABLE_FSYNC_GITDIR, True)
        if not (self.path / "HEAD").exists():
            with self.lock:
                pygit2.init_repository(self.path, bare=True)
        for litter in (self.path / "objects").glob(f"{STAGED_PREFIX}*"):
            with suppress(OSError):  # Another process may be sweeping too, or the folder may be read-only.
                if time.time() - litter.stat().st_mtime > _LITTER_SECONDS:
                    litter.unlink()
        return self._handle()

    def _handle(self) -> pygit2.Repository:
        # Without NO_SEARCH, a damaged folder would open the user's own enclosing repository.
        with _whoever_owns_it():
            return pygit2.Repository(self.path, RepositoryOpenFlag.NO_SEARCH)

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        """Objects written inside reach the disk together, and can be read once the outermost block ends."""
        with self.lock:
            if self._batch:
                yield self._batch
                return
            batch = self._batch = Batch(self.git.path + "objects")
            try:
                yield batch
                batch.finish()
            finally:
                self._batch = None
                batch.discard()

    def store(self, data: bytes) -> str:
        with self.batch() as batch:
            return batch.blob(data)

    @_explained
    def blob(self, blob: str) -> bytes:
        interrupts.check()
        return self.git.odb.read(blob)[1]  # Looking it up as an object would inflate it twice.

    @_explained
    def read(self, tree: str, path: str) -> bytes | None:
        root = self.git[tree].peel(pygit2.Tree)
        entry = root[path] if path in root else None  # noqa: SIM401 (trees have no get)
        return entry.data if isinstance(entry, pygit2.Blob) else None

    @_explained
    def listing(self, tree: str) -> Listing:
        index = pygit2.Index()
        index.read_tree(self.git[tree].peel(pygit2.Tree))
        return {str(entry.path): str(entry.id) for entry in index}

    @_explained
    def changes(self, old: str | None, new: str) -> dict[str, tuple[str | None, str | None]]:
        """Each differing file's hash before and after. Subtrees that are equal are not opened."""
        tree = self.git[new].peel(pygit2.Tree)
        diff = self.git[old].peel(pygit2.Tree).diff_to_tree(tree) if old else tree.diff_to_tree(swap=True)
        return {
            delta.new_file.path: (
                str(delta.old_file.id) if delta.old_file.mode else None,
                str(delta.new_file.id) if delta.new_file.mode else None,
            )
            for delta in diff.deltas
            if self.includes(delta.new_file.path)  # Version 0.1.0 recorded Thumbs.db.
        }

    def build(self, tree: str | None, delta: Delta) -> str:
        """A new tree. Only the folders that the delta touches are rebuilt."""
        with self.batch() as batch:
            entries = self._entries(batch, tree, delta)
            self._built = (built := batch.tree(entries), entries)
            return built

    def _entries(self, batch: Batch, tree: str | None, delta: Delta) -> TreeEntries:
        entries = dict(self._built[1]) if tree == self._built[0] else self._stored_entries(tree)
        subtrees = {name: oid for name, (mode, oid) in entries.items() if mode == FOLDER}
        folders: defaultdict[str, dict[str, str | None]] = defaultdict(dict)
        for path, blob in delta.items():
            name, _, rest = path.partition("/")
            if rest:
                folders[name][rest] = blob
            elif blob is not None:
                entries[name] = (FILE, blob)
            else:
                entries.pop(name, None)
        for name, inner in folders.items():
            if inside := self._entries(batch, subtrees.get(name), inner):
                entries[name] = (FOLDER, batch.tree(inside))
            elif name in entries and entries[name][0] == FOLDER:
                del entries[name]
        return entries

    @_explained
    def _stored_entries(self, tree: str | None) -> dict[str, tuple[bytes, str]]:
        stored = self.git[tree].peel(pygit2.Tree) if tree else ()
        return {str(item.name): (FOLDER if item.type_str == "tree" else FILE, str(item.id)) for item in stored}

    @_explained
    def merge(self, base: str, ours: str, theirs: str) -> str | list[str]:
        """The tree of a three-way merge, or the paths that conflict."""
        index = self.git.merge_trees(base, ours, theirs, flags=MergeFlag(0))
        if index.conflicts is not None:
            return sorted({entry.path for sides in index.conflicts for entry in sides if entry})
        return str(index.write_tree(self.git))

    def point(self, ref: str, staged: str, step: int) -> None:
        """Make a staged file the ref. Not through libgit2, whose lock is slower and would outlive a killed writer."""
        path = os.path.join(self.path, ref)
        os.replace(staged, path)
        sync_folder(os.path.dirname(path))
        if (written := next(self._snapshots)) % _SNAPSHOTS_CACHED == 0:
            self._git = self._open()
        if written % _PACKING_INTERVAL == 0 or step % _PACKING_INTERVAL == 0:
            self.packs.pack_soon(written)

    def tip(self, ref: str) -> str | None:
        """The commit that a ref names, if there is such a ref."""
        with self.reading():
            reference = self.git.references.get(ref)
        return None if reference is None else str(reference.target)

    @_explained
    def tips(self, but: str) -> list[str]:
        """The commits that all refs but one name. A damaged ref gives a name that nothing has."""
        files = (file.relative_to(self.path).as_posix() for file in self.path.glob("refs/*/*") if not file.suffix)
        tips = []
        for ref in {*self.git.references, *files} - {but}:
            try:
                tips.append(self.tip(ref) or "")
            except StorageError:
                tips.append("")
        return tips

    @_explained
    def commits(self) -> set[str]:
        """Every readable commit, whether or not a ref reaches it."""
        return {name for name in map(str, self.git.odb) if isinstance(self._readable(name), pygit2.Commit)}

    @_explained
    def reachable(self, commits: Iterable[str]) -> tuple[set[str], bool]:
        """All that these commits lead to, and whether every commit and tree on the way could be read."""
        found, pending, whole = set[str](), list(commits), True
        while pending:
            if (name := pending.pop()) in found:
                continue
            found.add(name)
            item = self._readable(name)
            if isinstance(item, pygit2.Commit):
                pending += map(str, [item.tree_id, *item.parent_ids])
            elif isinstance(item, pygit2.Tree):
                found.update(str(entry.id) for entry in item if entry.type_str == "blob")
                pending += [str(entry.id) for entry in item if entry.type_str == "tree"]
            else:
                whole = False
        return found, whole

    def _readable(self, name: str) -> pygit2.Object | None:
        interrupts.check()
        try:
            return self.git[name]
        except (pygit2.GitError, KeyError, ValueError, OSError):
            return None

    @_explained
    def drop(self, ref: str) -> None:
        """Delete a ref, and every object that no other ref reaches."""
        kept, whole = self.reachable(self.tips(but=ref))
        if not whole:  # Another history is damaged, and any commit that is not of this ref may be needed to repair it.
            own: set[str] = set()
            with suppress(StorageError):
                own, _ = self.reachable([self.tip(ref) or ""])
            kept, _ = self.reachable(self.commits() - (own - kept))
        (self.path / ref).unlink(missing_ok=True)
        if ref in self.git.references:  # Someone has run `git gc` here.
            self.git.references.delete(ref)
        self._git = None  # Its object cache would still vouch for what is deleted.
        self.packs.keep_only(kept)
        for litter in self.path.glob(f"objects/{STAGED_PREFIX}*"):
            litter.unlink(missing_ok=True)
