"""Bindings as files in a shipped folder: which ones a design needs, writing them, and binding them again."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet

from ..core.preview.site import Site
from ..data.bound import Bound
from ..data.figures import Figure
from ..data.query import Query
from ..data.shape import Shape
from ..data.sources.files import FileSource
from ..data.sources.in_memory import MemorySource
from ..data.sources.scanned import Binding
from ..data.sql.database import database
from ..data.sql.relations import Needs, SourceRelation
from ..data.sql.statement import Column, Source
from ..data.sql.tables import TableQuery, Tables
from ..data.usage import has_word, usage_of
from ..errors import StudioError
from .used_columns import columns_read

FOLDER = "bound-data"
_INDEX = "bindings.json"
_PARQUET = "rows.parquet"
_COPY_SECONDS = 3600


def tables_read(site: Site, bound: Mapping[str, Bound], known: Iterable[str]) -> list[str]:
    """The bindings and named queries that a design's pages read. Scripts are searched for the `known` names."""
    usage = usage_of(site)
    tables, names = Tables(bound, usage.queries), {view.name for view in usage.views if view.name}
    names |= {name for name in {*known, *usage.queries} if usage.is_scripted(name) or usage.shows_figure(name)}
    for name in list(names):
        with suppress(StudioError):  # The trial start reports it.
            names.update(tables.read_by(name))
    return sorted(names)


@dataclass(frozen=True)
class Extract:
    """What is copied of one binding. `blank` columns are named by the design and never read, so they get no values."""

    bound: Bound
    columns: list[str]
    blank: frozenset[str] = frozenset()


def extracts(site: Site, bound: Mapping[str, Bound], names: Iterable[str], code: str = "") -> dict[str, Extract]:
    """The columns that the design reads. One that it does not show, or that shipped `code` names, is copied whole."""
    usage, shown, found = usage_of(site), tables_read(site, bound, bound), {}
    read = columns_read(usage, bound)
    text = "\n".join([usage.code, *usage.queries.values()]).lower()
    for name in names:
        keys = bound[name].whole_shape.all_columns
        whole = name not in shown or has_word(code, name) or bound[name].shape.kind != "table"
        used = [key for key in keys if whole or key in read[name]]
        # EXCLUDE needs its columns to exist, and so does a frozen design's contract any whose name it finds.
        named = frozenset(key for key in bound[name].shape.columns if has_word(text, key.lower()))
        found[name] = Extract(bound[name], used, named - set(used))
    return found


def write_copies(folder: Path, copies: Mapping[str, Extract]) -> None:
    """Rows from files stay in files of a compact kind. Others go into Arrow files, whose memory all kernels share."""
    index: dict[str, dict[str, Any]] = {}
    for name, copy in copies.items():
        (place := folder / name).mkdir(parents=True)
        if (item := copy.bound).figure:
            index[name] = {"figure": asdict(item.figure)}
        elif isinstance(item.source, FileSource) and len(copy.columns) == len(item.source.columns):
            index[name] = {"path": _copy_files(item.source, place)}
        elif isinstance(item.source, FileSource):
            index[name] = {"path": _write_parquet(item.source, copy, place)}
        else:
            sources = dict(zip(("rows", "named"), item.sources, strict=False))
            if item.named and not item.named.columns.keys() & copy.columns:
                del sources["named"]
            written = {
                stem: _write_rows(source, copy, name, place / f"{stem}.arrow") for stem, source in sources.items()
            }
            index[name] = {"kind": item.shape.kind} | written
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


def _kept(source: Source, copy: Extract) -> dict[str, Column]:
    """A table of which only the rows are counted still needs one column."""
    kept = {key: column for key, column in source.columns.items() if key in copy.columns or key in copy.blank}
    return kept or dict(islice(source.columns.items(), 1))


def _write_parquet(source: Source, copy: Extract, place: Path) -> str:
    """A part at a time, since a bound file may be larger than memory."""
    kept = _kept(source, copy)
    rows = SourceRelation(source).statement(Needs(frozenset(kept[key].name.lower() for key in copy.columns)))
    listed = ", ".join(column.sql for column in kept.values())  # Those that are not read come as NULL.
    with database().batches(rows.within(f"SELECT {listed} FROM ({rows.sql})"), _COPY_SECONDS) as batches:
        kinds = zip(kept.items(), batches.schema.types, strict=True)
        schema = pa.schema([(key, _stored_type(kind, column)) for (key, column), kind in kinds])
        with pyarrow.parquet.ParquetWriter(place / _PARQUET, schema) as file:
            for batch in batches:
                file.write_batch(batch.rename_columns(list(kept)).cast(schema))
    return _PARQUET


def _write_rows(source: Source, copy: Extract, name: str, path: Path) -> dict[str, Any]:
    kept = _kept(source, copy)
    alone = Tables({name: Bound(Shape(kind="table", columns=source.types), source)}, {})
    found, columns = alone.whole(TableQuery(name, Query.model_construct(select=list(kept)), {}))
    arrays = {}
    for values, (key, column) in zip(found.columns, columns.items(), strict=False):
        kind = _stored_type(values.type, column)
        arrays[key] = values.cast(kind) if key in copy.columns else pa.nulls(len(values), kind)
    table = pa.table(arrays)
    with pa.ipc.new_file(str(path), table.schema) as file:
        file.write_table(table)
    orders = {key: column.order for key, column in columns.items() if column.order and key in copy.columns}
    return {"orders": orders, "library": source.library}


def _stored_type(kind: pa.DataType, column: Column) -> pa.DataType:
    return pa.string() if column.order else pa.timestamp(kind.unit, column.zone) if column.zone else kind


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
