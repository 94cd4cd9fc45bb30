"""Leads from a tag or id to the source that sets it."""

import threading
from collections import defaultdict
from fnmatch import fnmatchcase
from glob import escape
from itertools import islice
from pathlib import Path

from .claim import Origin, Route, SourceClaim
from .facts import MAX_PARTS, Branches, ColourToken, Expression, Facts, Reference, SourcePlace
from .source_files import SourceFiles

_Value = tuple[tuple[str | None, ...], SourcePlace | None]
"""A string's parts with constants filled in, and the first constant's place."""
_MAX_HOPS = 6
_MAX_VALUES = 64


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
                places = dict(reversed(found))  # One place may give a tag in several ways, of which exact is best.
                origins = [Origin(at, places[at], self._calls.get(at.composable or "", [])) for at in dict(found)]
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
        self._resolved: dict[tuple[str, str, int], list[_Value]] = {}
        for facts in files:
            for name, expression, place in facts.constants:
                owner = name.rpartition(".")[0].rpartition(".")[2]
                self._add_constant(name, owner, expression, place)
                self._constants[f"{place.file} {name.rpartition('.')[2]}"].append((expression, place))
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
        passed = self._join_arguments(files)
        for facts, passed_tags in zip(files, passed, strict=True):
            for expression, place in [*facts.tags, *passed_tags]:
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

    def _join_arguments(self, files: list[Facts]) -> list[list[tuple[Expression, SourcePlace]]]:
        """Name each argument by its parameter. Note those that construct a constant, and return each file's tags."""
        signatures: dict[str, list[list[str]]] = defaultdict(list)
        for facts in files:
            for callee, parameters in facts.signatures:
                signatures[callee].append(parameters)
        tag_parameters = {pair for facts in files for pair in facts.tag_parameters}
        tags: list[list[tuple[Expression, SourcePlace]]] = [[] for _ in files]
        for facts, found in zip(files, tags, strict=True):
            for callee, given, value, place, instance in facts.arguments:
                if isinstance(given, str):
                    names = {given}
                else:  # Where a library declares the parameter, its position stands in for its name.
                    names = {listed[given] for listed in signatures[callee] if given < len(listed)} or {str(given)}
                for name in names:
                    if instance:
                        self._add_constant(f"{instance}.{name}", callee, value, place)
                    elif name == "tag" or name.lower().endswith("testtag") or (callee, name) in tag_parameters:
                        found.append((value, place))
        return tags

    def _add_constant(self, name: str, owner: str, expression: Expression, place: SourcePlace) -> None:
        """It may be imported, named through any of its owners, or read from a variable of the class `owner`."""
        *owners, last = parts = name.split(".")
        qualified = [".".join(parts[start:]) for start in range(len(owners))]
        keys = [*qualified, *(f"{place.file} {key}" for key in qualified)]
        if last[:1].isupper():
            keys.append(last)
        elif owner:
            keys += [f"{owner}.*.{last}", f"*.{last}"]
        for key in keys:
            self._constants[key].append((expression, place))

    def _values(self, expression: Expression, file: str, hops: int = 0) -> list[_Value]:
        values: list[_Value] = [((), None)]
        for part in expression:
            if isinstance(part, Reference):
                options = self._resolve(part.name, file, hops)
            elif isinstance(part, Branches):
                options = [value for branch in part.branches for value in self._values(branch, file, hops)]
            else:
                options = [((part,), None)]
            joined = (((*head, *tail)[:MAX_PARTS], at or other) for head, at in values for tail, other in options)
            values = list(islice(joined, _MAX_VALUES))
        return values

    def _resolve(self, name: str, file: str, hops: int) -> list[_Value]:
        if (name, file, hops) not in self._resolved:
            parts = name.split(".")
            names = [name]
            if "*" not in parts and len(parts) > 1:
                names += [".".join(parts[-2:]), f"{parts[-2]}.0", f"{parts[-3:][0]}.*.{parts[-1]}"]
            keys = [key for each in names for key in (f"{file} {each}", each)] if hops < _MAX_HOPS else []
            found = next((self._constants[key] for key in keys if key in self._constants), [])[:_MAX_VALUES]
            values: list[_Value] = [
                (value, place) for given, place in found for value, _ in self._values(given, place.file, hops + 1)
            ]
            # A variable may hold an instance that no constant describes.
            self._resolved[name, file, hops] = values if values and "*" not in parts else [((None,), None), *values]
        return self._resolved[name, file, hops]

    def __repr__(self) -> str:
        return f"<SourceIndex: {len(self._files.facts)} files, {len(self.tags)} tags, {len(self.routes)} routes>"
