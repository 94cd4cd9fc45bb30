"""Nagle's algorithm holds each reply on a kernel's websocket for 40 ms.

It is turned off only in servers that we start: the extension must not change other people's kernels.
"""

from collections.abc import Iterable
from typing import Any


def without_delay(routes: Iterable[Any]) -> list[Any]:
    return [(path, _prompt(handler), *rest) for path, handler, *rest in routes]


def _prompt(handler: Any) -> Any:
    if not hasattr(handler, "set_nodelay"):
        return handler

    def open(self: Any, *arguments: Any, **named: Any) -> Any:
        self.set_nodelay(True)
        return handler.open(self, *arguments, **named)

    return type(handler.__name__, (handler,), {"open": open})
