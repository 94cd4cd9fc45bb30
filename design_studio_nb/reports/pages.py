"""Lays a notebook out as a report or as slides."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from string import Template

from ..core.designs.starter_files import starter_files
from ..core.naming import MAX_TITLE_CHARACTERS, check_title
from ..errors import InvalidInputError
from ..store.paths import BRIEF, TOKENS
from ..store.record import NotebookLink
from .contents import NotebookContents
from .document import NotebookDocument
from .slides import slides_html

_TEMPLATES = Path(__file__).parent / "templates"
_CONTENTS_FROM_HEADINGS = 3


@dataclass(frozen=True)
class WrittenPage:
    title: str
    files: dict[str, bytes]
    notes: list[str]


def written_page(contents: NotebookContents, workspace: Path, link: NotebookLink) -> WrittenPage:
    """The page, and the images of its Markdown."""
    document = NotebookDocument(contents, workspace, link.code)
    if not document.blocks and not any(cell.prose.strip() for cell in contents.notebook.cells):
        raise InvalidInputError(f"{contents.notebook.path.name} has no text and no outputs. Run it, and save it.")
    page = Template((_TEMPLATES / "page.html").read_text(encoding="utf-8")).substitute(
        lang=escape(document.field("lang") or "en"),
        title=escape(document.title),
        layout="slides" if link.slides else "report",
        body=slides_html(_title_block(document), document.blocks) if link.slides else _report(document),
    )
    kind = " (slides)" * link.slides  # The library would list a notebook's report and slides under one name.
    title = check_title(document.title[: MAX_TITLE_CHARACTERS - len(kind)] + kind)
    return WrittenPage(title, {"html/index.html": page.encode(errors="replace"), **document.files}, document.notes)


def other_files(title: str, link: NotebookLink) -> dict[str, bytes]:
    """Both layouts' styles, so that a report can become slides."""
    brief = (
        f"# {title}\n\n{'Slides' if link.slides else 'A report'} from the notebook {link.path}. The text is the "
        "notebook's Markdown, and each `data-nb-figure` shows a saved output.\n"
    )
    sheets = {f"css/{name}.css": (_TEMPLATES / f"{name}.css").read_bytes() for name in ("style", "report", "slides")}
    return sheets | {TOKENS: starter_files(title, None)[TOKENS], BRIEF: brief.encode()}


def _title_block(document: NotebookDocument) -> str:
    byline = " · ".join(filter(None, [document.field("author"), document.field("date")]))
    lines = [(kind, text) for kind, text in (("lead", document.field("subtitle")), ("byline", byline)) if text]
    return "\n".join([f"<h1>{document.title_html}</h1>", *(f'<p class="{k}">{escape(t)}</p>' for k, t in lines)])


def _report(document: NotebookDocument) -> str:
    listed = [block for block in document.blocks if block.kind == "heading" and block.level <= 3]
    links = (f'  <a class="level-{b.level}" href="#{escape(b.anchor)}">{escape(b.text)}</a>' for b in listed)
    contents = ['<nav aria-label="Contents">', *links, "</nav>"] if len(listed) >= _CONTENTS_FROM_HEADINGS else []
    blocks = [block.html for block in document.blocks]
    return "\n".join(["<header>", _title_block(document), "</header>", *contents, "<article>", *blocks, "</article>"])
