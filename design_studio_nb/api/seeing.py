"""The members of `Design` that look at its rendered pages."""

from typing import TYPE_CHECKING, cast

from ..browser.findings import Finding
from .capture import Capture, Version
from .checking import check
from .element import Element
from .operations import EVERYWHERE, Operations, Scope, operation
from .viewports import Viewport

if TYPE_CHECKING:
    from .design import Design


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
