"""Reads the manual: its pages, and the code blocks, links and headings of each."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@dataclass
class CodeBlock:
    code: str
    line: int
    """The line of the page on which the fence opens."""
    not_run: str | None
    """The reason in a comment `<!-- not run: ... -->` just above the block."""


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def code_blocks(page, language="python"):
    tokens = _tokens(page)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "fence" and token.info == language:
            mark = before and re.fullmatch(r"<!-- not run: (.+) -->\s*", before.content)
            yield CodeBlock(token.content, token.map[0] + 1, mark[1] if mark else None)


def links(page):
    """The address of every link and image."""
    inline = [child for token in _tokens(page) for child in token.children or []]
    return [child.attrs.get("href") or child.attrs["src"] for child in inline if child.type in ("link_open", "image")]


def anchors(page):
    """The id that GitHub gives each heading."""
    tokens = _tokens(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
