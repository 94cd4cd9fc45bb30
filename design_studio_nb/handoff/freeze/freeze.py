"""Freezing a design, its drift, and thawing it."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...agent.chat.chat import Chat
from ...core.design import BaseDesign
from ...core.history import MAX_NOTE_CHARACTERS
from ...core.operations.declaration import NOT_THE_AGENT, WIDGET, operation
from ...data.data import Data
from ...data.stored import as_json
from ...disk import given_path
from ...errors import AccessError, ConflictError, InvalidInputError, NotFoundError, StudioError
from ...signals import Signal
from ...store.journal import SELF
from ...store.record import Freeze
from ..project.targets import confirm_target, resolve_target
from .bundle import bundle_folder, lacking, write_bundle

_CANCEL_SECONDS = 30


@dataclass(frozen=True)
class Frozen:
    """`drift` is whether the files now differ from those frozen. `lacks` says what the bundle is missing, and why."""

    stamp: str
    time: float
    note: str | None
    target: str | None
    drift: bool
    bundle: Path | None
    lacks: list[str]


class Handoff:
    """
    >>> design.freeze(target="../app", note="Approved").bundle
    >>> design.handoff.state.drift
    """

    def __init__(self, design: BaseDesign, trusted: bool = True) -> None:
        self._design = design
        self._trusted = trusted
        self.changed: Signal[None] = Signal()

    @property
    def state(self) -> Frozen | None:
        """None unless the design is frozen."""
        design = self._design
        if (freeze := design.record.freeze) is None:
            return None
        lacks = lacking(design, freeze)
        bundle = None if lacks is None else bundle_folder(design)
        drift = design.folder.differs_from(freeze.stamp)
        return Frozen(freeze.stamp, freeze.time, freeze.note, freeze.target, drift, bundle, lacks or [])

    @operation("freeze", "edit", via=NOT_THE_AGENT, slow=True)
    def freeze(self, target: str | Path | None = None, note: str | None = None) -> Frozen:
        """Lock an approved design against all changes, and write the bundle that it is to be built from.

        `target` is the project to build it in. Only the person can thaw a design.
        """
        design, project = self._design, self._design.workspace.path
        if len(note or "") > MAX_NOTE_CHARACTERS:
            raise InvalidInputError(f"A note may have at most {MAX_NOTE_CHARACTERS} characters.")
        if target and not self._trusted and not given_path(target, project).is_relative_to(project):
            raise AccessError("The target must be inside the workspace. The person can choose another in the Studio.")
        place = resolve_target(design, target)
        if not design.frozen:
            self._stop_turns()
        with design.lock:
            if not design.frozen:
                stamp = design.history.save(f"Frozen: {note}"[:MAX_NOTE_CHARACTERS] if note else "Frozen").stamp
                named = os.path.relpath(place, project) if place.is_relative_to(project) else place.name
                contract = as_json(design.part(Data).schema)
                design.update_record(
                    freeze=Freeze(stamp=stamp, time=time.time(), note=note, target=named, data=contract)
                )
            elif note and self._trusted and (freeze := design.record.freeze):
                design.update_record(freeze=freeze.model_copy(update={"note": note}))
            if self._trusted:
                confirm_target(design, place)
        design.part(Handoff).changed.emit(None)
        return self.bundled(retry=True)

    @operation("handoff_bundle", "edit", slow=True)
    def bundled(self, retry: bool = False) -> Frozen:
        """Describe the freeze, and write its bundle if this machine has none yet.

        With `retry`, a bundle that lacks a part is written again, since a missing browser may be there now.
        """
        if (state := self._required()).bundle is None or (retry and state.lacks):
            self._write_bundle(state)
        return self._required()

    @operation("thaw", "edit", via=WIDGET)
    def thaw(self) -> None:
        """Allow changes again."""
        with self._design.lock:
            if self._design.frozen:
                self._design.update_record(freeze=None)
                self._design.history.save("Thawed")
        self._design.part(Handoff).changed.emit(None)

    @operation("restore_frozen", "edit", slow=True)
    def restore(self) -> None:
        """Put a frozen design that was edited outside back as it was frozen. History keeps those edits."""
        with self._design.lock:
            if (state := self._required()).drift:
                self.frozen_revision(state.stamp)
                self._design.folder.force_check_out(state.stamp, "Restored the frozen design", "restore", (SELF, None))

    def _write_bundle(self, state: Frozen) -> None:
        write_bundle(self._design, self.frozen_revision(state.stamp))
        self._design.part(Handoff).changed.emit(None)

    def _required(self) -> Frozen:
        if (state := self.state) is None:
            raise ConflictError(f"{self._design.slug} is not frozen. Freeze it first.")
        return state

    def frozen_revision(self, stamp: str) -> str:
        for snapshot in self._design.history:
            if snapshot.stamp == stamp:
                return snapshot.id
        raise NotFoundError(
            "The design was edited after it was frozen, and this machine's history never held the frozen files. "
            "Get them back from version control, or thaw the design."
        )

    def _stop_turns(self) -> None:
        """A turn in another process ends at its next write, which is refused."""
        runs = list(self._design.part(Chat).runs)
        for run in runs:
            run.cancel()
        for run in runs:
            with suppress(StudioError, TimeoutError):
                run.wait(_CANCEL_SECONDS)
