"""What a person asks of an agent. It is stored whole in its design's chat, so it can be sent later or again."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import ConfigDict, with_config

from ..models.vision import Picture
from .picked import Picked
from .turn import Turn


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Request:
    text: str
    element: Picked | None = None
    pictures: list[Picture] = field(default_factory=list)
    view: str | None = None
    """What the person saw when asking, such as the page and its width. The agent reads it before the text."""
    agent: Literal["designer", "coder"] | None = None
    """None while it is held for whichever is connected first."""
    project: str | None = None
    """The folder that a coding agent works in, if not the design."""
    about: str = ""
    """It follows the text to a coding agent, and is left out of the chat."""
    parked: str | None = None
    """The requests of EDIT_REQUEST.md that it applies."""
    comments: list[str] = field(default_factory=list)
    """The ids of the comments that it sends."""
    is_direction: bool = False
    """Another turn made it, for one of several directions. It stays in its fork."""
    permits: list[str] = field(default_factory=list)
    """Those of the turn that made it, whose words may repeat shared data."""

    cells: str = ""
    """The notebook cells that the person added, as the agent reads them."""
    cells_label: str | None = None

    def new_turn(self) -> Turn:
        return Turn(
            self.text,
            self.element.label if self.element else None,
            images=[picture.name for picture in self.pictures],
            by_coder=self.agent == "coder",
            in_project=self.project is not None,
            project=self.project,
            cells=self.cells_label,
            permits=list(self.permits),
        )
