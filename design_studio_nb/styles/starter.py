"""The files of a new design that starts in a style."""

from ..core.designs.starter_files import starter_files
from .palette import Mode
from .sheets import Sheets
from .style import MARKER, Style


def styled_starter(title: str, brief: str | None, style: Style, mode: Mode) -> dict[str, bytes]:
    began = f"It began in the style {style.name}. {style.guidance}"
    files = starter_files(title, brief, f"{began}\n\nIf `--style` in `css/token.css` names another, that one holds.")
    sheets = Sheets(files.get)
    sheets.set_everywhere({"html/index.html": None}, style.tokens(mode) | {MARKER: style.id})
    return files | sheets.changed
