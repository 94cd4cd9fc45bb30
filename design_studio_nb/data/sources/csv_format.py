"""How CSV files are written. DuckDB finds that out, and where it could only guess, the file is refused."""

import re
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ...errors import InvalidInputError
from ..sql.statement import identifier, literal

_OPTIONS = {"Delimiter": "delim", "SkipRows": "skip", "DateFormat": "dateformat", "TimestampFormat": "timestampformat"}
_FORMAT_OF = {"DATE": "DateFormat", "TIMESTAMP": "TimestampFormat"}
_DAY_OR_MONTH_FIRST = r"(0?\d|1[0-2])[/ -](0?\d|1[0-2])\D.*"
_THOUSANDS = r"-?\d{1,3}(\.\d{3})*"
_TITLE_BYTES = 65_536


def csv_options(cursor: DuckDBPyConnection, patterns: Mapping[str, str]) -> str:
    """The arguments of `read_csv` with which every query reads these files alike. Each file comes with its glob."""
    formats = [_checked_format(cursor, file, pattern) for file, pattern in patterns.items()]
    options = ["header = true", "comment = ''"]
    for key, option in _OPTIONS.items():
        values = {found[key] for found in formats} - {None}
        if key in _FORMAT_OF.values() and all(value.startswith("%Y") for value in values):
            continue
        if len(values) == 1:
            options.append(f"{option} = {literal(str(values.pop()))}")
        elif key in _FORMAT_OF.values():
            raise _refusal(next(iter(patterns)), "The files that are bound with it write dates in other ways.")
    return ", ".join(options)


def _checked_format(cursor: DuckDBPyConnection, file: str, pattern: str) -> dict[str, Any]:
    arguments = f"{literal(pattern)}, comment = ''"
    [found] = cursor.sql(f"FROM sniff_csv({arguments}, sample_size = -1)").to_arrow_table().to_pylist()
    if fault := _layout_fault(file, found):
        raise _refusal(file, fault)
    layout = f"header = true, delim = {literal(found['Delimiter'])}, skip = {found['SkipRows']}"
    texts = f"read_csv({arguments}, {layout}, all_varchar = true)"
    for column in found["Columns"]:
        if doubt := _doubt(column["type"], found):
            name, (form, reason) = identifier(column["name"]), doubt
            sql = f"SELECT bool_and(regexp_full_match(trim({name}), $1)), max({name}) FROM {texts}"
            [(always, example)] = cursor.execute(sql, [form]).fetchall()
            if always:
                raise _refusal(file, f"In {example!r} of the column {name}, {reason}.")
    return dict(found)


def _layout_fault(file: str, found: Mapping[str, Any]) -> str | None:
    """DuckDB skips lines, or takes each for one cell, until the rest are equally long. Only a title may be skipped."""
    first, *others = (column["name"] for column in found["Columns"])
    with pa.input_stream(file) as stream:
        skipped = stream.read(_TITLE_BYTES).splitlines()[: found["SkipRows"]]
    delimiter = found["Delimiter"].encode()
    if any(delimiter in line.strip(delimiter) for line in skipped) or (not others and re.search("[,;\t]", first)):
        return "Its lines have different numbers of cells."
    if not found["HasHeader"] or (others and all(re.fullmatch(r"column\d+", name) for name in others)):
        return f"Line {found['SkipRows'] + 1} may or may not hold the names of its columns."
    return None


def _doubt(kind: str, found: Mapping[str, Any]) -> tuple[str, str] | None:
    """The form of the cells that can be read in two ways, and why. One cell of another form settles it."""
    written = found[_FORMAT_OF[kind]] or "" if kind in _FORMAT_OF else ""
    if "%y" in written:
        return ".*", "the year may be first or last"
    if written.startswith(("%d", "%m")):
        return _DAY_OR_MONTH_FIRST, "the day or the month may be first"
    if kind == "DOUBLE" and found["Delimiter"] == ";":
        return _THOUSANDS, "a point may mark thousands or a fraction"
    return None


def _refusal(file: str, reason: str) -> InvalidInputError:
    return InvalidInputError(
        f"{file} cannot be read without guessing. {reason} Bind duckdb.read_csv(path, …) or pandas.read_csv(path, …), "
        "with the options that say how it is written."
    )
