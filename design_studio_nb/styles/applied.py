"""Which style a page has in a snapshot. A Studio asks after every edit, so most answers need no parsing."""

from functools import lru_cache, partial

from ..errors import StudioError
from ..store.folder import Folder
from ..store.journal import Entry
from .catalogue import Styles
from .sheets import Sheets
from .style import MARKER


def applied_style(folder: Folder, entry: Entry, page_path: str) -> str | None:
    """The id of the style that was last applied to the page, if it is one that this user has."""
    try:
        sources = (blob for path, blob in folder.listing(entry).items() if path == page_path or path.endswith(".css"))
        if not any(_names_a_style(folder, blob) for blob in sources):
            return None
        key = Sheets(partial(folder.read_at, entry.tree)).tokens(page_path).get(MARKER)
        style = Styles().get(key) if key else None
    except StudioError:  # The canvas says what is wrong with the design.
        return None
    return style.id if style else None


@lru_cache(maxsize=1024)
def _names_a_style(folder: Folder, blob: str) -> bool:
    return MARKER.encode() in folder.blob(blob)
