"""Which folder the Files and Changes panels are about."""

from ..store.folder import Folder
from .operations import Scope


def folder_of(scope: Scope) -> Folder:
    """Every operation on files and changes asks here, so this is the one place to point them at another folder."""
    return scope.design.folder
