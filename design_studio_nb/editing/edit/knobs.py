"""Typed controls for the tokens that a page's root element has."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ...core.design import BaseDesign
from ...core.display import table
from ...core.operations.declaration import operation
from ...core.viewports import Viewport
from ...errors import InvalidInputError, NotFoundError
from ...source.cascade import declared
from ...source.values import holds_fonts, is_colour, parts
from ...store.steps import step
from ..element import Element
from ..elements import Elements

if TYPE_CHECKING:
    import ipywidgets


GESTURE_SECONDS = 1.0
"""Changes that a widget makes to one token this close together are one step."""
_CASES = ["none", "uppercase", "lowercase", "capitalize"]
# By unit: the usual range, and the step.
_RANGES = {"px": (0, 48, 1), "rem": (0, 4, 0.05), "em": (-0.1, 0.3, 0.005), "%": (0, 100, 1), "ms": (0, 1000, 10)}


@dataclass(frozen=True)
class Slider:
    value: float
    unit: str
    min: float
    max: float
    step: float


@dataclass(frozen=True)
class Knob:
    """`selector` is that of the rule which defines it. A number has a `slider`, and a choice has `choices`."""

    name: str
    value: str
    kind: Literal["color", "number", "font", "choice", "text"]
    file: str
    selector: str
    slider: Slider | None = None
    choices: list[str] | None = None


class Knobs:
    """
    >>> design.knobs["--radius"].slider
    Slider(value=10.0, unit='px', min=0, max=48, step=1)
    >>> design.knobs.set("--radius", 4)
    >>> ipywidgets.link((slider, "value"), (design.knobs.widget("--radius"), "value"))
    """

    def __init__(self, design: BaseDesign) -> None:
        self.design = design
        self._gesture = ("", 0.0, "")

    def __iter__(self) -> Iterator[Knob]:
        return iter(self.all())

    def __getitem__(self, name: str) -> Knob:
        return self.find(name)

    @operation("knobs", "view")
    def all(self, page: str | None = None, viewport: Viewport = "desktop") -> list[Knob]:
        """List the tokens in force on a page, each with the kind of control that suits it."""
        cascade = self._root(page).cascade(viewport)
        found = [
            (cascade.rank(rule, item.important), item, rule)
            for rule in reversed(cascade.rules)
            for item in declared(rule)
            if item.name.startswith("--")
        ]
        winners = {item.name: (item, rule) for _, item, rule in sorted(found, key=lambda entry: entry[0])}
        return [_knob(item.name, item.value, rule.file, rule.selector) for item, rule in winners.values()]

    def find(self, name: str, page: str | None = None, viewport: Viewport = "desktop") -> Knob:
        knobs = {knob.name: knob for knob in self.all(page, viewport)}
        if name not in knobs:
            raise NotFoundError(f"The page has no token {name!r}. Its tokens: {', '.join(list(knobs)[:12]) or 'none'}.")
        return knobs[name]

    @operation("set_knob", "edit", writes=True)
    def set(self, name: str, value: str | float, page: str | None = None, viewport: Viewport = "desktop") -> None:
        """Change a token where the page gets it from. A bare number keeps the token's unit."""
        knob = self.find(name, page, viewport)
        text = value if isinstance(value, str) else f"{round(value, 4):g}{knob.slider.unit if knob.slider else ''}"
        tokens = parts(text)
        computed = len(tokens) == 1 and tokens[0].type == "function" and "var(" in text
        if knob.kind == "color" and not computed and _knob(name, text, "", "").kind != "color":
            raise InvalidInputError(f"{name} is a colour, and {text[:60]!r} is not. Give one such as #1f5c4d.")
        if knob.slider and not all(t.type in ("number", "dimension", "percentage", "function") for t in tokens):
            raise InvalidInputError(f"{name} is a number, and {text[:60]!r} is not. Give one such as {knob.value}.")
        self._root(page).set_style({name: text}, scope="token", viewport=viewport)

    def turn(self, name: str, value: str | float, page: str | None = None) -> None:
        """Like `set`, but a quick run of calls for one token is one step in history."""
        last, when, key = self._gesture
        key = key if last == name and time.monotonic() - when < GESTURE_SECONDS else f"{name} {time.time_ns()}"
        with step(key=key):
            self.set(name, value, page)
        self._gesture = (name, time.monotonic(), key)

    def widget(self, name: str | None = None, page: str | None = None) -> "ipywidgets.Widget":
        """An ipywidget whose `value` is a token's, both ways. Without a name, a box of them all."""
        import ipywidgets

        from .knob_widgets import control

        if name is None:
            return ipywidgets.VBox([control(self, knob, page) for knob in self.all(page)])
        return control(self, self.find(name, page), page)

    def _root(self, page: str | None) -> Element:
        return self.design.part(Elements).one(":root", page)

    def __repr__(self) -> str:
        return "\n".join(f"{knob.name}: {knob.value}" for knob in self)

    def _repr_html_(self) -> str:
        return table(["Token", "Value", "Kind", "File"], ((k.name, k.value, k.kind, k.file) for k in self))


def _knob(name: str, value: str, file: str, selector: str) -> Knob:
    only = tokens[0] if len(tokens := parts(value)) == 1 else None
    if only and is_colour(only):
        return Knob(name, value, "color", file, selector)
    if only and only.type in ("number", "dimension", "percentage"):
        unit = "%" if only.type == "percentage" else getattr(only, "unit", "")
        return Knob(name, value, "number", file, selector, _slider(name, float(only.value), unit))
    if value in _CASES and "case" in name:
        return Knob(name, value, "choice", file, selector, choices=_CASES)
    return Knob(name, value, "font" if "font" in name or holds_fonts(name, value) else "text", file, selector)


def _slider(name: str, value: float, unit: str) -> Slider:
    if not unit and value == 0 and any(word in name for word in ("radius", "space", "width", "size")):
        unit = "px"
    low, high, stride = (100, 900, 50) if "weight" in name and not unit else _RANGES.get(unit, (0, 3, 0.01))
    return Slider(value, unit, min(low, value * 2), high if value <= high else value * 2, stride)
