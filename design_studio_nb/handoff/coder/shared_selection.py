"""The person's selection as other processes see it, such as the MCP server of their coding agent."""

import time
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ...agent.file_tools import FileTools
from ...core.design import BaseDesign
from ...core.operations.declaration import operation
from ...disk import replace_file
from ...editing.element import Element
from ...editing.picker.quoting import quote_element
from ...editing.picker.selection import Selection
from ...errors import NotFoundError
from ...source.html import parse_html

EXPIRES_SECONDS = 15 * 60

Delivery = Literal["waiting", "delivered", "expired"]


class _Shared(BaseModel):
    """Only a place in the source. What the browser showed there may be bound data, and is never stored."""

    file: str
    hash: str
    source: int
    made_by_script: bool
    time: float
    delivered: bool = False


def share(design: BaseDesign, selection: Selection | None) -> None:
    if selection is None:
        _path(design).unlink(missing_ok=True)
        return
    found = selection.details()
    shared = _Shared(
        file=selection.file,
        hash=found.hash,
        source=found.source,
        made_by_script=selection.made_by_script,
        time=time.time(),
    )
    replace_file(_path(design), shared.model_dump_json().encode())


def delivery(design: BaseDesign) -> Delivery | None:
    if (shared := _read(design)) is None:
        return None
    return "delivered" if shared.delivered else "expired" if _expired(shared) else "waiting"


class SharedSelection:
    def __init__(self, design: BaseDesign, file_tools: FileTools) -> None:
        self._design = design
        self._file_tools = file_tools

    @operation("selection", "view", via=frozenset(["mcp"]))
    def read(self) -> str:
        """The element that the person has selected in the Studio, with its source and CSS rules."""
        design = self._design
        with design.lock:
            design.folder.sync()
            if (shared := _read(design)) is None or _expired(shared):
                raise NotFoundError("Nothing was selected in the last 15 minutes. Ask the person to select an element.")
            page = parse_html(design.folder.blob(shared.hash))
            quoted, files = quote_element(Element(design, shared.file, page, page.elements[shared.source]))
            for path in files:
                self._file_tools.note_read(path)
            replace_file(_path(design), shared.model_copy(update={"delivered": True}).model_dump_json().encode())
        return quoted + ("\n\nThe person picked something that a script makes inside it." * shared.made_by_script)


def _expired(shared: _Shared) -> bool:
    return time.time() - shared.time > EXPIRES_SECONDS


def _path(design: BaseDesign) -> Path:
    return design.private_path("selection")


def _read(design: BaseDesign) -> _Shared | None:
    try:
        return _Shared.model_validate_json(_path(design).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None
