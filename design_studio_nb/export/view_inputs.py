"""The values of an export's inputs: those asked for, those of the view used last, and those of a feed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from ..core.design import BaseDesign
from ..core.preview.site import Site
from ..data.data import Data
from ..data.markup import Control, controls
from ..data.usage import usage_of
from ..errors import InvalidInputError
from ..source.html import Html, parse_html
from ..store.adopt import PAGE_SUFFIXES


@dataclass(frozen=True)
class ChosenInputs:
    """The `fixed` ones chose the bound rows, so another value would stand beside figures that are not its own."""

    values: dict[str, Any] = field(default_factory=dict)
    fixed: list[str] = field(default_factory=list)


class ViewInputs:
    """It lives in this process alone, since an input's value can be a cell of private data."""

    def __init__(self, design: BaseDesign) -> None:
        self._design = design
        self.last: Mapping[str, Any] = {}
        """Those of the view that was used last."""
        self._loaded: dict[str, tuple[str, Mapping[str, Any]]] = {}

    def note_loaded(self, names: Iterable[str], inputs: Mapping[str, Any]) -> None:
        """A function made what is now bound under these names from these inputs."""
        bound = self._design.part(Data).bound
        self._loaded |= {name: (bound[name].version, inputs) for name in names if name in bound}

    def loaded_for(self) -> dict[str, Mapping[str, Any]]:
        """The inputs that chose the rows of each binding that is still as a feed left it."""
        bound = self._design.part(Data).bound
        return {
            table: inputs
            for table, (version, inputs) in self._loaded.items()
            if inputs and table in bound and bound[table].version == version
        }

    def choose(self, site: Site, asked: Mapping[str, Any] | None, shown: Mapping[str, Any]) -> ChosenInputs:
        """For real rows. What was `asked` for takes the place of all that a view has `shown`."""
        fixed: dict[str, Any] = {}
        given = None if asked is None else checked_inputs(site, asked)
        for table, inputs in self.loaded_for().items():
            for name, value in inputs.items():
                if fixed.setdefault(name, value) != value:
                    raise InvalidInputError(
                        f"The rows of {table} were loaded for {name}={value!r}, and others for {fixed[name]!r}, as "
                        f"happens when a feed fails. Set app.inputs.{name} to load them all again, and then export."
                    )
                if given and given.get(name, value) != value:
                    raise InvalidInputError(
                        f"The rows of {table} were loaded for {name}={value!r}. "
                        f"Set app.inputs.{name}, which loads them again, and then export."
                    )
        return ChosenInputs(dict(shown if given is None else given) | fixed, list(fixed))


def pages_of(site: Site) -> dict[str, Html]:
    return {path: parse_html(site.read(path) or b"") for path in site.paths() if path.lower().endswith(PAGE_SUFFIXES)}


def checked_inputs(site: Site, asked: Mapping[str, Any]) -> dict[str, Any]:
    """Each value as its control would hold it, so that the control shows the choice."""
    if not isinstance(asked, Mapping):
        raise InvalidInputError('inputs takes a dict, such as {"year": [2026]}.')
    usage = usage_of(site)
    declared = {name: control for page in pages_of(site).values() for name, control in controls(page).items()}
    for name in asked:
        if not (isinstance(name, str) and usage.has_input(name)):
            known = ", ".join(usage.choices) or "none"
            raise InvalidInputError(f"The design has no input {str(name)[:80]!r}. Its inputs are: {known}.")
    return {name: _as_held(name, value, declared.get(name)) for name, value in asked.items()}


def _as_held(name: str, value: Any, control: Control | None) -> Any:
    try:
        value = to_jsonable_python(value, fallback=lambda given: given.tolist())  # NumPy's and pandas' values
    except (AttributeError, PydanticSerializationError):
        raise InvalidInputError(f"The input {name} takes a value or a list of values.") from None
    if control is None or control.kind not in ("text", "list"):
        return value
    items = value if isinstance(value, list) else [] if value is None else [value]
    texts = [item if item is None else option_text(item) for item in items]
    if control.kind == "list" or (control.charted and isinstance(value, list)):
        return texts
    if len(texts) > 1:
        raise InvalidInputError(f"The input {name} holds one value, and {len(texts)} were given.")
    return texts[0] if texts else ""


def option_text(cell: Any) -> str:
    """A cell as a page's option holds it."""
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
