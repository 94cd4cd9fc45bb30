"""A page's links to its stylesheets."""

import html
from collections.abc import Container

from .html import Html
from .references import relative_address, resolve
from .text import Splice


def links_to(page: Html, file: str, sheet: str) -> list[tuple[int, int]]:
    """Where the page at the path `file` links the sheet."""
    links = page.select("link[rel~=stylesheet i][href]")
    return [page.outer(link) for link in links if resolve(link.attr("href") or "", file) == sheet]


def without_hashes(page: Html, file: str, sheets: Container[str]) -> list[Splice]:
    """Empty the integrity attributes of the page's links to these sheets."""
    links = (link for link in page.select("link[integrity][href]") if resolve(link.attr("href") or "", file) in sheets)
    places = (link.source_location for link in links)
    return [Splice(*page.range(place.attrs["integrity"]), 'integrity=""') for place in places if place]


def link_splice(page: Html, file: str, sheet: str, last: bool) -> Splice:
    """Link a sheet before the page's other styles, or after them."""
    tag = f'<link rel="stylesheet" href="{html.escape(relative_address(sheet, file))}">'
    sheets = page.select("link[rel~=stylesheet i], style:not(svg style)")
    beside = sheets[-1 if last else 0] if sheets else next(reversed(page.select("head > *")), None)
    if beside is None:
        opened = (page.start_tag(element) for element in reversed(page.select("html, head, body")))
        place = next((span[1] for span in opened if span), len(page.text))
        return Splice(place, place, tag)
    start, end = page.outer(beside)
    indent = page.text[page.lines.offset(page.lines.line(start), 0) : start]
    gap = "" if indent.strip() else f"\n{indent}"
    return Splice(start, start, tag + gap) if sheets and not last else Splice(end, end, gap + tag)
