"""The design agent's tools that propose what only the person may do. Each shows a card, and does nothing else."""

import re
from typing import Annotated

from pydantic import Field

from ...core.operations.declaration import AGENT, operation
from ...data.data import Data
from ...data.query_files import NAME, read_queries
from ...data.variables.variables_panel import IMPORT_WORKSPACE, design_in_python
from ...errors import InvalidInputError
from ..chat.run import Run
from ..chat.turn import Proposal

_HIDDEN = re.compile("[\0-\x08\x0b-\x1f\x7f\u2028-\u202e\u2066-\u2069]")
"""Control characters, and those that make code read in another order than it runs."""
_USES_DESIGN = re.compile(r"(?<![\w.])design\.")


class Proposals:
    def __init__(self, run: Run) -> None:
        self._run = run

    @operation("propose_cell", "edit", via=AGENT)
    def propose_cell(self, code: Annotated[str, Field(max_length=20_000)]) -> str:
        """Offer the person Python for what SQL cannot do. Read the `python` guide first."""
        if not (code := code.replace("\r\n", "\n").strip()) or _HIDDEN.search(code):
            raise InvalidInputError("Give the cell's code, with no control characters.")
        if _USES_DESIGN.search(code):  # The notebook may have no such variable, or another design in it.
            code = f"{IMPORT_WORKSPACE}\n\ndesign = {design_in_python(self._run.design)}\n{code}"
        self._show(Proposal("cell", code))
        return "The person can now insert it as a cell. It has not run, so do not say that it has."

    @operation("ask_for_data", "edit", via=AGENT)
    def ask_for_data(self, name: Annotated[str, Field(max_length=200)]) -> str:
        """Ask the person to let you query a binding's real rows, or to bind a variable."""
        data = self._run.design.part(Data)
        if not NAME.fullmatch(name) or name in read_queries(self._run.design.site()):
            raise InvalidInputError("Give the name of one binding or variable.")
        if any(item.name == name and item.queries and item.id in self._run.turn.permits for item in data.permits):
            return f"You may already query {name}."
        # The kernel's variables are not looked at, so the answer does not say whether there is such a one.
        self._show(Proposal("sight" if name in data.bound else "binding", name))
        wish = "let you query" if name in data.bound else "bind"
        return f"The person has a button to {wish} {name}, which counts from their next message. Say why, and finish."

    def _show(self, proposal: Proposal) -> None:
        if proposal not in self._run.turn.items:
            self._run.turn.items.append(proposal)
            self._run.announce()
