"""A design as one file. `FORMATS` says what each suffix gives."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from .. import interrupts
from ..checks.browser.scene import Scene
from ..checks.capture import scene_of
from ..core.design import BaseDesign
from ..core.designs.alternatives import subject_title
from ..core.designs.library import Library
from ..core.operations.declaration import operation
from ..core.pages.pages import MANIFEST
from ..core.untracked import untracked_files
from ..core.version import Version
from ..core.viewports import Viewport
from ..data.data import Data
from ..data.markup import reads_data
from ..data.usage import checked_inputs
from ..disk import disk_errors, given_path, replace_file
from ..errors import ConflictError, InvalidInputError, NotFoundError
from ..reports.linked_notebook import LinkedNotebook
from ..source.html import parse_html
from ..store.adopt import PAGE_SUFFIXES
from ..store.limits import MAX_FILE_BYTES, MIB
from ..store.paths import BRIEF, contain, is_public
from .export_data import ExportData
from .view_inputs import ChosenInputs, ViewInputs

MAX_PACKED_BYTES = 200 * MIB
_ZIP_EPOCH = (1980, 1, 1, 0, 0, 0)
_STAND_INS = "It shows stand-ins, and is marked as sample data. data=True gives it the real figures."
_SOURCE_ONLY = "Opened by itself, it shows no data and its slides lack the left and right keys. Export HTML for those."

DataChoice = bool | Literal["results"]


@dataclass(frozen=True)
class Options:
    """Without `inputs`, real rows are shown for those in `shown`, or else for those of the view that was used last."""

    page: str | None = None
    data: DataChoice = False
    inputs: Mapping[str, Any] | None = None
    shown: Mapping[str, Any] | None = None
    viewport: Viewport = "desktop"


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


def exported_files(design: BaseDesign, revision: str | None = None) -> tuple[dict[str, bytes], list[str]]:
    """A snapshot with each inner link as the file that it leads to, and notes on what is left out."""
    untracked = untracked_files(design.path)
    files = snapshot_files(design, revision)
    linked = {path: real.relative_to(design.path).as_posix() for path, real in untracked.linked.items()}
    files |= {path: files[real] for path, real in linked.items() if real in files}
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
            with interrupts.held():  # With a member left open, closing the archive would raise in its place.
                archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_zip(design: BaseDesign, _options: Options) -> Rendered:
    from ..core.preview.packing import outside_addresses

    files, notes = exported_files(design)
    needs_runtime = any(_needs_runtime(files, path) for path in files if path.lower().endswith(PAGE_SUFFIXES))
    return Rendered(zipped(files), outside_addresses(files), notes + [_SOURCE_ONLY] * needs_runtime)


def _needs_runtime(files: Mapping[str, bytes], page: str) -> bool:
    """Whether a page shows data or is slides, both of which the Studio's own script drives."""
    return reads_data(files.get, page) or bool(parse_html(files[page]).select("section.slide"))


def as_html(design: BaseDesign, options: Options) -> Rendered:
    from .offline_data import offline_data
    from .standalone import standalone_page

    check_packed_size(design, "one HTML file")
    version, first = Version.at(design, None), design.pages[options.page].path
    exported, left_out = exported_files(design)
    files = {path: content for path, content in exported.items() if is_public(path)}
    # Whoever opens the file is a viewer, and gets no column that the design does not show.
    data = _data_for(version, options, viewer=True)
    if data.has_real_rows and (
        missing := [name for name in design.part(Data).schema if name not in design.part(Data).bound]
    ):
        raise NotFoundError(f"This process has not bound {', '.join(missing)}. Bind the data, then export.")
    offline = offline_data(version, files, data, snapshot=options.data == "results")
    text, outside, notes = standalone_page(files, first, subject_title(design), offline, data.has_real_rows)
    notes += left_out + offline.notes
    if data.has_real_rows:
        return Rendered(text, [], notes + [f"With real data it will not load {address}." for address in outside])
    return Rendered(text, outside, notes + [_STAND_INS] * offline.sample)


def as_png(design: BaseDesign, options: Options) -> Rendered:
    from ..checks.browser.shots import print_png

    scene, data = _scene_for(design, options)
    shot = print_png(scene)
    return Rendered(shot.png, notes=shot.notes + _picture_notes(data))


def as_pdf(design: BaseDesign, options: Options) -> Rendered:
    from ..checks.browser.shots import print_pdf

    scene, data = _scene_for(design, options)
    pdf, notes = print_pdf(scene)
    return Rendered(pdf, notes=notes + _picture_notes(data))


def _data_for(version: Version, options: Options, viewer: bool = False) -> ExportData:
    """A view's inputs can be cells of the real rows, so an export with stand-ins never takes them."""
    data, views = version.design.part(Data), version.design.part(ViewInputs)
    if not options.data:
        return ExportData(
            version.site, data.schema, {}, ChosenInputs(checked_inputs(version.site, options.inputs or {}))
        )
    if not (real := data.current()):
        if (status := version.design.part(LinkedNotebook).status()) and status.problem:
            raise NotFoundError(status.problem)
        raise NotFoundError(
            f"This process has not bound {', '.join(data.schema) or 'anything'}. Bind the data, then export."
        )
    chosen = views.choose(version.site, options.inputs, views.last if options.shown is None else options.shown)
    return ExportData(version.site, data.schema, real, chosen, viewer)


def _scene_for(design: BaseDesign, options: Options) -> tuple[Scene, ExportData]:
    data = _data_for(version := Version.at(design, None), options)
    scene = scene_of(version, options.page, options.viewport)
    return replace(scene, data=data), data


def _picture_notes(data: ExportData) -> list[str]:
    made_up = data.stand_ins()
    note = (
        f"It shows stand-ins for {', '.join(made_up)}, and is marked as sample data."
        if data.has_real_rows
        else _STAND_INS
    )
    return [note] * bool(made_up) + data.failures()


FORMATS: dict[str, Callable[[BaseDesign, Options], Rendered]] = {
    ".zip": as_zip,
    ".html": as_html,
    ".png": as_png,
    ".pdf": as_pdf,
}


def check_format(suffix: str) -> None:
    if suffix.lower() not in FORMATS:
        raise InvalidInputError(f"A design cannot be exported as {suffix[:20]!r}. Use one of {', '.join(FORMATS)}.")


def render(design: BaseDesign, suffix: str, options: Options) -> Rendered:
    check_format(suffix)
    if not (isinstance(options.data, bool) or options.data == "results"):
        raise InvalidInputError(f'data takes True, False or "results", and not {str(options.data)[:40]!r}.')
    if suffix.lower() == ".zip" and (options.data or options.inputs):
        raise InvalidInputError("Only an .html, .pdf or .png export can hold data. Name one, or leave out data=.")
    made = FORMATS[suffix.lower()](design, options)
    design.workspace.part(Library).note_export(design.id)
    if options.data and (status := design.part(LinkedNotebook).status()):
        stale = [f"Its figures are from an earlier save. {status.problem}"] if status.problem else []
        return replace(made, notes=made.notes + stale + status.notes)
    return made


def export(design: BaseDesign, path: str | os.PathLike[str], options: Options) -> Export:
    target = given_path(path)
    if target.is_dir():
        raise InvalidInputError(f"{target} is a folder. Name a file, such as {design.slug}.zip.")
    if target.is_relative_to(design.workspace.root):
        raise InvalidInputError(f"{target} is among the designs' own files. Export to a place outside design-studio/.")
    made = render(design, target.suffix, options)
    replace_file(target, made.data)
    return Export(target, len(made.data), made.outside, made.notes)


class Exports:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("export", "host", via=["cli"], slow=True)
    def export(self, path: str | Path, page: str | None = None, data: bool = False) -> Export:
        """Write the design to one file, whose suffix chooses the format: .zip, .html to open offline, .png or .pdf.

        With `data`, a report has its notebook's outputs in the place of stand-ins.
        """
        return export(self._design, path, Options(page, data))

    @operation("export_design", "edit", via=frozenset(["mcp"]), slow=True)
    def export_into_workspace(self, path: str, page: str | None = None) -> str:
        """Export to a new .zip, .html, .pdf or .png file. `path` is relative to the workspace."""
        project = self._design.workspace.path
        if (target := project / contain(project, path)).exists():
            raise ConflictError(f"{path} exists already. Choose another name.")
        written = self.export(target, page)
        return written.with_caveats(f"Wrote {path} ({written.size:,} bytes).")
