"""Which folder the Files and Changes panels are about."""

from ..core.operations.table import Scope
from ..handoff.project.project_panel import ProjectPanel
from ..store.folder import Folder


def folder_of(scope: Scope) -> Folder:
    """The design's, unless the Studio has been turned to the project that it is built in."""
    return (scope.session and scope.session.part(ProjectPanel).folder) or scope.design.folder
