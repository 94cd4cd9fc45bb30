"""The flights example, on the rows that its notebook makes up."""

from pathlib import Path

import nbformat

NOTEBOOK = Path(__file__).parents[2] / "notebooks/dashboard.ipynb"


def flight_tables(count):
    [cell] = [cell for cell in nbformat.read(NOTEBOOK, as_version=4).cells if cell.id == "simulate"]
    exec(cell.source, names := {})
    return names["simulate"](count)
