"""One HTML file that holds a whole design and opens offline. It uses the comm loader, with every file at hand."""

import html
import json
from collections.abc import Mapping
from dataclasses import asdict

from pydantic_core import to_jsonable_python

from ..core.preview.packing import mapped_outside, mapped_path, pack_file, pack_page
from ..core.preview.serve import file_page, media_type, missing_page
from ..data.stand_ins import SAMPLE_MARK
from ..resources import bundle
from ..source.html import parse_html
from ..source.references import linked_paths
from .offline_data import OfflineData

# It stands outside the design's frame, whose author therefore cannot hide it.
_MARK = (
    '<p role="note" style="position:fixed;z-index:1;top:12px;right:24px;margin:0;padding:4px 10px;border-radius:6px;'
    'border:1px solid #92400e;background:#fde68a;color:#451a03;font:14px sans-serif;pointer-events:none">'
    f"{SAMPLE_MARK}</p>"
)


def standalone_page(
    files: Mapping[str, bytes], first: str, title: str, data: OfflineData, real: bool
) -> tuple[bytes, list[str], list[str]]:
    """The file, the outside addresses that it still needs, and notes on what will not work in it."""
    packed = {path: pack_file(path, source) for path, source in files.items()}
    pages = {path: pack_page(path, source, False) for path, source in files.items() if media_type(path) == "text/html"}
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
        "data": to_jsonable_python(data.content),
        "real": real,
        "missing": pack_page("missing.html", missing_page("at that address"), False, missing=True)[0],
    }
    embedded = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    text = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{html.escape(title)}</title>'
        "<style>iframe{position:fixed;inset:0;width:100%;height:100%;border:0}</style>"
        f"<body>{_MARK * data.sample}<noscript>This design needs JavaScript to open.</noscript>"
        f'<script id="design" type="application/json">{embedded}</script><script>{bundle("standalone.js")}</script>'
    )
    outside = {address for found in references for address in found.outside}
    outside.update(address for path in pages for address in mapped_outside(files[path]))
    return text.encode(), sorted(outside), [note for found in references for note in found.notes]
