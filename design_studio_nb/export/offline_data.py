"""What an HTML file holds in the place of a kernel. js/src/standalone/answers.ts reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..checks.capture import scene_of
from ..core.version import Version
from ..data.figures import plotly_script
from ..data.markup import controls
from ..data.reach import ColumnsByOrigin, by_origin
from ..data.usage import pages_of
from ..errors import InvalidInputError, UnavailableError
from ..resources import bundle
from .export_data import ExportData
from .fixed_choices import drop_other_choices
from .stored_answers import answer_everything, answer_first_queries

_SHOWN_RESULTS = "It holds the results that its pages show."
_ALL_RESULTS = "It holds the results for every choice of its inputs."


@dataclass(frozen=True)
class OfflineData:
    content: dict[str, Any] | None = None
    sample: bool = False
    """Whether it has stand-ins."""
    notes: list[str] = field(default_factory=list)


def offline_data(version: Version, files: Mapping[str, bytes], data: ExportData, snapshot: bool) -> OfflineData:
    """A `snapshot` has the results that the pages show. Otherwise every control works. Unused code is left out."""

    def mentioned(*words: bytes) -> bool:
        return any(word in content for content in files.values() for word in words)

    if not mentioned(b"data-nb-", b"notebook."):
        return OfflineData()
    catalogue, engine, notes = replace(data.catalogue(), python=False, fixed=data.chosen.fixed), None, []
    if snapshot:
        catalogue, notes = replace(catalogue, fixed=True), _record(version, data)
        drop_other_choices(data, pages_of(version.site))
    elif catalogue.bindings and not answer_everything(data, pages_of(version.site)):
        engine, notes = _engine(version, data)
    if data.has_real_rows and engine is None:
        notes.append(_SHOWN_RESULTS if snapshot else _ALL_RESULTS)
    if data.chosen.fixed and not snapshot:
        notes.append(f"Python loaded its rows for one choice of {', '.join(data.chosen.fixed)}, which cannot change.")

    libraries = {}
    formats = {kind for offer in catalogue.bindings.values() if offer.figure for kind in offer.figure.formats}
    if "vega-lite" in formats or mentioned(b"notebook.chart") or (catalogue.bindings and mentioned(b"data-nb-chart")):
        libraries["charts"] = bundle("charts.js")
    if "plotly" in formats:
        libraries["plotly"] = plotly_script()
    content = {
        "runtime": bundle("data.js"),
        "catalogue": catalogue,
        "answers": [(asked.name, asked.query, asked.inputs, reply) for asked, reply in data.answered.values()],
        "engine": engine,
        "libraries": libraries,
    }
    return OfflineData(content, bool(data.stand_ins()), list(dict.fromkeys(notes + data.failures())))


def _record(version: Version, data: ExportData) -> list[str]:
    """Open each page, so that the answers are exactly those that its elements and scripts ask for."""
    from ..checks.browser.shots import visit

    scenes = [replace(scene_of(version, page.id, "desktop"), data=data) for page in version.manifest.pages]
    return [f"{scene.path} was still loading, so some results may be missing." for scene in scenes if not visit(scene)]


def _engine(version: Version, data: ExportData) -> tuple[dict[str, Any] | None, list[str]]:
    from .embedded_database import EmbeddedDatabase
    from .engine_check import disagreements

    pages, database = pages_of(version.site), EmbeddedDatabase(data)
    answer_first_queries(data, pages)
    if not (database.content["tables"] or database.untranslatable):
        return None, []
    notes = [*map(_held_note, by_origin(database.held.items(), data.tables))] if data.has_real_rows else []
    defaults = {name: control.default for page in pages.values() for name, control in controls(page).items()}
    try:
        wrong = list(dict.fromkeys(database.untranslatable)) or disagreements(
            data, database, defaults | data.chosen.values
        )
    except UnavailableError as error:
        wrong, notes = [], [*notes, f"Its named queries were not tried in a browser. {error}"]
    if wrong and data.has_real_rows:
        advice = (
            "The DuckDB in an HTML file is older, and has no time zones or JSON. Move that part into a named query "
            'that summarises and has no inputs, export with data="results", or use design.ship().'
        )
        raise InvalidInputError("\n".join([*wrong, advice]))
    return {"code": bundle("duckdb.js"), "database": database.content}, notes + database.failures + wrong


def _held_note(held: ColumnsByOrigin) -> str:
    names, columns = ", ".join(held.bindings), ", ".join(held.columns)
    if held.computed:
        return f"It holds rows computed from {names}: {columns}."
    return f"It holds every row of {names}: {columns}."
