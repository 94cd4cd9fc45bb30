"""The smallest changes that turn a shown page into its edited version, so that the frame need not reload."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

from turbohtml import Element, Node, Text

from ...source.html import Html, attributes, parse_html
from ...source.references import html_splices, rewrite_attribute, rewrite_css
from ...source.text import splice
from ...store.repository import content_hash
from .script_lookups import may_look_for
from .serve import from_design_root
from .site import Site

# These act when the page loads, or do not parse the same as a fragment.
_LOAD_TIME = "script, link, base, meta, template, noscript, frameset"


@dataclass(frozen=True)
class SetText:
    """`source` is an element's number, which finds it even where scripts have moved it. The text is its child node."""

    source: int
    tag: str
    position: int
    before: str
    after: str
    kind: Literal["text"] = "text"


@dataclass(frozen=True)
class SetAttribute:
    source: int
    tag: str
    name: str
    before: str | None
    after: str | None
    kind: Literal["attribute"] = "attribute"


@dataclass(frozen=True)
class ReplaceChildren:
    """Of an element's `size` child nodes, replace `count` from `start`. They hold `gone` elements from `first`.

    `sought` says that the page's scripts may look for one of the new elements.
    """

    source: int
    tag: str
    size: int
    start: int
    count: int
    first: int
    gone: int
    html: str
    sought: bool
    kind: Literal["children"] = "children"


Edit = SetText | SetAttribute | ReplaceChildren


@dataclass(frozen=True)
class Patch:
    """It applies to the file with the hash `base`, and leaves a page of `count` elements."""

    base: str
    hash: str
    count: int
    edits: list[Edit]


class _NeedsReloadError(Exception):
    pass


def patch(before: bytes, after: bytes, file: str, site: Site) -> Patch | None:
    """None where only a reload gives what the new file means."""
    old, new = parse_html(before), parse_html(after)
    if _doctype(old) != _doctype(new):
        return None
    sought = partial(may_look_for, page=new, site=site)
    try:
        edits = list(_edits(old, old.elements[0], new.elements[0], len(old.elements), file, sought))
    except (_NeedsReloadError, RecursionError):
        return None
    return Patch(content_hash(before), content_hash(after), len(new.elements), edits)


def _doctype(page: Html) -> list[str]:
    return [node.html for node in page.document.children if not isinstance(node, Element)]


def _edits(
    page: Html, old: Element, new: Element, following: int, file: str, sought: Callable[[list[Element]], bool]
) -> Iterator[Edit]:
    """`following` is the number of the first element after all that `old` holds."""
    if new.matches(_LOAD_TIME):
        raise _NeedsReloadError
    was, now = _served_attributes(old, file), _served_attributes(new, file)
    for name in was | now:
        if was.get(name) != now.get(name):
            if ":" in name:
                raise _NeedsReloadError
            yield SetAttribute(page.number(old), old.tag, name, was.get(name), now.get(name))
    old_nodes, new_nodes = list(old.children), list(new.children)
    start = _shared(old_nodes, new_nodes)
    end = _shared(old_nodes[start:][::-1], new_nodes[start:][::-1])
    removed, added = old_nodes[start : len(old_nodes) - end], new_nodes[start : len(new_nodes) - end]

    def number_from(position: int) -> int:
        later = (node for node in islice(old_nodes, position, None) if isinstance(node, Element))
        return next(map(page.number, later), following)

    if list(map(_kind, removed)) == list(map(_kind, added)):
        for position, (a, b) in enumerate(zip(removed, added, strict=True), start):
            if isinstance(a, Element) and isinstance(b, Element) and not a.equals(b):
                yield from _edits(page, a, b, number_from(position + 1), file, sought)
            elif isinstance(a, Text) and isinstance(b, Text) and not a.equals(b):
                yield SetText(page.number(old), old.tag, position, _served_text(a, file), _served_text(b, file))
    elif old.tag in ("html", "style") or any(_loads(node) for node in removed + added):
        raise _NeedsReloadError
    else:
        markup = "".join(_served_markup(node, file) for node in added)
        first, after = number_from(start), number_from(start + len(removed))
        is_sought = sought([node for node in added if isinstance(node, Element)])
        yield ReplaceChildren(
            page.number(old), old.tag, len(old_nodes), start, len(removed), first, after - first, markup, is_sought
        )


def _shared(old: Sequence[Node], new: Sequence[Node]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if not a.equals(b)), min(len(old), len(new)))


def _kind(node: Node) -> object:
    return (node.tag, node.attr("id")) if isinstance(node, Element) else type(node)


def _loads(node: Node) -> bool:
    return isinstance(node, Element) and (node.matches(_LOAD_TIME) or node.select_one(_LOAD_TIME) is not None)


def _served_text(node: Text, file: str) -> str:
    if isinstance(node.parent, Element) and node.parent.tag == "style":
        return rewrite_css(node.data, lambda address: from_design_root(address, file))
    return node.data


def _served_attributes(element: Element, file: str) -> dict[str, str]:
    return {
        name: rewrite_attribute(name, value, lambda address: from_design_root(address, file))
        for name, value in attributes(element).items()
    }


def _served_markup(node: Node, file: str) -> str:
    if not isinstance(node, Element):
        return node.html
    # Inside a template, any element parses where it stands, even a table cell.
    opening, closing = "<template>", "</template>"
    fragment = parse_html(f"{opening}{node.html}{closing}".encode())
    rewritten = splice(fragment.text, html_splices(fragment, lambda _, address: from_design_root(address, file)))
    return rewritten[len(opening) : -len(closing)]
