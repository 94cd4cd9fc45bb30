"""How a running implementation differs from the frozen design."""

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ..core.design import BaseDesign
from ..core.display import table
from ..core.preview.policy import check_origin
from ..core.version import Version
from ..core.viewports import Viewport
from ..errors import InvalidInputError
from ..source.html import parse_html
from .browser.scene import Box, LiveScene, Passage, origin_of
from .capture import as_base64, scene_of, viewport_name
from .check import VIEWPORTS

LISTED_REGIONS = 12
LISTED_TEXTS = 40


@dataclass(frozen=True)
class Region:
    """`near` is the design's text there, and `line` where the first of it is written."""

    box: Box
    near: str
    line: int | None


@dataclass(frozen=True)
class MissingText:
    text: str
    line: int


@dataclass(frozen=True)
class Comparison:
    """One page at one viewport. `share` is the part of the pixels that differ. The three pictures are base64 PNG."""

    page: str
    viewport: str
    url: str
    share: float
    regions: list[Region]
    missing_text: list[MissingText]
    notes: list[str]
    design_png: str = field(repr=False)
    built_png: str = field(repr=False)
    difference_png: str = field(repr=False)

    @property
    def matches(self) -> bool:
        return not (self.regions or self.missing_text)

    def __str__(self) -> str:
        heading = f"{self.page} at {self.viewport}, against {self.url}: "
        lines = [heading + ("it matches." if self.matches else f"{self.share:.2%} of the pixels differ."), *self.notes]
        lines += [f"- Missing text {item.text[:200]!r} (line {item.line})" for item in self.missing_text[:LISTED_TEXTS]]
        largest = sorted(self.regions, key=lambda region: -region.box.width * region.box.height)[:LISTED_REGIONS]
        for region in (region for region in self.regions if region in largest):
            box, near = region.box, f", around {region.near!r} (line {region.line})" if region.near else ""
            lines.append(f"- Differs in {box.width}x{box.height} px at {box.x},{box.y}{near}")
        more = len(self.regions[LISTED_REGIONS:]) + len(self.missing_text[LISTED_TEXTS:])
        return "\n".join([*lines, *([f"- and {more} more"] if more else [])])


@dataclass(frozen=True)
class ConformanceInfo:
    matches: bool
    text: str
    comparisons: list[Comparison]


@dataclass(frozen=True, repr=False)
class Conformance:
    """`text` is a request that a coding agent can act on.

    >>> result = design.conformance("http://localhost:5173/")
    >>> result.matches, [(item.viewport, item.missing_text) for item in result.comparisons]
    """

    slug: str
    comparisons: list[Comparison]

    @property
    def matches(self) -> bool:
        return all(item.matches for item in self.comparisons)

    @property
    def text(self) -> str:
        """The differences in words, to give to a coding agent."""
        opening = (
            f"The implementation matches the design {self.slug}."
            if self.matches
            else f"The implementation differs from the design {self.slug}. Change the implementation, not the design. "
            "Work from the top of each page, since one shift moves all that follows. Line numbers are the design's."
        )
        return "\n\n".join([opening, *map(str, self.comparisons)])

    def info(self) -> ConformanceInfo:
        return ConformanceInfo(self.matches, self.text, self.comparisons)

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        rows = (
            (c.page, c.viewport, f"{c.share:.2%}", len(c.regions), "; ".join(t.text for t in c.missing_text[:10]))
            for c in self.comparisons
        )
        return table(["Page", "Viewport", "Pixels that differ", "Regions", "Missing text"], rows) + "".join(
            f'<img src="data:image/png;base64,{c.difference_png}" alt="{html.escape(f"{c.page} at {c.viewport}")}" '
            'style="max-width:32%;margin:4px;vertical-align:top">'
            for c in self.comparisons
            if not c.matches
        )


def conformance(design: BaseDesign, urls: str | Mapping[str, str], viewport: Viewport | None) -> Conformance:
    freeze = design.record.freeze
    version = Version.frozen(design, freeze.stamp) if freeze else Version.at(design, None)
    given = {None: urls}.items() if isinstance(urls, str) else urls.items()
    pages = {scene_of(version, page, "desktop").path: _checked(url) for page, url in given}
    if not pages:
        raise InvalidInputError("Give the address of at least one page, such as http://localhost:5173/.")
    sizes = VIEWPORTS if viewport is None else (viewport,)
    return Conformance(design.slug, [_compare(version, *page, size) for page in pages.items() for size in sizes])


def _checked(url: str) -> str:
    try:
        if (url := url.strip()).lower().startswith(("http://", "https://")):
            check_origin(origin_of(url))
            return url
    except (ValueError, InvalidInputError):
        pass
    raise InvalidInputError(f"{url[:100]!r} is not a web address. Give one such as http://localhost:5173/checkout.")


def _compare(version: Version, page: str, url: str, viewport: Viewport) -> Comparison:
    from .browser.pictures import difference
    from .browser.shots import shoot

    scene = scene_of(version, page, viewport)
    built, designed = shoot(LiveScene(url, scene.size, scene.allowed), True), shoot(scene, True)
    differing, source = difference(designed.png, built.png), parse_html(version.site.read(page) or b"")

    def line(passage: Passage) -> int:
        element = source.elements[passage.source if 0 <= passage.source < len(source.elements) else 0]
        return source.lines.line(source.outer(element)[0])

    regions = []
    for box in differing.regions:
        near = [passage for passage in designed.passages if passage.box.overlaps(box)][:3]
        regions.append(Region(box, " / ".join(item.text[:40] for item in near), line(near[0]) if near else None))
    missing = [MissingText(passage.text, line(passage)) for passage in _absent(designed.passages, built.passages)]
    notes = [f"Design: {note}" for note in designed.notes] + [f"Implementation: {note}" for note in built.notes]
    if built.size != designed.size:
        notes.append("The design is {}x{} px, and the implementation {}x{} px.".format(*designed.size, *built.size))
    pictures = as_base64(designed.png), as_base64(built.png), as_base64(differing.png)
    return Comparison(page, viewport_name(viewport), url, differing.share, regions, missing, notes, *pictures)


def _absent(wanted: Sequence[Passage], found: Sequence[Passage]) -> list[Passage]:
    """Frameworks split text into nodes as they please, so spaces and the borders between runs do not count."""

    def plain(passage: Passage) -> str:
        return "".join(passage.text.casefold().split())

    # Each shown text answers for one passage only, or a short label would be found inside any sentence.
    shown, borders = "".join(map(plain, found)), {0, *accumulate(len(plain(passage)) for passage in found)}

    def take(text: str, whole_runs: bool) -> bool:
        nonlocal shown
        at = shown.find(text)
        while whole_runs and at >= 0 and not {at, at + len(text)} <= borders:
            at = shown.find(text, at + 1)
        if at >= 0:
            shown = shown[:at] + " " * len(text) + shown[at + len(text) :]
        return at >= 0

    rest = [passage for passage in wanted if not take(plain(passage), whole_runs=True)]
    return list({plain(passage): passage for passage in rest if not take(plain(passage), whole_runs=False)}.values())
