"""Picks the source for whatever is bound. No library is imported that the person has not imported."""

import os
import sys
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ...errors import InvalidInputError
from ..figures import is_instance
from ..sql.statement import Source
from .files import FileSource
from .in_memory import MemorySource
from .lazy import LazySource, RelationSource
from .plain import fields_source, plain_source
from .python_values import as_array
from .scanned import Binding


def sources_of(given: Any, binding: Binding) -> tuple[Source, Source | None]:
    """Its source, and perhaps a second one whose column names are data: a dict's keys, or the name of a Series."""
    if is_instance(given, "pandas", "Index") or is_instance(given, "pandas.api.extensions", "ExtensionArray"):
        given = sys.modules["pandas"].Series(given)
    if is_instance(given, "pandas", "Series") or is_instance(given, "polars", "Series"):
        named = None if given.name is None or str(given.name) in ("", "value") else _table(given.to_frame(), binding)
        return _table(given.to_frame("value"), binding) or plain_source(given, binding), named
    if source := _table(given, binding):
        return source, None
    return plain_source(given, binding), fields_source(given, binding)


def _table(given: Any, binding: Binding) -> Source | None:
    if isinstance(given, os.PathLike):
        return FileSource(Path(given), binding)
    if is_instance(given, "ibis.expr.types", "Value") or is_instance(given, "ibis.expr.types", "Table"):
        from ..databases.source import ibis_source

        is_table = is_instance(given, "ibis.expr.types", "Table")
        return ibis_source(given if is_table else given.name("value").as_table(), binding)
    if is_instance(given, "pandas", "DataFrame"):
        from .pandas_frames import pandas_source

        return pandas_source(given, binding)
    if is_instance(given, "polars", "DataFrame") or is_instance(given, "polars", "LazyFrame"):
        return _polars(given, binding)
    if is_instance(given, "pyarrow.dataset", "Dataset"):
        return LazySource(given, given.schema, binding, {}, "pyarrow")
    if isinstance(given, duckdb.DuckDBPyRelation):
        try:
            return RelationSource(given, binding)
        except duckdb.Error as error:
            raise InvalidInputError(f"The relation {binding.name} cannot be read. {error}") from None
    if isinstance(given, pa.Array | pa.ChunkedArray):
        return MemorySource(pa.table({"value": given}), binding, library="pyarrow")
    if is_instance(given, "numpy", "ndarray") and given.ndim:
        if is_instance(given, "numpy", "matrix"):  # Its columns are matrices too.
            given = given.A
        return MemorySource(_numpy(given.copy(), binding.name), binding, library="numpy")
    if hasattr(type(given), "__arrow_c_stream__"):
        return MemorySource(pa.table(given), binding, library=type(given).__module__.partition(".")[0])
    return None


def _polars(frame: Any, binding: Binding) -> Source:
    polars = sys.modules["polars"]
    try:
        schema = frame.collect_schema()
    except polars.exceptions.PolarsError as error:
        raise InvalidInputError(f"The lazy frame {binding.name} cannot be read. {error}") from None
    categories = {name: kind.categories.to_list() for name, kind in schema.items() if isinstance(kind, polars.Enum)}
    orders = {name: order for name, order in categories.items() if order != sorted(order)}
    if isinstance(frame, polars.LazyFrame):
        return LazySource(frame, polars.DataFrame(schema=schema).to_arrow().schema, binding, orders, "polars")
    columns = {
        column.name: as_array(column.to_list())
        if column.dtype in (polars.Object, polars.Int128)
        else pa.chunked_array(column)
        for column in frame
    }
    return MemorySource(pa.table(columns), binding, orders, "polars")


def _numpy(array: Any, name: str) -> pa.Table:
    """A record array has its fields as columns, and a matrix its columns, named from 0."""
    if array.ndim > (1 if array.dtype.names else 2):
        raise InvalidInputError(f"{name} has {array.ndim} dimensions. Reshape it into rows and columns.")
    if array.dtype.names:
        columns = {field: array[field] for field in array.dtype.names}
    else:
        columns = {"value": array} if array.ndim == 1 else {str(at): column for at, column in enumerate(array.T)}

    def converted(column: Any) -> Any:
        try:
            return as_array(list(column)) if column.dtype.kind == "O" else pa.array(column)
        except pa.ArrowException:  # Such as times in months, or complex numbers.
            return as_array(list(column))

    return pa.table({key: converted(column) for key, column in columns.items()})
