"""A turn that changes a design through MCP, or builds it in a project."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Protocol

from ... import settings
from ...agent.chat.chat import Chat
from ...agent.chat.request import Request
from ...agent.chat.run import Run
from ...agent.chat.turn import NoteItem, Permission
from ...agent.reviews.reviews import Reviews
from ...cancellation import cancel_token
from ...core.design import BaseDesign
from ...disk import disk_errors
from ...editing.changes.changes import Changes, undo_label
from ...errors import ConflictError, InvalidInputError, StudioError
from ..project.project import ProjectVisits, tracked_project
from ..project.unrecorded import secret_values
from ..terminal.command_run import CommandRun
from ..terminal.terminal import Terminal
from .mcp_command import SERVER_NAME

_NAMED_FILES = 30
_UNRECORDED = "History keeps no secrets, links or very large files, so these changes cannot be reviewed or undone:"


class CodingAgent(Protocol):
    """Who takes a coding turn. Its constructor raises if it cannot."""

    name: str
    edits_directly: bool
    """It writes to a project unseen, so its edits cannot be told from the person's."""

    def where_to_start(self) -> str:
        """How it should read a frozen design."""

    def work(self, prompt: str) -> bool:
        """Return False if the turn was cancelled."""


class CodingTurn:
    """If the request names a project, the agent works there and the design is only read."""

    def __init__(self, design: BaseDesign, request: Request, agent: Callable[["CodingTurn"], CodingAgent]) -> None:
        self.request, self.settings, self.run = request, settings.load(), Run(design, request.new_turn())
        self._project = Path(request.project) if request.project else None
        # Not the design's folder: a clone could put the agent's own configuration there, and with it commands.
        self.folder = self._project or settings.home() / "coder" / design.id
        self._agent = agent(self)
        self.run.turn.model, self.run.turn.while_frozen = self._agent.name, bool(design.frozen)
        if self._project is None:
            design.folder.require_writable()

    def take_turn(self) -> bool:
        design, turn = self.run.design, self.run.turn
        turn.status, turn.after_step = "running", len(design.history)
        design.part(Chat).stored.save(turn)
        self.run.announce()
        if self._project:
            return self._build(self._project)
        with disk_errors("start the coding agent"):
            self.folder.mkdir(parents=True, exist_ok=True)
        if not self._agent.work(self._prompt()):
            return False
        self._verify()
        return not self.run.cancelled.is_set()

    def finish(self) -> None:
        if project := self._project:
            self.run.take_back = lambda keep: self._undo(project, keep)
            self.run.bring_back = lambda: self._redo(project)

    def run_command(
        self,
        command: str,
        folder: Path | None,
        timeout: float | None = None,
        starting: Callable[[], object] = lambda: None,
    ) -> CommandRun:
        """`starting` is called once the command is approved, just before it runs."""
        hidden = secret_values(tracked_project(self._project)) if self._project else {}
        terminal = self.run.design.part(Terminal)
        return terminal.run(command, self.folder / (folder or ""), timeout, self.tell, starting, hidden)

    def tell(self, item: NoteItem | Permission | None) -> None:
        """Add an item to the turn, if there is one, and show the turn as it is now."""
        if item:
            self.run.turn.items.append(item)
        self.run.announce()

    def _build(self, project: Path) -> bool:
        """Have the agent work in a project, and record what changes there as this turn."""
        turn, folder = self.run.turn, tracked_project(project)
        folder.sync()
        unrecorded = folder.unrecorded.begin(turn.id)
        self.run.design.part(ProjectVisits).entered.emit(project)
        try:
            with folder.observing(turn) if self._agent.edits_directly else nullcontext():
                return self._agent.work(self._prompt())
        finally:
            others = folder.unrecorded.end(turn.id, unrecorded)
            turn.files = sorted([*folder.changed_in(turn), *others], key=lambda file: file.path)
            if others:
                turn.note_once(f"{_UNRECORDED} {_listed([file.path for file in others])}.", warning=True)

    def _undo(self, project: Path, keep: Sequence[str] | None) -> None:
        changes, turn = Changes.on(tracked_project(project)), self.run.turn.id
        with changes.folder.writing():
            unsure = changes.unsure(turn)
            if unsure and keep is None:
                raise ConflictError(
                    f"These changed while the agent's programs ran, so the edits may be yours: {_listed(unsure)}. "
                    "Name those to leave as they are with undo(keep=[…]), or take them all back with undo(keep=[])."
                )
            if unknown := [path for path in keep or () if path not in unsure]:
                raise InvalidInputError(
                    f"{unknown[0]} holds no edit of this turn that may be yours. Those that do: {_listed(unsure)}."
                )
            changes.revert_turn(turn, tuple(keep or ()))

    def _redo(self, project: Path) -> None:
        changes, paths = Changes.on(tracked_project(project)), set(self.run.files)
        label = undo_label(self.run.turn.request)
        undone = next((item for item in changes.reverted() if item.label == label and paths >= set(item.files)), None)
        if undone is None:
            raise ConflictError("There is nothing to redo: that turn is not undone.")
        changes.redo(undone.number)

    def _verify(self) -> None:
        """Have the design agent compare the page before and after. A check that could not run is never a pass."""
        design, turn, element = self.run.design, self.run.turn, self.request.element
        if not design.part(Chat).touched(turn):
            return
        if not (self.settings.auto_verify and self.settings.model):
            reason = (
                "no model is connected to check it" if self.settings.auto_verify else "the auto_verify setting is off"
            )
            self.tell(NoteItem(f"The change was not verified, because {reason}."))
            return
        self.tell(note := NoteItem("The design agent is verifying the change…"))
        cancel_token.set(self.run.cancel_token)
        try:
            page = element.file if element else None
            before, attached = f"r{turn.after_step}", self.request.pictures
            review = design.part(Reviews).verify(turn.request, before, None, page, None, attached)
            note.text, note.warning = f"The design agent's verdict: {review}", review.verdict != "GOOD"
        except StudioError as error:
            note.text, note.warning = f"The change could not be verified. {error}", True
        finally:
            cancel_token.set(None)

    def _prompt(self) -> str:
        design, element = self.run.design, self.request.element
        if self._project is None:
            context = (
                f'The person is looking at the design "{design.slug}" in Design Studio. Read and change it only with '
                f"the {SERVER_NAME} MCP tools. End with a sentence or two on what you changed."
            )
        else:
            context = f'You are working in the project {self._project}. Leave the design "{design.slug}" unchanged.'
            if freeze := design.record.freeze:
                context += f" {self._agent.where_to_start()}"
                if freeze.note:
                    context += f"\nThe note that it was frozen with: {freeze.note}"
        shared = design.part(Terminal).take_shared()
        request, quoted = self.request, element.quote(design)[0] if element else None
        return "\n\n".join(
            filter(None, [context, request.view, shared, quoted, request.text, request.cells, request.about])
        )


def _listed(paths: list[str]) -> str:
    return ", ".join(paths[:_NAMED_FILES]) + " and more" * (len(paths) > _NAMED_FILES) or "none"
