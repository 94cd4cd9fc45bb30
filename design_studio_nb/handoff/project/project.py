"""A target project as a tracked folder, so that an implementing agent's edits can be reviewed and reverted."""

import hashlib
from functools import cache
from pathlib import Path

import pygit2

from ... import settings
from ...core.design import BaseDesign
from ...signals import Signal
from ...store.folder import Folder
from ...store.paths import included
from ...store.repository import Repository
from ...store.workspace_dir import FOLDER_NAME


@cache
def tracked_project(root: Path) -> Folder:
    """Its history is kept in the user's own folder. The project's git repository is only asked what it ignores."""
    name = hashlib.sha256(str(root).encode()).hexdigest()[:32]
    repository = Repository(settings.home() / "projects" / name / "history.git")
    if found := pygit2.discover_repository(str(root)):
        git = pygit2.Repository(found)
    else:  # Any repository can read the .gitignore files of a folder that it is pointed at.
        git = pygit2.Repository(repository.git.path)
        git.workdir = str(root)
    top = Path(git.workdir or root).resolve()

    def tracks(path: str) -> bool:
        file = root / path
        if not included(path) or FOLDER_NAME in path.split("/") or (file / "pyvenv.cfg").exists():
            return False
        return not git.path_is_ignored(file.relative_to(top).as_posix())

    return Folder(root, repository, "refs/projects/main", tracks, lambda: None)


class ProjectVisits:
    """Tells the parts that follow a project when one of a design's agents starts work in it."""

    def __init__(self, _design: BaseDesign) -> None:
        self.entered: Signal[Path] = Signal()
