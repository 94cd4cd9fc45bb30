"""What a Studio with `host` access offers to bind. A view with less is sent none of it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...core.session.events import Event
from ...core.session.part import SessionPart
from ...core.session.session import Session
from ...core.session.uploads import Key, Uploads
from ..dashboard.names import heading
from ..data import Data
from .dropped_files import DroppedFiles
from .namespace import KernelVariable, cell_finished, mentioned, variable_for, variables
from .variables import Variables, VariableState, require_variable

IMPORT_WORKSPACE = "from design_studio_nb import Workspace"


@dataclass(frozen=True)
class BindingOrigin:
    """Of a binding that was made in the Studio. `python` makes it again after a restart."""

    state: VariableState | Literal["file"]
    python: str


@dataclass(frozen=True)
class Bindable(Event):
    """`files` has the dropped files, by the names of their bindings."""

    variables: list[KernelVariable]
    files: dict[str, str]
    origins: dict[str, BindingOrigin]
    kind: Literal["bindable"] = "bindable"


class VariablesPanel(SessionPart):
    events = (Bindable,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sent: Bindable | None = None
        self._offered: set[str] = set()
        """Every name that was listed, so that one which has gone since is not taken for a plain word."""
        if session.may("variables"):
            session.listen_always(cell_finished(), self._send_news)

    def opened(self, design: BaseDesign, until_closed: ExitStack) -> None:
        self.session.listen(design.part(Data).changed, self._send_news)

    def send_state(self) -> None:
        self._sent = None
        self._send_news()

    @operation("variables", "host", via=WIDGET)
    def variables(self) -> list[KernelVariable]:
        """List the kernel's frames and figures, without reading or computing any."""
        self._send_news()
        return self._sent.variables if self._sent else []

    @operation("design_in_python", "host", via=WIDGET)
    def design_expression(self) -> str:
        """Code that ends in the open design: one of the person's variables, or else an import and a lookup."""
        design = self.session.scope.design
        return variable_for(design) or f"{IMPORT_WORKSPACE}\n{design_in_python(design)}"

    @operation("add_dropped_file", "host", via=WIDGET, slow=True)
    def add_dropped_file(self, key: Key, file_name: str, name: str, slug: str | None) -> str:
        """Bind an uploaded CSV or Parquet file to a design, or to a new one, and give its slug.

        The file is kept beside the design, and not in it.
        """
        content = self.session.part(Uploads).take(key)
        with nullcontext(self.session.workspace[slug]) if slug else self._new_design(name) as design:
            design.part(DroppedFiles).add(name, file_name, content)
        return design.slug

    @operation("start_with_variable", "host", via=WIDGET)
    def start_with(self, name: str) -> None:
        """Open a new design to which a variable of the kernel is bound."""
        require_variable(name)
        with self._new_design(name) as design:
            design.part(Variables).bind(name)
        self.session.open(design.slug)

    @operation("mentioned_variables", "host", via=WIDGET)
    def mentioned(self, request: str) -> list[str]:
        """The variables that a request names with @, and that sending it would bind."""
        return self.to_bind(request, self.session.design)

    def to_bind(self, request: str, design: BaseDesign | None) -> list[str]:
        """It raises for a variable that has gone. What code has bound stays, since it may be only part of a frame."""
        if "@" not in request or not self.session.may("bind_variable"):
            return []
        self._send_news()
        bound, states = (design.part(Data).bound, design.part(Variables).states()) if design else ({}, {})
        names = mentioned(request, self._offered | bound.keys())
        wanted = [name for name in names if name not in bound or states.get(name) == "changed"]
        return [require_variable(name)[1].name for name in wanted]

    def bind_mentioned(self, request: str) -> None:
        """Give it only what the person has typed in this Studio, since naming a variable is their consent."""
        design = self.session.scope.design
        for name in self.to_bind(request, design):
            design.part(Variables).bind(name)

    @contextmanager
    def _new_design(self, name: str) -> Iterator[BaseDesign]:
        """One that is named after its data, and goes again if that cannot be bound."""
        design = self.session.workspace.create_titled(heading(name))
        try:
            yield design
        except BaseException:
            self.session.workspace.delete(design.slug)
            raise

    def _send_news(self, _: object = None) -> None:
        if not self.session.may("variables"):
            return
        with self.session.lock:
            design = self.session.design
            files = design.part(DroppedFiles).paths() if design else {}
            names = {name: path.name for name, path in files.items()}
            now = Bindable(variables(), names, _origins(design, files) if design else {})
            self._offered.update(item.name for item in now.variables)
            if now != self._sent:
                self._sent = now
                self.session.send(now)


def _origins(design: BaseDesign, files: dict[str, Path]) -> dict[str, BindingOrigin]:
    """The code names the design itself, since the variable that holds the Studio may come to show another."""
    imports, call = IMPORT_WORKSPACE, f"{design_in_python(design)}.bind"
    found = {
        name: BindingOrigin(state, f"{imports}\n{call}({name}={name})")
        for name, state in design.part(Variables).states().items()
    }
    for name in filter(design.part(DroppedFiles).is_bound, files):
        line = f"{call}({name}=Path({_from_here(files[name])!r}))"
        found[name] = BindingOrigin("file", f"from pathlib import Path\n{imports}\n{line}")
    return found


def design_in_python(design: BaseDesign) -> str:
    """An expression for a cell, which needs `IMPORT_WORKSPACE`."""
    return f"Workspace({_from_here(design.workspace.path)!r})[{design.slug!r}]"


def _from_here(path: Path) -> str:
    with suppress(ValueError, OSError):  # It is on another drive, or the kernel's folder has been deleted.
        path = Path(os.path.relpath(path))
    return path.as_posix()
