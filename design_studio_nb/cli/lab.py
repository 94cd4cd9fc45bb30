"""Starts JupyterLab on the tour."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..disk import disk_errors
from ..resources import resource_folder

TOUR = "tour.ipynb"
TOUR_COPY = "design-studio-tour.ipynb"


def copy_tour(workspace: Path) -> Path:
    """Put the tour in the workspace, unless it is there already: the person may have changed it."""
    tour = (resource_folder("notebooks") / TOUR).read_bytes()
    with disk_errors(f"copy the tour to {workspace}"):
        workspace.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), open(workspace / TOUR_COPY, "xb") as copy:
            copy.write(tour)
    return workspace / TOUR_COPY


def start_lab(workspace: str | Path, arguments: Sequence[str]) -> None:
    from jupyter_server.services.kernels import handlers
    from jupyterlab.labapp import LabApp

    from ..server.no_delay import without_delay

    handlers.default_handlers = without_delay(handlers.default_handlers)
    root = copy_tour(Path(workspace).expanduser().resolve()).parent
    os.chdir(root)
    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={root}", f"--LabApp.default_url=/lab/tree/{TOUR_COPY}", *as_root, *arguments]
    )
