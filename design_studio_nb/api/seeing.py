"""The members of `Design` that look at its rendered pages."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

from ..agent.reviews.reviews import Review, Reviews
from ..checks.capture import Capture, Version
from ..checks.check import check
from ..checks.conformance import Conformance, conformance
from ..checks.findings import Finding
from ..core.history import Snapshot
from ..core.operations.table import EVERYWHERE, NOT_THE_AGENT, Operations, Scope, operation
from ..core.viewports import Viewport
from ..editing.element import Element

if TYPE_CHECKING:
    from ..design import Design


class Seeing(Operations):
    @classmethod
    def of(cls, scope: Scope) -> "Seeing":
        return scope.design

    def _version(self, revision: str | None) -> Version:
        return Version.at(cast("Design", self), revision)

    @operation("capture", "view", via=EVERYWHERE, slow=True, omit=["element"])
    def capture(
        self,
        page: str | None = None,
        viewport: Viewport = "desktop",
        full_page: bool = False,
        selector: str | None = None,
        revision: str | None = None,
        element: Element | str | None = None,
    ) -> Capture:
        """Take a screenshot of a page once it has settled: the viewport, the full page, or one element by selector.

        >>> design.capture(viewport="phone", revision="r3").png
        """
        if isinstance(element, Element):
            page, element = element.file, element.selector
        return self._version(revision).capture(page, viewport, full_page, element or selector)

    @operation("check", "view", via=EVERYWHERE, slow=True)
    def check(
        self, page: str | None = None, viewport: Viewport | None = None, revision: str | None = None
    ) -> list[Finding]:
        """Find measurable faults, each with its line: accessibility, contrast, overflow, clipped text, small tap
        targets, broken assets and links, script errors, and colours that bypass the tokens. By default it covers
        every page at three viewports.

        >>> [(finding.rule, finding.file, finding.line) for finding in design.check()]
        """
        return check(self._version(revision), [page] if page else None, viewport)

    @cached_property
    def reviews(self) -> Reviews:
        """The verdicts so far, newest first."""
        return Reviews(cast("Design", self))

    @operation("review", "edit", via=NOT_THE_AGENT, slow=True)
    def review(
        self,
        request: str | None = None,
        page: str | None = None,
        viewport: Viewport | None = None,
        revision: str | None = None,
    ) -> Review:
        """Have a vision model judge a page as GOOD or POOR, against `request` or else what the person asked for.

        >>> design.review().verdict
        'GOOD'
        """
        return self.reviews.review(request, page, viewport, revision)

    def verify(
        self,
        request: str,
        before: str | Snapshot,
        after: str | Snapshot | None = None,
        page: str | None = None,
        viewport: Viewport | None = None,
    ) -> Review:
        """Judge whether the edits between two revisions did what was asked, from a capture of each.

        `after` is by default the design as it is now, and `page` the first that the edits touched. With no vision
        the main model reads the page's text instead, and `visual` is false.

        >>> design.verify("Make the heading shorter", "r3").verdict
        """
        return self.reviews.verify(request, before, after, page, viewport)

    @operation("conformance", "host", slow=True)
    def conformance(self, urls: str | dict[str, str], viewport: Viewport | None = None) -> Conformance:
        """Compare a running implementation with the frozen design, or with the current one if it is not frozen.

        Give the default page's address, or an address for each page id. By default it covers three viewports.

        >>> print(design.conformance({"checkout": "http://localhost:5173/checkout"}).text)
        """
        return conformance(cast("Design", self), urls, viewport)
