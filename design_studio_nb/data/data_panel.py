"""Answers a page's requests for data. Real rows go only to a frame that was loaded under a sealed grant."""

import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.preview.comm_loader import Start, held_grant, start_of
from ..core.preview.site import State
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..errors import AccessError, StudioError
from ..resources import bundle
from ..source.html import parse_html
from .bound import Catalogue
from .controls import Controls
from .data import BindingInfo, Data
from .figures import plotly_script
from .prefetch import first_queries

MAX_QUERIES = 100
AHEAD_SECONDS = 0.04
"""How long a page may be held back to answer its first queries, which is about what its frame takes to start."""
AHEAD_ROWS = 2_000_000
"""One query of a larger frame would take longer than that."""
Name = Annotated[str, Field(max_length=200)]


class Ask(BaseModel):
    """What a frame sends. A mockup can forge it."""

    kind: Literal["start", "catalogue", "queries", "charts", "plotly", "input", "action"]
    known: Annotated[dict[Name, Name], Field(max_length=1000)] = {}
    queries: Annotated[list[tuple[Name, Any]], Field(max_length=MAX_QUERIES)] = []
    name: Name = ""
    value: str | int | float | bool | list[str] | None = None


@dataclass(frozen=True)
class Rebound(Event):
    """Data, the stress state or an input has changed, so pages must ask again."""

    kind: Literal["rebound"] = "rebound"


@dataclass(frozen=True)
class Bindings(Event):
    items: list[BindingInfo]
    state: State
    kind: Literal["bindings"] = "bindings"


@dataclass(frozen=True)
class Failed(Event):
    """The author's Python raised. This goes to the widget around the page, and never into it."""

    summary: str
    trace: str
    kind: Literal["failed"] = "failed"


@dataclass(frozen=True)
class Opening:
    grant: str
    start: Start


class DataPanel(SessionPart):
    events = (Rebound, Bindings, Failed)

    state: State = "real"
    controls: Controls | None = None
    """Only `design.widget()` has any."""

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.state = "real"
        self.session.listen(design.part(Data).changed, self.announce)

    def send_state(self) -> None:
        try:
            items = list(self.session.design.part(Data)) if self.session.design else []
        except StudioError:  # The view reports a damaged record.
            items = []
        self.session.send(Bindings(items, self.state))

    def announce(self, _: object = None) -> None:
        self.session.refresh()
        self.send_state()
        self.session.send(Rebound())

    @operation("set_data_state", "view", via=WIDGET)
    def set_state(self, state: State) -> None:
        """Show the preview with its real data, or in a stress state."""
        self.state = state
        self.announce()

    @operation("page_data", "view", via=WIDGET)
    def answer(self, grant: str, ask: Ask) -> Any:
        """Answer a request of the page API, for the frame that holds this grant."""
        held, design = held_grant(grant), self.session.scope.design
        if held.root != str(design.path):
            design = self.session.workspace[held.site.root.name] if self.session.may("designs") else design
        real = held.sealed and held.root == str(design.path)
        if ask.kind in ("charts", "plotly"):
            return bundle("charts.js") if ask.kind == "charts" else plotly_script()
        if ask.kind in ("input", "action"):
            return self._control(ask)
        if ask.kind == "queries":
            if not real:
                raise AccessError("This preview gets only stand-ins. Reload it.")
            return [_result(design.part(Data), name, query) for name, query in ask.queries]
        catalogue = design.part(Data).catalogue(real, self.state, ask.known)
        if self.controls:
            inputs, actions = self.controls.inputs.trait_values(), list(self.controls.actions)
            catalogue = replace(catalogue, inputs=inputs, actions=actions)
        return {"runtime": bundle("data.js"), "catalogue": catalogue} if ask.kind == "start" else catalogue

    @operation("load_page", "view", via=WIDGET)
    def load_page(self, grant: str, path: str) -> Start:
        """A page with its files, for a host without the preview route. The grant says which design."""
        held = held_grant(grant)
        if not held.sealed:
            return start_of(held, path, None)
        data = self.answer(grant, Ask(kind="start"))
        _answer_ahead(self.session.scope.design.part(Data), data["catalogue"], held.site.read(path))
        return start_of(held, path, data)

    @operation("load_ahead", "view", via=WIDGET)
    def load_ahead(self) -> Opening | None:
        """A hello, whose reply is the shown page if that gets real rows."""
        self.session.hello()
        grant, page = self.session.secret, self.session.page
        return Opening(grant, self.load_page(grant, page.path)) if grant and page and held_grant(grant).sealed else None

    def _control(self, ask: Ask) -> bool:
        if self.controls is None:
            raise AccessError("Inputs and buttons reach Python only in design.widget().")
        if ask.kind == "input":
            return self.controls.set(ask.name, ask.value)
        return self.controls.call(ask.name, None if ask.value is None else str(ask.value)[:10_000])


def _answer_ahead(data: Data, catalogue: Catalogue, page: bytes | None) -> None:
    deadline, offers, answers = time.monotonic() + AHEAD_SECONDS, catalogue.bindings, catalogue.answers
    # An offer has its binding's version only where the page gets real rows.
    offered = {
        name: item for name, item in data.bound.items() if name in offers and offers[name].version == item.version
    }
    frames = {name: item for name, item in offered.items() if item.frame is not None and len(item.frame) <= AHEAD_ROWS}
    with suppress(StudioError, RecursionError):  # The page meets the same fault, and reports it.
        for name, query in first_queries(parse_html(page or b""), offers, catalogue.inputs):
            if time.monotonic() > deadline:
                break
            if name in frames and (name, query) not in (answer[:2] for answer in answers):
                answers.append((name, query, frames[name].query(name, query)))


def _result(data: Data, name: str, query: object) -> object:
    """One bad query does not fail those that travelled with it."""
    try:
        return data.require(name).query(name, query)
    except StudioError as error:
        return {"error": str(error)}
