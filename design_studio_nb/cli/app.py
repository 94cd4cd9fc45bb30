"""Serves the Studio alone, or a notebook as a dashboard, on Voilà with the preview route."""

import os
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import nbformat

from ..errors import InvalidInputError, NotFoundError, missing_extra
from ..workspace import Workspace


def serve(notebook: Path | None, workspace: Path | None, port: int, browser: bool, passed_on: Sequence[str]) -> None:
    if find_spec("voila") is None:
        raise missing_extra("design-studio app", "voila")
    from ..server.voila_app import StudioVoila

    if notebook is not None:
        _check(notebook)
    with tempfile.TemporaryDirectory(prefix="design-studio-app-") as scratch:
        if notebook is None:
            notebook = _studio_notebook(Path(scratch), Workspace(workspace).path)
        elif workspace is not None:
            raise InvalidInputError("A notebook chooses its own workspace. Leave --workspace out, or the notebook.")
        token = os.environ.pop("JUPYTER_TOKEN", "")
        arguments = [str(notebook.resolve()), f"--port={port}", *([] if browser else ["--no-browser"]), *passed_on]
        StudioVoila.launch_instance(arguments, secret=token)


def _check(notebook: Path) -> None:
    if not notebook.is_file():
        raise NotFoundError(f"There is no notebook {notebook}. Leave it out to serve the Studio alone.")
    try:
        nbformat.read(notebook, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise InvalidInputError(f"{notebook} is not a notebook ({error}). Name an .ipynb file.") from error


def _studio_notebook(folder: Path, workspace: Path) -> Path:
    """It stands in an empty folder, so that Voilà's file route has nothing to serve."""
    code = f"from design_studio_nb.widget.app_page import show_studio\nshow_studio({str(workspace)!r})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, path := folder / "Design Studio.ipynb")
    return path
