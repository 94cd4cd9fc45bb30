"""A target project's files as our own agent may use them."""

from contextlib import suppress

from ...core.files import TrackedFiles
from ...errors import AccessError
from ...store.folder import Folder


class ProjectFiles(TrackedFiles):
    """Only what the project's history tracks, so that every write can be reviewed and reverted."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(folder, "The project")

    def check_path(self, path: str) -> str:
        with suppress(AccessError):
            if self.folder.tracks(inside := self.folder.contain(path)):
                return inside
        raise AccessError(
            f"{path} is outside the project, ignored by git, a file of secrets or part of a design. "
            "Give the relative path of an ordinary project file."
        )
