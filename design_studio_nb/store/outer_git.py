"""Keeps a workspace safe from the git repository that it lies in."""

import os
from contextlib import suppress
from pathlib import Path

import pygit2

from ..disk import replace_file
from ..errors import StorageError

_EXCLUDED = b"**/design-studio/_studio/\n**/design-studio/.gitignore\n"


def keep_line_ends(design: Path) -> None:
    """A clone must have the very bytes that were frozen, whatever its `core.autocrlf` says."""
    if not os.path.lexists(attributes := design / ".gitattributes"):
        replace_file(attributes, b"# Design Studio compares these files byte for byte.\n* -text\n")


class PrivateFolder:
    """Makes git ignore `_studio/`, and take it for a repository of its own, which `git clean` spares.

    Git reads no ignore file inside such a folder. The one beside it can be cleaned away or left on another branch, so
    the rule also goes into the outer repository's local `info/exclude`.
    """

    def __init__(self, history: Path) -> None:
        private = history.parent
        self._root = private.parent
        self._excluded = False
        self._files = {
            # The outer rule would also hide the record of a design that is named like the workspace's folder.
            self._root / ".gitignore": f"/{private.name}/\n!/{self._root.name}/{private.name}/\n",
            private / ".gitignore": "*\n",
            private / ".git": f"gitdir: {history.name}\n",
        }

    def protect(self) -> None:
        """Write whatever is missing. Call it under the workspace's lock."""
        missing = [path for path in self._files if not os.path.lexists(path)]
        if missing or not self._excluded:
            self._excluded = True
            with suppress(OSError, StorageError, pygit2.GitError):  # The outer repository may be someone else's.
                self._exclude()
        for path in missing:
            replace_file(path, self._files[path].encode())

    def _exclude(self) -> None:
        if found := pygit2.discover_repository(str(self._root)):
            git = Path(found)
            if (shared := git / "commondir").is_file():  # A linked work tree uses the rules of the main one.
                git /= shared.read_text(encoding="utf-8").strip()
            file = git / "info" / "exclude"
            rules = file.read_bytes() if file.exists() else b""
            if _EXCLUDED not in rules:
                replace_file(file, rules + b"\n# Design Studio's history and chats\n" + _EXCLUDED)
