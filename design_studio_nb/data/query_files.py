"""Where a design keeps its named queries: `queries/<name>.sql` is a table called `<name>`."""

import re

from ..core.preview.site import Site
from ..source.text import Text

FOLDER = "queries/"
NAME = re.compile(r"[^\W\d]\w{0,63}")
"""What a binding may be called."""


def query_path(name: str) -> str:
    return f"{FOLDER}{name}.sql"


def is_query_path(path: str) -> bool:
    return path.startswith(FOLDER) and path.endswith(".sql") and path.count("/") == 1


def read_queries(site: Site) -> dict[str, str]:
    """The text of each, by its name."""
    files = {path: site.read(path) for path in site.paths(FOLDER) if is_query_path(path)}
    return {
        path[len(FOLDER) : -len(".sql")]: Text.decode(data).value for path, data in files.items() if data is not None
    }
