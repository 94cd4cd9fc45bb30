"""The values of an export's inputs: those asked for, those of the view used last, and those of a feed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.design import BaseDesign
from ..core.preview.site import Site
from ..data.data import Data
from ..data.usage import checked_inputs
from ..errors import InvalidInputError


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
