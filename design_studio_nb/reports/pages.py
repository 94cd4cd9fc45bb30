"""Lays a notebook out as a report or as slides."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import Template

from ..core.designs.starter_files import starter_files
from ..core.naming import MAX_TITLE_CHARACTERS, check_title
from ..errors import InvalidInputError
from ..store.paths import BRIEF, TOKENS
from ..store.record import NotebookLink
from .contents import NotebookContents
from .document import Block, NotebookDocument

_TEMPLATES = Path(__file__).parent / "templates"
_CONTENTS_FROM_HEADINGS = 3
_SLIDE_LINES = 13
_LINES_BESIDE_A_FIGURE = 8


@dataclass(frozen=True)
class WrittenPage:
    title: str
    files: dict[str, bytes]
    notes: list[str]


@dataclass
class _Slide:
    heading: str = ""
    text: list[Block] = field(default_factory=list)
    figure: str = ""

    def has_room_for(self, block: Block) -> bool:
        lines = sum(item.lines for item in self.text) + block.lines
        if block.kind == "figure":
            return not self.figure and lines <= _LINES_BESIDE_A_FIGURE
        return lines <= (_LINES_BESIDE_A_FIGURE if self.figure else _SLIDE_LINES) or not (self.text or self.figure)


def written_page(contents: NotebookContents, workspace: Path, link: NotebookLink) -> WrittenPage:
    """The page, and the images of its Markdown."""
    document = NotebookDocument(contents, workspace, link.code)
    if not document.blocks and not any(cell.prose.strip() for cell in contents.notebook.cells):
        raise InvalidInputError(f"{contents.notebook.path.name} has no text and no outputs. Run it, and save it.")
    page = Template((_TEMPLATES / "page.html").read_text(encoding="utf-8")).substitute(
        lang=escape(document.field("lang") or "en"),
        title=escape(document.title),
        layout="slides" if link.slides else "report",
        body=_slides(document) if link.slides else _report(document),
    )
    title = check_title(document.title[:MAX_TITLE_CHARACTERS])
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


def _slides(document: NotebookDocument) -> str:
    """A slide starts at a heading, a rule or a cell that Jupyter marks as one, and when the one before is full."""
    slides, cell = [_Slide()], None
    for block in (block for block in document.blocks if block.cell.slide_type not in ("skip", "notes")):
        is_marked, cell = block.cell is not cell and block.cell.slide_type in ("slide", "subslide"), block.cell
        if block.kind == "heading" and block.level <= 3:
            slides.append(_Slide(f"<h2>{block.html.partition('>')[2].rpartition('<')[0]}</h2>"))
            continue
        if block.kind == "rule" or is_marked or not slides[-1].has_room_for(block):
            slides.append(_Slide(slides[-1].heading))
            if not (slides[-2].text or slides[-2].figure):
                del slides[-2]
        if block.kind == "figure":
            slides[-1].figure = block.html
        elif block.kind != "rule":
            slides[-1].text.append(block)
    title = [_title_block(document)]
    # A short opening paragraph belongs to the title.
    if not (slides[0].heading or slides[0].figure) and sum(b.lines for b in slides[0].text) <= _LINES_BESIDE_A_FIGURE:
        title += [block.html for block in slides.pop(0).text]
    written = [_slide(slide) for slide in slides if slide != _Slide()]
    return "\n".join(['<section class="slide title">', *title, "</section>", *written])


def _slide(slide: _Slide) -> str:
    text = ['<div class="text">', *(block.html for block in slide.text), "</div>"] if slide.text else []
    kind = "slide" if text or slide.figure else "slide title"
    body = ['<div class="body">', *text, slide.figure, "</div>"] if kind == "slide" else []
    return "\n".join(filter(None, [f'<section class="{kind}">', slide.heading, *body, "</section>"]))
