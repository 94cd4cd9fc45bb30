"""The part of a workspace that every feature builds on."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ..disk import given_path
from ..errors import InvalidInputError, StudioError
from ..store.recovery import is_broken
from ..store.workspace_dir import FOLDER_NAME, WorkspaceDir
from .design import BaseDesign
from .naming import free_slug

if TYPE_CHECKING:
    from .operations.operation import Operation

T = TypeVar("T")


@cache
def _directory(root: Path) -> WorkspaceDir:
    """One lock in a process, however many handles on the workspace there are."""
    return WorkspaceDir(root)


class BaseWorkspace(ABC):
    """The abstract members are what features may ask of the public `Workspace`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = _nearest(Path.cwd()) if path is None else given_path(path)
        """The folder that holds `design-studio/`."""
        if self.path.exists() and not self.path.is_dir():
            raise InvalidInputError(f"{self.path} is a file. A workspace is a folder.")
        self.root = (self.path / FOLDER_NAME).resolve()
        """The `design-studio/` folder."""
        self.directory = _directory(self.root)
        self.lock = self.directory.lock
        self._parts: dict[object, Any] = {}

    def part(self, kind: Callable[["BaseWorkspace"], T]) -> T:
        """This workspace's one instance of a feature's class, made on first use."""
        found: T = self._parts[kind] if kind in self._parts else self._parts.setdefault(kind, kind(self))
        return found

    def slugs(self) -> list[str]:
        return self.directory.slugs()

    def is_sound(self, slug: str) -> bool:
        """Whether a design's record and latest snapshot can be read."""
        try:
            return not is_broken(self[slug].folder)
        except StudioError:
            return False

    def free_slug(self, title: str) -> str:
        return free_slug(title, self.directory.is_taken)

    def private_path(self, *names: str) -> Path:
        """A place under `_studio/`, which git ignores and no design can read."""
        return self.directory.private.joinpath(*names)

    def scratch(self) -> AbstractContextManager[Path]:
        """An empty folder on the workspace's disk, which is deleted afterwards."""
        return self.directory.scratch()

    @abstractmethod
    def __getitem__(self, slug: str) -> BaseDesign: ...

    @abstractmethod
    def __iter__(self) -> Iterator[BaseDesign]: ...

    @abstractmethod
    def create_titled(self, title: str, brief: str | None = None) -> BaseDesign: ...

    @abstractmethod
    def adopt(self, source: str | Path, slug: str | None = None) -> BaseDesign: ...

    @abstractmethod
    def delete(self, slug: str) -> None: ...

    @abstractmethod
    def undelete(self, slug: str, deletion: str | None = None) -> BaseDesign: ...

    @abstractmethod
    def operations(self) -> Mapping[str, "Operation"]:
        """Every operation of every feature, by name."""


def _nearest(start: Path) -> Path:
    return next((folder for folder in (start, *start.parents) if (folder / FOLDER_NAME).is_dir()), start)
