"""The words that bash would make of a parsed argument, as far as that can be known without running anything."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress

from tree_sitter import Node

UNKNOWN = "\ufffc"
"""Stands for text that only running the command would give."""
MAX_ALTERNATIVES = 256

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_EXPANSION = re.compile(r"\$\{?(\w+)(:?[-=?]|[%#/^,:+\[])?(.*?)\}?", re.DOTALL)


def source(node: Node) -> str:
    return (node.text or b"").decode()


def words(node: Node, variables: Mapping[str, str]) -> list[str]:
    """Expand one argument. A variable that is not set is empty, as it would be."""
    text = value(node, variables)
    if node.type in ("simple_expansion", "expansion", "command_substitution"):
        return text.split()
    found = [text]
    while node.type == "concatenation" and len(found) < MAX_ALTERNATIVES and any(map(_BRACES.search, found)):
        found = [one for word in found for one in _alternatives(word)]
    return [_at_home(word, variables) for word in found] if source(node).startswith(("~", "{")) else found


def value(node: Node, variables: Mapping[str, str]) -> str:
    text = source(node)
    match node.type:
        case "word":
            return re.sub(r"\\\n|\\(.)", r"\1", text)
        case "raw_string":
            return text[1:-1]
        case "ansi_c_string":
            with suppress(UnicodeError):
                return text[2:-1].encode().decode("unicode_escape")
            return UNKNOWN
        case "string" | "concatenation" | "command_name":
            return _joined(node, variables)
        case "string_content":
            return re.sub(r'\\\n|\\([$`"\\])', r"\1", text)
        case "simple_expansion" | "expansion":
            return _variable(text, variables)
        case "command_substitution":
            return _printed(node, variables)
        case "process_substitution" | "arithmetic_expansion":
            return UNKNOWN
    return "" if node.type == '"' else text


def _joined(node: Node, variables: Mapping[str, str]) -> str:
    """The grammar leaves white space in a string outside its parts, or puts it at the start of the next."""
    data, position, parts = node.text or b"", 0, []
    for child in node.children:
        text = source(child)
        lead = "" if child.type in ("string_content", "word") else text[: len(text) - len(text.lstrip())]
        parts += [data[position : child.start_byte - node.start_byte].decode(), lead, value(child, variables)]
        position = child.end_byte - node.start_byte
    return "".join(parts)


def _variable(text: str, variables: Mapping[str, str]) -> str:
    if (found := _EXPANSION.fullmatch(text.strip())) is None:
        return UNKNOWN
    name, operator, rest = found.groups()
    if name in variables and (variables[name] or operator not in (":-", ":=")):
        return variables[name]
    if operator and operator[-1] in "-=":
        fallback = re.sub(r"\$\{?(\w+)\}?", lambda inner: variables.get(inner[1], ""), rest)
        return _at_home(fallback.strip("\"'"), variables)
    return UNKNOWN if operator else ""


def _printed(node: Node, variables: Mapping[str, str]) -> str:
    if [child.type for child in node.named_children] == ["command"]:
        match [word for child in node.named_children[0].named_children for word in words(child, variables)]:
            case ["pwd", *_]:
                return variables["PWD"]
            case ["dirname", path] if UNKNOWN not in path:
                return posixpath.dirname(path.rstrip("/")) or ("/" if path.startswith("/") else ".")
            case ["echo" | "which" | "realpath", *rest] | ["command", "-v", *rest]:
                return " ".join(rest)
    return UNKNOWN


def _alternatives(word: str) -> list[str]:
    found = _BRACES.search(word)
    return [word[: found.start()] + part + word[found.end() :] for part in found[1].split(",")] if found else [word]


def _at_home(word: str, variables: Mapping[str, str]) -> str:
    """Anyone's home folder counts as the person's own."""
    return re.sub(r"^~[\w.]*(?=/|$)", lambda _: variables["HOME"], word)
