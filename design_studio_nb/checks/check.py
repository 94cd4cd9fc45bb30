"""A design's findings, and which of them an edit introduced."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence

from ..core.display import table
from ..core.pages.pages import find_page
from ..core.version import Version
from ..core.viewports import Viewport
from ..data.data import Data
from ..data.markup import reads_data
from ..data.stand_ins import STATES
from .browser.scene import Scene
from .capture import scene_of, viewport_name
from .findings import Finding
from .shortened import shortened_versions

VIEWPORTS: tuple[Viewport, ...] = ("desktop", "tablet", "phone")

Scenes = tuple[tuple[str, Scene], ...]
_recent: deque[tuple[Scenes, list[Finding]]] = deque(maxlen=8)
"""What one turn left behind is what the next is compared with."""


class Findings(list[Finding]):
    """A list that shows as a table. `undecided` holds text whose contrast cannot be told, such as on a gradient."""

    undecided: Sequence[Finding] = ()

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "No findings."

    def _repr_html_(self) -> str:
        rows = ((f.rule, f"{f.file}:{f.line}", ", ".join(f.viewports), f.message) for f in self)
        return table(["Rule", "Place", "Viewports", "Finding"], rows) if self else "<p>No findings.</p>"


def check(version: Version, pages: Iterable[str] | None = None, viewport: Viewport | None = None) -> Findings:
    from .browser import audit

    find_page(version.manifest, None)  # A design with no page must not pass.
    found = _audit(tuple(_scenes(version, pages, viewport)))
    findings = Findings(finding for finding in found if finding.rule != audit.CANNOT_TELL)
    findings.undecided = [finding for finding in found if finding.rule == audit.CANNOT_TELL]
    return findings


def introduced(before: Version, after: Version, pages: Sequence[str]) -> list[Finding]:
    """The findings on these pages that `before` did not have.

    If only their markup changed, long pages are first checked in short, and whole only if that finds something.
    """
    shortened = shortened_versions(before, after, pages)
    return [] if shortened and not _new_findings(*shortened, pages) else _new_findings(before, after, pages)


def _new_findings(before: Version, after: Version, pages: Sequence[str]) -> list[Finding]:
    """Lines move, so findings are matched by their subject."""
    if not (now := check(after, pages)):
        return []
    scenes = tuple(_scenes(before, [path for path in pages if any(p.path == path for p in before.manifest.pages)]))
    earlier = next((found for checked, found in list(_recent) if checked == scenes), None)
    known = Counter(key for finding in (_audit(scenes) if earlier is None else earlier) for key in _keys(finding))
    new = []
    for finding in now:
        keys = _keys(finding)
        if not all(known[key] > 0 for key in keys):
            new.append(finding)
        known.subtract(keys)
    return new


def _scenes(version: Version, pages: Iterable[str] | None, viewport: Viewport | None = None) -> list[tuple[str, Scene]]:
    paths = [page.path for page in version.manifest.pages] if pages is None else pages
    sizes = VIEWPORTS if viewport is None else (viewport,)
    scenes = [(viewport_name(size), scene_of(version, path, size)) for path in paths for size in sizes]
    for path in paths if version.design.part(Data).schema else ():
        if reads_data(version.site.read, find_page(version.manifest, path).path):
            for state in STATES[1:]:
                # Less content breaks a layout at any width, if at all. More content breaks each in its own way.
                widths = dict.fromkeys([sizes[0], sizes[-1]]) if state in ("longest", "extremes") else sizes[-1:]
                scenes += [(viewport_name(size), scene_of(version, path, size, state)) for size in widths]
    return scenes


def _audit(scenes: Scenes) -> list[Finding]:
    from .browser import audit

    _recent.append((scenes, found := audit.check(scenes)))
    return found


def _keys(finding: Finding) -> list[tuple[str, ...]]:
    # An element is known by its name alone, so that rewording it does not make its old fault new.
    about = finding.element if finding.path and finding.rule not in ("broken-asset", "broken-link") else finding.subject
    return [(finding.rule, finding.file, about or "", viewport) for viewport in finding.viewports]
