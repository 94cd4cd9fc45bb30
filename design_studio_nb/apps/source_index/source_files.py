"""A project's Kotlin and resource files, each parsed again only when it has changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...errors import InvalidInputError
from ...source.text import Text
from ...store.paths import included_name
from .facts import Facts
from .kotlin import read_kotlin
from .resources import read_resource

MAX_FILES = 100_000
MAX_FILE_BYTES = 2_000_000


class SourceFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.facts: dict[str, Facts] = {}
        self._stamps: dict[str, tuple[int, int, int]] = {}

    def refresh(self) -> list[str]:
        """Return the files that are new, changed or gone."""
        stamps = {}
        for file, status in self._walk():
            stamps[file] = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if len(stamps) > MAX_FILES:
                raise InvalidInputError(
                    f"{self.root} has over {MAX_FILES:,} source files. Choose the app's own folder."
                )
        changed = sorted(file for file in stamps | self._stamps if stamps.get(file) != self._stamps.get(file))
        for file in changed:
            if file in stamps:
                self.facts[file] = self._read(file, stamps[file][0])
            else:
                del self.facts[file]
        self._stamps = stamps
        return changed

    def _read(self, file: str, size: int) -> Facts:
        if size > MAX_FILE_BYTES:
            return Facts(trouble=f"{file} is over {MAX_FILE_BYTES // 1_000_000} MB and was left out.")
        try:
            data = (self.root / file).read_bytes()
        except OSError as error:
            return Facts(trouble=f"{file} could not be read: {error.strerror}.")
        return read_kotlin(file, Text.decode(data).value) if file.endswith(".kt") else read_resource(file, data)

    def _walk(self) -> Iterator[tuple[str, os.stat_result]]:
        """Links, build output and tests are left out: none of them is the app's source."""
        waiting: list[tuple[str, ...]] = [()]
        while waiting:
            parts = waiting.pop()
            with suppress(OSError), os.scandir(self.root.joinpath(*parts)) as entries:
                for entry in entries:
                    name = entry.name
                    if not included_name(name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        tests = parts[-1:] == ("src",) and (name == "test" or name.endswith("Test"))
                        if not (tests or (name == "build" and "src" not in parts)):
                            waiting.append((*parts, name))
                    elif entry.is_file(follow_symlinks=False) and (
                        name.endswith(".kt") or (name.endswith(".xml") and parts[-2:-1] == ("res",))
                    ):
                        yield "/".join((*parts, name)), entry.stat()
