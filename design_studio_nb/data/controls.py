"""The Python side of a page's inputs and buttons."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from numbers import Real
from typing import Any

import traitlets

from ..errors import AccessError, InvalidInputError
from .feeds import Feeds
from .markup import Control, as_number

MAX_INPUT_CHARACTERS = 10_000
MAX_CHOICES = 1000
_CALENDAR_FIELDS: dict[str, Any] = {"date": date, "datetime-local": datetime, "time": time}


class Inputs(traitlets.HasTraits):
    """A trait for each `data-nb-input` of a design. None is synced, so a saved notebook holds nothing of them.

    An input keeps the type that Python last gave it, so a linked date picker gets dates and a dropdown its numbers.

    >>> ipywidgets.link((slider, "value"), (app.inputs, "threshold"))
    """

    def __init__(self, changed: Callable[[str], None]) -> None:
        super().__init__()
        self._changed = changed

    def __setattr__(self, name: str, value: Any) -> None:
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise InvalidInputError(
                f"The design has no input {name!r}. It has {', '.join(self.trait_names()) or 'none'}."
            )
        super().__setattr__(name, value)

    def notify_change(self, change: Any) -> None:
        try:
            super().notify_change(change)
        finally:  # The input has changed even if an observer raised, so its feeds must follow.
            self._changed(change.name)

    def __repr__(self) -> str:
        return f"<Inputs {', '.join(self.trait_names())}>"


class _Input(traitlets.TraitType[Any, Any]):
    """A page's field holds text where a widget may hold a number or a date. `calendar` is the type of a date field."""

    def __init__(self, control: Control, calendar: Any) -> None:
        super().__init__(control.default, allow_none=control.kind in ("number", "text"))
        self._kind, self._calendar = control.kind, calendar
        self._charted = control.charted
        self._typed = False
        self._empty: str | None = ""
        self._zone: tzinfo | None = None

    def set(self, owner: traitlets.HasTraits, value: Any) -> None:
        """Note whether Python speaks of this input in text, or in numbers and dates."""
        if self._kind in ("text", "list"):
            self.validate(owner, value)
            for item in value if isinstance(value, list | tuple) else [value]:
                if item is None and self._kind == "list":  # It chooses missing values.
                    continue
                if item is None or item == "":
                    self._typed, self._empty = self._typed or item is None, item
                elif not isinstance(item, str):
                    self._typed, self._zone = True, getattr(item, "tzinfo", None)
                    self._empty = None if self._calendar else self._empty
                elif self._parsed(item) != item:
                    self._typed = False
        super().set(owner, value)

    def validate(self, _owner: object, value: Any) -> Any:
        if self._kind == "number" and not isinstance(value, bool) and (number := as_number(value)) is not None:
            return number
        if self._kind == "boolean" and isinstance(value, bool):
            return value
        if self._kind == "text" and self._fits(value):
            return value
        is_choice = isinstance(value, list | tuple) and len(value) <= MAX_CHOICES
        if (self._kind == "list" or self._charted) and is_choice and all(map(self._fits, value)):
            return list(value)
        raise InvalidInputError(f"The input {self.name} takes a {self._kind} value, not this {type(value).__name__}.")

    def from_page(self, value: Any) -> Any:
        if self._kind == "number" and value is None:
            return None
        value = self.validate(None, value)
        if isinstance(value, list):
            return [item and self._from_text(item) for item in value]
        return self._from_text(value) if self._kind == "text" else value

    def for_page(self, value: Any) -> Any:
        if isinstance(value, list):
            return [None if item is None else self._as_text(item) for item in value]
        return self._as_text(value) if self._kind == "text" else value

    def _fits(self, value: object) -> bool:
        if isinstance(value, str):
            return len(value) <= MAX_INPUT_CHARACTERS
        if value is None or isinstance(value, self._calendar or date):
            return True
        return not self._calendar and isinstance(value, Real) and as_number(value) is not None

    def _from_text(self, text: Any) -> Any:
        if not (self._typed and isinstance(text, str)):
            return text
        return self._parsed(text) if text else self._empty

    def _parsed(self, text: str) -> Any:
        """Text that is not exactly a number or a date, such as "all" or "007", stays text."""
        if not self._calendar and (number := as_number(text)) is not None:
            return number if str(number) == text else text
        with suppress(ValueError):
            moment = (self._calendar or date).fromisoformat(text)
            return moment.replace(tzinfo=self._zone) if isinstance(moment, datetime) else moment
        return text

    def _as_text(self, value: Any) -> str:
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, datetime) and self._calendar is not datetime:
            return value.date().isoformat()
        if isinstance(value, datetime | time):
            return value.replace(tzinfo=None).isoformat(timespec="seconds" if value.second else "minutes")
        return value.isoformat() if isinstance(value, date) else str(as_number(value))


class Controls:
    """What a widget's viewer may touch.

    `report` gets the latest error of the author's code that still stands, or None. An error stands until the same
    feed, action or input succeeds. `changed` is called once an input has changed and its feeds have run.
    """

    def __init__(self, feeds: Feeds, report: Callable[[Exception | None], None], changed: Callable[[], None]) -> None:
        self.inputs = Inputs(self._follow)
        self.feeds = feeds
        self.actions: dict[str, Callable[[str | None], object]] = {}
        self._report, self._changed = report, changed
        self._errors: dict[Hashable, Exception] = {}
        self._reported: Exception | None = None

    def declare(self, found: Mapping[str, Control]) -> None:
        """Add the inputs that are new. One that is named like a method of the object stays inside its page."""
        new = {
            name: _Input(control, _CALENDAR_FIELDS.get(control.field_type))
            for name, control in found.items()
            if name[:1] != "_" and not hasattr(self.inputs, name)
        }
        if new:
            self.inputs.add_traits(**new)

    def page_values(self) -> dict[str, Any]:
        """Each input's value as its field holds it."""
        return {name: self._trait(name).for_page(value) for name, value in self.inputs.trait_values().items()}

    def set(self, name: str, value: object) -> bool:
        """Whether the author's observers and feeds ran without an error."""
        if not self.inputs.has_trait(name):
            raise AccessError(f"The design declares no input {name[:80]!r}.")
        value = self._trait(name).from_page(value)

        def assign() -> None:
            try:
                setattr(self.inputs, name, value)
            except traitlets.TraitError as error:
                # A slider cannot be empty. It keeps its number while the page's field is cleared.
                if value not in (None, "") or error in self.feeds.errors:
                    raise

        return self._guarded(("input", name), assign)

    def call(self, name: str, value: str | None) -> bool:
        if name not in self.actions:
            raise AccessError(f"No callback is registered as {name[:80]!r}. Register one with app.on().")
        return self._guarded(("action", name), lambda: self.actions[name](value))

    def settle(self, source: Hashable = None, error: Exception | None = None) -> None:
        """Note how one piece of the author's code ended, and report what stands."""
        self._errors.pop(source, None)
        if error is not None and error not in self.feeds.errors:
            self._errors[source] = error
        standing = [*self.feeds.errors, *self._errors.values()]
        if (latest := standing[-1] if standing else None) is not self._reported:
            self._reported = latest
            self._report(latest)

    def _trait(self, name: str) -> Any:
        return self.inputs.traits()[name]

    def _follow(self, name: str) -> None:
        try:
            self.feeds.follow(name)
        finally:
            self.settle()
            self._changed()

    def _guarded(self, source: Hashable, run: Callable[[], object]) -> bool:
        try:
            run()
        except Exception as error:  # It is the author's code, and the page must outlive it.
            self.settle(source, error)
            return False
        self.settle(source)
        return True
