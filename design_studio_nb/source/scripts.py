"""Finds what a script imports, and where it goes to another page. Nothing else in it is looked at."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from tree_sitter import Language, Query

Use = Literal["specifier", "literal", "call", "meta", "navigator"]
"""The text of `from "…"`, the text of `import("…")`, the keyword of any `import(…)`, `import.meta`, and the
object that a navigation is asked of, such as `location` in `location.href = "a.html"`."""

_USES = """
(import_statement source: (string) @specifier)
(export_statement source: (string) @specifier)
(call_expression function: (import) @call)
(call_expression function: (import) arguments: (arguments . (string) @literal))
(meta_property "import") @meta
(assignment_expression left: (member_expression object: (_) @navigator property: (_) @name)
  (#eq? @name "href") (#match? @navigator "^((window|document|self)[.])?location$"))
(assignment_expression left: (member_expression object: (identifier) @navigator property: (_) @name)
  (#eq? @name "location") (#any-of? @navigator "window" "document"))
(call_expression function: (member_expression object: (_) @navigator property: (_) @name)
  (#any-of? @name "assign" "replace") (#match? @navigator "^((window|document|self)[.])?location$"))
"""


@cache
def _grammar() -> "tuple[Language, Query]":
    import tree_sitter
    import tree_sitter_javascript

    language = tree_sitter.Language(tree_sitter_javascript.language())
    return language, tree_sitter.Query(language, _USES)


def rewrite_script(text: str, rewrite: Callable[[Use, str], str]) -> str:
    """`rewrite` gets each use as written, without quotes, and returns what should stand there."""
    if not any(word in text for word in ("import", "export", "location")):
        return text
    from tree_sitter import Parser, QueryCursor

    (language, query), data = _grammar(), text.encode()
    captures = QueryCursor(query).captures(Parser(language).parse(data).root_node)
    uses: dict[Use, int] = {"specifier": 1, "literal": 1, "call": 0, "meta": 0, "navigator": 0}
    spans = [
        (node.start_byte + quotes, node.end_byte - quotes, use)
        for use, quotes in uses.items()
        for node in captures.get(use, ())
    ]
    pieces, position = [], 0
    for start, end, use in sorted(spans):
        pieces += [data[position:start].decode(), rewrite(use, data[start:end].decode())]
        position = end
    return "".join([*pieces, data[position:].decode()])
