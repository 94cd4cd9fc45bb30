"""A model's verdict on the rendered design, and the history of those verdicts."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from ... import settings
from ...checks.capture import Capture, scene_of, take_capture
from ...core.design import BaseDesign
from ...core.display import table
from ...core.history import Snapshot
from ...core.operations.declaration import NOT_THE_AGENT, operation
from ...core.requests import check_request
from ...core.version import Version
from ...core.viewports import Viewport
from ...disk import replace_file
from ...errors import InvalidInputError, UnavailableError
from ...signals import Signal
from ..chat.attachments import pictures
from ..chat.chat import Chat
from ..chat.storage import read_kept
from ..chat.turn import Turn, Usage
from ..models.providers import configured
from ..models.vision import NO_VISION, Picture, RouteName, VisionRoute, find_route
from ..usage.meter import Meter
from .verdict import Verdict, instructions, read_verdict

RECENT_REQUESTS = 5
REVIEW_SECONDS = 180


@dataclass(frozen=True)
class Review:
    """`route` says who looked. With "outline" nobody did: the main model read the page's text, and nothing more."""

    verdict: Verdict
    reason: str
    route: RouteName | Literal["outline"]
    model: str
    request: str
    page: str
    viewport: str
    stamp: str
    time: float
    usage: Usage
    verification: bool = False
    """It compared the page before and after an edit."""

    @property
    def visual(self) -> bool:
        """Whether a model saw the page, and not only an outline of its text."""
        return self.route != "outline"

    def __str__(self) -> str:
        basis = f"seen by {self.model}, {self.route} route" if self.visual else "from the page's text; no visual check"
        return f"{self.verdict}: {self.reason} ({basis})"

    def __repr__(self) -> str:
        return f"<Review {self}>"


_REVIEW = TypeAdapter(Review)


class Reviews:
    """Newest first.

    >>> [review.verdict for review in design.reviews]
    ['GOOD', 'POOR']
    """

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self._folder = design.part(Chat).stored.folder
        self.added: Signal[Review] = Signal()

    def __iter__(self) -> Iterator[Review]:
        paths = sorted(self._folder.glob("*.review.json"), reverse=True)
        return filter(None, (read_kept(path, _REVIEW) for path in paths))

    @operation("reviews", "edit")
    def latest(self, limit: Annotated[int, Field(ge=1, le=500)] = 30) -> list[Review]:
        """List the design's reviews, newest first."""
        return list(islice(self, limit))

    @operation("review", "edit", via=NOT_THE_AGENT, slow=True)
    def review(
        self,
        request: str | None = None,
        page: str | None = None,
        viewport: Viewport | None = None,
        revision: str | None = None,
    ) -> Review:
        """Have a vision model judge a page as GOOD or POOR, against `request` or else what the person asked for."""
        chosen = settings.load()
        if (route := find_route(chosen)) is None:
            raise UnavailableError(f"A review has to see the page. {NO_VISION}")
        capture = take_capture(Version.at(self._design, revision), page, viewport or chosen.capture_viewport, True)
        turns = [] if request else self._standing_turns()
        asked = check_request(request) if request else self._asked(turns)
        # An attached image is one of the design's files, so naming it is enough to find it.
        named = "\n".join([asked, *(name for turn in turns for name in turn.images)])
        return self._judge(asked, pictures(self._design, named, ()), {"The design": capture}, route)

    def verify(
        self,
        request: str,
        before: str | Snapshot,
        after: str | Snapshot | None,
        page: str | None,
        size: Viewport | None,
        attached: Sequence[Picture] = (),
    ) -> Review:
        chosen = settings.load()
        route, viewport = find_route(chosen), size or chosen.capture_viewport
        old, new = Version.at(self._design, before), Version.at(self._design, after)
        if old.tree == new.tree:
            raise InvalidInputError("No file differs between those revisions, so there is nothing to verify.")
        path = scene_of(new, page, viewport).path if page else new.pages_touched_since(old)[0]
        captures = (
            {"Before the edit": take_capture(old, path, viewport, True)} if old.site.read(path) is not None else {}
        )
        captures["After the edit"] = take_capture(new, path, viewport, True)
        return self._judge(check_request(request), attached, captures, route, verification=True)

    def _standing_turns(self) -> list[Turn]:
        about_design = self._design.part(Chat).turns(in_project=False)
        turns = [item.turn for item in about_design if item.turn.files and not item.undone]
        return turns[-RECENT_REQUESTS:]

    def _asked(self, turns: Sequence[Turn]) -> str:
        asked = dict.fromkeys([self._design.request, *(turn.request for turn in turns)])
        return "\nThen: ".join(filter(None, asked)) or f"A finished, usable design for “{self._design.title}”."

    def _judge(
        self,
        request: str,
        attached: Sequence[Picture],
        captures: dict[str, Capture],
        route: VisionRoute | None,
        verification: bool = False,
    ) -> Review:
        from ..llm.images import look

        chosen, last = settings.load(), list(captures.values())[-1]
        model = route.connection if route else configured(chosen)
        references = [Picture(f"Attached to the request: {item.name}", item.parts) for item in attached if route]
        content = [f"The request:\n{request}", *references, *_evidence(captures, route is not None), *last.notes]
        if verification:
            content.append("Judge whether the edit did what was asked without breaking anything else.")
        seconds = min(REVIEW_SECONDS, chosen.turn_timeout)
        meter = Meter("review", lambda: (str(self._design.workspace.path), self._design.slug))
        answer = look(model, instructions(chosen.review_strictness), content, seconds, meter)
        verdict, reason = read_verdict(answer)
        review = Review(
            verdict,
            reason,
            route.name if route else "outline",
            model.label,
            request,
            last.page,
            last.viewport,
            last.stamp,
            time.time(),
            meter.usage,
            verification,
        )
        replace_file(self._folder / f"{time.time_ns():x}-{secrets.token_hex(3)}.review.json", _REVIEW.dump_json(review))
        self.added.emit(review)
        return review

    def __repr__(self) -> str:
        return "\n".join(map(str, self.latest())) or "No reviews."

    def _repr_html_(self) -> str:
        rows = ((item.verdict, item.reason, item.page, item.route, item.model) for item in self.latest())
        return table(["Verdict", "Reason", "Page", "VisionRoute", "Model"], rows)


def _evidence(captures: dict[str, Capture], seen: bool) -> Sequence[str | Picture]:
    from ...checks.browser.pictures import for_model

    if seen:
        return [Picture(f"{name}, at {item.viewport}", for_model(item.png, name)) for name, item in captures.items()]
    return [
        "You have only the text of the rendered page. Claim nothing about its looks, and say POOR with the reason "
        "that it could not be confirmed if the text does not show that the request is met.",
        *(f"{name}:\n{item.outline}" for name, item in captures.items()),
    ]
