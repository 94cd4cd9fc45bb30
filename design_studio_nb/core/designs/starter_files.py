"""The files that a new design and a new page start from."""

import html
from pathlib import Path
from string import Template

from ...store.paths import BRIEF, TOKENS

_DIRECTION = "Not described yet. The tokens in `css/token.css` give the look."
_STARTER = Path(__file__).parent / "starter"


def starter_files(title: str, brief: str | None, direction: str = _DIRECTION) -> dict[str, bytes]:
    files = {path: (_STARTER / path).read_bytes() for path in (TOKENS, "css/style.css", "js/app.js")}
    files["html/index.html"] = _fill("html/index.html", title=html.escape(title))
    files[BRIEF] = _fill(BRIEF, title=title, purpose=brief or "Not described yet.", direction=direction)
    return files


def starter_page(name: str, stylesheets: list[str]) -> bytes:
    links = "\n  ".join(f'<link rel="stylesheet" href="{html.escape(address)}">' for address in stylesheets)
    return _fill("page.html", title=html.escape(name), links=links)


def _fill(path: str, **values: str) -> bytes:
    return Template((_STARTER / path).read_text(encoding="utf-8")).substitute(values).encode()
