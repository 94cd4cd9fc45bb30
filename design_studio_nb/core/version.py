"""A design's files at one moment of its history."""

from collections.abc import Collection

from ..errors import ConflictError
from ..store.paths import is_public
from .design import BaseDesign
from .history import Snapshot
from .pages.pages import MANIFEST, Manifest, find_page, read_manifest
from .preview.access import allowed_origins
from .preview.site import Site


class Version:
    """A design's files as one tree of its history, so that an edit meanwhile cannot tear a picture."""

    def __init__(self, design: BaseDesign, tree: str) -> None:
        repository = design.folder.repository
        self.design = design
        self.tree = tree
        self.site = Site(design.path, (repository, tree))
        self.manifest: Manifest = read_manifest(repository.read(tree, MANIFEST), repository.listing(tree))
        self.allowed = tuple(allowed_origins(design))

    @classmethod
    def at(cls, design: BaseDesign, revision: str | Snapshot | None) -> "Version":
        """None is the design as it is now."""
        if isinstance(revision, Snapshot):
            return cls(design, revision.stamp)
        return cls(design, design.history[revision].stamp if revision else design.stamp)

    @classmethod
    def frozen(cls, design: BaseDesign, stamp: str) -> "Version":
        """The files that were frozen, whatever has drifted since."""
        if all(step.stamp != stamp for step in design.history):
            raise ConflictError(f"The frozen files of {design.slug} are not in this history. Thaw and freeze it again.")
        return cls(design, stamp)

    @property
    def revision(self) -> str:
        """A step of history that has these files."""
        return next(step.id for step in self.design.history if step.stamp == self.tree)

    def pages_using(self, files: Collection[str]) -> list[str]:
        """The pages among these files, then the others if there is a file that any page might load."""
        pages = sorted(self.manifest.pages, key=lambda page: page.id != self.manifest.default)
        own = {page.path: {page.path, page.css, page.tokens, page.js} for page in pages}
        shared = {file for file in files if is_public(file) and not file.endswith(".md")}.difference(*own.values())
        direct = [path for path, parts in own.items() if parts.intersection(files)]
        return direct + [path for path in own if shared and path not in direct]

    def pages_touched_since(self, older: "Version") -> list[str]:
        """Never empty: with no page touched, it is the default one."""
        changed = self.design.folder.diff(older.tree, self.tree)
        return self.pages_using(changed) or [find_page(self.manifest, None).path]
