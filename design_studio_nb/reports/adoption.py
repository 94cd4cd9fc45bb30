"""What a new design starts with when it is made from a notebook."""

from dataclasses import dataclass
from pathlib import Path

from ..core.workspace import BaseWorkspace
from ..store.record import NotebookLink, Record
from .contents import NotebookContents
from .notebook_file import locate, read_notebook
from .pages import other_files, written_page


@dataclass(frozen=True)
class NewReport:
    """`notes` say what of the notebook cannot be shown."""

    record: Record
    files: dict[str, bytes]
    notes: list[str]


def report_of(workspace: BaseWorkspace, path: str | Path, slides: bool, code: bool) -> NewReport:
    contents = NotebookContents(read_notebook(found := locate(workspace, path)), [], slides)
    inside = found.relative_to(workspace.path).as_posix()
    link = NotebookLink(path=inside, slides=slides, code=code, outline=contents.outline, cells=contents.known)
    page = written_page(contents, workspace.path, link)
    files = page.files | other_files(page.title, link)
    record = Record(title=page.title, notebook=link, viewport="slide" if slides else None)
    return NewReport(record, files, contents.notes + page.notes)
