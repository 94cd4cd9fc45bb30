"""The handoff bundle: all that a coding agent needs to build a frozen design."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...checks.capture import Version
from ...checks.check import VIEWPORTS, check
from ...core.designs.starter_files import BRIEF
from ...core.naming import free_slug
from ...data.briefing import page_api, schema_text
from ...data.stored import contract
from ...disk import disk_errors
from ...errors import StudioError
from ...export.export import snapshot_files, zipped
from ...styles.styling import token_file

if TYPE_CHECKING:
    from ...design import Design

INDEX = "bundle.json"

Files = Iterator[tuple[str, bytes]]


def bundle_folder(design: "Design") -> Path:
    return design.workspace.shelf.private / "handoff" / design.slug


def lacking(design: "Design", stamp: str) -> list[str] | None:
    """What the bundle of this stamp lacks, or None if there is no such bundle."""
    try:
        index = json.loads((bundle_folder(design) / INDEX).read_bytes())
        return [str(item) for item in index["lacks"]] if index["stamp"] == stamp else None
    except (OSError, ValueError, KeyError, TypeError):  # A bundle is derived, so a damaged one is written again.
        return None


def write_bundle(design: "Design", revision: str) -> None:
    """A part that cannot be made, such as screenshots without a browser, is named in the index and stops nothing."""
    folder = bundle_folder(design)
    lacks, written = [], []
    with disk_errors("write the handoff bundle"), design.workspace.shelf.scratch() as staging:
        for name, make in _PARTS.items():
            try:
                for path, data in make(design, revision):
                    (staging / path).parent.mkdir(exist_ok=True)
                    (staging / path).write_bytes(data)
                    written.append(path)
            except StudioError as error:
                lacks.append(f"{name}: {error}")
        freeze = design.record.freeze
        index = {"title": design.title, "request": design.request, "note": freeze and freeze.note}
        index |= {"stamp": design.history[revision].stamp, "revision": revision}
        text = json.dumps({**index, "files": written, "lacks": lacks}, indent=2, ensure_ascii=False)
        (staging / INDEX).write_text(text, encoding="utf-8")
        with design.folder.repository.locked():
            shutil.rmtree(folder, ignore_errors=True)
            folder.parent.mkdir(exist_ok=True)
            staging.rename(folder)


def _zip(design: "Design", revision: str) -> Files:
    yield "design.zip", zipped(snapshot_files(design, revision))


def _tokens(design: "Design", revision: str) -> Files:
    tokens = design.styling.tokens(revision=revision)
    yield "DESIGN.md", token_file("design.md", design.title, tokens, design.request or "").encode()
    yield "tokens.json", token_file("dtcg", design.title, tokens).encode()


def _brief(design: "Design", revision: str) -> Files:
    yield BRIEF, design.read_bytes(BRIEF, revision)


def _screenshots(design: "Design", revision: str) -> Files:
    version = Version.at(design, revision)
    names: set[str] = set()
    for page in version.manifest.pages:
        names.add(name := free_slug(page.id, names.__contains__, "page"))
        for viewport in VIEWPORTS:
            yield f"screenshots/{name}-{viewport}.png", version.capture(page.path, viewport, full_page=True).png


def _findings(design: "Design", revision: str) -> Files:
    yield "findings.txt", f"{check(Version.at(design, revision))}\n".encode()


def _data(design: "Design", _revision: str) -> Files:
    if schema := contract(design.path):
        intro = (
            "# Data\n\nThe design was frozen with this schema. Its `data-nb-*` attributes say what each element shows."
        )
        yield "DATA.md", f"{intro}\n\n{schema_text(schema)}\n\n{page_api()}".encode()


_PARTS: dict[str, Callable[["Design", str], Files]] = {
    "the zip": _zip,
    "the brief": _brief,
    "tokens": _tokens,
    "the data contract": _data,
    "screenshots": _screenshots,
    "findings": _findings,
}
