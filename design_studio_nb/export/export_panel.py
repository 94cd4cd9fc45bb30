"""Downloads from an open Studio."""

import base64
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from ..core.design import BaseDesign
from ..core.operations.declaration import WIDGET, operation
from ..core.session.part import SessionPart
from ..core.session.session import Session
from ..data.data import Data
from ..data.reach import ColumnsByOrigin, by_origin
from ..errors import InvalidInputError
from .export import DataChoice, Options, check_packed_size, render
from .view_inputs import ViewInputs

MAX_DOWNLOAD_BYTES = 128 * 1024 * 1024


@dataclass(frozen=True)
class Download:
    """`data` is in base64."""

    name: str
    data: str
    outside: list[str]
    notes: list[str]


@dataclass(frozen=True)
class OpenColumns:
    """Those that markup lists, and those that a script queries."""

    markup: list[ColumnsByOrigin]
    script: list[ColumnsByOrigin]


class ExportPanel(SessionPart):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._inputs: dict[str, Any] = {}

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self._inputs = {}

    @operation("note_inputs", "view", via=WIDGET)
    def note_inputs(self, values: Annotated[dict[str, Any], Field(max_length=200)], changed: bool) -> None:
        """Remember the inputs of the shown page, for exports. A view counts as used once its inputs have `changed`."""
        views = self.session.scope.design.part(ViewInputs)
        if changed or views.last is self._inputs:
            views.last = values
        self._inputs = values

    @operation("open_tables", "edit", via=WIDGET, slow=True)
    def open_tables(self) -> OpenColumns:
        """The columns of which whoever gets the design with its data can read every row."""
        data = self.session.scope.design.part(Data)
        found = data.open_tables() if data.bound else []

        def opened_by(reason: str) -> list[ColumnsByOrigin]:
            listed = [(table.name, table.columns) for table in found if table.reason == reason]
            return by_origin(listed, data.tables()) if listed else []

        return OpenColumns(opened_by("markup"), opened_by("script"))

    @operation("download", "edit", via=WIDGET, slow=True)
    def download(self, suffix: str, slug: str | None = None, data: DataChoice = False) -> Download:
        """The open design as it is shown, or the one named, in the format that a suffix such as .zip names."""
        session = self.session
        if slug:
            design, options = session.workspace[slug], Options(data=data)
        else:
            design, page = session.scope.design, session.page.id if session.page else None
            options = Options(page, data, shown=self._inputs, viewport=session.viewport)
        if suffix.lower() == ".zip":
            check_packed_size(design, "a download")
        made = render(design, suffix, options)
        if len(made.data) > MAX_DOWNLOAD_BYTES:
            raise InvalidInputError(
                f"A download may have at most {MAX_DOWNLOAD_BYTES >> 20} MiB. Use design.export() in Python."
            )
        # The two kinds of HTML file must not be mixed up, since the other one can hold every row.
        name = design.slug + "-snapshot" * (data == "results") + suffix
        return Download(name, base64.b64encode(made.data).decode(), made.outside, made.notes)
