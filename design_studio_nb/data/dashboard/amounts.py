"""Amounts that a spreadsheet saved as it showed them, such as $1,234.50 or 12,5 %, and that so arrive as text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..sql.statement import literal

_UNITS = "$€£¥￥₹%"
_SPACES = " \u00a0\u202f"
_THOUSANDS = {".": ",", ",": "."}
_BEFORE_A_POINT = "$£¥￥₹"
"""With these, 1,234 is over a thousand."""


@dataclass(frozen=True)
class AmountFormat:
    """`mark` is the decimal mark, and `unit` a currency's sign, a percent sign or empty."""

    mark: str
    unit: str

    def as_number(self, sql: str) -> str:
        """An opening bracket is a minus sign. `translate` drops the characters that have no counterpart."""
        comma = self.mark == ","
        written = "(" + "," * comma + self.unit + _THOUSANDS[self.mark] + ")" + (_SPACES if comma else " ")
        return f"try_cast(translate({sql}, {literal(written)}, {literal('-' + '.' * comma)}) as double)"


def amount_measures(sql: str) -> dict[str, str]:
    """What `amount_format` needs to know of a column of text. Blank cells count as missing."""
    cell = f"nullif(trim({sql}::varchar), '')"
    unit = f"nullif(regexp_extract({cell}, '[{_UNITS}]'), '')"
    return {
        **{mark: f"bool_and(regexp_full_match({cell}, {literal(_pattern(mark))}))" for mark in _THOUSANDS},
        "marked": f"bool_or(regexp_matches({cell}, '[.,]'))",
        "commas": f"bool_or(contains({cell}, ','))",
        "units": f"count(distinct {unit})",
        "unit": f"max({unit})",
    }


def amount_format(found: Mapping[str, Any]) -> AmountFormat | None:
    """None for cells such as 12 or 3.10, which are text on purpose, for mixed currencies, and for 1.234 €."""
    marks, unit = [mark for mark in _THOUSANDS if found[mark]], found["unit"] or ""
    if not marks or found["units"] > 1 or not (unit or found["commas"]):
        return None
    if len(marks) > 1 and found["marked"] and not (unit and unit in _BEFORE_A_POINT):
        return None
    return AmountFormat(marks[0], unit)


def _pattern(mark: str) -> str:
    spaces = _SPACES if mark == "," else " "
    size = rf"(0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}([{_THOUSANDS[mark]}{spaces}]\d{{3}}){{1,4}})([{mark}]\d+)?"
    before, after = f"([{_UNITS}] ?)?", f"([{spaces}]?[{_UNITS}])?"
    return rf"(-?{before}|{before}-){size}{after}|(\({before}|{before}\(){size}{after}\)"
