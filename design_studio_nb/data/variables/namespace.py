"""The kernel's frames and figures. They are known by their classes, so none is copied, computed or drawn."""

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, cast

from traitlets import HasTraits

from ...core.design import BaseDesign
from ...environment import served_by_voila
from ...signals import Signal
from ..query_files import NAME

DATA_FILE = re.compile(r".+?(\.(?:parquet|parq|pq|(?:csv|tsv)(?:\.gz|\.zst)?))", re.IGNORECASE)
"""A name that can be bound, with its suffix as the group."""

_IN_MEMORY = (
    *("pandas.DataFrame", "pandas.Series", "polars.DataFrame", "polars.Series"),
    *("pyarrow.Table", "pyarrow.RecordBatch"),
)
_LAZY = ("polars.LazyFrame", "pyarrow.Dataset", "duckdb.DuckDBPyRelation", "ibis.Table")
_FIGURES = (
    *("matplotlib.Figure", "matplotlib.Axes", "plotly.BaseFigure", "altair.TopLevelMixin"),
    *("pandas.Styler", "great_tables.GT"),
)

_cell_finished: Signal[None] = Signal()


@dataclass(frozen=True)
class KernelVariable:
    """`type` is such as "pandas DataFrame". Only a table that is in memory has a size."""

    name: str
    kind: Literal["table", "figure"]
    type: str
    rows: int | None = None
    columns: int | None = None


def namespace() -> dict[str, Any]:
    """The person's own names. A page of Voilà has no person at its kernel, whatever access its Studio was given."""
    if served_by_voila():
        return {}
    shell = _shell()
    names, hidden = (shell.user_ns, shell.user_ns_hidden) if shell else (vars(sys.modules["__main__"]), {})
    return {
        name: value
        for name, value in dict(names).items()
        if isinstance(name, str) and NAME.fullmatch(name) and not name.startswith("_")
        if not (name in hidden and hidden[name] is value)
    }


def variable_of(name: str, value: Any) -> KernelVariable | None:
    """None unless it is a frame or a figure. `isinstance` is avoided, since it makes a lazy proxy load its object."""
    if issubclass(type(value), Path):
        return KernelVariable(name, "table", "Path") if DATA_FILE.fullmatch(value.name) else None
    for base in type(value).__mro__:
        library = str(base.__module__).partition(".")[0].lstrip("_")
        key, label = f"{library}.{base.__name__}", f"{library} {type(value).__name__}"
        if key in _IN_MEMORY:
            rows, columns = (*value.shape, 1)[:2]
            return KernelVariable(name, "table", label, rows, columns)
        if key in _LAZY or key in _FIGURES:
            return KernelVariable(name, "table" if key in _LAZY else "figure", label)
    return None


def variables() -> list[KernelVariable]:
    """Tables first, each kind by name."""
    found = filter(None, (variable_of(name, value) for name, value in namespace().items()))
    return sorted(found, key=lambda item: (item.kind != "table", item.name.lower()))


def variable_for(design: BaseDesign) -> str | None:
    """Such as `design`, or `studio.design` where a widget has it open."""

    def is_it(value: object) -> bool:
        return issubclass(type(value), BaseDesign) and cast("BaseDesign", value).path == design.path

    names = namespace()
    widgets = {name: value for name, value in names.items() if issubclass(type(value), HasTraits)}
    held = {f"{name}.design": widget.design for name, widget in widgets.items() if widget.has_trait("design")}
    return next((name for name, value in (names | held).items() if is_it(value)), None)


def mentioned(text: str, names: Iterable[str]) -> list[str]:
    """The names that stand after an @, other than in an address. Chinese has no spaces to part them from a sentence."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return list(dict.fromkeys(re.findall(rf"(?<![\w@/])@({choices})(?!\w)", text, re.ASCII))) if choices else []


def cell_finished() -> Signal[None]:
    """It fires only in IPython."""
    if (shell := _shell()) and _announce not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _announce)
    return _cell_finished


def _announce(result: object) -> None:
    _cell_finished.emit(None)


def _shell() -> Any:
    get_ipython: Callable[[], Any] | None = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return get_ipython and get_ipython()
