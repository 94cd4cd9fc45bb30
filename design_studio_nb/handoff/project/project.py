"""A target project as a tracked folder, so that an implementing agent's edits can be reviewed and reverted."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import Context
from functools import cache
from itertools import takewhile
from pathlib import Path

from pydantic import TypeAdapter

from ... import settings
from ...agent.chat.chat import Chat, changed_by
from ...agent.chat.storage import read_kept, try_lock
from ...agent.chat.turn import ChangedFile, Turn
from ...core.design import BaseDesign
from ...disk import disk_errors, replace_file
from ...signals import Signal
from ...store.folder import Folder
from ...store.journal import Entry, Kind
from ...store.repository import Delta, Repository
from ...store.steps import OBSERVED, Step
from .executables import Executables
from .inclusion import Inclusion, is_project_file
from .targets import was_chosen
from .unrecorded import UnrecordedChanges

_PATHS = TypeAdapter(set[str])


class ProjectFolder(Folder):
    """Its history is kept in the user's own folder."""

    is_site = False

    def __init__(self, root: Path) -> None:
        private = settings.home() / "projects" / hashlib.sha256(str(root).encode()).hexdigest()[:32]
        repository = Repository(private / "history.git", includes=is_project_file)
        self._observed = private / "observed"
        """Has a file for each turn whose programs may be writing. It outlasts a kernel that is killed."""
        self._inclusion = Inclusion(root, repository.git.path)
        super().__init__(root, repository, "refs/projects/main", self._inclusion.tracks, lambda: None)
        self.unrecorded = UnrecordedChanges(self, private / "unrecorded")
        self._executables = Executables(root, private / "executables.json")
        for note in self._notes():  # That turn may have changed the ignore rules since it began.
            self._inclusion.ignored |= read_kept(note.with_suffix(".ignored"), _PATHS) or set()
        if not self._observed.exists():
            if self.head():  # Version 0.1.0 left dot files out, and they must not be offered for undo as new.
                self.sync("Began to follow dot files")
            with disk_errors("start the project's history"):
                self._observed.mkdir(parents=True, exist_ok=True)

    @contextmanager
    def observing(self, turn: Turn) -> Iterator[None]:
        """While a turn's programs run, list what changes with that turn. The person may have made some of it."""
        with self.lock:
            self._executables.remember(self.listing(self.sync()))
        note = self._observed / f"{turn.id}.turn"
        claim = try_lock(note.with_suffix(".lock"))
        try:
            replace_file(note.with_suffix(".ignored"), _PATHS.dump_json(set(self._inclusion.ignored)))
            replace_file(note, turn.request[:200].encode(errors="replace"))
            yield
        finally:
            if claim:
                claim.release()
            self.sync()

    def changed_in(self, turn: Turn) -> list[ChangedFile]:
        with self.lock:
            if self._notes():
                self.sync()
        recent = takewhile(lambda entry: entry.time >= turn.started, self.steps())
        return changed_by(self, [entry for entry in recent if entry.key in (turn.id, turn.id + OBSERVED)])

    def _notes(self) -> list[Path]:
        return sorted(self._observed.glob("*.turn"))

    def _outside_step(self) -> Step:
        if notes := self._notes():
            return Step("agent", notes[-1].stem + OBSERVED, notes[-1].read_text(encoding="utf-8"))
        return super()._outside_step()

    def _record(self, head: Entry | None, found: Delta, label: str | None) -> Entry:
        """A file that changed ignore rules reveal or hide was not made or deleted by anyone, so no undo may take it."""
        held = self.listing(head)
        revealed = self._inclusion.take_revealed(path for path in found if path not in held)
        hidden = {
            path for path, blob in found.items() if not (blob or self.tracks(path)) and (self.root / path).exists()
        }
        if head and (by_rules := {path: found[path] for path in revealed | hidden}):
            # An empty context keeps this out of the step of an agent that is writing.
            head = Context().run(super()._record, head, by_rules, "Followed new ignore rules")
            found = {path: blob for path, blob in found.items() if path not in by_rules}
        return super()._record(head, found, label)

    def _commit(
        self,
        head: Entry,
        delta: Delta,
        label: str,
        kind: Kind,
        stacks: tuple[str | None, str | None],
        contents: Mapping[str, bytes | None],
    ) -> Entry:
        absent = delta.keys() - self.listing(head).keys()
        self._executables.remember(path for path, blob in delta.items() if blob is None)
        entry = super()._commit(head, delta, label, kind, stacks, contents)
        self._executables.restore(absent)
        return entry

    def _is_writable(self, path: str) -> bool:
        """Undo must reach a file that a turn changed and then had git ignore."""
        return self.tracks(path) or path in self.listing(self.head())

    def _sync(self, head: Entry | None, label: str | None = None) -> Entry:
        """A note whose lock is free has ended, and claims what this last look finds."""
        ended = []
        for note in self._notes():
            if claim := try_lock(lock := note.with_suffix(".lock")):
                claim.release()
                ended += [note, note.with_suffix(".ignored"), lock]
        head = super()._sync(head, label)
        for path in ended:
            path.unlink(missing_ok=True)
        return head


@cache
def tracked_project(root: Path) -> ProjectFolder:
    return ProjectFolder(root)


class ProjectVisits:
    """A design's turns in projects. It tells the parts that follow a project when an agent starts work in one."""

    def __init__(self, design: BaseDesign) -> None:
        self.entered: Signal[Path] = Signal()
        self._design = design
        design.part(Chat).touched_in_project = self._touched

    def project_of(self, turn: Turn) -> Path | None:
        """None unless the turn's project is still there, and was chosen on this machine."""
        project = Path(turn.project) if turn.project else None
        return project if project and was_chosen(self._design, project) and project.is_dir() else None

    def latest(self) -> Path | None:
        return next(filter(None, map(self.project_of, self._design.part(Chat).stored.begun())), None)

    def _touched(self, turn: Turn) -> list[ChangedFile]:
        project = self.project_of(turn)
        if project is None:
            return turn.files
        folder = tracked_project(project)
        return sorted(
            [*folder.changed_in(turn), *folder.unrecorded.of_interrupted(turn.id)], key=lambda file: file.path
        )
