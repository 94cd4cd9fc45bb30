"""The one inclusion rule, and containment of paths in a folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from ..errors import AccessError, InvalidInputError
from .limits import MAX_PATH_CHARACTERS, MAX_PATH_DEPTH

STUDIO_FOLDER = "_studio"
RECORD = "_studio/design.json"
EDIT_REQUEST = "EDIT_REQUEST.md"
FONT_SHEET = "assets/fonts/fonts.css"
TOKENS = "css/token.css"
BRIEF = "design_prompts_forcoders.md"

FILE_MANAGER_LITTER = frozenset([".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini"])
# git~1 is .git under its short Windows name, which no git tree may hold.
_EXCLUDED_NAMES = FILE_MANAGER_LITTER | {"node_modules", "__macosx", "git~1"}
_UNUSABLE = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")


def usable_name(name: str) -> bool:
    return not (name.lower() in _EXCLUDED_NAMES or _UNUSABLE.search(name))


def included_name(name: str) -> bool:
    return not name.startswith(".") and usable_name(name)


def included(path: str) -> bool:
    """Whether a path may be adopted, read, previewed or exported at all."""
    return all(map(included_name, path.split("/")))


def tracked(path: str) -> bool:
    """Whether a design's history and stamp cover a path."""
    return included(path) and path not in (RECORD, EDIT_REQUEST)


def is_studio_file(path: str) -> bool:
    return path.partition("/")[0].rstrip(". ").lower() == STUDIO_FOLDER


def is_public(path: str) -> bool:
    """Whether a mockup or a viewer may have a path. The brief and parked requests quote what the person asked for."""
    return (
        included(path) and not is_studio_file(path) and path.rstrip(". ").lower() not in (EDIT_REQUEST.lower(), BRIEF)
    )


def normalise(path: str | os.PathLike[str]) -> str:
    """A relative path with forward slashes and no dot segments, or an error if it climbs out."""
    given = os.fspath(path)
    text = given.replace("\\", "/")
    if len(text) > MAX_PATH_CHARACTERS or text.count("/") >= MAX_PATH_DEPTH:
        raise InvalidInputError(
            f"{given[:80]!r} is too long. A path has at most {MAX_PATH_CHARACTERS:,} characters "
            f"and {MAX_PATH_DEPTH} levels."
        )
    if _UNUSABLE.search(text):
        raise InvalidInputError(f"{given[:80]!r} holds control characters. Use a plain file name.")
    parts: list[str] = []
    leaves = text.startswith("/") or re.match(r"[A-Za-z]:/", text) is not None
    for part in text.split("/"):
        if part == "..":
            leaves = leaves or not parts
            parts = parts[:-1]
        elif part not in ("", "."):
            parts.append(part)
    if leaves:
        raise AccessError(f"{given!r} leaves the design. Give a path inside it, such as css/style.css.")
    if not parts:
        raise InvalidInputError("The path is empty. Name a file, such as css/style.css.")
    return "/".join(parts)


def contain(root: Path, path: str | os.PathLike[str], includes: Callable[[str], bool] = included) -> str:
    """The real path of a file relative to `root`, which must itself be resolved. Links may not lead out."""
    given = normalise(path)
    real, prefix = os.path.realpath(os.path.join(root, given)), os.path.join(root, "")
    if not real.startswith(prefix):
        raise AccessError(f"{given} is a link that leaves the design. Copy the file into the design instead.")
    inside = real[len(prefix) :].replace(os.sep, "/")
    if not (includes(given) and includes(inside)):
        raise AccessError(f"{given} is excluded: dot files, node_modules and Thumbs.db are never part of a design.")
    return inside
