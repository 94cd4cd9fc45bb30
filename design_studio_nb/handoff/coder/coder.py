"""Turns that the person's own coding agent takes: changes to a design, and building a frozen one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ... import settings
from ...agent.chat.attachments import Image
from ...agent.chat.new_request import new_request
from ...agent.chat.request import Request
from ...agent.chat.run import Run
from ...agent.chat.worker import start_turn
from ...core.design import BaseDesign
from ...core.designs.alternatives import subject_title
from ...core.operations.declaration import WIDGET, operation
from ...editing.element import Element
from ...errors import AccessError, NotFoundError, StudioError
from ..freeze.freeze import Handoff
from ..project.targets import confirm_target, confirmed_target, note_chosen, resolve_target, was_chosen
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
        prepared = new_request(self._design, request, element, images)
        if project:
            note_chosen(self._design, project := project.resolve())
        return self.send(replace(prepared, about=about, project=str(project) if project else None))

    def send(self, request: Request) -> Run:
        """Start a turn for a request that is ready, such as one from the stored chat."""
        design = self._design
        if request.project is None and design.frozen and (target := confirmed_target(design)):
            note_chosen(design, target)
            request = replace(request, project=str(target))
        if project := request.project and Path(request.project):
            if not was_chosen(design, project):
                raise AccessError(
                    f"The project {project} was not chosen for this design on this machine. Make the request again."
                )
            if not project.is_dir():
                raise NotFoundError(f"The project {project} is gone. Put it back, or choose another with Implement.")
        agent = Builder if project and not settings.load().coding_agent else AcpAgent
        return start_turn(CodingTurn(design, replace(request, agent="coder"), agent), queue=True)

    @operation("implement", "host", via=WIDGET, slow=True)
    def implement(self, target: str | Path | None = None) -> Run:
        """Have the coding agent, or without one our own, build the frozen design in a project."""
        design = self._design
        design.part(Handoff).bundled()
        confirm_target(design, project := resolve_target(design, target))
        design.part(Handoff).changed.emit(None)
        return self.ask(f"Implement the frozen design “{subject_title(design)}” in this project.", project=project)
