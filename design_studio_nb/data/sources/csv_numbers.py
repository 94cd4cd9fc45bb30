"""Numbers as spreadsheets save them, which DuckDB takes for text: with decimal commas, thousands, brackets or NA."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from ..sql.statement import identifier, literal

_MISSING = r"(?i)|n/?a|nan|null|-|#(n/a|nv|name\?|[a-z/]+0?!)"
_SPACES = " \u00a0\u202f'\u2019"
_MINUS = "\u2212"
_SPACED_DIGITS = rf"\+?\d+([{_SPACES}]\d+)+"
_OTHER_MARK = {".": ",", ",": "."}
_FIRST_ROWS = 1000


class AmbiguousNumberError(Exception):
    """Its message names a cell that can be read in two ways."""


@dataclass(frozen=True)
class _Cells:
    marks: list[str]
    """The decimal marks with which every cell is a number."""
    example: str | None
    """A cell with a point or a comma."""
    fractions: dict[str, bool]
    """By decimal mark, whether a cell is more than a whole number."""


def number_columns(cursor: DuckDBPyConnection, texts: str, types: Mapping[str, str], delimiter: str) -> dict[str, str]:
    """The expression that makes a number of each such column. `texts` reads the rows with every cell as text."""
    names = [name for name, kind in types.items() if kind in ("VARCHAR", "DOUBLE")]
    likely = _cells(cursor, f"(FROM {texts} LIMIT {_FIRST_ROWS})", names, or_empty=True)
    if delimiter != ";" and all(types[name] == "DOUBLE" for name in likely):
        return {}
    columns = _cells(cursor, texts, likely)
    shown = {cells.marks[0] for cells in columns.values() if len(cells.marks) == 1}
    found = {}
    for name, cells in columns.items():
        is_usual = delimiter == "," or (types[name] == "DOUBLE" and delimiter != ";")
        if len(cells.marks) == 1 or cells.example is None:
            mark = cells.marks[0]
        elif len(shown) == 1:
            [mark] = shown
        elif is_usual and not shown:
            mark = "."
        else:
            sign = "point" if "." in cells.example else "comma"
            raise AmbiguousNumberError(
                f"In {cells.example!r} of the column {identifier(name)}, a {sign} may mark thousands or a fraction."
            )
        if types[name] == "VARCHAR" or mark == ",":
            signed = rf"regexp_replace({_present(name)}, '^\((.*)\)$|^(.*)-$|^{_MINUS}(.*)', '-\1\2\3')"
            digits = f"translate({signed}, {literal(mark + _OTHER_MARK[mark] + _SPACES)}, '.')"
            found[name] = f"{digits}::{'DOUBLE' if cells.fractions[mark] else 'BIGINT'}"
    return found


def _form(mark: str) -> str:
    """A leading zero, or more digits than an integer holds, makes a code and not an amount."""
    whole = rf"0|[1-9]\d{{0,17}}|[1-9]\d{{0,2}}([{_OTHER_MARK[mark]}{_SPACES}]\d{{3}}){{1,5}}"
    size = rf"(({whole})([{mark}]\d+([eE][-+]?\d\d?)?)?|inf)"
    return rf"[-+{_MINUS}]?{size}|\({size}\)|{size}-"


def _present(name: str) -> str:
    cell = f"trim({identifier(name)})"
    return f"CASE WHEN NOT regexp_full_match({cell}, {literal(_MISSING)}) THEN {cell} END"


def _cells(cursor: DuckDBPyConnection, rows: str, names: Iterable[str], or_empty: bool = False) -> dict[str, _Cells]:
    """Of the columns that hold only numbers. Digits that are all spaced, as in telephone numbers, are text."""

    def summary(cell: str) -> str:
        def always(form: str) -> str:
            return f"bool_and(regexp_full_match({cell}, {literal(form)}))"

        marks = ", ".join(f"'{mark}': coalesce({always(_form(mark))}, {or_empty})" for mark in _OTHER_MARK)
        fractions = ", ".join(f"'{mark}': bool_or(regexp_matches({cell}, '[{mark}]|inf'))" for mark in _OTHER_MARK)
        example = f"max({cell}) FILTER (regexp_matches({cell}, '[.,]'))"
        return f"({{{marks}}}, {example}, {{{fractions}}}, {always(_SPACED_DIGITS)})"

    if not (names := list(names)):
        return {}
    [row] = cursor.execute(f"SELECT {', '.join(summary(_present(name)) for name in names)} FROM {rows}").fetchall()
    return {
        name: _Cells([mark for mark in fits if fits[mark]], example, fractions)
        for name, (fits, example, fractions, spaced) in zip(names, row, strict=True)
        if any(fits.values()) and (or_empty or not spaced)
    }
