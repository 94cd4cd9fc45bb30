"""A folder that serves a design under plain Voilà, from a fresh clone."""

import json
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ..core.design import BaseDesign
from ..core.designs.alternatives import subject_title
from ..core.operations.declaration import WIDGET, operation
from ..core.untracked import untracked_files
from ..core.version import Version
from ..data.data import Data
from ..disk import disk_errors, given_path
from ..errors import ConflictError, InvalidInputError, NotFoundError
from ..store.paths import RECORD
from ..store.record import Record
from ..store.workspace_dir import FOLDER_NAME
from .export import snapshot_files
from .loader_code import cell_code, function_code, imported
from .requirements import VOILA_TEMPLATE, own_wheel, requirements
from .trial import start_once
from .view_inputs import ViewInputs

if TYPE_CHECKING:
    from .copied_data import Extract

START = "voila app.ipynb"
_PATIENCE_SECONDS = 300
"""How long a kernel may take to start, and may then go without a page. Many viewers at once make a start slow."""
_README = """# {title}

A dashboard made with Design Studio. {holds}

```sh
pip install -r requirements.txt
{start}
```

Run both in this folder, which is where the code's relative paths start. If the dashboard cannot start, its page names
the cause, and the terminal that runs Voilà has the details.

Each viewer gets a kernel. `voila.json` keeps two ready, and ends one that has had no viewer for five minutes.

Voilà has no login of its own, so put it behind one before you serve private data.
"""


@dataclass(frozen=True)
class Contents:
    """Where a shipped dashboard's rows come from: code, the bindings that `data` confirms for copying, or both."""

    loader: Callable[..., Any] | None = None
    actions: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    notebook: Path | None = None
    cell: str | None = None
    data: bool | Sequence[str] = False
    files: Sequence[Path] = ()


@dataclass(frozen=True)
class Copy:
    """A binding that the design shows. A copy of it holds all its rows, in the `columns` that the design reads."""

    name: str
    kind: str
    rows: int | None
    columns: list[str]

    def __str__(self) -> str:
        size = f"{'all' if self.rows is None else f'{self.rows:,}'} rows of {', '.join(self.columns) or 'no column'}"
        return f"{self.name} ({size if self.kind == 'table' else f'a {self.kind}'})"


@dataclass(frozen=True)
class ShipPlan:
    """`folder` is a free name in the workspace. `missing` are the bindings that this kernel has no rows for."""

    folder: str
    copies: list[Copy]
    missing: list[str]


@dataclass(frozen=True)
class Shipped:
    """`command` starts it, in `folder`. `notes` say what was left out."""

    folder: Path
    command: str
    notes: list[str]


class Shipping:
    def __init__(self, design: BaseDesign) -> None:
        self._design = design

    @operation("ship_plan", "host", via=WIDGET)
    def plan(self) -> ShipPlan:
        """List the data that a Voilà folder of the design would copy, for the person to confirm."""
        from .copied_data import extracts

        design, read = self._design, self._bindings_read()
        site, bound = design.site(_frozen_revision(design)), design.part(Data).bound
        names = (f"{design.slug}-app{f'-{number}' * (number > 1)}" for number in count(1))
        return ShipPlan(
            next(name for name in names if not (design.workspace.path / name).exists()),
            [_copy_of(*item) for item in extracts(site, bound, [name for name in read if name in bound]).items()],
            [name for name in read if name not in bound],
        )

    @operation("ship", "host", via=WIDGET, slow=True)
    def ship_copies(self, folder: str, bindings: list[str]) -> Shipped:
        """Write a Voilà folder with copies of these bindings, and start it once. `folder` is from the workspace."""
        return self.ship(given_path(folder, self._design.workspace.path), Contents(data=bindings))

    def ship(self, folder: Path, contents: Contents, check: bool = True) -> Shipped:
        """Write all of the folder, or nothing."""
        from .copied_data import extracts

        design, target, code = self._design, given_path(folder), _code(contents)
        names, site = self._confirmed(contents), design.site(_frozen_revision(design))
        # Only a cell can reach the bound rows, through `design`.
        copies = extracts(site, design.part(Data).bound, names, "\n".join(code) if contents.cell else "")
        _refuse_passwords(self._design, "\n".join(code))
        for name, inputs in self._design.part(ViewInputs).loaded_for().items():
            if name in copies and not (contents.loader or contents.cell):
                raise InvalidInputError(
                    f"A feed loaded {name} for one choice of {', '.join(inputs)}, and a copy would show those rows "
                    "under every choice. Ship the feed's function: design.ship(folder, loader)."
                )
        if target.is_relative_to(self._design.workspace.root):
            raise InvalidInputError(f"{target} is among the designs' own files. Ship outside design-studio/.")
        if (existed := target.exists()) and (not target.is_dir() or any(target.iterdir())):
            raise ConflictError(f"{target} exists and is not an empty folder. Remove it, or name another.")
        extra = _extra_files(contents.files)
        with disk_errors(f"write {target}"):
            (target / FOLDER_NAME).mkdir(parents=True)  # Of two calls at once, only one gets past this.
            try:
                return Shipped(target, START, self._write(target, code, copies, extra, contents.cell is None, check))
            except BaseException:
                _keep_only(target, set())
                if not existed:
                    target.rmdir()
                raise

    def _bindings_read(self) -> list[str]:
        """Those that the design's pages read, whether or not this kernel has their rows."""
        from ..data.stand_ins import stand_in_tables
        from ..data.usage import usage_of
        from .copied_data import tables_read

        design, data = self._design, self._design.part(Data)
        site, bound, schema = design.site(_frozen_revision(design)), data.current(), data.schema
        # A query can be followed only to tables that exist, so stand-ins take the place of those that are not bound.
        unbound = {name: shape for name, shape in schema.items() if name not in bound}
        tables = stand_in_tables(unbound, "real", usage_of(site)) | dict(bound)
        return [name for name in tables_read(site, tables, schema) if name in schema]

    def _confirmed(self, contents: Contents) -> list[str]:
        data, wanted = self._design.part(Data), contents.data
        if wanted and wanted is not True:
            data.current()
            names = [wanted] if isinstance(wanted, str) else list(wanted)
            for name in names:
                data.require(name)
            return names
        if not wanted and (contents.loader or contents.cell):
            return []
        names = [name for name in self._bindings_read() if name in data.bound]
        if names and not wanted:
            raise InvalidInputError(
                "Name where the rows come from: a loader function, or a notebook and a cell's tag. Or pass data=True "
                f"to copy these into the folder: {'; '.join(map(str, self.plan().copies))}."
            )
        return names

    def _write(
        self,
        target: Path,
        code: list[str],
        copies: dict[str, "Extract"],
        extra: dict[str, Path],
        alone: bool,
        check: bool,
    ) -> list[str]:
        from .copied_data import FOLDER, write_copies

        design, data = self._design, self._design.part(Data)
        imports = {name for text in code for name in imported(text)}
        imports |= {"plotly" for item in copies.values() if item.bound.figure and "plotly" in item.bound.figure.formats}
        local = {Path(path).parts[0].removesuffix(".py") for path in extra}
        modules = {name.partition(".")[0] for name in imports} - local
        loaded = [item for name, item in data.bound.items() if code and name not in copies]
        modules |= {item.source.library for item in loaded if item.source and item.source.library}
        wheel, packed = own_wheel()
        listed = requirements(wheel, modules)
        cells = _cells(design.slug, code, bool(copies), alone, sorted(imports))
        holds = f"`{FOLDER}/` holds a copy of: {', '.join(copies)}." if copies else "It holds no bound data."
        title = subject_title(design)
        files, notes = _design_files(design, title)
        files |= {
            "app.ipynb": _notebook(title, cells).encode(),
            f"vendor/{wheel}": packed,
            "requirements.txt": listed.encode(),
            "voila.json": json.dumps(_voila_settings(alone), indent=2).encode(),
            "README.md": _README.format(title=title, start=START, holds=holds).encode(),
            ".gitattributes": b"# A frozen design is known by its bytes.\n* -text\n",
            ".gitignore": f"/{FOLDER_NAME}/_studio/\n".encode(),
        }
        if taken := [path for path in extra if path in files or Path(path).parts[0] in (FOLDER, FOLDER_NAME)]:
            raise InvalidInputError(f"The folder has its own {taken[0]}. Leave it out of files=.")
        for path, content in (files | extra).items():
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, target / path)
            else:
                (target / path).write_bytes(content)
        if copies:
            write_copies(target / FOLDER, copies)
        if check:
            written = set(target.rglob("*"))
            by_name = start_once(target, [*cells[:-1], f"shipped.check(app, {list(data.schema)!r})"])
            _keep_only(target, written)  # The code may have saved rows that nobody confirmed.
            (target / "requirements.txt").write_bytes(requirements(wheel, modules, by_name).encode())
        return notes


def _copy_of(name: str, extract: "Extract") -> Copy:
    return Copy(name, extract.bound.shape.kind, extract.bound.rows, extract.columns)


def _code(contents: Contents) -> list[str]:
    loader, actions, notebook, cell = contents.loader, contents.actions, contents.notebook, contents.cell
    if (notebook is None) != (cell is None) or (loader is not None and cell is not None):
        raise InvalidInputError("Name where the rows come from: a loader function, or a notebook and a cell's tag.")
    code = cell_code(notebook, cell) if notebook and cell else []
    if functions := [*filter(None, [loader]), *actions.values()]:
        code.append(function_code(functions))
        wiring = [f"app.feed({loader.__name__})"] if loader else []
        code.append("\n".join(wiring + [f"app.on({name!r}, {item.__name__})" for name, item in actions.items()]))
    return code


def _refuse_passwords(design: BaseDesign, code: str) -> None:
    """Looks for each as a whole text, as `password=…` and inside an address, since it may be an ordinary word."""
    for name, bound in design.part(Data).bound.items():
        if bound.source and (password := bound.source.password):
            word = re.escape(password)
            written = rf"""(["']){word}\1|password\s*=\s*{word}(?![\w.(\[])|:{word}@"""
            if any(re.search(written, text) for text in (code, unquote(code))):
                raise InvalidInputError(
                    f"The code to ship holds the password of {name}'s database. Read it from os.environ instead."
                )


def _extra_files(paths: Iterable[Path]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths:
        if path.is_absolute() or ".." in path.parts or not path.parts:
            raise InvalidInputError(f"{path} has no place in the folder. Name a path below the working directory.")
        if not path.exists():
            raise NotFoundError(f"There is no file {path} to copy.")
        inner = sorted(path.rglob("*")) if path.is_dir() else [path]
        found |= {file.as_posix(): file for file in inner if file.is_file()}
    return found


def _keep_only(folder: Path, kept: set[Path]) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            _keep_only(path, kept)
            if path not in kept:
                path.rmdir()
        elif path not in kept:
            path.unlink()


def _frozen_revision(design: BaseDesign) -> str | None:
    return Version.frozen(design, freeze.stamp).revision if (freeze := design.record.freeze) else None


def _design_files(design: BaseDesign, title: str) -> tuple[dict[str, bytes | Path], list[str]]:
    """A frozen design ships as it was frozen, with its contract. Its record's request and notes stay behind."""
    freeze, untracked = design.record.freeze, untracked_files(design.path)
    kept = freeze.model_copy(update={"note": None, "target": None}) if freeze else None
    record = Record(title=title, freeze=kept).model_dump_json(indent=2).encode()
    snapshot = snapshot_files(design, _frozen_revision(design))
    # A link to a file that history holds gets that file as it is in the snapshot.
    linked = {at: snapshot.get(real.relative_to(design.path).as_posix(), real) for at, real in untracked.linked.items()}
    files: dict[str, bytes | Path] = {**untracked.large, **linked, **snapshot, RECORD: record}
    return {f"{FOLDER_NAME}/{design.slug}/{path}": content for path, content in files.items()}, untracked.link_notes()


def _cells(slug: str, code: list[str], copies: bool, alone: bool, imports: list[str]) -> list[str]:
    """A design that is `alone` fills the window. Shipped cells may show things of their own, which it would cover."""
    opening = [
        "from design_studio_nb import Workspace",
        "from design_studio_nb.widget import shipped",
        "",
        "shipped.explain_failures()",
        f'design = Workspace(".")[{slug!r}]',
        *["design.bind(**shipped.read_copies())"] * copies,
        'app = design.widget(height="window", stand_ins=False)' if alone else "app = design.widget(stand_ins=False)",
        f"shipped.wait_for_viewer(app, imports={imports!r})",
    ]
    # A cell's last value would be shown to every viewer.
    return ["\n".join(opening), *(f"{text.rstrip()}\npass" for text in code), "app"]


def _voila_settings(alone: bool) -> dict[str, object]:
    return {
        "Voila": {"identity_provider_class": "design_studio_nb.server.shipped_voila.SealingIdentityProvider"},
        "VoilaConfiguration": {
            "extension_config": {"design-studio": {"sealed": True}},  # Tells Voilà's own page of that class's route.
            "file_denylist": [".*"],  # Voilà's file route has no sandbox, and this app needs nothing from it.
            "template": VOILA_TEMPLATE if alone else "lab",
            "preheat_kernel": True,
            "default_pool_size": 2,
        },
        # A kernel whose page is still open is connected, and so is never culled.
        "MappingKernelManager": {"cull_idle_timeout": _PATIENCE_SECONDS, "cull_interval": 10},
        "VoilaExecutor": {
            "startup_timeout": _PATIENCE_SECONDS,
            "cell_error_instruction": "The terminal that runs Voilà has the details.",
        },
    }


def _notebook(title: str, cells: list[str]) -> str:
    import nbformat

    made = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(text) for text in cells])
    made.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    made.metadata.title = title
    return str(nbformat.writes(made))
