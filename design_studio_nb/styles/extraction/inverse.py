"""Finds a site's inverse surfaces, such as a dark sidebar on a light page, so that a style need not turn them over.

A surface counts only if all the text on it can stay as it is too. Otherwise both follow the style, and stay readable.
"""

import re
from collections.abc import Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

from turbohtml import Element

from ...errors import InvalidInputError
from ...source.html import Html
from ..colours import READABLE, contrast, lch, to_hex
from .followers import GREY, STRONG, VIVID

_NO_SURFACES = ("html", "body", "a", "button", "input", "select", "textarea", "span", "kbd")
_STATE = re.compile(r"(?<=[\w)\]-])(?:::[\w-]+|:(?:hover|focus[\w-]*|active|visited|before|after)\b)")
_LAST_STEP = re.compile(r"[\s>+~]+[^\s>+~]+$")
_FAINT = 3
_LIKE_THE_GROUND = 1.2


class Paint(NamedTuple):
    """A colour that a selector is given, as a "fill", an "ink" or otherwise. A `shared` one cannot be told to stay."""

    selector: str
    role: str
    colour: str
    shared: bool = False


def staying(paints: Collection[Paint], pages: Sequence[Html], ground: str) -> set[Paint]:
    """The paints that make up inverse surfaces, and the greys that are drawn on nothing else."""
    matched = cache(partial(_matched, pages))

    @cache
    def reach(selector: str) -> frozenset[Element]:
        """What it paints in any state. If that is nothing until a script adds a class, the place where it would."""
        if found := matched(plain := _STATE.sub("", selector)):
            return found
        return frozenset().union(*(reach(part) for part in _shortened(plain)))

    fills = [paint for paint in paints if paint.role == "fill" and len(to_hex(paint.colour)) == len("#rrggbb")]
    vivid = {element for paint in fills if lch(paint.colour)[1] >= VIVID for element in matched(paint.selector)}
    strong = {p for p in fills if lch(p.colour)[1] < GREY and contrast(p.colour, ground) >= READABLE and not p.shared}
    faint = {p for p in paints if lch(p.colour)[1] < GREY and contrast(p.colour, ground) < _FAINT}.difference(fills)
    surfaces = {paint for paint in strong if all(item.tag not in _NO_SURFACES for item in matched(paint.selector))}

    while boxes := {element for paint in surfaces for element in matched(paint.selector)} - vivid:
        under = cache(partial(_box_under, boxes, vivid))
        lying = {paint: set(map(under, reach(paint.selector))) for paint in strong | faint}
        torn = [on for paint, on in lying.items() if paint.role == "ink" and (paint.shared or None in on)]
        lost = set[Element | None]().union(*torn)
        kept = {paint for paint in surfaces if lost.isdisjoint(matched(paint.selector))}
        if kept == surfaces:
            return {paint for paint, on in lying.items() if on and None not in on}
        surfaces = kept
    return set()


def under_faint_text(paints: Collection[Paint], pages: Sequence[Html], ground: str) -> set[Paint]:
    """The bright fills that carry only text like the ground's colour, such as amber under white.

    As tints they would stay close to the ground, and so to their text.
    """
    bright = (
        p for p in paints if p.role == "fill" and lch(p.colour)[1] >= VIVID and contrast(p.colour, ground) < STRONG
    )
    filled = {paint: found for paint in bright if (found := _matched(pages, paint.selector))}
    inks = (p for p in paints if filled and p.role == "ink" and contrast(p.colour, ground) < _LIKE_THE_GROUND)
    faint = {element for paint in inks for element in _matched(pages, paint.selector)}
    return {paint for paint, elements in filled.items() if elements <= faint}


def _matched(pages: Sequence[Html], selector: str) -> frozenset[Element]:
    try:
        return frozenset(element for page in pages for element in page.select(selector))
    except InvalidInputError:  # A vendor's selector matches nothing.
        return frozenset()


def _shortened(selector: str) -> list[str]:
    """Each selector of a list, without its last step."""
    parts = [part.strip() for part in selector.split(",")]
    return [shorter for part in parts if (shorter := _LAST_STEP.sub("", part)) != part]


def _box_under(boxes: set[Element], vivid: set[Element], element: Element) -> Element | None:
    line = (item for item in (element, *element.ancestors) if isinstance(item, Element))
    nearest = next((item for item in line if item in boxes or item in vivid), None)
    return nearest if nearest in boxes else None
