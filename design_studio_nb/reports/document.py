"""A notebook as a title and a row of blocks, which a report and slides lay out each in their own way."""

import base64
import re
from collections import Counter
from dataclasses import dataclass
from hashlib import blake2b
from html import escape
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

from slugify import slugify
from turbohtml import Element, parse_fragment

from ..core.assets.images import IMAGE_SUFFIXES
from ..core.naming import numbered, title_from_slug
from ..data.figures import MAX_FIGURE_BYTES
from ..errors import StudioError
from ..source.text import well_formed
from ..store.paths import contain
from .contents import NotebookContents
from .notebook_file import NotebookCell
from .prose import Prose, highlighted
from .slide_parts import SLIDE_LINES
from .splitting import columns, split_html, split_text

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_SUFFIXES = {f"image/{kind}": f".{kind.partition('+')[0]}" for kind in ("png", "jpeg", "gif", "webp", "svg+xml")}
_DATA_ADDRESS = re.compile(r"data:([\w/+]+);base64,(.*)", re.DOTALL)
_REFERENCE = re.compile(r"(?<![\w@])@((?:fig|tbl)-[\w-]*\w)")
_LINE_CHARACTERS = 70
_ROW_HEIGHT = 1.3
"""That of a table, in lines."""


@dataclass
class Block:
    """`lines` estimates the room that it needs. A heading has a `level` from 2, an `anchor` and its `text`.

    On slides, an "output" is a figure so small that it goes among the text. One that `leads_in` stays with the next.
    """

    kind: Literal["heading", "prose", "figure", "output", "code", "rule"]
    html: str
    cell: NotebookCell
    lines: int = 0
    level: int = 0
    anchor: str = ""
    text: str = ""
    is_wide: bool = False
    leads_in: bool = False


class NotebookDocument:
    """`files` are the images of its Markdown, and `notes` say what of that Markdown could not be taken."""

    def __init__(self, contents: NotebookContents, workspace: Path, code: bool) -> None:
        self._contents, self._workspace, self._prose = contents, workspace, Prose()
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []
        self.blocks: list[Block] = []
        cells = [cell for cell in contents.notebook.cells if cell.is_included]
        self.front: dict[str, Any] = cells[0].front_matter if cells else {}
        self._numbers = self._numbered(cells)
        self._labels = {str(cell.options.get("label")): self._numbers.get(cell.number) for cell in cells}
        self._anchors: set[str] = set()
        written = {cell.number: self._markup(cell) for cell in cells if cell.prose.strip()}
        self.title, self.title_html = self._take_title(list(written.values()))
        top = min((int(h.tag[1]) for root in written.values() for h in _headings(root)), default=2)
        execute = self.front.get("execute")
        echo = code or (isinstance(execute, dict) and execute.get("echo") is True)
        for cell in cells:
            if cell.number in written:
                self._add_prose(cell, written[cell.number], 2 - top)
            elif cell.cell_type == "code":
                self._add_code(cell, echo)

    def _numbered(self, cells: list[NotebookCell]) -> dict[int, str]:
        """Figures and tables with a caption or a label are counted."""
        counts: Counter[str] = Counter()
        found = {}
        for cell in (cell for cell in cells if cell.number in self._contents.names):
            label = str(cell.options.get("label"))
            for key, word in (("tbl", "Table"), ("fig", "Figure")):
                if cell.number not in found and (f"{key}-cap" in cell.options or label.startswith(f"{key}-")):
                    counts[word] += 1
                    found[cell.number] = f"{word} {counts[word]}"
        return found

    def _markup(self, cell: NotebookCell, text: str | None = None) -> Element:
        def reference(found: re.Match[str]) -> str:
            return f"[{number}](#{found[1]})" if (number := self._labels.get(found[1])) else found[0]

        unset = self._prose.unset
        parsed = self._prose.parse(_REFERENCE.sub(reference, cell.prose if text is None else text), cell.number)
        if self._prose.unset > unset:
            self.notes.append(f"Cell {cell.number}: A formula could not be set, and shows as its LaTeX.")
        for image in parsed.select("img"):
            self._take_image(cell, image)
        for link in parsed.select("a[href]"):  # The files beside the notebook are not in the design.
            if not re.match(r"#|[a-z]+:", link.attr("href") or "", re.IGNORECASE):
                del link.attrs["href"]
        return self._prose.finish(parsed)

    def _take_image(self, cell: NotebookCell, image: Element) -> None:
        address = image.attr("src") or ""
        try:
            name, data = self._image(cell, address)
        except (StudioError, OSError, ValueError, LookupError, TypeError):
            name = address[:80]
            self.notes.append(f"Cell {cell.number}: The image {name} is not attached or in the workspace. Attach it.")
            image.insert_adjacent_html("afterend", f'<span class="missing">{escape(image.attr("alt") or name)}</span>')
            image.decompose()
            return
        stem, mark = slugify(Path(name).stem, max_length=40) or "image", blake2b(data, digest_size=4).hexdigest()
        self.files[path := f"assets/images/{stem}-{mark}{Path(name).suffix.lower()}"] = data
        image.attrs["src"], image.attrs["alt"] = f"../{path}", image.attr("alt") or ""

    def _image(self, cell: NotebookCell, address: str) -> tuple[str, bytes]:
        if address.startswith("attachment:"):
            name = address.removeprefix("attachment:")
            bundle = cell.attachments.get(name) or cell.attachments[name := unquote(name)]
            kind = min(bundle.keys() & _SUFFIXES.keys())
            is_text = bundle[kind].lstrip().startswith("<")
            data = bundle[kind].encode() if is_text else base64.b64decode(bundle[kind])
            return Path(name).stem + _SUFFIXES[kind], data
        if inline := _DATA_ADDRESS.fullmatch(address):
            return f"image{_SUFFIXES[inline[1]]}", base64.b64decode(unquote(inline[2]))
        parts, folder = urlsplit(address), self._contents.notebook.path.parent.relative_to(self._workspace)
        file = self._workspace / contain(self._workspace, folder / unquote(parts.path))
        if parts.netloc or not file.name.lower().endswith(IMAGE_SUFFIXES) or file.stat().st_size > MAX_FIGURE_BYTES:
            raise ValueError(address)
        return file.name, file.read_bytes()

    def _take_title(self, written: list[Element]) -> tuple[str, str]:
        """As text and as HTML: that of the front matter, or the heading that the text starts with."""
        if not (title := self.field("title")):
            first = written[0].select_one(":scope > *") if written else None
            if first is not None and first.tag in ("h1", "h2") and first.text.strip():
                levels = [h.tag for root in written for h in _headings(root)]
                if first.tag == "h1" or ("h1" not in levels and levels.count("h2") == 1):
                    return first.text.strip(), first.extract().inner_html
            title = title_from_slug(well_formed(self._contents.notebook.path.stem)) or "Report"
        return title, escape(title)

    def field(self, key: str) -> str:
        """One of the front matter. An author may be a list, of names or of mappings with a name."""
        value = self.front.get(key)
        items = (item.get("name") if isinstance(item, dict) else item for item in _as_list(value))
        return well_formed(", ".join(str(item) for item in items if item and not isinstance(item, dict | list)))

    def _add_prose(self, cell: NotebookCell, root: Element, shift: int) -> None:
        for node in list(root.children):
            if not isinstance(node, Element):
                self.blocks += [Block("prose", f"<p>{node.html.strip()}</p>", cell, 1)] if node.text.strip() else []
            elif node.tag in _HEADINGS:
                text, level = " ".join(node.text.split()), min(int(node.tag[1]) + shift, 6)
                # Links within a notebook name a heading by its text, with hyphens for spaces.
                names = numbered(node.attr("id") or text.replace(" ", "-") or "section")
                self._anchors.add(anchor := next(name for name in names if name not in self._anchors))
                node.tag, node.attrs["id"] = f"h{level}", anchor
                self.blocks.append(Block("heading", node.html, cell, 2, level, anchor, text, leads_in=True))
            elif node.tag == "hr":
                self.blocks += [] if node.has_class("footnotes-sep") else [Block("rule", node.html, cell)]
            elif node.text.strip() or node.matches("img, :has(img, [id], [name])"):
                for part in self._fitted(node):
                    html = f'<div class="table">\n{part.html}\n</div>' if part.tag == "table" else part.html
                    self.blocks.append(Block("prose", html, cell, _lines(part), leads_in=_leads_in(part)))

    def _fitted(self, node: Element) -> list[Element]:
        """For slides, a long paragraph, list, table or listing comes in parts."""
        if not self._contents.slides or _lines(node) <= SLIDE_LINES + 1:
            return [node]
        room = int(SLIDE_LINES / _ROW_HEIGHT) if node.tag == "table" else SLIDE_LINES - 1
        if node.tag not in ("ul", "ol", "table", "pre"):
            return split_text(node, room * _LINE_CHARACTERS)
        written = split_html(node.html, room, lambda item: _lines(item) - 1)
        parts = [element for html in written for element in parse_fragment(html).select(":scope > *")]
        return [piece for part in parts for piece in _with_long_item_divided(part, room * _LINE_CHARACTERS)]

    def _add_code(self, cell: NotebookCell, echo: bool) -> None:
        if cell.code and cell.options.get("echo", echo) is True and not cell.has_tag("remove-input"):
            source = highlighted(cell.code, self._contents.notebook.language).rstrip("\n")
            for pre in self._fitted(parse_fragment(f'<pre class="code"><code>{source}</code></pre>').select("pre")[0]):
                self.blocks.append(Block("code", pre.html, cell, pre.text.count("\n") + 2))
        if not ((name := self._contents.names.get(cell.number)) and self._contents.outputs[cell.number]):
            return
        if not self._contents.slides:
            self.blocks.append(Block("figure", self._figure(cell, name), cell))
        for index, (name, part) in enumerate(self._contents.parts.get(cell.number, {}).items()):
            html, lines = self._figure(cell, name, is_first=not index), part.lines + (cell.number in self._numbers)
            self.blocks.append(
                Block("output" if part.is_like_text else "figure", html, cell, lines, is_wide=part.is_wide)
            )

    def _figure(self, cell: NotebookCell, name: str, is_first: bool = True) -> str:
        options, number = cell.options, self._numbers.get(cell.number)
        written = " ".join(map(str, _as_list(options.get("fig-cap") or options.get("tbl-cap") or [])))
        caption = self._markup(cell, written).strip_tags("p") if written else None
        above = next((block.text for block in reversed(self.blocks) if block.kind == "heading"), self.title)
        label = str(options.get("fig-alt") or (caption.text.strip() if caption else above))
        anchor = f' id="{escape(str(options["label"]))}"' if is_first and options.get("label") else ""
        lines = [f"<figure{anchor}>", f'  <div data-nb-figure="{name}" aria-label="{escape(label)}"></div>']
        if number:
            lines.append(f"  <figcaption><b>{number}.</b> {caption.inner_html.strip() if caption else ''}</figcaption>")
        return "\n".join([*lines, "</figure>"])


def _with_long_item_divided(part: Element, room: int) -> list[Element]:
    """An item that is too long for a slide is alone in its list. It goes on without another bullet or number."""
    if len(part.select(":scope > li")) != 1:
        return [part]
    first, *further = split_text(part, room)
    for piece in further:
        piece.attrs["style"] = "list-style: none"
    return [first, *further]


def _headings(root: Element) -> list[Element]:
    return [node for node in root.children if isinstance(node, Element) and node.tag in _HEADINGS]


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _leads_in(node: Element) -> bool:
    """A short paragraph that ends in a colon or is all bold, and so is of no use without what follows it."""
    text, bold = node.text.strip(), "".join(part.text for part in node.select("strong, b")).strip()
    return node.tag == "p" and 0 < len(text) <= _LINE_CHARACTERS and (text.endswith((":", "：")) or text == bold)


def _lines(node: Element) -> int:
    if node.has_class("footnotes"):  # They are small, and belong with their text.
        return 0
    rows = node.select("li, tr") or [node]
    wrapped = sum(1 + columns(row.text) // _LINE_CHARACTERS for row in rows)
    lines = node.text.count("\n") if node.tag == "pre" else wrapped
    lines = round(lines * _ROW_HEIGHT) if node.tag == "table" else lines
    return 1 + lines + len(node.select("math[display], math > mtable > mtr")) + 7 * bool(node.matches("img, :has(img)"))
