"""What the design agent is told at the start of a turn, besides the person's request."""

from collections.abc import Collection

from ... import settings
from ...core.design import BaseDesign
from ...core.designs.starter_files import starter_files
from ...core.fonts.font_changes import is_bundled_file
from ...data.data import Data
from ...data.markup import reads_data
from ...data.query_files import query_path, read_queries
from ...editing.edit_request import EditRequest
from ...editing.element import Element
from ...editing.picker.quoting import quote_element
from ...errors import StudioError
from ...source.html import parse_html
from ...source.markdown import fenced
from ...store.paths import BRIEF, EDIT_REQUEST, TOKENS
from ...store.repository import content_hash
from ...styles.styling import QUOTED_TOKEN_CHARACTERS, Styling
from ..chat.storage import Memory
from ..file_tools import FileTools

LISTED = 40
QUOTED_PAGE_CHARACTERS = 12_000


def briefing(
    design: BaseDesign,
    file_tools: FileTools,
    memory: Memory | None,
    element: Element | None,
    view: str | None,
    request: str = "",
) -> str:
    """Files that it quotes are marked as read."""
    files = [path for path in design.files() if not is_bundled_file(path)]
    parts = [
        f"Open design: {design.title} ({design.slug}).",
        f"Pages: {_some([f'{page.id} ({page.path})' for page in design.pages])}.",
        f"Files: {_some(sorted(files, key=lambda path: path.count('/')))}.",
    ]
    parts += filter(None, [view, design.part(Styling).guidance(), design.part(Data).briefing(request)])
    if extra := settings.load().agent_instructions.strip():
        parts.append(f"The person's standing instructions: {extra}")
    if is_blank(design):
        parts.append(
            "It is still the blank starter: replace its page, css/style.css and brief without reading them. "
            "Link ../assets/fonts/fonts.css, ../css/token.css and ../css/style.css. js/app.js is empty."
        )
        for path in starter_files("", None):
            if path != BRIEF or _brief_is_blank(design):
                file_tools.note_read(path)
    elif design.request:
        parts.append(f"It began with this request: {design.request[:600]}")
    parts += [_news(design, memory)] if memory else []
    if design.part(EditRequest).read():
        parts.append(f"{EDIT_REQUEST} holds parked requests. If asked to apply them, do so, then clear them.")
    if TOKENS in files and len(tokens := design.read(TOKENS)) <= QUOTED_TOKEN_CHARACTERS:
        file_tools.note_read(TOKENS)
        parts += [f"{TOKENS}, which counts as read:", fenced(tokens, "css")]
    if element:
        quoted, quoted_files = quote_element(element)
        parts.append(quoted)
        for path in quoted_files:
            file_tools.note_read(path)
    return "\n\n".join(parts)


def quote_data_page(design: BaseDesign, file_tools: FileTools, view: str | None) -> str:
    """A short page of bound data with its own styles, the brief and the queries, which saves a response of reading."""
    pages, site = design.pages.all(), design.site()
    if not (pages and design.part(Data).schema):
        return ""
    page = next((page for page in pages if page.path in (view or "")), design.pages[None])
    if not reads_data(site.read, page.path):
        return ""
    texts = {path: design.read(path) for path in (page.path, page.css, BRIEF) if path and design.folder.hash(path)}
    texts |= {query_path(name): sql for name, sql in read_queries(site).items()}
    if sum(map(len, texts.values())) > QUOTED_PAGE_CHARACTERS:
        return ""
    for path in texts:
        file_tools.note_read(path)
    return "\n\n".join(f"{path}, which counts as read:\n{fenced(text)}" for path, text in texts.items())


def is_blank(design: BaseDesign) -> bool:
    """Whether the design's page, styles and script are those it was created with."""
    folder = design.folder
    listing = {path: blob for path, blob in folder.scan().items() if not is_bundled_file(path)}
    if len(listing) > 10 or (page := folder.read("html/index.html")) is None:
        return False
    title = parse_html(page).document.select_one("title")
    starter = starter_files(title.text if title else "", None)
    return all(listing.get(path) == content_hash(data) for path, data in starter.items() if path not in (BRIEF, TOKENS))


def _brief_is_blank(design: BaseDesign) -> bool:
    folder = design.folder
    return folder.hash(BRIEF) == folder.listing(folder.find(1)).get(BRIEF)


def _news(design: BaseDesign, memory: Memory) -> str:
    folder = design.folder
    if (tree := folder.sync().tree) == memory.tree:
        return "The design is unchanged since your last turn."
    try:
        changed = _some(folder.diff(memory.tree, tree))
    except (KeyError, StudioError):  # The history was started afresh since.
        changed = "any file"
    return f"The design changed since your last turn, by an edit or an undo: {changed}."


def _some(names: Collection[str]) -> str:
    return ", ".join(list(names)[:LISTED]) + (f" and {len(names) - LISTED} more" if len(names) > LISTED else "")
