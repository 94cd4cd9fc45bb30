"""Supplies what a model's write asks for by name: icons, photo slots and fonts."""

from ..core.assets.photo_slots import SLOT, slot_picture
from ..core.design import BaseDesign
from ..core.fonts.fonts import Fonts
from ..core.icons.icons import ICON, icon_svg, needs_drawing
from ..core.operations.declaration import WARNING
from ..errors import InvalidInputError, NotFoundError
from ..source.html import Html, attributes, parse_html
from ..source.references import relative_address
from ..source.text import Splice, splice
from ..store.adopt import PAGE_SUFFIXES


def supply_named(design: BaseDesign, path: str, before: bytes | None) -> tuple[dict[str, bytes | None], list[str]]:
    """The further writes that a file needs now that it was written, and what to tell the model."""
    changed: dict[str, bytes] = {}
    notes: list[str] = []
    if path.lower().endswith(PAGE_SUFFIXES):
        page = parse_html(design.read_bytes(path))
        if splices := [*_icons(page, notes), *_slots(page, path, changed)]:
            changed[path] = page.file.encode(splice(page.text, splices))
            notes.insert(0, "Its icons and photo slots were filled in, so read those tags again before you quote them.")
    elif not path.lower().endswith(".css"):
        return {}, []
    fonts = design.part(Fonts).changes(changed)
    try:
        fonts.follow({path: before})
    except InvalidInputError as error:  # The write itself has happened, and must not be reported as refused.
        notes.append(f"{WARNING} {error}")
    return fonts.changed, notes


def _icons(page: Html, notes: list[str]) -> list[Splice]:
    splices = []
    for icon in page.select(f"svg[{ICON}]"):
        name = icon.attr(ICON) or ""
        if needs_drawing(name, page.text[slice(*page.inner(icon))]):
            try:
                splices.append(Splice(*page.outer(icon), page.file.with_references(icon_svg(name, attributes(icon)))))
            except NotFoundError as error:
                notes += [] if (note := f"{WARNING} {error}") in notes else [note]
    return splices


def _slots(page: Html, file: str, pictures: dict[str, bytes]) -> list[Splice]:
    splices = []
    for slot in page.select(f"img[{SLOT}]:not([src])"):
        path, pictures[path] = slot_picture(slot.attr(SLOT) or slot.attr("alt") or "")
        after_name = page.outer(slot)[0] + len("<img")
        splices.append(Splice(after_name, after_name, f' src="{relative_address(path, file)}"'))
    return splices
