"""One HTML file that holds a whole design and opens offline. It uses the comm loader, with every file at hand."""

import html
import json
from collections.abc import Mapping
from dataclasses import asdict

from pydantic_core import to_jsonable_python

from ..core.preview.packing import mapped_outside, mapped_path, pack_file, pack_page
from ..core.preview.serve import file_page, media_type, missing_page
from ..data.bound import Catalogue
from ..data.figures import plotly_script
from ..resources import bundle
from ..source.html import parse_html
from ..source.references import linked_paths


def standalone_page(
    files: Mapping[str, bytes], first: str, title: str, catalogue: Catalogue
) -> tuple[bytes, list[str], list[str]]:
    """The file, the outside addresses that it still needs, and notes on what will not work in it."""
    packed = {path: pack_file(path, data) for path, data in files.items()}
    pages = {path: pack_page(path, data, False) for path, data in files.items() if media_type(path) == "text/html"}
    references = [found for _, found in (*packed.values(), *pages.values())]
    bare = sorted({name for found in references for name in found.bare})
    linked = {to for path in pages for to in linked_paths(parse_html(files[path]), path) if to in files} - set(pages)
    shown = {path: {"html": pack_page(path, file_page(path, files[path]), False)[0]} for path in sorted(linked)}

    def imports(page: str) -> dict[str, str]:
        return {name: path for name in bare if (path := mapped_path(name, files[page], page))}

    content = {
        "first": first,
        "loader": bundle("loader.js"),
        "runtime": bundle("frame.js"),
        "files": {path: asdict(file) for path, (file, _) in packed.items()},
        "pages": shown | {path: {"html": text, "imports": imports(path)} for path, (text, _) in pages.items()},
        "data": _page_api(files, catalogue),
        "missing": pack_page("missing.html", missing_page("at that address"), False, missing=True)[0],
    }
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    text = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{html.escape(title)}</title>'
        "<style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0}</style>"
        "<body><noscript>This design needs JavaScript to open.</noscript>"
        f'<script id="design" type="application/json">{data}</script><script>{bundle("standalone.js")}</script>'
    )
    outside = {address for found in references for address in found.outside}
    outside.update(address for path in pages for address in mapped_outside(files[path]))
    return text.encode(), sorted(outside), [note for found in references for note in found.notes]


def _page_api(files: Mapping[str, bytes], catalogue: Catalogue) -> dict[str, object]:
    """The answers to a page's requests. Code is left out unless something may need it."""

    def mentioned(*words: bytes) -> bool:
        return any(word in data for data in files.values() for word in words)

    if not mentioned(b"data-nb-", b"notebook."):
        return {}
    answers: dict[str, object] = {"start": {"runtime": bundle("data.js"), "catalogue": to_jsonable_python(catalogue)}}
    formats = {offer.figure.format for offer in catalogue.bindings.values() if offer.figure}
    if "vega-lite" in formats or mentioned(b"notebook.chart") or (catalogue.bindings and mentioned(b"data-nb-chart")):
        answers["charts"] = bundle("charts.js")
    if "plotly" in formats:
        answers["plotly"] = plotly_script()
    return answers
