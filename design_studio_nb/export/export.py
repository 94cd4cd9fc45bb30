"""A design as one file. `FORMATS` says what each suffix gives."""

import io
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..checks.capture import scene_of, take_capture
from ..core.design import BaseDesign
from ..core.designs.library import Library
from ..core.operations.declaration import operation
from ..core.pages.pages import MANIFEST
from ..core.untracked import untracked_files
from ..core.version import Version
from ..data.data import Data
from ..data.stand_ins import stand_in_catalogue
from ..data.usage import usage_of
from ..disk import disk_errors, given_path, replace_file
from ..errors import ConflictError, InvalidInputError
from ..store.limits import MAX_FILE_BYTES, MIB
from ..store.paths import BRIEF, contain, is_public

MAX_PACKED_BYTES = 200 * MIB
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)


@dataclass(frozen=True)
class Rendered:
    """`outside` lists the addresses that it still loads from other hosts, and `notes` what will not work in it."""

    data: bytes
    outside: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Export:
    """A file that was written. `outside` lists the addresses that it still needs, and `notes` what will not work."""

    path: Path
    size: int
    outside: list[str]
    notes: list[str]

    def __fspath__(self) -> str:
        return str(self.path)

    def with_caveats(self, heading: str) -> str:
        return "\n".join([heading, *(f"It still needs {address}" for address in self.outside), *self.notes])

    def __repr__(self) -> str:
        return self.with_caveats(f"<Export {self.path}: {self.size:,} bytes>")


def snapshot_files(design: BaseDesign, revision: str | None = None) -> dict[str, bytes]:
    """The public files, the brief and the list of pages, all from one snapshot, whatever is written meanwhile."""
    folder, entry = design.folder, design.history[revision].entry if revision else design.folder.sync()
    paths = sorted(path for path in folder.listing(entry) if is_public(path) or path in (BRIEF, MANIFEST))
    return {path: folder.read_at(entry.tree, path) or b"" for path in paths}


def exported_files(design: BaseDesign) -> tuple[dict[str, bytes], list[str]]:
    """The latest snapshot with each inner link as the file that it leads to, and notes on what is left out."""
    untracked = untracked_files(design.path)
    with disk_errors(f"read {design.slug}"):
        files = snapshot_files(design) | {path: real.read_bytes() for path, real in untracked.linked.items()}
    notes = [f"{path} was left out: it is over {MAX_FILE_BYTES // MIB} MiB." for path in untracked.large]
    notes += untracked.link_notes()
    return dict(sorted(files.items())), notes


def check_packed_size(design: BaseDesign, what: str) -> None:
    """Refuse a design that is too large for `what` before any of it is held in memory."""
    with disk_errors(f"read {design.slug}"):
        size = sum((design.path / path).stat().st_size for path in design.files())
    if size > MAX_PACKED_BYTES:
        raise InvalidInputError(
            f"The design has {size // MIB:,} MiB, and {what} holds at most {MAX_PACKED_BYTES // MIB}. "
            "Write a .zip with design.export() or `design-studio export`."
        )


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            member = zipfile.ZipInfo(path, _ZIP_EPOCH)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_zip(design: BaseDesign, _page: str | None = None) -> Rendered:
    from ..core.preview.packing import outside_addresses

    files, notes = exported_files(design)
    return Rendered(zipped(files), outside_addresses(files), notes)


def as_html(design: BaseDesign, page: str | None = None, data: bool = False) -> Rendered:
    """With `data`, the bound rows are in the file. Without, it has stand-ins."""
    from .standalone import standalone_page

    check_packed_size(design, "one HTML file")
    exported, left_out = exported_files(design)
    files = {path: content for path, content in exported.items() if is_public(path)}
    bound = design.part(Data)
    catalogue = bound.embedded() if data else stand_in_catalogue(bound.schema, usage_of(design.site()))
    text, outside, notes = standalone_page(files, design.pages[page].path, design.title, catalogue)
    notes += left_out
    if data:
        notes += [f"It holds every row and column of {', '.join(design.part(Data).bound)}."]
        return Rendered(text, [], notes + [f"With real data it will not load {address}." for address in outside])
    return Rendered(
        text, outside, notes + ["It shows stand-ins. data=True embeds the rows."] * bool(catalogue.bindings)
    )


def as_png(design: BaseDesign, page: str | None = None) -> Rendered:
    capture = take_capture(Version.at(design, None), page, "desktop", full_page=True)
    return Rendered(capture.png, notes=capture.notes)


def as_pdf(design: BaseDesign, page: str | None = None) -> Rendered:
    from ..checks.browser.shots import print_pdf

    return Rendered(print_pdf(scene_of(Version.at(design, None), page, "desktop")))


FORMATS: dict[str, Callable[[BaseDesign, str | None], Rendered]] = {
    ".zip": as_zip,
    ".html": as_html,
    ".png": as_png,
    ".pdf": as_pdf,
}
"""Each takes the design and the page that was asked for, if any."""


def check_format(suffix: str) -> None:
    if suffix.lower() not in FORMATS:
        raise InvalidInputError(f"A design cannot be exported as {suffix[:20]!r}. Use one of {', '.join(FORMATS)}.")


def render(design: BaseDesign, suffix: str, page: str | None = None, data: bool = False) -> Rendered:
    check_format(suffix)
    made = as_html(design, page, data) if data else FORMATS[suffix.lower()](design, page)
    design.workspace.part(Library).note_export(design.id)
    return made


def export(design: BaseDesign, path: str | os.PathLike[str], page: str | None = None, data: bool = False) -> Export:
    target = given_path(path)
    if target.is_dir():
        raise InvalidInputError(f"{target} is a folder. Name a file, such as {design.slug}.zip.")
    if target.is_relative_to(design.workspace.root):
        raise InvalidInputError(f"{target} is among the designs' own files. Export to a place outside design-studio/.")
    if data and target.suffix.lower() != ".html":
        raise InvalidInputError("Only an .html export can hold data. Name such a file, or leave out data=True.")
    made = render(design, target.suffix, page, data)
    replace_file(target, made.data)
    return Export(target, len(made.data), made.outside, made.notes)


class Exports:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("export", "host", via=["cli"], slow=True)
    def export(self, path: str | Path, page: str | None = None) -> Export:
        """Write the design to one file, whose suffix chooses the format: .zip, .html to open offline, .png or .pdf."""
        return export(self._design, path, page)

    @operation("export_design", "edit", via=frozenset(["mcp"]), slow=True)
    def export_into_workspace(self, path: str, page: str | None = None) -> str:
        """Export to a new .zip, .html, .pdf or .png file. `path` is relative to the workspace."""
        project = self._design.workspace.path
        if (target := project / contain(project, path)).exists():
            raise ConflictError(f"{path} exists already. Choose another name.")
        written = self.export(target, page)
        return written.with_caveats(f"Wrote {path} ({written.size:,} bytes).")
