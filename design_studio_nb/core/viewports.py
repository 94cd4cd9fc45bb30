"""The sizes at which a page is shown."""

from typing import Literal

from ..errors import InvalidInputError

Viewport = Literal["desktop", "tablet", "phone", "slide"] | tuple[int, int]

SIZES = {"desktop": (1440, 900), "tablet": (834, 1112), "phone": (390, 844), "slide": (1280, 720)}
SMALLEST, LARGEST = 200, 7680


def viewport_size(viewport: Viewport) -> tuple[int, int]:
    if isinstance(viewport, str) and viewport in SIZES:
        return SIZES[viewport]
    match viewport:
        case (int(width), int(height)) if min(width, height) >= SMALLEST and max(width, height) <= LARGEST:
            return width, height
    raise InvalidInputError(
        f"{viewport!r} is not a viewport. Use {', '.join(SIZES)}, or (width, height) from {SMALLEST} to {LARGEST} px."
    )
