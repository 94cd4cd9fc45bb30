"""The Checks panel's side of a Studio."""

from dataclasses import dataclass

from ..core.operations.declaration import WIDGET, operation
from ..core.session.part import SessionPart
from ..core.version import Version
from .check import check
from .findings import Finding
from .real_rows import real_row_findings


@dataclass(frozen=True)
class Checked:
    """`undecided` counts the texts whose contrast cannot be told. `private` depend on the real rows."""

    findings: list[Finding]
    undecided: int
    private: list[Finding]


class ChecksPanel(SessionPart):
    @operation("check_shown", "view", via=WIDGET, slow=True)
    def check_shown(self, all_pages: bool = False) -> Checked:
        """Check the page and revision that are shown, or all pages of that revision."""
        session = self.session
        pages = None if all_pages or session.page is None else [session.page.path]
        found = check(version := Version.at(session.scope.design, session.revision), pages)
        private = [] if session.scope.access == "view" else real_row_findings(version, pages)
        return Checked(list(found), len(found.undecided), private)
