"""Turns that the person's own coding agent takes: changes to a design, and building a frozen one."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ... import settings
from ...agent.chat.attachments import Image
from ...agent.chat.chat import touched
from ...agent.chat.run import Run
from ...agent.chat.turn import NoteItem, Permission
from ...core.operations.table import WIDGET, Operations, Scope, operation
from ...disk import disk_errors
from ...editing.element import Element
from ...editing.picker.quoting import quote_element
from ...environment import child_environment
from ...errors import NotFoundError, StudioError, missing_extra
from ...signals import Signal
from ...store.steps import Step
from ..project.project import tracked_project
from ..project.targets import confirm_target, confirmed_target, resolve_target
from ..terminal.command_run import CommandRun
from . import catalogue

if TYPE_CHECKING:
    from ...design import Design

SERVER_NAME = "design-studio"
_FOR_THE_SERVER = ("DESIGN_STUDIO_", "PYTHONPATH", "PYTHON_KEYRING_", "JUPYTER_DATA_DIR")


def mcp_command(project: Path) -> tuple[str, ...]:
    # -P keeps the agent's working folder, which may be a clone, off the import path.
    return (sys.executable, "-P", "-m", "design_studio_nb.cli", "mcp", "--workspace", str(project))


@dataclass(frozen=True)
class CoderStatus:
    connected: str | None
    installed: list[catalogue.CoderProgram]


class CoderRun(Run):
    """With a `project`, the agent works there and the design is only read."""

    def __init__(
        self,
        design: "Design",
        request: str,
        element: Element | None,
        project: Path | None,
        images: Sequence[Image] = (),
        about: str = "",
    ) -> None:
        self._project, self._about = project, about
        super().__init__(design, request, element, queue=True, images=images)

    def _admit(self) -> str:
        self._coder = catalogue.resolve(self._settings.coding_agent)
        if not (find_spec("acp") and find_spec("mcp")):
            raise missing_extra("Driving a coding agent", "agents")
        if self._project is None:
            with self.design.folder.writing():
                pass
        self.turn.by_coder, self.turn.in_project = True, self._project is not None
        return self._coder.name

    def _converse(self) -> str | None:
        design, turn = self.design, self.turn
        turn.status, turn.after_step = "running", len(design.history)
        design.chat.stored.save(turn)
        self._announce()
        # Not the design's folder: a clone could put the agent's own configuration there, and with it commands.
        folder = self._project or settings.home() / "coder" / design.id
        if self._project is None:
            with disk_errors("start the coding agent"):
                folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        if not (self._build(folder) if self._project else self._drive(folder)):
            return None
        if not self._project and self._settings.auto_verify and self._settings.model:
            self._verify()
        return ""

    def _take_back(self) -> None:
        if self._project is None or self.status in ("running", "queued"):
            return super()._take_back()
        from ...editing.changes.changes import Changes

        return Changes.on(tracked_project(self._project)).revert_turn(self.turn.id)

    def _build(self, project: Path) -> bool:
        """Drive the agent in a project, and record what changes there as this turn."""
        turn, folder = self.turn, tracked_project(project)
        start = folder.sync().number
        self.design.coder.entered.emit(project)
        folder.working = Step("agent", turn.id, turn.request[:200])
        try:
            return self._drive(project)
        finally:
            try:
                folder.sync()
            finally:
                folder.working = None
            turn.files = touched(folder, turn.id, start)

    def _drive(self, folder: Path) -> bool:
        """Have the agent take the turn. False if it was cancelled."""
        from .process import Launch, Prompt, converse

        environment = tuple(item for item in sorted(child_environment().items()) if item[0].startswith(_FOR_THE_SERVER))
        launch = Launch(self._coder, folder, (SERVER_NAME, mcp_command(self.design.workspace.path)), environment)
        silence = self._settings.turn_timeout
        prompt = Prompt(
            self.turn, self._prompt(), self._announce, self._cancelled, silence, self._command, self._images
        )
        return converse(launch, prompt)

    def _command(self, command: str, folder: Path | None, timeout: float | None = None) -> CommandRun:
        return self.design.terminal.run(command, self._folder / (folder or ""), timeout, self._tell)

    def _tell(self, item: NoteItem | Permission | None) -> None:
        if item:
            self.turn.items.append(item)
        self._announce()

    def _verify(self) -> None:
        """Have the design agent compare the page before and after. A check that could not run is never a pass."""
        design, turn = self.design, self.turn
        if not design.chat.touched(turn):
            return
        turn.items.append(note := NoteItem("The design agent is verifying the change…"))
        self._announce()
        try:
            page = self._element.file if self._element else None
            review = design.reviews.verify(turn.request, f"r{turn.after_step}", None, page, None)
            note.text, note.warning = f"The design agent's verdict: {review}", review.verdict != "GOOD"
        except StudioError as error:
            note.text, note.warning = f"The change could not be verified. {error}", True

    def _prompt(self) -> str:
        design = self.design
        if self._project is None:
            context = (
                f'The person is looking at the design "{design.slug}" in Design Studio. Read and change it only with '
                f"the {SERVER_NAME} MCP tools. End with a sentence or two on what you changed."
            )
        else:
            context = f'You are working in the project {self._project}. Leave the design "{design.slug}" unchanged.'
            if design.frozen:
                context += f" {self._where_to_start()}"
        shared = design.terminal.take_shared()
        quoted = [quote_element(self._element)[0]] if self._element else []
        return "\n\n".join(filter(None, [context, shared, *quoted, self.turn.request, self._about]))

    def _where_to_start(self) -> str:
        return (
            f"It is frozen, and its handoff bundle is {self.design.handoff.bundled().bundle}: start with bundle.json "
            "and the brief. Use this project's own framework and conventions, and make no commit unless you are "
            "asked to."
        )


class Coder(Operations):
    """
    >>> design.coder.connect("claude")
    >>> design.coder.ask("Tighten the header", design.element("header")).wait()
    >>> design.coder.implement("../app")
    """

    def __init__(self, design: "Design") -> None:
        self._design = design
        self.entered: Signal[Path] = Signal()
        """An agent is about to work in this project."""

    @classmethod
    def of(cls, scope: Scope) -> "Coder":
        return scope.design.coder

    @staticmethod
    def status() -> CoderStatus:
        try:
            connected = catalogue.resolve(settings.load().coding_agent).name
        except StudioError:
            connected = None
        return CoderStatus(connected, catalogue.installed())

    @staticmethod
    def connect(agent: str | None) -> None:
        """Choose the coding agent for all workspaces: a known name, any ACP command, or None for no agent."""
        if agent is not None:
            catalogue.resolve(agent)
        settings.update(coding_agent=agent)

    def ask(
        self,
        request: str,
        element: Element | None = None,
        project: Path | None = None,
        images: Sequence[Image] = (),
        about: str = "",
    ) -> Run:
        """Start a turn of the coding agent. Once the design is frozen, it works in the confirmed target.

        With no coding agent connected, our own agent takes the turns in a project.
        `about` goes to the agent after the request, and is left out of the chat.
        """
        design = self._design
        project = project or (confirmed_target(design) if design.frozen else None)
        if project and not project.is_dir():
            raise NotFoundError(f"The project {project} is gone. Put it back, or choose another with Implement.")
        if project and not settings.load().coding_agent:
            from .builder import BuilderRun

            return BuilderRun(design, request, element, project, images, about)
        return CoderRun(design, request, element, project, images, about)

    @operation("implement", "host", via=WIDGET, slow=True)
    def implement(self, target: str | Path | None = None) -> Run:
        """Have the coding agent, or without one our own, build the frozen design in a project."""
        design = self._design
        design.handoff.bundled()
        confirm_target(design, project := resolve_target(design, target))
        design.handoff.changed.emit(None)
        return self.ask(f"Implement the frozen design “{design.title}” in this project.", project=project)
