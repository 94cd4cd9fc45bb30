"""A bounded cache in which callers that want the same thing at once share the work."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
_ENTRY_BYTES = 1000


class Cache(Generic[T]):
    def __init__(self, max_bytes: int, size: Callable[[T], int]) -> None:
        self._max_bytes, self._size = max_bytes, size
        self._entries: OrderedDict[str, tuple[T, int]] = OrderedDict()
        self._making: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        self.bytes = 0

    def get(self, key: str, make: Callable[[], T]) -> T:
        """If `make` fails or is cancelled, the next caller that waits tries for itself."""
        with self._lock:
            turn = self._making.setdefault(key, threading.Semaphore())
        with turn:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key][0]
            value = make()
            size = self._size(value) + len(key) + _ENTRY_BYTES
            with self._lock:
                self._entries[key] = value, size
                self.bytes += size
                while self.bytes > self._max_bytes:
                    self.bytes -= self._entries.popitem(last=False)[1][1]
            return value

    def forget(self, word: str) -> None:
        """Drop the entries whose key holds a word."""
        with self._lock:
            for key in [key for key in self._entries if word in key]:
                self.bytes -= self._entries.pop(key)[1]
