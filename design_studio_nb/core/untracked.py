"""The files of a design that history leaves alone, and that a copy made from history would therefore lack."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..disk import disk_errors
from ..store.limits import MAX_FILE_BYTES, check_file_count
from ..store.paths import is_public


@dataclass
class Untracked:
    """`linked` and `large` give the real file of each path. `unusable` are links to nothing that the design may use."""

    linked: dict[str, Path] = field(default_factory=dict)
    large: dict[str, Path] = field(default_factory=dict)
    unusable: list[str] = field(default_factory=list)

    def link_notes(self) -> list[str]:
        return [f"{path} was left out: it links to no file of the design." for path in self.unusable]


def untracked_files(root: Path) -> Untracked:
    found = Untracked()
    with disk_errors(f"read {root.name}"):
        for path, real in _walk(root, "", (root,)):
            if real is None:
                found.unusable.append(path)
            elif real.stat().st_size > MAX_FILE_BYTES:
                found.large[path] = real
            elif real != root / path:
                found.linked[path] = real
                check_file_count(len(found.linked))
    return found


def _walk(root: Path, folder: str, entered: tuple[Path, ...]) -> Iterator[tuple[str, Path | None]]:
    for entry in sorted(entered[-1].iterdir()):
        if not is_public(path := folder + entry.name):
            continue
        real = Path(os.path.realpath(entry)) if entry.is_symlink() else entry
        if real in entered or not (real.is_relative_to(root) and is_public(real.relative_to(root).as_posix())):
            yield path, None
        elif real.is_dir():
            yield from _walk(root, f"{path}/", (*entered, real))
        elif real.is_file():
            yield path, real
        elif entry.is_symlink():
            yield path, None
