"""Checks what a person asks, and makes a request of it."""

from collections.abc import Sequence

from ...core.design import BaseDesign
from ...core.requests import check_request
from ...editing.element import Element
from ...errors import InvalidInputError
from ..deck.deck import Deck
from .attachments import Image, pictures
from .picked import Picked
from .request import Request


def new_request(
    design: BaseDesign,
    text: str,
    element: Element | None = None,
    images: Sequence[Image] = (),
    view: str | None = None,
) -> Request:
    if element and element.design is not design:
        raise InvalidInputError(f"That element belongs to {element.design.slug}, not to {design.slug}.")
    design.bind_saved_outputs()
    text = design.workspace.part(Deck).rewrite(check_request(text))
    return Request(text, Picked.of(element) if element else None, pictures(design, text, images), view)
