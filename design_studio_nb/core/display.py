"""How API objects show in a notebook."""

import html
from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """An HTML table whose cells are text."""

    def row(cells: Sequence[object], tag: str) -> str:
        return "".join(f'<{tag} style="text-align:left">{html.escape(str(cell))}</{tag}>' for cell in cells)

    body = "".join(f"<tr>{row(cells, 'td')}</tr>" for cells in rows)
    return f'<table class="tex2jax_ignore"><thead><tr>{row(headings, "th")}</tr></thead><tbody>{body}</tbody></table>'
