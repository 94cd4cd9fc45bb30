"""The stored form of a design's comments."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...core.design import BaseDesign
from ...disk import disk_errors, replace_file
from ...errors import StorageError
from ...signals import Signal

CommentState = Literal["open", "working", "handled", "answered", "sent"]
"""What the agent made of a comment. "answered" changed no file, and "sent" is all that version 0.1.0 recorded."""


class Pin(BaseModel):
    """It is on element `source` of the file's version `hash`, and has been followed up to step `step`."""

    id: str
    number: int
    text: str
    file: str
    hash: str
    source: int
    step: int
    name: str
    below: list[int] = []
    resolved: bool = False
    sent: bool = False
    turn: str | None = None
    """The last turn that it was sent in."""


_PINS = TypeAdapter(list[Pin])


class Pins:
    def __init__(self, design: BaseDesign) -> None:
        self.file = design.private_path("comments")
        self.changed: Signal[None] = Signal()
        self.state_of: Callable[[str], CommentState] = lambda _: "sent"
        """The state of the comments that were sent in a turn. The chat sets it."""

    def state(self, pin: Pin) -> CommentState:
        return self.state_of(pin.turn) if pin.turn else "sent" if pin.sent else "open"

    def load(self) -> list[Pin]:
        try:
            with disk_errors("read the comments"):
                return _PINS.validate_json(self.file.read_bytes()) if self.file.exists() else []
        except ValidationError as error:
            raise StorageError(f"{self.file} is damaged. Repair it, or delete it to start again.") from error

    def save(self, pins: list[Pin]) -> None:
        replace_file(self.file, _PINS.dump_json(pins))
        self.changed.emit(None)
