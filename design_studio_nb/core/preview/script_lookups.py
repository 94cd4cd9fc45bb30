"""Whether a page's scripts may look for an element when they start, so that a new one needs the page to load again."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from turbohtml import Element

from ...source.html import Html, attributes
from ...source.text import Text
from .site import Site

_WALKS = re.compile(
    r"\.(children|childNodes|(first|last)(Element)?Child|(next|previous)(Element)?Sibling)\b|TreeWalker|NodeIterator"
    r"""|\*["'`]|-child\b|:not\("""
)
_QUOTED = re.compile(r"""["'`].*["'`]""")
"""From the first quote of a line to its last, which covers every selector that is written there."""
_WORD = re.compile("[a-z]+")
_COLLECTIONS = {"tr": "rows", "td|th": "cells", "option": "options", "a": "links", "img": "images", "form": "forms"}
_COLLECTIONS["input|select|textarea|button"] = "elements"
_OUTSIDE = "script[src^='http:' i], script[src^='https:' i], script[src^='//']"


def may_look_for(added: Iterable[Element], page: Html, site: Site) -> bool:
    """True if a script walks the tree, or quotes a word of an element's tag, id, classes or attribute names."""
    elements = [inner for element in added for inner in (element, *element.select("*"))]
    if not elements or not page.select("script"):
        return False
    if page.select(_OUTSIDE):
        return True
    names = {word for element in elements for word in _WORD.findall(" ".join(_names(element)).lower())}
    tags = {element.tag for element in elements}
    collections = [f".{name}" for held, name in _COLLECTIONS.items() if tags.intersection(held.split("|"))]
    files = (site.read(path) or b"" for path in site.paths() if path.lower().endswith((".js", ".mjs")))
    return any(
        _WALKS.search(code)
        or any(name in code for name in collections)
        or names.intersection(_WORD.findall(" ".join(_QUOTED.findall(code)).lower()))
        for code in chain((script.text for script in page.select("script")), (Text.decode(it).value for it in files))
    )


def _names(element: Element) -> Iterator[str]:
    yield element.tag
    for name, value in attributes(element).items():
        # Words such as "value" are in most scripts, and a selector of the page API's attributes has "nb" too.
        yield value if name in ("id", "class") else "nb" if name.startswith("data-nb-") else name.removeprefix("data-")
