"""Test tags, composables, calls, routes and colours in a Kotlin file."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from .facts import MAX_PARTS, Argument, Branches, ColourToken, Expression, Facts, Reference, SourcePlace, css_colour

_DESTINATIONS = ("composable", "dialog", "bottomSheet", "entry")
_OWNERS = ("object_declaration", "class_declaration")
_STRINGS = ("string_literal", "multiline_string_literal")
_WRAPPERS = ("parenthesized_expression", "block", "when_entry", "getter", "function_body")
_MAX_DEPTH = 50
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b"}
_CODE_CHARACTERS = 200
_WANTED = """
(call_expression) @call (assignment) @assignment (property_declaration) @property (enum_entry) @entry
(constructor_invocation) @supertype (navigation_expression) @name (binary_expression) @typed
(function_declaration) @signature (class_declaration) @signature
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


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.type.endswith("comment")]


def _parameters(declaration: Node) -> list[Node]:
    """Those of a function, or of a class's primary constructor."""
    holder = _child(declaration, "primary_constructor") or declaration
    listed = _child(holder, "class_parameters") or _child(holder, "function_value_parameters")
    return [item for item in listed.named_children if item.type in ("parameter", "class_parameter")] if listed else []


class _Reader:
    def __init__(self, file: str, source: bytes) -> None:
        self._file, self._source, self._facts = file, source, Facts()
        self._lines = source.splitlines(keepends=True)
        self._locals: dict[int, Expression] = {}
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
            self._tag(first, name_node)
        elif name in _DESTINATIONS and (types := _child(node, "type_arguments")):
            self._facts.routes.append(((self._text(types).strip("<>").rpartition(".")[2],), self._place(node)))
        elif name in _DESTINATIONS and first:
            self._facts.routes.append((self._expression(first), self._place(node)))
        elif name == "Color" and first:
            self._colour(node, first)
        elif name[0].isupper():
            self._facts.calls.append((name, self._place(name_node)))
            self._note_arguments(node, name)

    def _on_assignment(self, node: Node) -> None:
        if self._text(node.named_children[0]) in ("testTag", "this.testTag"):
            self._tag(node.named_children[-1], node)

    def _on_property(self, node: Node) -> None:
        variable = _child(node, "variable_declaration")
        is_local = node.parent is not None and node.parent.type in ("block", "lambda_literal")
        if variable and not is_local and (value := self._expression(_parts(node)[-1])) != (None,):
            name = ".".join([*self._owners(node), self._name(variable)])
            self._facts.constants.append((name, value, self._place(node)))

    def _on_signature(self, node: Node) -> None:
        self._facts.signatures.append((self._name(node), [self._name(item) for item in _parameters(node)]))

    def _on_entry(self, node: Node) -> None:
        if owners := self._owners(node):
            self._note_arguments(node, owners[-1], ".".join([*owners, self._name(node)]))

    def _on_supertype(self, node: Node) -> None:
        if node.parent and node.parent.type == "delegation_specifier" and (owners := self._owners(node)):
            self._note_arguments(node, self._type(node), ".".join(owners))

    def _on_name(self, node: Node) -> None:
        if (name := self._text(node)).startswith("R.id.") and name.count(".") == 2:
            self._facts.id_uses.append((name.removeprefix("R.id."), self._place(node)))

    def _on_typed(self, node: Node) -> None:
        """`composable<Profile> { }` reads as two comparisons."""
        left, right = node.named_children[0], node.named_children[-1]
        if self._text(left) in _DESTINATIONS and self._text(node.children[1]) == "<":
            self._facts.routes.append(((self._text(right).rpartition(".")[2],), self._place(node)))

    def _tag(self, value: Node, at: Node) -> None:
        self._facts.tags.append((self._expression(value), self._place(at)))
        declared = self._declaration(self._text(value), value)
        if declared and declared.type == "parameter":
            function = next(outer for outer in _around(declared) if outer.type == "function_declaration")
            self._facts.tag_parameters.append((self._name(function), self._text(value)))

    def _note_arguments(self, call: Node, callee: str, instance: str = "") -> None:
        """The parameters may be declared in another file, so the index decides which arguments are tags."""
        for position, (label, node) in enumerate(self._arguments(call)):
            if (value := self._expression(node)) != (None,):
                self._facts.arguments.append(Argument(callee, label or position, value, self._place(node), instance))

    def _owners(self, node: Node) -> list[str]:
        return [self._name(outer) for outer in _around(node) if outer.type in _OWNERS][::-1]

    def _declaration(self, name: str, use: Node) -> Node | None:
        """The local variable or the function's parameter that a name means where it is used."""
        for outer in _around(use):
            if outer.type in ("block", "lambda_literal"):
                for item in outer.named_children:
                    variable = item.type == "property_declaration" and _child(item, "variable_declaration")
                    if variable and item.end_byte <= use.start_byte and self._name(variable) == name:
                        return item
            elif outer.type == "function_declaration":
                for item in _parameters(outer):
                    if self._name(item) == name:
                        return item
        return None

    def _reference(self, name: str, use: Node, depth: int) -> Expression:
        receiver, *members = name.replace("?.", ".").split(".")
        declared = self._declaration(receiver, use)
        if members and not any(part[:1].isupper() for part in (receiver, members[max(len(members) - 2, 0)])):
            known = self._type(declared) if declared and len(members) == 1 else ""
            return (Reference(f"{known}.*.{members[-1]}".lstrip(".")),)
        if declared and not members:
            if declared.id not in self._locals:
                self._locals[declared.id] = self._expression(_parts(declared)[-1], depth + 1)[:MAX_PARTS]
            return self._locals[declared.id]
        return (Reference(name),)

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
        if depth > _MAX_DEPTH:
            return (None,)
        if node.type in ("identifier", "navigation_expression"):
            return self._reference("".join(self._text(node).split()), node, depth)
        inside = _parts(node)
        operator = self._text(node.children[1]) if node.type == "binary_expression" else ""
        if operator == "+":
            return self._expression(inside[0], depth + 1) + self._expression(inside[-1], depth + 1)
        if operator == "?:" or node.type in ("if_expression", "when_expression"):
            branches = inside[1:] if node.type == "if_expression" else [n for n in inside if n.type != "when_subject"]
            return (Branches(tuple(self._expression(branch, depth + 1) for branch in branches)),)
        if node.type in _WRAPPERS and inside:
            return self._expression(inside[-1], depth + 1)
        if node.type not in _STRINGS:
            return (None,)
        parts: list[str | Reference | Branches | None] = []
        for piece in node.named_children:
            text = self._text(piece)
            if piece.type == "interpolation":
                parts += self._expression(piece.named_children[0], depth + 1) if piece.named_children else [None]
            elif piece.type == "escape_sequence":
                parts.append(chr(int(text[2:], 16)) if len(text) == 6 else _ESCAPES.get(text[1:], text[1:]))
            elif self._text(piece.prev_sibling) == "$" and (name := re.match(r"[^\W\d]\w*", text)):
                # The grammar leaves `$name` as text.
                parts[-1:] = [*self._reference(name[0], piece, depth), text[name.end() :]]
            else:
                parts.append(text)
        return tuple(parts[:MAX_PARTS])

    def _composable(self, node: Node) -> str | None:
        for outer in _around(node):
            if outer.type == "function_declaration" and (modifiers := _child(outer, "modifiers")):
                names = (self._text(item).lstrip("@").rpartition(".")[2] for item in modifiers.named_children)
                if "Composable" in names:
                    return self._name(outer)
        return None

    def _place(self, node: Node) -> SourcePlace:
        line = bisect_right(self._starts, node.start_byte)
        code = self._lines[line - 1].strip()[: _CODE_CHARACTERS * 4].decode(errors="ignore")[:_CODE_CHARACTERS]
        return SourcePlace(self._file, line, code, self._composable(node))

    def _name(self, declaration: Node) -> str:
        return self._text(_child(declaration, "identifier"))

    def _type(self, node: Node) -> str:
        """The class that a parameter or a supertype names, without its package."""
        return self._text(_child(_child(node, "nullable_type") or node, "user_type")).rpartition(".")[2]

    def _text(self, node: Node | None) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""
