"""Names the places in a design that a change of schema breaks."""

import re
from collections.abc import Iterator, Mapping

from ..core.design import BaseDesign
from ..source.html import describe, parse_html
from ..source.text import Text
from ..store.adopt import PAGE_SUFFIXES
from .bound import Bound
from .markup import uses
from .query_files import query_path, read_queries
from .shape import Schema, differences
from .usage import has_word

_STAR = re.compile(r"(select|distinct|,|\.)\s*\*|^\s*from\b", re.IGNORECASE)


def broken_by(design: BaseDesign, schema: Schema, bindings: Mapping[str, Bound]) -> dict[str, list[str]]:
    """For each binding, a line for each missing or retyped column that something uses."""
    found: dict[str, list[str]] = {name: [] for name in bindings}
    for name in bindings.keys() & schema.keys():
        bound = bindings[name]
        for column, change in differences(schema[name], bound.whole_shape).items():
            # An empty list cannot say what its columns would have been.
            untyped = bound.rows == 0 and bound.source is not None and bound.source.library is None
            if not untyped and (places := list(dict.fromkeys(_places(design, name, column)))):
                found[name].append(f"{'.'.join(filter(None, [name, column]))} {change}: {', '.join(places)}")
    return found


def _places(design: BaseDesign, name: str, column: str) -> Iterator[str]:
    names = {name}
    queries = read_queries(design.site())
    for _ in queries:  # A query with `select *` hands the column on, perhaps to another such query.
        names |= {key for key, sql in queries.items() if _STAR.search(sql) and any(_lines(sql, at) for at in names)}
    for key, sql in queries.items():
        if any(_lines(sql, table) for table in names):
            yield from (f"{query_path(key)}:{line}" for line in _lines(sql, column or name))
    for path in design.files():
        if path.lower().endswith(PAGE_SUFFIXES):
            page = parse_html(design.read_bytes(path))
            for element, binding, columns in uses(page):
                if binding in names and (not column or column in columns):
                    yield f"<{describe(element)}> at {path}:{page.lines.line(page.outer(element)[0])}"
            for script in page.select("script:not([src])"):
                first = page.lines.line(page.inner(script)[0])
                yield from (f"the script at {path}:{first + line}" for line in _mentions(script.text, name, column))
        elif path.lower().endswith((".js", ".mjs")):
            code = Text.decode(design.read_bytes(path)).value
            yield from (f"the script at {path}:{1 + line}" for line in _mentions(code, name, column))


def _lines(sql: str, word: str) -> list[int]:
    return [number for number, line in enumerate(sql.lower().split("\n"), 1) if has_word(line, word.lower())]


def _mentions(code: str, name: str, column: str) -> list[int]:
    """What a script reads cannot be known without running it, so this is each line that has the word."""
    if "notebook." not in code or not re.search(rf"""["'`]{re.escape(name)}["'`]""", code):
        return []
    return [number for number, line in enumerate(code.split("\n")) if has_word(line, column or name)]
