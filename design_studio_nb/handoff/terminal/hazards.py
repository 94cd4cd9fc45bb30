"""What makes one program, with its arguments, too destructive for an agent to run."""

import posixpath
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import PurePosixPath

_SYSTEM = "bin boot dev etc home lib lib64 mnt opt root sbin srv usr usr/bin usr/lib usr/local var var/lib"
_MAC = "Applications Library System Users Volumes"
_SCRATCH = ("/tmp", "/var/tmp", "/var/folders", "/private/tmp", "/private/var/folders", "/dev/shm")
_REBUILT = re.compile(r".*caches?|node_modules|\.?te?mp", re.IGNORECASE)
_HISTORIES = (".git", "design-studio")
_KEYS = ".ssh .gnupg .aws .azure .kube .config/gcloud .password-store .local/share/keyrings .netrc .git-credentials"
_START_UP = ".bashrc .bash_profile .profile .zshrc .zprofile .gitconfig"
_DISK = re.compile(r"/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|md|dm-|loop|mapper/)")
_FORMATTERS = re.compile(r"mkfs(\..+)?|newfs(_.+)?|mke2fs|mkswap|mkdosfs|wipefs|blkdiscard|[cs]?fdisk|s?gdisk|parted")
_POWER = {"shutdown", "reboot", "halt", "poweroff"}
_GIT_VALUES = {"-C", "-c", "--git-dir", "--work-tree", "--namespace"}
_FORCING = ("--force-with-lease", "--force-if-includes", "--mirror", "--delete", "--prune")


@dataclass(frozen=True)
class CommandContext:
    """`start` is the folder that the command was given, and `current` where it has changed to since."""

    home: str
    start: str
    current: str

    def resolve(self, path: str) -> str:
        return "/" + posixpath.normpath(posixpath.join(self.current, path)).lstrip("/")

    def vital(self, paths: list[str]) -> str | None:
        """The first folder that must survive which one of these paths or patterns covers, or empties."""
        above = [str(parent) for folder in (self.home, self.start) for parent in PurePosixPath(folder).parents]
        folders = ["/", self.home, *above, *(f"/{name}" for name in f"{_SYSTEM} {_MAC}".split())]
        for path in filter(None, paths):
            pattern = re.sub(r"(/(\.?\*+|\.\[[!^]\.\]\*|\.\?\?\*))+$", "", self.resolve(path)) or "/"
            for folder in folders:
                if folder == pattern or (folder.count("/") == pattern.count("/") and fnmatchcase(folder, pattern)):
                    return folder
        return None

    def precious(self, paths: list[str]) -> str | None:
        """The first thing among these paths that is not an agent's to wipe: all but the project's files and scratch."""
        return self.vital(paths) or next(filter(self._is_precious, map(self.resolve, filter(None, paths))), None)

    def essential(self, paths: list[str]) -> str | None:
        """The first of these paths that may be a key, a start-up file or a part of the system's configuration."""
        guarded = ["/etc", "/boot", *(posixpath.join(self.home, name) for name in f"{_KEYS} {_START_UP}".split())]
        resolved = map(self.resolve, filter(None, paths))
        return next((path for path in resolved if any(_may_be_in(path, place) for place in guarded)), None)

    def _is_precious(self, path: str) -> bool:
        if self.essential([path]) or path in (posixpath.join(self.start, name) for name in _HISTORIES):
            return True
        # Of the places that hold the path, the innermost decides: a project may lie in a home, and a home in /tmp.
        places = [place for place in (self.home, self.start, *_SCRATCH) if PurePosixPath(path).is_relative_to(place)]
        place = max(places, key=len, default="/")
        below = PurePosixPath(path).relative_to(place).parts
        if any(map(_REBUILT.fullmatch, below)):
            return False
        if place == self.home == self.start:
            return "".join(below[:1]).startswith(".")
        return place in (self.home, "/")

    def has_disk(self, paths: list[str]) -> bool:
        return any(_DISK.match(self.resolve(path)) for path in paths)


def hazard(name: str, arguments: list[str], place: CommandContext) -> str | None:
    """Completes "It would …", or None."""
    operands = [word for word in arguments if not word.startswith("-")]
    recursive = _has_option(arguments, "rR", "--recursive")
    if (name == "rimraf" or (name == "rm" and recursive)) and (folder := place.precious(operands)):
        return f"delete everything in {folder}"
    if name in ("chmod", "chown", "chgrp") and recursive and (folder := place.precious(operands)):
        return f"change the owner or permissions of everything in {folder}"
    if name == "rm" and (folder := place.vital(operands)):
        return f"delete every file in {folder}"
    if name in ("rm", "unlink") and (path := place.essential(operands)):
        return f"delete {path}"
    if name == "mv" and (folder := place.vital(operands[:-1]) or place.essential(operands[:-1])):
        return f"move {folder} away"
    if name == "rsync" and any(w.startswith("--del") for w in arguments) and (folder := place.precious(operands[-1:])):
        return f"delete files throughout {folder}"
    if name == "find" and "-delete" in arguments and (folder := place.precious(searched(arguments))):
        return f"delete files throughout {folder}"
    if _FORMATTERS.fullmatch(name) or (name == "diskutil" and re.match("erase|partition|zero", "".join(operands))):
        return "format or repartition a disk"
    if place.has_disk(_written(name, operands)):
        return "overwrite a disk"
    appends = name == "tee" and _has_option(arguments, "a", "--append")
    if not appends and (path := place.essential(_written(name, operands))):
        return f"overwrite {path}"
    if name in _POWER or (name == "systemctl" and _POWER.intersection(operands)):
        return "stop the machine"
    if name == "kill" and "-1" in arguments[1:]:
        return "end all of the person's processes"
    return _git_hazard(arguments, place) if name == "git" else None


def searched(arguments: list[str]) -> list[str]:
    """The folders that `find` starts from."""
    given = [word for word in arguments if word not in ("-H", "-L", "-P")]
    return list(takewhile(lambda word: not word.startswith(("-", "(", "!")), given)) or ["."]


def _may_be_in(pattern: str, place: str) -> bool:
    """Whether a path or pattern can name `place` or something in it. As in bash, a wildcard matches no leading dot."""
    parts, wanted = PurePosixPath(pattern).parts, PurePosixPath(place).parts
    return len(parts) >= len(wanted) and all(
        part == name or (fnmatchcase(name, part) and name.startswith(".") == part.startswith("."))
        for part, name in zip(parts, wanted, strict=False)
    )


def _written(name: str, operands: list[str]) -> list[str]:
    if name == "dd":
        return [word[3:] for word in operands if word.startswith("of=")]
    return operands if name in ("tee", "shred", "truncate") else operands[-1:] if name in ("cp", "mv") else []


def _has_option(arguments: list[str], letters: str, *long: str) -> bool:
    """A long option may be cut short, and letters may be run together."""
    for word in takewhile(lambda word: word != "--", arguments):
        if word.startswith("--"):
            if any(name.startswith(word.partition("=")[0]) for name in long):
                return True
        elif word.startswith("-") and set(word).intersection(letters):
            return True
    return False


def _git_hazard(arguments: list[str], place: CommandContext) -> str | None:
    rest, folder = list(arguments), "."
    while rest and rest[0].startswith("-"):
        if rest[0] == "-C":
            folder = posixpath.join(folder, *rest[1:2])
        del rest[: 2 if rest[0] in _GIT_VALUES else 1]
    if rest[:1] == ["push"] and (_has_option(rest, "fd", *_FORCING) or any(w.startswith(("+", ":")) for w in rest)):
        return "overwrite or delete history on a remote"
    if rest[:1] == ["clean"] and not _has_option(rest, "n", "--dry-run") and (vital := place.precious([folder])):
        return f"delete files throughout {vital}"
    return None
