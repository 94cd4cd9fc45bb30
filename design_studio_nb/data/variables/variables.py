"""Binds a variable of the kernel, and remembers that it did, so as to say when the variable has changed since."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...core.design import BaseDesign
from ...core.operations.declaration import WIDGET, operation
from ...errors import InvalidInputError, NotFoundError
from ..data import Data
from .namespace import KernelVariable, namespace, variable_of

VariableState = Literal["same", "changed", "deleted", "unfit"]
"""What has become of a bound variable. An `unfit` one holds something that is no frame or figure now."""


@dataclass(frozen=True)
class _Taken:
    version: str
    value: Callable[[], object]
    variable: KernelVariable


class Variables:
    def __init__(self, design: BaseDesign) -> None:
        self._data = design.part(Data)
        self._taken: dict[str, _Taken] = {}

    @operation("bind_variable", "host", via=WIDGET)
    def bind(self, name: str) -> None:
        """Bind a frame or a figure of the kernel under its own name. Models then see its columns and their types."""
        value, variable = require_variable(name)
        self._data.bind({name: value})
        self._taken[name] = _Taken(self._data.require(name).version, _reference(value), variable)
        self._data.changed.emit(None)

    def states(self) -> dict[str, VariableState]:
        """Of the bindings that were made here, and not replaced from code since."""
        names, bound = namespace(), self._data.bound

        def state(name: str, taken: _Taken) -> VariableState:
            if name not in names:
                return "deleted"
            if (variable := variable_of(name, names[name])) is None:
                return "unfit"
            return "same" if names[name] is taken.value() and variable == taken.variable else "changed"

        current = {name: taken for name, taken in dict(self._taken).items() if name in bound}
        return {name: state(name, taken) for name, taken in current.items() if bound[name].version == taken.version}


def require_variable(name: str) -> tuple[object, KernelVariable]:
    if name not in (names := namespace()):
        raise NotFoundError(f"The kernel has no variable {name[:80]} now. Run the cell that makes it.")
    if (variable := variable_of(name, names[name])) is None:
        raise InvalidInputError(
            f"{name} is now of type {type(names[name]).__name__}, and no frame or figure. Run the cell that makes it."
        )
    return names[name], variable


def _reference(value: object) -> Callable[[], object]:
    """A weak one, so that `del` frees a frame. What allows none, such as a Path, holds no rows."""
    try:
        return weakref.ref(value)
    except TypeError:
        return lambda: value
