"""The operations that look at a design's rendered pages."""

from collections.abc import Callable
from typing import Any

from ..core.design import BaseDesign
from ..core.operations.declaration import EVERYWHERE, operation
from ..core.version import Version
from ..core.viewports import Viewport
from ..data.usage import checked_inputs
from .browser.scene import Actions, CaptureStep
from .capture import Capture, take_capture
from .check import check
from .conformance import Conformance, conformance
from .findings import Finding
from .real_rows import real_row_findings


class Checks:
    """Only a turn of the design agent gives a `take_capture` of its own, which may show shared rows."""

    def __init__(self, design: BaseDesign, take_capture: Callable[..., Capture] = take_capture) -> None:
        self._design, self._take_capture = design, take_capture

    @operation("capture", "view", via=EVERYWHERE, slow=True)
    def capture(
        self,
        page: str | None = None,
        viewport: Viewport = "desktop",
        full_page: bool = False,
        selector: str | None = None,
        revision: str | None = None,
        inputs: dict[str, Any] | None = None,
        steps: list[CaptureStep] | None = None,
    ) -> Capture:
        """Take a screenshot of a page or an element, after setting data `inputs` and taking `steps`."""
        version = Version.at(self._design, revision)
        actions = Actions(checked_inputs(version.site, inputs) if inputs else {}, tuple(steps or ()))
        return self._take_capture(version, page, viewport, full_page, selector, actions)

    @operation("check", "view", via=EVERYWHERE, slow=True)
    def check(
        self, page: str | None = None, viewport: Viewport | None = None, revision: str | None = None
    ) -> list[Finding]:
        """List all faults of accessibility, layout, links, scripts and tokens."""
        return check(Version.at(self._design, revision), [page] if page else None, viewport)

    def check_with_real_rows(self, page: str | None, viewport: Viewport | None, revision: str | None) -> list[Finding]:
        """For the person's own code. It must never become an operation, which a model could call."""
        found = self.check(page, viewport, revision)
        found.extend(real_row_findings(Version.at(self._design, revision), [page] if page else None))
        return found

    @operation("conformance", "host", slow=True)
    def conformance(self, urls: str | dict[str, str], viewport: Viewport | None = None) -> Conformance:
        """Compare a running implementation with the frozen design, or with the current one if it is not frozen.

        Give the default page's address, or an address for each page id. By default it covers three viewports."""
        return conformance(self._design, urls, viewport)
