"""Refuses plainly destructive commands. It is a seat belt, not a sandbox: it cannot see what a program does."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from ...environment import child_environment
from .hazards import CommandContext, hazard, searched
from .words import UNKNOWN, source, value, words

MAX_CHARACTERS = 20_000
MAX_NESTING = 8
MAX_PROGRAMS = 5000

_BASH = Language(tree_sitter_bash.language())
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh"}
_WRAPPERS = {
    *("sudo", "doas", "pkexec", "env", "command", "builtin", "exec", "time", "timeout", "nice", "ionice", "nohup"),
    *("setsid", "stdbuf", "xargs", "parallel", "busybox", "strace", "caffeinate", "npx", "watch", "coproc"),
}
_WRAPPERS_WITH_PLACE = {"chroot", "flock", "ssh"}
_RUNNERS = {"uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "conda", "mamba", "micromamba", "npm", "pnpm", "bundle"}
_TAKING_SCRIPTS = {"su", "runuser", "script", "watch", "env", "flock", "ssh", "parallel", "trap"}
# With these, what the person approves could look like something else.
_HIDING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSEEN = "It would run code that cannot be read beforehand. Write the command out, or save the script to a file."
_TANGLED = "It is too long or too deeply nested to check. Split it into simpler commands."


class _RefusedError(Exception):
    pass


def refusal(command: str, folder: Path, unset: Iterable[str] = ()) -> str | None:
    """Why an agent may not run a command in a folder, or None if it may. It will lack `unset`. Nothing is run."""
    if _HIDING.search(command):
        return "It holds control characters. Write them as escapes, as in printf '\\033'."
    try:
        _Reading(str(folder), unset).script(command, 0)
    except _RefusedError as refused:
        return str(refused)
    except RecursionError:
        return _TANGLED
    return None


class _Reading:
    """Goes through a script in order, following its variables and changes of folder."""

    def __init__(self, folder: str, unset: Iterable[str]) -> None:
        self._home, self._start, self._programs = str(Path.home()), folder, 0
        self._variables = {**child_environment(), "HOME": self._home, "PWD": folder, "OLDPWD": folder}
        self._variables |= dict.fromkeys(unset, "")
        self._pushed: list[str] = []

    @property
    def _place(self) -> CommandContext:
        return CommandContext(self._home, self._start, self._variables["PWD"])

    def script(self, text: str, depth: int) -> None:
        if depth > MAX_NESTING or len(text) > MAX_CHARACTERS:
            raise _RefusedError(_TANGLED)
        root = Parser(_BASH).parse(text.replace("\\\n", "").encode()).root_node
        if root.has_error:
            raise _RefusedError("It cannot be parsed as bash. Check its quotes, or split it into simpler commands.")
        self._visit(root, depth)

    def _visit(self, node: Node, depth: int) -> None:
        folder = self._variables["PWD"]
        if node.type == "for_statement" and (variable := node.child_by_field_name("variable")):
            for word in self._field(node, "value")[:20] or [UNKNOWN]:
                self._variables[source(variable)] = word
                self._visit(node.named_children[-1], depth)
        for child in node.named_children:
            self._visit(child, depth)
        match node.type:
            case "subshell" | "command_substitution":
                self._variables["PWD"] = folder
            case "variable_assignment" if node.parent and node.parent.type != "command":
                self._variables[source(node.children[0])] = " ".join(self._field(node, "value"))
            case "unset_command":
                for unset in node.named_children:
                    self._variables[source(unset)] = folder if source(unset) == "PWD" else ""
            case "file_redirect" if ">" in source(node):
                self._redirect(node)
            case "function_definition" if _forks_itself(node):
                raise _RefusedError("It would start processes without end.")
            case "command":
                self._program(self._words(node), node, depth)

    def _redirect(self, node: Node) -> None:
        target, appends = self._field(node, "destination")[:1], any(">>" in child.type for child in node.children)
        if self._place.has_disk(target):
            raise _RefusedError("It would overwrite a disk.")
        if not appends and (path := self._place.essential(target)):
            raise _RefusedError(f"It would overwrite {path}.")

    def _field(self, node: Node, name: str) -> list[str]:
        return [word for child in node.children_by_field_name(name) for word in words(child, self._variables)]

    def _words(self, command: Node) -> list[str]:
        names = [part for name in command.children_by_field_name("name") for part in name.named_children]
        found = [word for name in names for word in words(name, self._variables)] + self._field(command, "argument")
        for redirect in _redirects(command):  # The grammar takes arguments after a redirection for more of its target.
            found += self._field(redirect, "destination")[1:] + self._field(redirect, "argument")
        return found

    def _program(self, line: list[str], node: Node, depth: int) -> None:
        if not line:
            return
        self._programs += 1
        if self._programs > MAX_PROGRAMS:
            raise _RefusedError(_TANGLED)
        name, arguments = posixpath.basename(line[0]), line[1:]
        if UNKNOWN in name:
            raise _RefusedError(_UNSEEN)
        if harm := hazard(name, arguments, self._place):
            raise _RefusedError(f"It would {harm}.")
        if name in ("cd", "pushd", "popd"):
            self._change_folder(name, arguments)
        elif name in _RUNNERS and arguments[:1] in (["run"], ["exec"]):
            for wrapped in _wrapped(name, arguments[1:]):
                self._program(wrapped, node, depth)
        elif name == "read":
            self._variables |= {word: UNKNOWN for word in arguments if word.isidentifier()}
        elif name == "eval":
            if UNKNOWN in "".join(arguments) or any(any(_commands(part)) for part in node.named_children):
                raise _RefusedError(_UNSEEN)
            self.script(" ".join(arguments), depth + 1)
        elif name in _SHELLS or name in ("source", "."):
            self._shell(arguments, node, depth)
        elif name == "find":
            for index, word in enumerate(arguments):
                if word in ("-exec", "-execdir", "-ok", "-okdir"):
                    self._for_each(arguments[index + 1 :], searched(arguments), node, depth)
        if name in _TAKING_SCRIPTS:
            for word in arguments:
                if " " in word and not re.match(r"\w+=", word):
                    self.script(re.sub(r"^--[\w-]+=", "", word), depth + 1)
        if name in _WRAPPERS or name in _WRAPPERS_WITH_PLACE:
            for wrapped in _wrapped(name, arguments):
                if name in ("xargs", "parallel"):
                    self._for_each(wrapped, self._piped(node), node, depth)
                else:
                    self._program(wrapped, node, depth)

    def _change_folder(self, name: str, arguments: list[str]) -> None:
        before = self._variables["PWD"]
        target = next((word for word in arguments if not word.startswith("-")), self._home)
        if name == "popd":
            target = self._pushed.pop() if self._pushed else before
        elif name == "pushd":
            self._pushed.append(before)
        elif arguments == ["-"]:
            target = self._variables["OLDPWD"]
        self._variables |= {"PWD": self._place.resolve(target), "OLDPWD": before}

    def _for_each(self, line: list[str], paths: list[str], node: Node, depth: int) -> None:
        """A program that is handed every file under some paths is recursive, whatever its options."""
        if line:
            filled = [word.replace("{}", paths[0]) if paths else word for word in line[1:]]
            self._program([line[0], *(["-R"] if paths else []), *filled, *paths], node, depth)

    def _piped(self, command: Node) -> list[str]:
        """The paths that the earlier stages of a pipeline name."""
        paths = []
        for stage in _earlier_stages(command):
            match self._words(stage):
                case ["find", *arguments] | ["sudo", "find", *arguments]:
                    paths += searched(arguments)
                case ["echo" | "printf" | "ls", *arguments]:
                    paths += [word for word in arguments if not word.startswith("-")] or ["."]
        return paths + [word for text in self._input(command) for word in text.split()]

    def _shell(self, arguments: list[str], node: Node, depth: int) -> None:
        values = {index + 1 for index, word in enumerate(arguments) if re.fullmatch(r"[-+]\w*[oO]", word)}
        operands = [word for i, word in enumerate(arguments) if not word.startswith(("-", "+")) and i not in values]
        if operands and any(re.fullmatch(r"-[a-z]*c[a-z]*", word) for word in arguments):
            self._variables |= {str(index): word for index, word in enumerate(operands[1:])}
            if UNKNOWN in operands[0]:
                raise _RefusedError(_UNSEEN)
            self.script(operands[0], depth + 1)
        elif operands[:1] == [UNKNOWN]:
            raise _RefusedError(_UNSEEN)
        elif not operands or "-s" in arguments or operands[0] == "/dev/stdin":
            if any(_earlier_stages(node)):
                raise _RefusedError(_UNSEEN)
            for text in self._input(node):
                self.script(text, depth + 1)

    def _input(self, command: Node) -> Iterator[str]:
        for redirect in _redirects(command):
            for part in redirect.named_children:
                if part.type in ("heredoc_body", "process_substitution") or redirect.type == "herestring_redirect":
                    yield value(part, self._variables)


def _wrapped(name: str, arguments: list[str]) -> Iterator[list[str]]:
    """Each place where the wrapped command may start. A word after an option may be that option's value."""
    if name == "command" and arguments[:1] in (["-v"], ["-V"]):
        return
    places = int(name in _WRAPPERS_WITH_PLACE)
    for index, word in enumerate(arguments):
        if not re.match(r"-|\w+=|[\d.]+[smhd]?$", word):
            yield arguments[index:]
            if not (index and arguments[index - 1].startswith("-")) and (places := places - 1) < 0:
                return


def _redirects(command: Node) -> list[Node]:
    """The grammar hangs the last command's redirections on its whole pipeline or list."""
    found, node = [child for child in command.named_children if child.type.endswith("_redirect")], command
    while node.parent and node.parent.type in ("pipeline", "list") and node.next_named_sibling is None:
        node = node.parent
    if node.parent and node.parent.type == "redirected_statement":
        found += [child for child in node.parent.named_children if child.type.endswith("_redirect")]
    return found


def _earlier_stages(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        if parent.type == "pipeline":
            for stage in parent.named_children[: parent.named_children.index(node)]:
                yield from _commands(stage)
            if (holder := parent.parent) and holder.type == "heredoc_redirect" and holder.parent:
                yield from _commands(holder.parent.named_children[0])
        node = parent


def _commands(node: Node) -> Iterator[Node]:
    if node.type == "command":
        yield node
    for child in node.named_children:
        yield from _commands(child)


def _forks_itself(function: Node) -> bool:
    name = source(function.named_children[0])
    return any(
        (call.parent and call.parent.type == "pipeline") or (call.next_sibling and call.next_sibling.type == "&")
        for call in _commands(function)
        if source(call.named_children[0]) == name
    )
