"""The handoff bundle: all that a coding agent needs to build a frozen design."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from ...checks.capture import take_capture
from ...checks.check import VIEWPORTS, check
from ...core.design import BaseDesign
from ...core.designs.alternatives import subject_title
from ...core.naming import free_slug
from ...core.version import Version
from ...data.briefing import page_api, schema_text
from ...data.stored import contract
from ...disk import disk_errors
from ...errors import InvalidInputError, StudioError
from ...export.export import exported_files, zipped
from ...store.paths import BRIEF
from ...store.record import Freeze
from ...styles.styling import Styling

INDEX = "bundle.json"

BundleFiles = Iterator[tuple[str, bytes]]


def bundle_folder(design: BaseDesign) -> Path:
    return design.workspace.private_path("handoff", design.slug)


def lacking(design: BaseDesign, freeze: Freeze) -> list[str] | None:
    """What the bundle of this freeze lacks, or None if there is no such bundle."""
    try:
        index = json.loads((bundle_folder(design) / INDEX).read_bytes())
        # The bundles of version 0.1.0 do not say when they were frozen.
        made_for = (index["stamp"], index["note"], index.get("frozen_at", freeze.time))
        return [str(item) for item in index["lacks"]] if made_for == (freeze.stamp, freeze.note, freeze.time) else None
    except (OSError, ValueError, KeyError, TypeError):  # A bundle is derived, so a damaged one is written again.
        return None


def write_bundle(design: BaseDesign, revision: str) -> None:
    """A part that cannot be made, such as screenshots without a browser, is named in the index and stops nothing."""
    folder = bundle_folder(design)
    lacks, written = [], []
    with disk_errors("write the handoff bundle"), design.workspace.scratch() as staging:
        for name, make in _PARTS.items():
            try:
                for path, data in make(design, revision):
                    (staging / path).parent.mkdir(exist_ok=True)
                    (staging / path).write_bytes(data)
                    written.append(path)
            except StudioError as error:
                lacks.append(f"{name}: {error}")
        freeze = design.record.freeze
        index: dict[str, object] = {
            "title": subject_title(design),
            "request": design.request,
            "note": freeze and freeze.note,
        }
        index |= {"stamp": design.history[revision].stamp, "revision": revision, "frozen_at": freeze and freeze.time}
        text = json.dumps({**index, "files": written, "lacks": lacks}, indent=2, ensure_ascii=False)
        (staging / INDEX).write_text(text, encoding="utf-8")
        with design.lock:
            shutil.rmtree(folder, ignore_errors=True)
            folder.parent.mkdir(exist_ok=True)
            staging.rename(folder)


def _zip(design: BaseDesign, revision: str) -> BundleFiles:
    files, left_out = exported_files(design, revision)
    yield "design.zip", zipped(files)
    if left_out:
        raise InvalidInputError(" ".join(left_out))


def _tokens(design: BaseDesign, revision: str) -> BundleFiles:
    for name, format in (("DESIGN.md", "design.md"), ("tokens.json", "dtcg")):
        yield name, design.part(Styling).token_file(format, revision=revision).encode()


def _brief(design: BaseDesign, revision: str) -> BundleFiles:
    yield BRIEF, design.read_bytes(BRIEF, revision)


def _screenshots(design: BaseDesign, revision: str) -> BundleFiles:
    version = Version.at(design, revision)
    names: set[str] = set()
    for page in version.manifest.pages:
        names.add(name := free_slug(page.id, names.__contains__, "page"))
        for viewport in VIEWPORTS:
            yield f"screenshots/{name}-{viewport}.png", take_capture(version, page.path, viewport, full_page=True).png


def _findings(design: BaseDesign, revision: str) -> BundleFiles:
    yield "findings.txt", f"{check(Version.at(design, revision))}\n".encode()


def _data(design: BaseDesign, _revision: str) -> BundleFiles:
    if schema := contract(design.path):
        intro = (
            "# Data\n\nThe design was frozen with this schema. Its `data-nb-*` attributes say what each element shows."
        )
        yield "DATA.md", f"{intro}\n\n{schema_text(schema)}\n\n{page_api()}".encode()


_PARTS: dict[str, Callable[[BaseDesign, str], BundleFiles]] = {
    "the zip": _zip,
    "the brief": _brief,
    "tokens": _tokens,
    "the data contract": _data,
    "screenshots": _screenshots,
    "findings": _findings,
}
