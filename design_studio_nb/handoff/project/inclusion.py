"""Which of a project's files its history covers: what git tracks or would track, but for secrets."""

import re
from collections.abc import Iterable
from pathlib import Path

import pygit2

from ... import settings
from ...disk import STAGED_PREFIX
from ...store.paths import usable_name
from ...store.workspace_dir import FOLDER_NAME

_TOOL_FOLDERS = {".git", ".hg", ".svn", ".jj", ".cache", ".gradle", ".next", ".nuxt", ".tox", ".ipynb_checkpoints"}
_SECRET = re.compile(
    r"\.env([._-].*)?|.+\.(env|pem|key|p8|p12|pfx|jks|keystore|ppk|tfvars)|id_(rsa|dsa|ecdsa|ed25519)"
    r"|\.(envrc|dev\.vars|npmrc|pypirc|netrc|pgpass|git-credentials|ssh|aws|gnupg|kube)"
    r"|\.?(secrets?|credentials)\.(json|toml|ya?ml|properties)|key(store)?\.properties",
    re.IGNORECASE,
)
_TEMPLATES = (".example", ".sample", ".template")


def is_secret(path: str) -> bool:
    """Whether a path is named like a file of keys, such as .env. Its content reaches no model and no history."""
    return any(_SECRET.fullmatch(name) and not name.endswith(_TEMPLATES) for name in path.split("/"))


def is_project_file(path: str) -> bool:
    """Whether a path may be read or written at all. Unlike in a design, dot files may."""
    return not is_secret(path) and all(
        usable_name(name) and name.lower() not in _TOOL_FOLDERS and not name.startswith(STAGED_PREFIX)
        for name in path.split("/")
    )


class Inclusion:
    """The project's git repository is only read. `spare` is any other, which can read ignore files in its place."""

    def __init__(self, root: Path, spare: str) -> None:
        self._root, self._own = root, settings.home().resolve()
        self._home = Path.home().resolve()
        self._git = _repository_of(root) or _pointed_at(root, spare)
        self._top = Path(self._git.workdir or root).resolve()
        self._committed: set[str] = set()
        self.ignored: set[str] = set()
        """The files and folders that it has found to be ignored."""
        self._index_time: int | None = None

    def tracks(self, path: str) -> bool:
        file = self._root / path
        if not is_project_file(path) or FOLDER_NAME in path.split("/") or self._is_the_users_own(file):
            return False
        inside = file.relative_to(self._top).as_posix()
        if self._git.path_is_ignored(inside) and inside not in self._in_index():
            self.ignored.add(path)
            return False
        return not (file / "pyvenv.cfg").exists()

    def take_revealed(self, paths: Iterable[str]) -> set[str]:
        """Those of some newly found files that were ignored, or lay in an ignored folder, when it last looked."""
        places = {path: {path, *(parent.as_posix() for parent in Path(path).parents)} & self.ignored for path in paths}
        self.ignored.difference_update(*places.values())
        return {path for path, ignored in places.items() if ignored}

    def _is_the_users_own(self, file: Path) -> bool:
        """On a hub the project is often the home folder, whose dot files hold sign-ins and this very history."""
        below_root = (file, *file.parents)[: len(file.parts) - len(self._root.parts)]
        return any(part == self._own or (part.name[0] == "." and part.parent == self._home) for part in below_root)

    def _in_index(self) -> set[str]:
        """The files that git tracks whatever its ignore files say, and their folders."""
        index = Path(self._git.path, "index")
        if index.exists() and (changed := index.stat().st_mtime_ns) != self._index_time:
            self._index_time = changed
            try:
                paths = [Path(entry.path) for entry in pygit2.Index(str(index))]
            except pygit2.GitError:  # libgit2 reads no split or sparse index, so the ignore files alone decide.
                paths = []
            self._committed = {part.as_posix() for path in paths for part in (path, *path.parents)}
        return self._committed


def _repository_of(root: Path) -> pygit2.Repository | None:
    """The repository that a folder is part of. One that ignores the whole folder has no say in it."""
    if not (found := pygit2.discover_repository(str(root))) or not (git := pygit2.Repository(found)).workdir:
        return None
    top = Path(git.workdir).resolve()
    return None if root != top and git.path_is_ignored((root / "any-file").relative_to(top).as_posix()) else git


def _pointed_at(root: Path, repository: str) -> pygit2.Repository:
    git = pygit2.Repository(repository)
    git.workdir = str(root)
    return git
