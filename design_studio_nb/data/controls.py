"""The Python side of a page's inputs and buttons."""

from collections.abc import Callable, Mapping
from typing import Any

import traitlets

from ..errors import AccessError, InvalidInputError
from .markup import Control, as_number

MAX_INPUT_CHARACTERS = 10_000
MAX_CHOICES = 1000


class Inputs(traitlets.HasTraits):
    """A trait for each `data-nb-input` of a design. None is synced, so a saved notebook holds nothing of them.

    >>> ipywidgets.link((slider, "value"), (app.inputs, "threshold"))
    """

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise InvalidInputError(
                f"The design has no input {name!r}. It has {', '.join(self.trait_names()) or 'none'}."
            )
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<Inputs {', '.join(self.trait_names())}>"


class _Input(traitlets.TraitType[Any, Any]):
    def __init__(self, control: Control) -> None:
        super().__init__(control.default, allow_none=control.kind == "number")
        self._kind = control.kind

    def validate(self, _owner: object, value: Any) -> Any:
        if self._kind == "number" and not isinstance(value, bool) and (number := as_number(value)) is not None:
            return number
        if self._kind == "boolean" and isinstance(value, bool):
            return value
        if self._kind == "text" and _is_text(value):
            return value
        if self._kind == "list" and _is_choice(value):
            return list(value)
        raise InvalidInputError(f"The input {self.name} takes a {self._kind} value, not this {type(value).__name__}.")


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_INPUT_CHARACTERS


def _is_choice(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) <= MAX_CHOICES and all(map(_is_text, value))


class Controls:
    """What a widget's viewer may touch. `failed` gets the error of the author's code, or None after a success."""

    def __init__(self, failed: Callable[[Exception | None], None]) -> None:
        self.inputs = Inputs()
        self.actions: dict[str, Callable[[str | None], object]] = {}
        self._failed = failed

    def declare(self, found: Mapping[str, Control]) -> None:
        """Add the inputs that are new. One that is named like a method of the object stays inside its page."""
        new = {name: _Input(item) for name, item in found.items() if name[:1] != "_" and not hasattr(self.inputs, name)}
        if new:
            self.inputs.add_traits(**new)

    def set(self, name: str, value: object) -> bool:
        """Whether the author's observers ran without an error."""
        if not self.inputs.has_trait(name):
            raise AccessError(f"The design declares no input {name[:80]!r}.")
        trait: Any = self.inputs.traits()[name]
        if value is not None or not trait.allow_none:
            value = trait.validate(self.inputs, value)
        return self._guarded(lambda: setattr(self.inputs, name, value))

    def call(self, name: str, value: str | None) -> bool:
        if name not in self.actions:
            raise AccessError(f"No callback is registered as {name[:80]!r}. Register one with app.on().")
        return self._guarded(lambda: self.actions[name](value))

    def _guarded(self, run: Callable[[], object]) -> bool:
        try:
            run()
        except Exception as error:  # It is the author's code, and the page must outlive it.
            self._failed(error)
            return False
        self._failed(None)
        return True
