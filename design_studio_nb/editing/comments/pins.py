"""The stored form of a design's comments."""

from pydantic import BaseModel, TypeAdapter, ValidationError

from ...core.design import BaseDesign
from ...disk import disk_errors, replace_file
from ...errors import StorageError
from ...signals import Signal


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


_PINS = TypeAdapter(list[Pin])


class Pins:
    def __init__(self, design: BaseDesign) -> None:
        self.file = design.private_path("comments")
        self.changed: Signal[None] = Signal()

    def load(self) -> list[Pin]:
        try:
            with disk_errors("read the comments"):
                return _PINS.validate_json(self.file.read_bytes()) if self.file.exists() else []
        except ValidationError as error:
            raise StorageError(f"{self.file} is damaged. Repair it, or delete it to start again.") from error

    def save(self, pins: list[Pin]) -> None:
        replace_file(self.file, _PINS.dump_json(pins))
        self.changed.emit(None)
