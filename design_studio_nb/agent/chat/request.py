"""What a person asks of an agent, checked and ready to send."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.design import BaseDesign
from ...core.requests import check_request
from ...editing.element import Element
from ...editing.picker.quoting import element_label
from ...errors import InvalidInputError
from ..deck.deck import Deck
from ..models.vision import Picture
from .attachments import Image, pictures
from .run import Run
from .turn import Turn


@dataclass(frozen=True)
class Request:
    design: BaseDesign
    text: str
    element: Element | None
    pictures: list[Picture]

    @classmethod
    def of(cls, design: BaseDesign, text: str, element: Element | None, images: Sequence[Image] = ()) -> "Request":
        if element and element.design is not design:
            raise InvalidInputError(f"That element belongs to {element.design.slug}, not to {design.slug}.")
        text = design.workspace.part(Deck).rewrite(check_request(text))
        return cls(design, text, element, pictures(design, text, images))

    def new_run(self) -> Run:
        label = element_label(self.element) if self.element else None
        return Run(self.design, Turn(self.text, label, images=[picture.name for picture in self.pictures]))
