"""Where the picked figure comes from: its SQL, the inputs that it has now, and its result."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field
from turbohtml import Element

from ...core.operations.declaration import WIDGET, operation
from ...core.session.part import SessionPart
from ...data.data import Data
from ...data.data_panel import DataPanel
from ...data.page_data import PageData, PageQuery, QueryProblem, query_for
from ...data.query_files import query_path
from ...data.variables.variables_panel import IMPORT_WORKSPACE, design_in_python
from ...data.views import TableView, views_at
from ...data.wire import Result
from .picker_panel import PickerPanel

SHOWN_ROWS = 10


@dataclass(frozen=True)
class QueryFile:
    path: str
    sql: str


@dataclass(frozen=True)
class FigureSource:
    """`files` are the named queries behind it, its own first. `python` gives the whole result in the notebook."""

    files: list[QueryFile]
    inputs: dict[str, Any]
    real: bool
    python: str
    columns: list[str]
    result: Result | None
    problem: QueryProblem | None


class QueryPanel(SessionPart):
    @operation("figure_sources", "edit", via=WIDGET, slow=True)
    def sources(self, inputs: Annotated[dict[str, Any], Field(max_length=200)]) -> list[FigureSource]:
        """The queries behind the selection, with their first rows for these values of the page's inputs."""
        selection = self.session.part(PickerPanel).current()
        views = _views_around(selection.locate()[1])
        if not views and selection.bound:  # A script asked for it, in a way that the markup does not show.
            views = [TableView(selection.bound.partition(".")[0], {})]
        data = self.session.part(DataPanel).shown_data()
        offers = data.catalogue().bindings
        design = f"{IMPORT_WORKSPACE}\n{design_in_python(self.session.scope.design)}"
        return [
            _source(data, query_for(view, offers[view.name], inputs), offers[view.name].real, design)
            for view in views
            if view.name in offers
        ]

    @operation("check_query", "edit", via=WIDGET, slow=True)
    def check(self, name: Annotated[str, Field(max_length=200)], sql: str) -> QueryProblem | None:
        """What is wrong with the unsaved text of a named query, if anything. It runs on stand-ins."""
        design = self.session.scope.design
        data = PageData(design.site(), design.part(Data).schema, unsaved={name: sql})
        outcome = data.attempt(PageQuery(id="check", name=name, query={"limit": 1}))
        return outcome if isinstance(outcome, QueryProblem) else None


def _views_around(node: Element) -> list[TableView]:
    """Those of the nearest element that declares any. A nested one depends on its row, so the outer one is shown."""
    for element in (node, *node.ancestors):
        if isinstance(element, Element) and (views := [view for view in views_at(element) if not view.is_nested]):
            return [view for view in views if not view.is_figure]
    return []


def _source(data: PageData, asked: PageQuery, real: bool, design: str) -> FigureSource:
    """`design` is the code that gives the design in a cell."""
    outcome = data.attempt(asked.model_copy(update={"query": _first_rows(asked.query)}))
    files = [QueryFile(query_path(name), sql) for name, sql in data.queries_behind(asked.name).items()]
    arguments = {**asked.query, **({"inputs": asked.inputs} if asked.inputs else {})}
    written = ", ".join([repr(asked.name), *(f"{key}={value!r}" for key, value in arguments.items())])
    result, problem = (outcome, None) if isinstance(outcome, Result) else (None, outcome)
    return FigureSource(
        files, asked.inputs, real, f"{design}.data.frame({written})", result.names if result else [], result, problem
    )


def _first_rows(query: dict[str, Any]) -> dict[str, Any]:
    """A query that pages its rows itself keeps its page, which is the one on screen."""
    return query if "limit" in query else query | {"limit": SHOWN_ROWS}
