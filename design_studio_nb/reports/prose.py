"""A notebook's Markdown as HTML, with its maths as MathML, which needs no script and no network."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

import pygments
import turbohtml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound
from turbohtml import Element
from turbohtml.clean import Policy, sanitize_node

from .links import LinkFinder

_RELAXED = Policy.relaxed()
_POLICY = replace(
    _RELAXED,
    tags=_RELAXED.tags | {"center", "details", "font", "kbd", "section", "summary", "var"},
    attributes={**_RELAXED.attributes, "*": frozenset(["class", "dir", "id", "lang", "style", "title"])}
    | {"ol": frozenset(["start"])},
    add_link_rel=frozenset(),
    css_properties=frozenset(["text-align", "width"]),
    remove_with_content=frozenset(["script", "style"]),
)
_CALLOUT = re.compile(r"\{?\s*\.?callout-(note|tip|warning|caution|important)\b")
_TASK = re.compile(r"(<li>(?:\n<p>)?)\[([ xX])\](?= )")
_MATHJAX_MACROS = {"mbox": r"\text{#1}", "hbox": r"\text{#1}"}
_FORMULA_WITH_BAR = re.compile(r"(?<![\w\\$)}|])\$(?=[^\s\d$])[^$\n]*\|[^$\n]*(?<!\s)\$(?!\d)")
_BAR = re.compile(r"(?<!\\)\|")
_EQNARRAY = re.compile(r"&([^&\\]|\\[a-z]+)&")


class Prose:
    """One for a document, since macros and the numbers of equations carry on from cell to cell.

    `unset` counts the formulas that could not be set, and that show as their source.
    """

    def __init__(self) -> None:
        self.unset = 0
        self._maths = LatexToMathML(macros=_MATHJAX_MACROS, global_group=True, allow_unreliable_rendering=True)
        self._mark = secrets.token_hex(8)
        self._formulas: list[str] = []
        markdown = MarkdownIt("commonmark", {"highlight": lambda code, language, _: highlighted(code, language)})
        markdown.enable(["table", "strikethrough", "linkify"]).use(footnote_plugin).use(amsmath_plugin)
        markdown.options["linkify"], markdown.linkify = True, LinkFinder()
        # A digit after the closing sign makes it a price: "from $5 to $10".
        markdown.use(dollarmath_plugin, allow_digits=False, double_inline=True)
        markdown.use(container_plugin, "block", validate=lambda *_: True, render=_container)
        for rule in ("math_inline", "math_inline_double", "math_block", "math_block_label", "amsmath"):
            markdown.add_render_rule(rule, lambda _, tokens, index, *__: self._placeholder(tokens[index]))
        markdown.add_render_rule("html_inline", lambda _, tokens, index, *__: _inline_tag(tokens[index].content))
        self._markdown = markdown

    def parse(self, text: str, cell: int) -> Element:
        """An element that holds the blocks. Its HTML is not yet safe, and its formulas are placeholders."""
        html = self._markdown.render(self._with_whole_formulas(text), {"docId": str(cell)})
        return turbohtml.parse_fragment(_TASK.sub(lambda task: task[1] + ("☐" if task[2] == " " else "☑"), html))

    def finish(self, parsed: Element, safe: bool = True) -> Element:
        """With its formulas. If `safe`, it has no script and no attribute of the page API."""
        root = sanitize_node(parsed, _POLICY) if safe else parsed
        for place in root.select(f'var[title="{self._mark}"]'):
            place.insert_adjacent_html("afterend", self._formulas[int(place.text)])
            place.decompose()
        return root

    def formula(self, latex: str, block: bool) -> str:
        # MathJax, which notebooks are written for, has eqnarray and lets a command be defined anew.
        source = _EQNARRAY.sub(r"&\1 ", latex.replace("{eqnarray", "{align")) if "{eqnarray" in latex else latex
        for attempt in dict.fromkeys([source, source.replace(r"\newcommand", r"\renewcommand")]):
            try:
                return self._maths.convert_with_global_state(attempt, displaystyle=block)
            except LatexError:
                continue
        self.unset += 1
        return f'<code class="latex">{escape(latex.strip())}</code>'

    def _with_whole_formulas(self, text: str) -> str:
        """Jupyter finds formulas before tables, so the bar in $P(A|B)$ does not end a cell."""
        if not _FORMULA_WITH_BAR.search(text):
            return text
        lines = text.split("\n")
        escaped = [_FORMULA_WITH_BAR.sub(lambda found: _BAR.sub(r"\\|", found[0]), line) for line in lines]
        for token in self._markdown.parse("\n".join(escaped)):
            if token.type == "table_open" and token.map:
                lines[slice(*token.map)] = escaped[slice(*token.map)]
        return "\n".join(lines)

    def _placeholder(self, token: Token) -> str:
        self._formulas.append(self.formula(token.content, block=token.type != "math_inline"))
        place = f'<var title="{self._mark}">{len(self._formulas) - 1}</var>'
        return f'<div class="equation">{place}</div>\n' if token.block else place


def highlighted(code: str, language: str) -> str:
    try:
        return str(pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True)))
    except ClassNotFound:
        return escape(code)


def _inline_tag(tag: str) -> str:
    """What only looks like a tag, as in List<Item>, stays as it was written."""
    name = re.match(r"</?([\w-]+)", tag)
    return escape(tag) if name and name[1].lower() not in _POLICY.tags | _POLICY.remove_with_content else tag


def _container(_: object, tokens: Sequence[Token], index: int, *__: Any) -> str:
    """Quarto's `::: {.callout-note}`. Any other such block is a plain one."""
    if tokens[index].nesting < 0:
        return "</div>\n"
    callout = _CALLOUT.match(tokens[index].info.strip())
    return f'<div class="callout callout-{callout[1]}">\n' if callout else "<div>\n"
