"""A widget's loaders: which bindings each supplies, and which of those it failed to load for the present inputs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import InvalidInputError
from .data import Data


@dataclass(eq=False)
class Feed:
    """`load` calls `function` with the present values of `inputs`."""

    function: Callable[..., Any]
    inputs: list[str]
    load: Callable[[], object]
    names: set[str] = field(default_factory=set)
    error: Exception | None = None
    outdated: dict[str, str] = field(default_factory=dict)
    """After an error, the version of each binding that was left from an earlier choice."""


class Feeds:
    """`loaded` is told which names a feed has just bound, and which inputs it took."""

    def __init__(self, data: Data, loaded: Callable[[Iterable[str], list[str]], None]) -> None:
        self._data, self._loaded = data, loaded
        self._feeds: list[Feed] = []

    @property
    def errors(self) -> list[Exception]:
        return [feed.error for feed in self._feeds if feed.error]

    def inputs_by_binding(self) -> dict[str, list[str]]:
        return {name: feed.inputs for feed in self._feeds for name in feed.names}

    def failed(self) -> set[str]:
        """The bindings whose rows do not belong to the present inputs. Binding one again by any means ends that."""
        outdated = {name: version for feed in self._feeds for name, version in feed.outdated.items()}
        return {name for name, item in self._data.bound.items() if outdated.get(name) == item.version}

    def add(self, feed: Feed) -> None:
        """Run it now. It takes over its bindings from earlier feeds, and replaces one that it redefines."""
        self._run(feed, set())
        for earlier in list(self._feeds):
            if _redefines(feed.function, earlier.function) or (earlier.names and earlier.names <= feed.names):
                self._feeds.remove(earlier)
            earlier.names -= feed.names
        self._feeds.append(feed)

    def follow(self, name: str) -> None:
        """Run every feed that takes this input, and then raise the first error."""
        followers = [feed for feed in self._feeds if name in feed.inputs]
        for feed in followers:
            feed.outdated = {key: item.version for key, item in self._data.bound.items() if key in feed.names}
        for feed in followers:
            later = self._feeds[self._feeds.index(feed) + 1 :]
            try:
                self._run(feed, set().union(*(other.names for other in later)))
            except Exception as error:  # It is the author's code, and the other feeds must still follow.
                feed.error = error
        if errors := [feed.error for feed in followers if feed.error]:
            raise errors[0]

    def _run(self, feed: Feed, taken_over: set[str]) -> None:
        if not isinstance(loaded := feed.load(), Mapping):
            raise InvalidInputError('A loader must return a dict of what to bind, such as {"sales": frame}.')
        own = {name: value for name, value in loaded.items() if name not in taken_over}
        self._data.bind(own, feed)
        self._loaded(own, feed.inputs)
        feed.names |= own.keys()
        feed.error, feed.outdated = None, {}


def _redefines(new: Any, old: Any) -> bool:
    """Whether a cell's `def` has run again. Lambdas, and functions from one factory or loop, only share a name."""
    name, code = getattr(new, "__qualname__", "<"), getattr(new, "__code__", None)
    return "<" not in name and name == getattr(old, "__qualname__", None) and code is not getattr(old, "__code__", None)
