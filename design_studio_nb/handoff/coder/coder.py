"""Turns that the person's own coding agent takes: changes to a design, and building a frozen one."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ... import settings
from ...agent.chat.attachments import Image
from ...agent.chat.request import Request
from ...agent.chat.run import Run
from ...agent.chat.worker import start_turn
from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...editing.element import Element
from ...errors import NotFoundError, StudioError
from ..freeze.freeze import Handoff
from ..project.targets import confirm_target, confirmed_target, resolve_target
from . import catalogue
from .acp_agent import AcpAgent
from .builder import Builder
from .coding_turn import CodingTurn


@dataclass(frozen=True)
class CoderStatus:
    connected: str | None
    installed: list[catalogue.CoderProgram]


class Coder:
    """
    >>> design.coder.connect("claude")
    >>> design.coder.ask("Tighten the header", design.element("header")).wait()
    >>> design.coder.implement("../app")
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design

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
        prepared = Request.of(design, request, element, images)
        if project and not settings.load().coding_agent:
            return start_turn(CodingTurn(prepared, project, about, Builder), queue=True)
        return start_turn(CodingTurn(prepared, project, about, AcpAgent), queue=True)

    @operation("implement", "host", via=WIDGET, slow=True)
    def implement(self, target: str | Path | None = None) -> Run:
        """Have the coding agent, or without one our own, build the frozen design in a project."""
        design = self._design
        design.part(Handoff).bundled()
        confirm_target(design, project := resolve_target(design, target))
        design.part(Handoff).changed.emit(None)
        return self.ask(f"Implement the frozen design “{design.title}” in this project.", project=project)
