"""A folder that serves a design under plain Voilà, from a fresh clone."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

from ..core.design import BaseDesign
from ..core.version import Version
from ..data.data import Data
from ..disk import disk_errors, given_path
from ..errors import ConflictError, InvalidInputError
from ..store.paths import RECORD
from ..store.record import Record
from ..store.workspace_dir import FOLDER_NAME
from .export import snapshot_files, zipped
from .loader_code import cell_code, function_code, imported

DISTRIBUTION = "design-studio-nb"
START = "voila app.ipynb"
# Voilà's file route has no sandbox, and this app needs nothing from it.
_VOILA = {"VoilaConfiguration": {"file_denylist": [".*"]}}
_README = """# {title}

A dashboard made with Design Studio. It holds no data: `app.ipynb` loads the rows for each viewer.

```sh
pip install -r requirements.txt
{start}
```

Run both in this folder. Files that the code reads were not copied, and its relative paths start here.
If the page reports an error in a cell, the terminal that runs Voilà has the cause.

Voilà has no login of its own, so put it behind one before you serve private data.
"""


def ship(
    design: BaseDesign,
    folder: Path,
    loader: Callable[..., Any] | None,
    actions: Mapping[str, Callable[..., Any]],
    notebook: Path | None,
    cell: str | None,
) -> Path:
    target = given_path(folder)
    if (notebook is None) != (cell is None) or (loader is None) == (cell is None):
        raise InvalidInputError("Name where the rows come from: a loader function, or a notebook and a cell's tag.")
    if target.is_relative_to(design.workspace.root):
        raise InvalidInputError(f"{target} is among the designs' own files. Ship to a place outside design-studio/.")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ConflictError(f"{target} exists and is not an empty folder. Remove it, or name another.")
    code = cell_code(notebook, cell) if notebook and cell else []
    if functions := [*filter(None, [loader]), *actions.values()]:
        code.append(function_code(functions))
        wiring = [f"app.feed({loader.__name__})"] if loader else []
        code.append("\n".join(wiring + [f"app.on({name!r}, {item.__name__})" for name, item in actions.items()]))
    wheel, packed = _own_wheel()
    needs = [f"./vendor/{wheel}[voila]", *_requirements({name for text in code for name in imported(text)}, design)]
    files = {
        **_design_files(design),
        "app.ipynb": _notebook(design, code, alone=cell is None).encode(),
        f"vendor/{wheel}": packed,
        "requirements.txt": "\n".join([*needs, ""]).encode(),
        "voila.json": json.dumps(_VOILA, indent=2).encode(),
        "README.md": _README.format(title=design.title, start=START).encode(),
        ".gitattributes": b"# A frozen design is known by its bytes.\n* -text\n",
        ".gitignore": f"/{FOLDER_NAME}/_studio/\n".encode(),
    }
    with disk_errors(f"write {target}"):
        for path, data in files.items():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            (target / path).write_bytes(data)
    return target


def _design_files(design: BaseDesign) -> dict[str, bytes]:
    """A frozen design ships as it was frozen, with its contract. Its request and notes stay behind."""
    freeze = design.record.freeze
    revision = Version.frozen(design, freeze.stamp).revision if freeze else None
    kept = freeze.model_copy(update={"note": None, "target": None}) if freeze else None
    record = Record(title=design.title, freeze=kept).model_dump_json(indent=2).encode()
    files = snapshot_files(design, revision) | {RECORD: record}
    return {f"{FOLDER_NAME}/{design.slug}/{path}": data for path, data in files.items()}


def _notebook(design: BaseDesign, code: list[str], alone: bool) -> str:
    """A design that is `alone` fills the window. Shipped cells may show things of their own, which it would cover."""
    import nbformat

    widget = 'design.widget(height="window")' if alone else "design.widget()"
    opening = f'from design_studio_nb import Workspace\n\ndesign = Workspace(".")[{design.slug!r}]\napp = {widget}'
    # A cell's last value would be shown to every viewer.
    cells = [opening, *(f"{text.rstrip()}\npass" for text in code), "app"]
    made = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in cells])
    made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    made.metadata.title = design.title
    return str(nbformat.writes(made))


def _requirements(modules: set[str], design: BaseDesign) -> list[str]:
    """What the code imports and what the bound frames are made with, at the versions that are installed here."""
    for bound in design.part(Data).bound.values():
        if bound.source and bound.source.library:
            modules.add(bound.source.library)
    known = metadata.packages_distributions()
    if "pandas" in modules and "pyarrow" in known:  # It reads Parquet, and holds decimals and dates.
        modules.add("pyarrow")
    modules.discard("design_studio_nb")
    if unknown := sorted(modules - known.keys()):
        raise InvalidInputError(
            f"The code to ship imports {unknown[0]}, which no installed package provides. Inline its code."
        )
    return sorted({f"{name}=={metadata.version(name)}" for module in modules for name in known[module]})


def _own_wheel() -> tuple[str, bytes]:
    """This package as it is installed, so that the folder runs the very version that it was made with."""
    installed, package = metadata.distribution(DISTRIBUTION), Path(__file__).parents[1]
    stem = f"{package.name}-{installed.version}"
    paths = (path for path in sorted(package.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    files[f"{stem}.dist-info/METADATA"] = (installed.read_text("METADATA") or "").encode()
    files[f"{stem}.dist-info/licenses/LICENSE"] = (installed.read_text("licenses/LICENSE") or "").encode()
    files[f"{stem}.dist-info/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    digests = {path: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode() for path, data in files.items()}
    lines = [f"{path},sha256={digest.rstrip('=')},{len(files[path])}\n" for path, digest in digests.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*lines, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
