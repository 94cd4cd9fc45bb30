"""Two versions of a long page without the long runs of siblings that they share, which are quick to check."""

from collections.abc import Iterator, Sequence, Set
from copy import copy
from dataclasses import dataclass

from turbohtml import Element

from ..core.preview.site import Site
from ..core.version import Version
from ..source.html import Html, children, parse_html
from ..source.text import Splice, splice

LONG_PAGE_ELEMENTS = 1000
_MANY_SIBLINGS = 20
_NEIGHBOURS = 2


@dataclass(frozen=True)
class ShortenedSite(Site):
    pages: tuple[tuple[str, bytes], ...] = ()

    def read(self, path: str) -> bytes | None:
        return dict(self.pages).get(path) or super().read(path)


def shortened_versions(before: Version, after: Version, paths: Sequence[str]) -> tuple[Version, Version] | None:
    """None unless a page is long. A changed stylesheet, or an id that is gone, may matter anywhere in it."""
    if any(
        path not in paths and not path.endswith(".md") for path in after.design.folder.diff(before.tree, after.tree)
    ):
        return None
    pairs = {path: [parse_html(version.site.read(path) or b"") for version in (before, after)] for path in paths}
    pairs = {path: pair for path, pair in pairs.items() if len(pair[1].elements) > LONG_PAGE_ELEMENTS}
    if not pairs or any(_ids(old) - _ids(new) for old, new in pairs.values()):
        return None
    shared = {path: _crowded_sources(old) & _crowded_sources(new) for path, (old, new) in pairs.items()}
    versions = copy(before), copy(after)
    for side, version in enumerate(versions):
        pages = tuple((path, _shortened(pair[side], shared[path])) for path, pair in pairs.items())
        version.site = ShortenedSite(version.site.root, version.site.snapshot, pages=pages)
    return versions


def _ids(page: Html) -> set[str | None]:
    return {element.attr("id") for element in page.select("[id]")}


def _crowded_sources(page: Html) -> set[str]:
    runs = (children(element) for element in page.elements if len(element) > _MANY_SIBLINGS)
    return {page.text[slice(*page.outer(sibling))] for run in runs for sibling in run}


def _shortened(page: Html, shared: Set[str]) -> bytes:
    """Each changed element keeps its neighbours, and each run its ends."""

    def cuts(parent: Element) -> Iterator[Splice]:
        siblings = children(parent)
        spans = [page.outer(sibling) for sibling in siblings] if len(siblings) > _MANY_SIBLINGS else []
        changed = [0, len(spans) - 1, *(at for at, span in enumerate(spans) if page.text[slice(*span)] not in shared)]
        kept = {at + step for at in changed for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)}
        for at, sibling in enumerate(siblings):
            if spans and at not in kept and sibling.tag not in ("script", "style", "link"):
                yield Splice(*spans[at], "")
            else:
                yield from cuts(sibling)

    return ("\ufeff" + splice(page.text, cuts(page.elements[0]))).encode()
