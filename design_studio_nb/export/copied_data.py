"""Bindings as files in a shipped folder: which ones a design needs, writing them, and binding them again."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..core.preview.site import Site
from ..data.bound import Bound
from ..data.figures import Figure
from ..data.query import Query
from ..data.shape import Shape
from ..data.sources.files import FileSource
from ..data.sources.in_memory import MemorySource
from ..data.sources.scanned import Binding
from ..data.sql.statement import Source
from ..data.sql.tables import TableQuery, Tables
from ..data.usage import usage_of
from ..errors import StudioError

FOLDER = "bound-data"
_INDEX = "bindings.json"


def tables_read(site: Site, bound: Mapping[str, Bound], known: Iterable[str]) -> list[str]:
    """The bindings and named queries that a design's pages read. Scripts are searched for the `known` names."""
    usage = usage_of(site)
    tables, names = Tables(bound, usage.queries), {view.name for view in usage.views if view.name}
    names |= {name for name in {*known, *usage.queries} if usage.is_scripted(name) or usage.shows_figure(name)}
    for name in list(names):
        with suppress(StudioError):  # The trial start reports it.
            names.update(tables.read_by(name))
    return sorted(names)


def write_copies(folder: Path, bound: Mapping[str, Bound]) -> None:
    """Files are copied as they are. Other rows go into Arrow files, whose memory all viewers' kernels share."""
    index: dict[str, dict[str, Any]] = {}
    for name, item in bound.items():
        (place := folder / name).mkdir(parents=True)
        if item.figure:
            index[name] = {"figure": asdict(item.figure)}
        elif isinstance(item.source, FileSource):
            index[name] = {"path": _copy_files(item.source, place)}
        else:
            sources = zip(("rows", "named"), item.sources, strict=False)
            index[name] = {"kind": item.shape.kind} | {key: _write_rows(at, name, place, key) for key, at in sources}
    (folder / _INDEX).write_text(json.dumps(index, indent=2), encoding="utf-8")


def read_copies(folder: str | os.PathLike[str] = FOLDER) -> dict[str, object]:
    """What `write_copies` wrote, ready for `design.bind`."""
    index = json.loads(Path(folder, _INDEX).read_bytes())
    return {name: _read(name, Path(folder, name), entry) for name, entry in index.items()}


def _copy_files(source: FileSource, place: Path) -> str:
    base = Path(os.path.commonpath([Path(file).parent for file in source.files]))
    while "=" in str(base) and not source.path.is_file():  # A folder such as year=2026 is a column.
        base = base.parent
    for file in source.files:
        (target := place / Path(file).relative_to(base)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    return source.path.name if source.path.is_file() else "." if source.path.is_dir() else "**/*"


def _write_rows(source: Source, name: str, place: Path, stem: str) -> dict[str, Any]:
    alone = Tables({name: Bound(Shape(kind="table", columns=source.types), source)}, {})
    found, columns = alone.whole(TableQuery(name, Query.of({}, name), {}))
    arrays = {}
    for values, (key, column) in zip(found.columns, columns.items(), strict=False):
        kind = pa.timestamp(values.type.unit, column.zone) if column.zone else values.type
        arrays[key] = values.cast(pa.string() if column.order else kind)
    table = pa.table(arrays)
    with pa.ipc.new_file(str(place / f"{stem}.arrow"), table.schema) as file:
        file.write_table(table)
    return {"orders": {key: column.order for key, column in columns.items() if column.order}, "library": source.library}


def _read(name: str, place: Path, entry: dict[str, Any]) -> object:
    if "path" in entry:
        return place / entry["path"]
    if "figure" in entry:
        return Bound(Shape(kind="figure"), figure=Figure(**entry["figure"]))

    def source(stem: str) -> Source:
        table = pa.ipc.open_file(pa.memory_map(str(place / f"{stem}.arrow"))).read_all()
        return MemorySource(table, Binding(name), **entry[stem])

    rows = source("rows")
    return Bound(Shape(kind=entry["kind"], columns=rows.types), rows, source("named") if "named" in entry else None)
