"""Tells listeners that something happened, from any thread."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Signal(Generic[T]):
    """Holds no lock while it calls listeners, so they may call back into the store."""

    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[T], object]] = {}

    def connect(self, listener: Callable[[T], object]) -> Callable[[], object]:
        """Add a listener, and return the function that removes it."""
        handle = object()
        self._listeners[handle] = listener
        return lambda: self._listeners.pop(handle, None)

    def emit(self, value: T) -> None:
        for listener in list(self._listeners.values()):
            try:
                listener(value)
            except Exception:  # The event has happened: one broken listener must not fail it for the others.
                logging.getLogger(__name__).exception("A Design Studio listener failed")
