"""Test tags, composables, calls, routes and colours in a Kotlin file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from .facts import ColourToken, Expression, Facts, Reference, SourcePlace, css_colour

_DESTINATIONS = ("composable", "dialog", "bottomSheet", "entry")
_OWNERS = ("object_declaration", "class_declaration")
_STRINGS = ("string_literal", "multiline_string_literal")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b"}
_CODE_CHARACTERS = 200
_WANTED = """
(call_expression) @call (assignment) @assignment (property_declaration) @property (enum_entry) @entry
(constructor_invocation) @supertype (navigation_expression) @name (binary_expression) @typed
"""
_MISREAD = "(annotated_expression (annotation (constructor_invocation (value_arguments) @arguments)))"


@cache
def _grammar() -> tuple[Language, Query, Query]:
    language = Language(tree_sitter_kotlin.language())
    return language, Query(language, _WANTED), Query(language, _MISREAD)


def _parse(source: bytes) -> Node:
    """The grammar misreads two common forms. Each is parsed again from a copy in which no byte has moved."""
    language, _, misread = _grammar()
    parser = Parser(language)
    root = parser.parse(source).root_node
    if root.has_error:  # A class body on one line needs its last member ended.
        ended = re.sub(rb"(?<=[\w\")]) }", b";}", source)
        if not (again := parser.parse(ended).root_node).has_error:
            root, source = again, ended
    # After an annotation with arguments, such as @Preview(...), a function can pass for an expression.
    if spans := QueryCursor(misread).captures(root).get("arguments"):
        plain = bytearray(source)
        for span in spans:
            plain[span.start_byte : span.end_byte] = b" " * (span.end_byte - span.start_byte)
        root = parser.parse(bytes(plain)).root_node
    return root


def read_kotlin(file: str, text: str) -> Facts:
    return _Reader(file, text.encode()).read()


def _around(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _child(node: Node, kind: str) -> Node | None:
    return next((child for child in node.named_children if child.type == kind), None)


class _Reader:
    def __init__(self, file: str, source: bytes) -> None:
        self._file, self._source, self._facts = file, source, Facts()
        self._lines = source.splitlines(keepends=True)
        self._starts = [0]
        for line in self._lines:
            self._starts.append(self._starts[-1] + len(line))

    def read(self) -> Facts:
        root = _parse(self._source)
        for kind, nodes in QueryCursor(_grammar()[1]).captures(root).items():
            for node in sorted(nodes, key=lambda found: found.start_byte):
                getattr(self, f"_on_{kind}")(node)
        if root.has_error:
            self._facts.trouble = f"{self._file} could be parsed only in part."
        return self._facts

    def _on_call(self, node: Node) -> None:
        callee = node.named_children[0]
        name_node = callee.named_children[-1] if callee.type == "navigation_expression" else callee
        if name_node.type != "identifier":
            return
        name, arguments = self._text(name_node), self._arguments(node)
        first = next((value for label, value in arguments if label in (None, "tag", "route")), None)
        if name == "testTag" and first:
            self._facts.tags.append((self._expression(first), self._place(name_node)))
        elif name in _DESTINATIONS and (types := _child(node, "type_arguments")):
            self._facts.routes.append(((self._text(types).strip("<>").rpartition(".")[2],), self._place(node)))
        elif name in _DESTINATIONS and first:
            self._facts.routes.append((self._expression(first), self._place(node)))
        elif name == "Color" and first:
            self._colour(node, first)
        elif name[0].isupper():
            self._facts.calls.append((name, self._place(name_node)))
            for label, value in arguments:  # A composable that takes its tag as a parameter.
                if label and (label == "tag" or label.lower().endswith("testtag")):
                    self._facts.tags.append((self._expression(value), self._place(value)))

    def _on_assignment(self, node: Node) -> None:
        if self._text(node.named_children[0]) in ("testTag", "this.testTag"):
            self._facts.tags.append((self._expression(node.named_children[-1]), self._place(node)))

    def _on_property(self, node: Node) -> None:
        variable, value = _child(node, "variable_declaration"), node.named_children[-1]
        if variable and value.type in (*_STRINGS, "binary_expression", "navigation_expression", "identifier"):
            self._constant(node, self._text(variable.named_children[0]), value)

    def _on_entry(self, node: Node) -> None:
        self._constructed(node, f"{self._text(_child(node, 'identifier'))}.")

    def _on_supertype(self, node: Node) -> None:
        if node.parent and node.parent.type == "delegation_specifier":
            self._constructed(node, "")

    def _on_name(self, node: Node) -> None:
        if (name := self._text(node)).startswith("R.id.") and name.count(".") == 2:
            self._facts.id_uses.append((name.removeprefix("R.id."), self._place(node)))

    def _on_typed(self, node: Node) -> None:
        """`composable<Profile> { }` reads as two comparisons."""
        left, right = node.named_children[0], node.named_children[-1]
        if self._text(left) in _DESTINATIONS and self._text(node.children[1]) == "<":
            self._facts.routes.append(((self._text(right).rpartition(".")[2],), self._place(node)))

    def _constructed(self, node: Node, owner: str) -> None:
        """In `object Home : Screen("home")` the property's name is declared elsewhere, so its position stands in."""
        for position, (label, value) in enumerate(self._arguments(node)):
            if value.type in _STRINGS:
                self._constant(node, f"{owner}{label or position}", value)

    def _constant(self, node: Node, name: str, value: Node) -> None:
        owners = [self._text(_child(outer, "identifier")) for outer in _around(node) if outer.type in _OWNERS]
        self._facts.constants.append((".".join([*reversed(owners), name]), self._expression(value), self._place(node)))

    def _colour(self, call: Node, argument: Node) -> None:
        written, holder = self._text(argument).lower().replace("_", "").rstrip("ul"), call.parent
        if holder is None or not written.startswith("0x") or not (value := css_colour(written[2:].zfill(8))):
            return
        if holder.type == "property_declaration":
            name = self._text(_child(holder, "variable_declaration")).partition(":")[0].strip()
        elif holder.type == "value_argument" and holder.named_child_count == 2 and not self._composable(call):
            name = self._text(holder.named_children[0])
        else:
            return
        self._facts.colours.append(ColourToken(name, value, self._place(call)))

    def _arguments(self, node: Node) -> list[tuple[str | None, Node]]:
        listed = _child(node, "value_arguments")
        parts = (
            [item.named_children for item in listed.named_children if item.type == "value_argument"] if listed else []
        )
        return [(self._text(part[0]) if len(part) > 1 else None, part[-1]) for part in parts if part]

    def _expression(self, node: Node, depth: int = 0) -> Expression:
        if node.type in ("identifier", "navigation_expression"):
            return (Reference("".join(self._text(node).split())),)
        if node.type == "binary_expression" and self._text(node.children[1]) == "+" and depth < 50:
            return self._expression(node.children[0], depth + 1) + self._expression(node.children[-1], depth + 1)
        if node.type not in _STRINGS:
            return (None,)
        parts: list[str | Reference | None] = []
        for piece in node.named_children:
            text = self._text(piece)
            if piece.type == "interpolation":
                parts += self._expression(piece.named_children[0], depth + 1) if piece.named_children else [None]
            elif piece.type == "escape_sequence":
                parts.append(chr(int(text[2:], 16)) if len(text) == 6 else _ESCAPES.get(text[1:], text[1:]))
            elif self._text(piece.prev_sibling) == "$" and (name := re.match(r"[^\W\d]\w*", text)):
                parts[-1:] = [Reference(name[0]), text[name.end() :]]  # The grammar leaves `$name` as text.
            else:
                parts.append(text)
        return tuple(parts)

    def _composable(self, node: Node) -> str | None:
        for outer in _around(node):
            if outer.type == "function_declaration" and (modifiers := _child(outer, "modifiers")):
                names = (self._text(item).lstrip("@").rpartition(".")[2] for item in modifiers.named_children)
                if "Composable" in names:
                    return self._text(_child(outer, "identifier"))
        return None

    def _place(self, node: Node) -> SourcePlace:
        line = bisect_right(self._starts, node.start_byte)
        code = self._lines[line - 1].strip()[: _CODE_CHARACTERS * 4].decode(errors="ignore")[:_CODE_CHARACTERS]
        return SourcePlace(self._file, line, code, self._composable(node))

    def _text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""
