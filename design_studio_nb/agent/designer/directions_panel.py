"""The board that shows a design's alternatives side by side."""

from contextlib import ExitStack
from dataclasses import dataclass

from ...core.design import BaseDesign
from ...core.designs.alternatives import Alternative, Alternatives
from ...core.operations.declaration import WIDGET, operation
from ...core.preview import grants
from ...core.preview.access import grant_for
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...errors import StudioError
from ..chat.chat import Chat
from ..chat.turn import Status


@dataclass(frozen=True)
class AlternativePreview:
    """`status` is that of its latest turn. `error` says why that failed, or why there is no `grant`."""

    alternative: Alternative
    grant: str | None = None
    path: str = ""
    stamp: str = ""
    status: Status | None = None
    error: str | None = None


class DirectionsPanel(SessionPart):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._secrets: dict[str, str] = {}

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        until_closed.callback(self._end_grants)

    @operation("alternative_previews", "edit", via=WIDGET)
    def alternative_previews(self) -> list[AlternativePreview]:
        """The open design and its alternatives, each with a grant that lasts while the design is open."""
        return [self._preview(other) for other in self.session.scope.design.part(Alternatives).all()]

    def _preview(self, alternative: Alternative) -> AlternativePreview:
        try:
            design = self.session.workspace[alternative.slug]
            # A turn that only started directions says nothing of the design in whose chat it stands.
            latest = (item.turn for item in design.part(Chat).turns(1, in_project=False))
            turn = next((turn for turn in latest if not turn.directions), None)
            status, error = (turn.status, turn.error) if turn else (None, None)
            path = design.pages[self._shared_page(design)].path
            return AlternativePreview(alternative, self._secret_for(design), path, design.stamp, status, error)
        except StudioError as failure:  # One damaged alternative must not hide the others.
            return AlternativePreview(alternative, error=str(failure))

    def _shared_page(self, design: BaseDesign) -> str | None:
        """The page that the Studio shows, if this design has it too."""
        shown = self.session.page
        return next((page.id for page in design.pages if shown and page.id == shown.id), None)

    def _secret_for(self, design: BaseDesign) -> str:
        """It stays the same while it allows the same, because a new one reloads the frame."""
        grant, secret = grant_for(design), self._secrets.get(design.id)
        if secret is None or grants.held(secret) != grant:
            if secret:
                grants.revoke(secret)
            secret = self._secrets[design.id] = grants.mint(grant)
        return secret

    def _end_grants(self) -> None:
        while self._secrets:
            grants.revoke(self._secrets.popitem()[1])
