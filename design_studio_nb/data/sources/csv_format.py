"""How CSV files are written. DuckDB finds that out, and where it could only guess, the file is refused."""

import glob
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from ...errors import InvalidInputError
from ..sql.statement import identifier, literal
from .csv_numbers import AmbiguousNumberError, number_columns

_OPTIONS = {"Delimiter": "delim", "SkipRows": "skip", "DateFormat": "dateformat", "TimestampFormat": "timestampformat"}
_FORMAT_OF = {"DATE": "DateFormat", "TIMESTAMP": "TimestampFormat"}
_DAY_OR_MONTH_FIRST = r"(0?\d|1[0-2])[/ -](0?\d|1[0-2])\D.*"
_TOTAL = r"(?i)((grand )?totals?|summe|gesamt|合计|总计):?"
_TITLE_BYTES = 65_536


def csv_rows(cursor: DuckDBPyConnection, arguments: str, files: Mapping[str, str]) -> str:
    """What follows FROM, so that every query reads these files alike. Each comes with the path of its UTF-8 text.

    Types are found once, from every row, since a column may hold its first word or fraction on the last.
    """
    formats = [_checked_format(cursor, file, path) for file, path in files.items()]
    arguments += f", {_options(formats, first := next(iter(files)))}"
    found = cursor.sql(f"SELECT * FROM read_csv({arguments}, sample_size = -1, files_to_sniff = -1)")
    types = dict(zip(found.columns, map(str, found.types), strict=True))
    try:
        numbers = number_columns(cursor, f"read_csv({arguments}, all_varchar = true)", types, formats[0]["Delimiter"])
    except AmbiguousNumberError as error:
        raise _refusal(first, str(error)) from None
    types |= dict.fromkeys(numbers, "VARCHAR")
    # A folder such as year=2026 adds a column that the files do not have, and whose type cannot be set here.
    of_folders = {part.partition("=")[0] for file in files for part in Path(file).parent.parts if "=" in part}
    of_folders -= {column["name"] for found in formats for column in found["Columns"]}
    listed = ", ".join(f"{literal(name)}: {literal(kind)}" for name, kind in types.items() if name not in of_folders)
    columns = ", ".join(f"{numbers.get(name, identifier(name))} AS {identifier(name)}" for name in types)
    # A spreadsheet saves an empty row as its separators. With one column, it is a missing value.
    filled = (
        " OR ".join(f"{identifier(name)} IS NOT NULL" for name in types)
        if any(found["HasEmptyRows"] for found in formats)
        else "true"
    )
    return f"(SELECT {columns} FROM read_csv({arguments}, types = {{{listed}}}) WHERE {filled})"


def _options(formats: list[dict[str, Any]], first: str) -> str:
    options = ["header = true", "comment = ''"]
    for key, option in _OPTIONS.items():
        values = {found[key] for found in formats} - {None}
        if key in _FORMAT_OF.values() and all(value.startswith("%Y") for value in values):
            continue
        if len(values) == 1:
            options.append(f"{option} = {literal(str(values.pop()))}")
        elif key in _FORMAT_OF.values():
            raise _refusal(first, "The files that are bound with it write dates in other ways.")
    return ", ".join(options)


def _checked_format(cursor: DuckDBPyConnection, file: str, path: str) -> dict[str, Any]:
    arguments = f"{literal(glob.escape(path))}, comment = ''"
    [found] = cursor.sql(f"FROM sniff_csv({arguments}, sample_size = -1)").to_arrow_table().to_pylist()
    if fault := _layout_fault(path, found):
        raise _refusal(file, fault)
    layout = f"header = true, delim = {literal(found['Delimiter'])}, skip = {found['SkipRows']}"
    texts = f"read_csv({arguments}, {layout}, all_varchar = true)"
    first, *others = (identifier(column["name"]) for column in found["Columns"])
    is_total = f"regexp_full_match(trim({first}), {literal(_TOTAL)})"
    is_empty = f"coalesce({', '.join([first, *others])}) IS NULL"
    sql = f"SELECT count_if({is_total}), last({is_total}) FILTER (NOT {is_empty}), bool_or({is_empty}) FROM {texts}"
    [(totals, ends_in_total, has_empty_rows)] = cursor.execute(sql).fetchall()
    if others and totals == 1 and ends_in_total:
        raise _refusal(file, "Its last line may be a total of the others, which every sum would count again.")
    for column in found["Columns"]:
        if doubt := _doubt(column["type"], found):
            name, (form, reason) = identifier(column["name"]), doubt
            sql = f"SELECT bool_and(regexp_full_match(trim({name}), $1)), max({name}) FROM {texts}"
            [(always, example)] = cursor.execute(sql, [form]).fetchall()
            if always:
                raise _refusal(file, f"In {example!r} of the column {name}, {reason}.")
    return dict(found, HasEmptyRows=others and has_empty_rows)


def _layout_fault(file: str, found: Mapping[str, Any]) -> str | None:
    """DuckDB skips lines, or takes each for one cell, until the rest are equally long. Only a title may be skipped."""
    first, *others = (column["name"] for column in found["Columns"])
    with pa.input_stream(file) as stream:
        skipped = stream.read(_TITLE_BYTES).splitlines()[: found["SkipRows"]]
    delimiter = found["Delimiter"].encode()
    if any(delimiter in line.strip(delimiter) for line in skipped) or (not others and re.search("[,;\t]", first)):
        return "Its lines have different numbers of cells."
    unnamed = [bool(re.fullmatch(r"column\d+", name)) for name in others]
    # Under a heading that spans several columns, the line with their names makes each of them text.
    spans = any(unnamed[:-1]) and all(column["type"] == "VARCHAR" for column in found["Columns"])
    if not found["HasHeader"] or (others and all(unnamed)) or spans:
        return f"Line {found['SkipRows'] + 1} may or may not hold the names of its columns."
    return None


def _doubt(kind: str, found: Mapping[str, Any]) -> tuple[str, str] | None:
    """The form of the cells that can be read in two ways, and why. One cell of another form settles it."""
    written = found[_FORMAT_OF[kind]] or "" if kind in _FORMAT_OF else ""
    if "%y" in written:
        return ".*", "the year may be first or last"
    if written.startswith(("%d", "%m")):
        return _DAY_OR_MONTH_FIRST, "the day or the month may be first"
    return None


def _refusal(file: str, reason: str) -> InvalidInputError:
    return InvalidInputError(
        f"{file} cannot be read without guessing. {reason} Bind duckdb.read_csv(path, …) or pandas.read_csv(path, …), "
        "with the options that say how it is written."
    )
