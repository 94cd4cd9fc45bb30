"""A saved notebook of the workspace: finding it, and reading its cells."""

import os
import re
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, BaseModel

from ..core.workspace import BaseWorkspace
from ..disk import disk_errors, given_path
from ..errors import InvalidInputError, NotFoundError
from ..source.text import well_formed
from ..store.limits import MIB
from ..store.paths import included_name

SUFFIX = ".ipynb"
MAX_NOTEBOOK_BYTES = 200 * MIB
MAX_CELLS = 2000
_SEARCHED_FOLDERS = 2000
_LISTED = 200
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)", re.DOTALL)

_Source = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))]


class NotebookCell(BaseModel):
    """`number` counts all of the notebook's cells, from 1."""

    number: int
    id: str | None = None
    cell_type: Literal["code", "markdown", "raw"]
    source: _Source = ""
    metadata: dict[str, Any] = {}
    attachments: dict[str, dict[str, Any]] = {}
    outputs: list[dict[str, Any]] = []
    execution_count: int | None = None

    @cached_property
    def options(self) -> dict[str, Any]:
        """Those that a code cell starts with, as Quarto writes them: `#| fig-cap: Revenue`."""
        lines = [line[2:] for line in self._option_lines]
        # A caption with a colon is no YAML, and must not undo an `include: false` beside it.
        each = (_mapping(line) or _plain_option(line) for line in lines)
        return _mapping("\n".join(lines)) or {key: value for option in each for key, value in option.items()}

    @property
    def code(self) -> str:
        return "\n".join(self.source.strip("\n").split("\n")[len(self._option_lines) :]).strip("\n")

    @property
    def front_matter(self) -> dict[str, Any]:
        found = _FRONT_MATTER.match(self.source) if self.number == 1 and self.cell_type != "code" else None
        fields = _mapping(found[1]) if found else {}
        return fields if fields.keys() & {"title", "subtitle", "author", "date", "lang", "format", "execute"} else {}

    @property
    def prose(self) -> str:
        """Its Markdown, if it has any."""
        if self.cell_type != "markdown":
            return ""
        return _FRONT_MATTER.sub("", self.source, count=1) if self.front_matter else self.source

    @property
    def slide_type(self) -> str:
        slideshow = self.metadata.get("slideshow")
        return str(slideshow.get("slide_type", "")) if isinstance(slideshow, dict) else ""

    @property
    def is_included(self) -> bool:
        return self.options.get("include") is not False and not self.has_tag("remove-cell")

    @property
    def shows_outputs(self) -> bool:
        hidden = self.options.get("output") is False or self.has_tag("remove-output")
        return self.cell_type == "code" and self.is_included and not hidden

    @property
    def was_never_run(self) -> bool:
        return self.cell_type == "code" and self.execution_count is None and not self.outputs and bool(self.code)

    def has_tag(self, tag: str) -> bool:
        tags = self.metadata.get("tags")
        return isinstance(tags, list) and (tag in tags or tag.replace("-", "_") in tags)

    @property
    def _option_lines(self) -> list[str]:
        lines = self.source.strip("\n").split("\n") if self.cell_type == "code" else []
        return [line.replace("# |", "#|", 1) for line in takewhile(lambda line: line.startswith(("#|", "# |")), lines)]


class SavedNotebook(BaseModel):
    path: Path
    language: str
    cells: list[NotebookCell]


def locate(workspace: BaseWorkspace, path: str | os.PathLike[str]) -> Path:
    """A notebook's real path, given one from the workspace's folder."""
    found = given_path(path, workspace.path)
    if found.suffix.lower() != SUFFIX:
        raise InvalidInputError(f"{found.name} is not a notebook. Name an {SUFFIX} file.")
    if not found.is_relative_to(workspace.path) or found.is_relative_to(workspace.root):
        raise InvalidInputError(
            f"{found.name} must lie in the workspace's folder, {workspace.path}, and outside design-studio/, "
            "since its outputs are read from there. Move it."
        )
    if not found.is_file():
        raise NotFoundError(f"There is no notebook {found.relative_to(workspace.path).as_posix()} in the workspace.")
    return found


def notebook_paths(workspace: BaseWorkspace) -> list[str]:
    """The workspace's notebooks, the latest saved first. In a very large tree, only the upper folders are searched."""
    found, folders = [], [workspace.path]
    for folder in islice(folders, _SEARCHED_FOLDERS):  # The list grows while it is read.
        try:
            for entry in (entry for entry in list(os.scandir(folder)) if included_name(entry.name)):
                if entry.is_dir(follow_symlinks=False):
                    folders += [Path(entry)] * (Path(entry) != workspace.root and entry.name != "site-packages")
                elif entry.name.lower().endswith(SUFFIX) and entry.is_file() and not _is_shipped(Path(entry)):
                    found.append((-entry.stat().st_mtime_ns, Path(entry).relative_to(workspace.path).as_posix()))
        except OSError:  # It is someone else's, or has just gone.
            continue
    return [path for _, path in sorted(found)[:_LISTED]]


def _is_shipped(notebook: Path) -> bool:
    """Whether it only starts a folder that was shipped for Voilà. It would be the latest, and has nothing to report."""
    return notebook.name == "app.ipynb" and notebook.with_name("voila.json").exists()


def read_notebook(path: Path) -> SavedNotebook:
    """No error quotes the file, which holds outputs."""
    import nbformat

    with disk_errors(f"read {path.name}"):
        if (size := path.stat().st_size) > MAX_NOTEBOOK_BYTES:
            raise InvalidInputError(
                f"{path.name} has {size // MIB:,} MiB, and a notebook may have {MAX_NOTEBOOK_BYTES // MIB}. "
                "Clear its largest outputs, and save it."
            )
        data = path.read_bytes()
    try:
        written = nbformat.reader.reads(data)
        has_ids, node = written.nbformat >= 4, nbformat.convert(written, 4)  # Converting makes up ids.
        cells = [_cell(cell, number, has_ids) for number, cell in enumerate(node.cells, 1)]
        language = str(node.metadata.get("language_info", {}).get("name", "python"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, nbformat.ValidationError) as error:
        line = getattr(error.__cause__, "lineno", None)
        fault = f"its JSON is broken on line {line}" if line else "it is not in Jupyter's format"
        raise InvalidInputError(
            f"{path.name} cannot be read as a notebook: {fault}. Repair it, or save it again from Jupyter."
        ) from None
    if len(cells) > MAX_CELLS:
        raise InvalidInputError(f"{path.name} has {len(cells):,} cells, and may have {MAX_CELLS:,}. Split it.")
    return SavedNotebook(path=path, language=language, cells=cells)


def _cell(node: dict[str, Any], number: int, has_ids: bool) -> NotebookCell:
    given = {key: value for key, value in node.items() if value is not None and (has_ids or key != "id")}
    return NotebookCell.model_validate(given | {"number": number, "source": well_formed(given.get("source", ""))})


def _plain_option(line: str) -> dict[str, str]:
    key, _, value = line.partition(": ")
    return {key.strip(): value.strip()} if value else {}


def _mapping(text: str) -> dict[str, Any]:
    try:
        found = yaml.safe_load(text) if text else None
    except (yaml.YAMLError, ValueError, RecursionError):  # Then it is an ordinary comment, or ordinary text.
        return {}
    return found if isinstance(found, dict) else {}
