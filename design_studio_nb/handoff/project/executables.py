"""Which of a project's files may be executed. History holds only content, and a restored script must still run."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter

from ...agent.chat.storage import read_kept
from ...disk import replace_file

_EXECUTE = 0o111
_PERMISSIONS = TypeAdapter(dict[str, int])


class Executables:
    def __init__(self, root: Path, note: Path) -> None:
        self._root, self._note = root, note

    def remember(self, paths: Iterable[str]) -> None:
        """Call it before these files may be deleted."""
        now = dict(known := self._known())
        for path in paths:
            with suppress(OSError):
                now[path] = (self._root / path).lstat().st_mode & _EXECUTE
        if (now := {path: bits for path, bits in now.items() if bits}) != known:
            replace_file(self._note, _PERMISSIONS.dump_json(now))

    def restore(self, paths: Iterable[str]) -> None:
        """Call it for files that were just made again."""
        known = self._known()
        for path in known.keys() & set(paths):
            with suppress(OSError):  # Some file systems have no permissions.
                (file := self._root / path).chmod(file.stat().st_mode | known[path])

    def _known(self) -> dict[str, int]:
        return read_kept(self._note, _PERMISSIONS) or {}
