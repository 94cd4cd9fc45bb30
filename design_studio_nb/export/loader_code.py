"""A function of the author's as source that stands alone, for a shipped notebook."""

import ast
import builtins
import inspect
import symtable
import sys
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

from ..errors import InvalidInputError, NotFoundError

SUPPLIED = ("design", "app")
"""The shipped notebook defines these itself."""


def function_code(functions: list[Callable[..., Any]]) -> str:
    """The functions with their imports and the helpers beside them. A variable is refused: it may be rows or a key."""
    imports: set[str] = set()
    sources: dict[str, str] = {}
    seen: dict[str, object] = {}

    def add(function: Any) -> None:
        name = getattr(function, "__name__", "<none>")
        if seen.setdefault(name, function) is not function:
            raise InvalidInputError(f"Two different functions are named {name}. Rename one.")
        if name in sources:
            return
        sources[name] = source = _source(function)
        around = inspect.unwrap(cast(Any, function))
        scope = around.__globals__ | inspect.getclosurevars(around).nonlocals
        for used in sorted(set(_free_names(symtable.symtable(source, name, "exec"))) - {name, *SUPPLIED}):
            if used not in scope and hasattr(builtins, used):
                continue
            value = scope.get(used)
            home, own_name = getattr(value, "__module__", None), getattr(value, "__name__", None)
            if inspect.ismodule(value):
                imports.add(f"import {own_name}" + f" as {used}" * (own_name != used))
                imports.update(f"import {inner}" for inner in _submodules(source, used, value))
            elif callable(value) and home == around.__module__ and own_name == used and not inspect.isclass(value):
                add(value)
            elif home not in (None, "__main__") and getattr(sys.modules.get(str(home)), str(own_name), 0) is value:
                imports.add(
                    f"from {_public(str(home), str(own_name))} import {own_name}" + f" as {used}" * (own_name != used)
                )
            else:
                raise InvalidInputError(
                    f"{name} uses {used} from outside itself, which is never copied. Define or load it inside {name}."
                )
        sources[name] = sources.pop(name)  # After whatever its decorators and defaults need.

    for function in functions:
        add(function)
    return "\n\n\n".join(filter(None, ["\n".join(sorted(imports)), *sources.values()]))


def cell_code(notebook: Path, cell: str) -> list[str]:
    """The source of the cells with this tag or id, and none of their outputs."""
    import nbformat

    try:
        cells = nbformat.reads(notebook.read_text(encoding="utf-8-sig"), 4).cells
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"{notebook} is not a readable notebook ({type(error).__name__}). Save it.") from None
    named = (item for item in cells if cell == item.get("id") or cell in item.metadata.get("tags", []))
    if not (sources := [str(item.source) for item in named if item.cell_type == "code"]):
        raise NotFoundError(f"No code cell of {notebook} has the tag or id {cell!r}. Tag one, and save the notebook.")
    return sources


def imported(code: str) -> set[str]:
    """The modules outside the standard library that a cell imports."""
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        nodes = list(ast.walk(ast.parse(TransformerManager().transform_cell(code))))
    except SyntaxError as error:
        raise InvalidInputError(f"The code to ship has a syntax error on line {error.lineno}. Fix it.") from None
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {name for name in names if name and name.partition(".")[0] not in sys.stdlib_module_names}


def _source(function: Any) -> str:
    try:
        [node] = ast.parse(source := textwrap.dedent(inspect.getsource(function))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        node = None
    if not isinstance(node, ast.FunctionDef) or node.name != function.__name__:
        raise InvalidInputError("Only a function written with def in a cell or a file can be shipped. Name a cell.")
    lines = source.rstrip().split("\n")
    for decorator in reversed(node.decorator_list):  # The shipped notebook registers it itself.
        if ast.unparse(decorator).partition("(")[0].endswith((".feed", ".on")):
            del lines[decorator.lineno - 1 : decorator.end_lineno]
    return "\n".join(lines)


def _free_names(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (item.get_name() for item in table.get_symbols() if item.is_global() and item.is_referenced())
    for child in table.get_children():
        yield from _free_names(child)


def _submodules(source: str, used: str, module: Any) -> Iterator[str]:
    """`import plotly` does not give `plotly.express`, so each submodule that the code reaches needs its own import."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            root, _, inner = ast.unparse(node).partition(".")
            if root == used and f"{module.__name__}.{inner}" in sys.modules:
                yield f"{module.__name__}.{inner}"


def _public(module: str, name: str) -> str:
    """The outermost package that offers the same object, since inner ones move between versions."""
    wanted, parts = getattr(sys.modules[module], name), module.split(".")
    outer = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    return next(item for item in outer if getattr(sys.modules.get(item), name, None) is wanted)
