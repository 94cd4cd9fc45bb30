"""Answers a page's requests for data. Real rows go only to a frame that was loaded under a sealed grant."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.preview.comm_loader import Start, held_grant, start_of
from ..core.preview.grants import Grant
from ..core.preview.site import State
from ..core.session.events import Event
from ..core.session.part import SessionPart
from ..errors import AccessError, StudioError
from ..resources import bundle
from .bound import Catalogue, StandIns
from .controls import Controls
from .data import BindingInfo, Data
from .figures import plotly_script
from .page_data import MAX_QUERIES, PageData, PageQuery
from .query_files import is_query_path
from .running import RunningQueries
from .wire import Result

AHEAD_SECONDS = 0.04
"""How long a page may be held back to answer its first queries, which is about what its frame takes to start."""
Name = Annotated[str, Field(max_length=200)]


class Ask(BaseModel):
    """What a frame sends. A mockup can forge it."""

    kind: Literal["start", "catalogue", "charts", "plotly", "input", "action"]
    known: Annotated[dict[Name, Name], Field(max_length=1000)] = {}
    name: Name = ""
    value: str | int | float | bool | list[str | None] | None = None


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
    stand_ins: StandIns = "unmarked"
    _chosen: tuple[str, dict[str, Any]] | None = None
    """A sealed grant, and the inputs that were chosen under it. They can be real cells, so no browser stores them."""

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.state = "real"
        self.session.listen(design.part(Data).changed, self.announce)
        self.session.listen(design.folder.files_changed, self._follow_queries)
        until_closed.callback(self._running.cancel_all)

    @cached_property
    def _running(self) -> RunningQueries:
        return RunningQueries()

    def _follow_queries(self, paths: Iterable[str]) -> None:
        if any(map(is_query_path, paths)):
            self.session.send(Rebound())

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
        held = held_grant(grant)
        if ask.kind in ("charts", "plotly"):
            return bundle("charts.js") if ask.kind == "charts" else plotly_script()
        if ask.kind in ("input", "action"):
            return self._control(ask)
        data = self._page_data(held)
        return self._opening(data, grant) if ask.kind == "start" else self._catalogue(data, ask.known)

    @operation("keep_inputs", "view", via=WIDGET)
    def keep_inputs(self, grant: str, values: Annotated[dict[str, Any], Field(max_length=200)]) -> None:
        """Keep the inputs that were chosen on a page with real rows, for the view that a browser's reload makes."""
        if held_grant(grant).sealed:
            self._chosen = (grant, values)

    @operation("page_queries", "view", via=WIDGET, slow=True)
    def answer_queries(
        self,
        grant: str,
        queries: Annotated[list[PageQuery], Field(max_length=MAX_QUERIES)],
        cancel: Annotated[list[Name], Field(max_length=1000)],
    ) -> dict[str, Any]:
        """Answer a page's queries by their ids, and stop those that it no longer wants. It asks again for slow ones."""
        data = self._page_data(held_grant(grant))
        return self._running.answers(data, queries, cancel, scope=grant)

    @operation("load_page", "view", via=WIDGET)
    def load_page(self, grant: str, path: str) -> Start:
        """A page with its files, for a host without the preview route. The grant says which design."""
        held = held_grant(grant)
        if not held.sealed:
            return start_of(held, path, None)
        data = self._page_data(held)
        opening = self._opening(data, grant)
        catalogue: Catalogue = opening["catalogue"]
        queries = data.first_queries(path, catalogue, at_once=True)
        answers = self._running.ahead(data, queries, AHEAD_SECONDS)
        for query in queries:
            if isinstance(answer := answers.get(query.id), Result):
                catalogue.answers.append((query.name, query.query, query.inputs, answer))
        return start_of(held, path, opening)

    @operation("load_ahead", "view", via=WIDGET)
    def load_ahead(self) -> Opening | None:
        """A hello, whose reply is the shown page if that gets real rows."""
        self.session.hello()
        grant, page = self.session.secret, self.session.page
        return Opening(grant, self.load_page(grant, page.path)) if grant and page and held_grant(grant).sealed else None

    def shown_data(self) -> PageData:
        """The data that the Studio's own preview gets."""
        return self._page_data(self.session.grant)

    def _page_data(self, held: Grant) -> PageData:
        session = self.session
        design = session.scope.design
        if held.root != str(design.path):
            design = session.workspace[held.site.root.name] if session.may("designs") else design
        elif held.tree is None and (entry := design.folder.head()):
            held = replace(held, tree=entry.tree)  # What is known of a snapshot's files can be kept.
        data = design.part(Data)
        real = data.current() if held.sealed and held.root == str(design.path) and self.state == "real" else {}
        schema = {} if self.stand_ins == "never" else data.schema
        return PageData(held.site, schema, real, self.state, viewer=session.scope.access == "view")

    def _catalogue(self, data: PageData, known: dict[str, str]) -> Catalogue:
        catalogue = replace(data.catalogue(known), stand_ins=self.stand_ins)
        if self.controls is None:
            return catalogue
        fed, failed, read = self.controls.feeds.inputs_by_binding(), self.controls.feeds.failed(), {}
        for name in catalogue.bindings if fed else ():
            with suppress(StudioError):  # Its queries report that.
                read[name] = data.tables.read_by(name)
        return replace(
            catalogue,
            inputs=self.controls.page_values(),
            actions=list(self.controls.actions),
            fed={name: [key for table in tables for key in fed.get(table, ())] for name, tables in read.items()},
            failed=[name for name, tables in read.items() if failed.intersection(tables)],
        )

    def _opening(self, data: PageData, grant: str) -> dict[str, Any]:
        kept = self._chosen[1] if self._chosen and self._chosen[0] == grant else {}
        return {"runtime": bundle("data.js"), "catalogue": self._catalogue(data, {}), "kept": kept}

    def _control(self, ask: Ask) -> bool:
        if self.controls is None:
            raise AccessError("Inputs and buttons reach Python only in design.widget().")
        if ask.kind == "input":
            return self.controls.set(ask.name, ask.value)
        return self.controls.call(ask.name, None if ask.value is None else str(ask.value)[:10_000])
