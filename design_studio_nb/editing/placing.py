"""Puts an icon or an image at an element: in place of the one that it is, or else as a new one."""

import html
from typing import TYPE_CHECKING

from ..core.assets.assets import Asset, Assets
from ..core.assets.images import IMAGE_SUFFIXES
from ..core.assets.photo_slots import SLOT, SLOTS
from ..core.icons.icons import ICON, icon_svg
from ..errors import InvalidInputError
from ..source import markup
from ..source.html import VOID, attributes
from ..source.references import relative_address, resolve, rewrite_css

if TYPE_CHECKING:
    from .element import Element

_HOLDERS = ("body", "main", "section", "article", "aside", "header", "footer", "div", "figure", "li", "td", "th")
_OF_THE_OLD_DRAWING = ("viewbox", "fill", "stroke", "stroke-width", "data-icon", "data-prefix")


def icon_edit(element: "Element", name: str) -> markup.Edit:
    node = element.locate()[1]
    if node.tag == "svg":
        own = attributes(node)
        if ICON not in own:
            own = {key: value for key, value in own.items() if key.lower() not in _OF_THE_OLD_DRAWING}
            if element.cascade().winner("fill"):  # Lucide's shapes are outlines.
                own["style"] = "; ".join(filter(None, [own.get("style", "").rstrip("; "), "fill: none"]))
        return lambda page, node: markup.replace(page, node, icon_svg(name, own))
    if node.closest("svg"):
        raise InvalidInputError(f"This <{node.tag}> is part of a drawing. Select the whole drawing.")
    inline = {"width": "1.125em", "height": "1.125em", "style": "display: inline-block; vertical-align: -0.2em"}
    if node.tag == "i" and markup.is_emptied(node):  # This is how an icon font is used.
        return lambda page, node: markup.replace(page, node, icon_svg(name, inline))
    if node.text.strip():
        inline["style"] += "; margin-inline-end: 0.4em"
    where: markup.Position = "afterend" if node.tag in VOID else "afterbegin"
    return lambda page, node: markup.insert(page, node, icon_svg(name, inline), where)


def image_asset(element: "Element", path: str) -> Asset:
    asset = element.design.part(Assets)[path]
    if not path.lower().endswith(IMAGE_SUFFIXES):
        raise InvalidInputError(f"{path} is not an image that browsers show. Use a PNG, JPEG, WebP, GIF, AVIF or SVG.")
    return asset


def new_background(element: "Element", asset: Asset) -> dict[str, str]:
    """The style that swaps the picture in its background, and keeps any gradient. Empty if it has none."""
    if element.tag == "img" or not (found := element.cascade().winner("background-image")):
        return {}
    was, address = found.declaration, relative_address(asset.path, element.file)
    return {was.name: rewrite_css(was.value, lambda _: address)} if "url(" in was.value.lower() else {}


def image_edit(element: "Element", asset: Asset) -> markup.Edit:
    node, address = element.locate()[1], relative_address(asset.path, element.file)
    if node.tag != "img":
        width = f' width="{asset.width}"' if asset.width else ""
        tag = f'<img src="{address}" alt="{html.escape(asset.alt or "")}"{width} style="max-width: 100%">'
        where: markup.Position = "beforeend" if node.tag in _HOLDERS else "afterend"
        return lambda page, node: markup.insert(page, node, tag, where)
    changes: dict[str, str | None] = {"src": address, "srcset": None, "sizes": None, SLOT: None}
    changes |= _same_box(element) | ({"alt": asset.alt} if asset.alt else {})
    return lambda page, node: markup.set_image(page, node, changes)


def slot_path(element: "Element") -> str | None:
    """The picture that it shows, if it is a photo slot."""
    path = resolve(element.attributes.get("src", ""), element.file)
    return path if path and path.startswith(SLOTS) else None


def _same_box(image: "Element") -> dict[str, str]:
    """The attributes that crop another picture to the box that this one has."""
    own, cascade = image.attributes, image.cascade()
    shown = resolve(own.get("src", ""), image.file)
    old = next((asset for asset in image.design.part(Assets) if asset.path == shown), Asset(path=""))
    stated = (own.get("width", ""), own.get("height", ""))
    width, height = stated if all(map(str.isdecimal, stated)) else (old.width, old.height)
    wanted = {"object-fit": "cover"} | ({"aspect-ratio": f"{width} / {height}"} if width else {"max-width": "100%"})
    added = [f"{name}: {value}" for name, value in wanted.items() if not cascade.winner(name)]
    changes = {"style": "; ".join(filter(None, [own.get("style", "").rstrip("; "), *added]))} if added else {}
    sizes = [found.declaration.value for side in ("width", "height") if (found := cascade.winner(side))]
    is_sized = any(stated) or any(size != "auto" for size in sizes)
    return changes | ({"width": str(width)} if width and not is_sized else {})
