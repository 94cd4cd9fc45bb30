"""Leads from a tag or id to the source that sets it."""

import threading
from collections import defaultdict
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path

from .claim import Origin, Route, SourceClaim
from .facts import ColourToken, Expression, Reference, SourcePlace
from .source_files import SourceFiles

_Value = tuple[tuple[str | None, ...], SourcePlace | None]
"""A string's parts with constants filled in, and the first constant's place."""
_MAX_HOPS = 6
_MAX_VALUES = 8


class SourceIndex:
    """
    >>> index = phone.index()
    >>> index.claim("PAY_BUTTON").origins[0].place.composable
    >>> index.routes, index.colours, index.troubles
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._files = SourceFiles(root)
        self._lock = threading.Lock()
        self._join()

    def refresh(self) -> list[str]:
        """Read the files that changed, and return them."""
        with self._lock:
            if changed := self._files.refresh():
                self._join()
        return changed

    def claim(self, identifier: str) -> SourceClaim:
        """`identifier` is a test tag, or a resource id such as com.example:id/pay."""
        with self._lock:
            tag = identifier.partition(":id/")[2] or identifier
            if tag != identifier:
                origins = [Origin(place, None, self._id_uses.get(tag, [])) for place in self._view_ids.get(tag, [])]
            else:
                found = self._exact.get(tag, []) + [item for shape, item in self._shaped if fnmatchcase(tag, shape)]
                origins = [Origin(at, constant, self._calls.get(at.composable or "", [])) for at, constant in found]
        if not origins:
            unread = f" {len(self.troubles)} files could not be read in full." if self.troubles else ""
            return SourceClaim("unavailable", f"Nothing in the project sets {tag}. A library may.{unread}", tag)
        if len(origins) > 1:
            return SourceClaim("ambiguous", f"{len(origins)} places can set {tag}.", tag, origins)
        return SourceClaim("unique", f"One place sets {tag}.", tag, origins)

    def _join(self) -> None:
        files = [facts for _, facts in sorted(self._files.facts.items())]
        self._constants: dict[str, list[tuple[Expression, SourcePlace]]] = defaultdict(list)
        self._calls: dict[str, list[SourcePlace]] = defaultdict(list)
        self._view_ids: dict[str, list[SourcePlace]] = defaultdict(list)
        self._id_uses: dict[str, list[SourcePlace]] = defaultdict(list)
        for facts in files:
            for name, expression, place in facts.constants:
                parts = name.split(".")
                for start in range(len(parts)):  # It may be imported, or named through any of its owners.
                    short = ".".join(parts[start:])
                    self._constants[f"{place.file} {short}"].append((expression, place))
                    if "." in short or short[0].isupper():
                        self._constants[short].append((expression, place))
            for pairs, by_name in (
                (facts.calls, self._calls),
                (facts.view_ids, self._view_ids),
                (facts.id_uses, self._id_uses),
            ):
                for name, place in pairs:
                    by_name[name].append(place)
        self._exact: dict[str, list[tuple[SourcePlace, SourcePlace | None]]] = defaultdict(list)
        self._shaped: list[tuple[str, tuple[SourcePlace, SourcePlace | None]]] = []
        self.routes: list[Route] = []
        for facts in files:
            for expression, place in facts.tags:
                for value, constant in self._values(expression, place.file):
                    if None not in value:
                        self._exact["".join(filter(None, value))].append((place, constant))
                    elif any(letter.isalnum() for part in value for letter in part or ""):
                        shape = "".join("*" if part is None else escape(part) for part in value)
                        self._shaped.append((shape, (place, constant)))
            for expression, place in facts.routes:
                for value, _ in self._values(expression, place.file):
                    if value and value[0]:
                        self.routes.append(Route("".join("{}" if part is None else part for part in value), place))
        self.tags = sorted(self._exact)
        self.colours: list[ColourToken] = [colour for facts in files for colour in facts.colours]
        self.troubles = [facts.trouble for facts in files if facts.trouble]

    def _values(self, expression: Expression, file: str, hops: int = 0) -> list[_Value]:
        values: list[_Value] = [((), None)]
        for part in expression:
            options = self._resolve(part.name, file, hops) if isinstance(part, Reference) else [((part,), None)]
            values = [((*head, *tail)[:200], at or other) for head, at in values for tail, other in options]
            del values[_MAX_VALUES:]
        return values

    def _resolve(self, name: str, file: str, hops: int) -> list[_Value]:
        short = ".".join(name.split(".")[-2:])
        names = [name, short, f"{short.rpartition('.')[0]}.0"]
        keys = [key for each in names for key in (f"{file} {each}", each)] if hops < _MAX_HOPS else []
        found = next((self._constants[key] for key in keys if key in self._constants), [])[:_MAX_VALUES]
        values: list[_Value] = [
            (value, place) for expression, place in found for value, _ in self._values(expression, place.file, hops + 1)
        ]
        return values or [((None,), None)]

    def __repr__(self) -> str:
        return f"<SourceIndex: {len(self._files.facts)} files, {len(self.tags)} tags, {len(self.routes)} routes>"
