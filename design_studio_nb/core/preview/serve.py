"""Turns a design's file into the response that a frame gets. The file on disk is never changed."""

import html
import json
import mimetypes
import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from ...resources import bundle
from ...source.html import Html, parse_html
from ...source.references import html_splices, page_candidates, resolve, rewrite_css
from ...source.text import Splice, Text, encoding_of, splice
from ...store.repository import content_hash
from .site import Site

STAMP = "data-ds-source"
_SHOWN_TEXT_BYTES = 100_000
# js/src/frame/features/notice.ts shows it where there is a page to go back to.
_BACK = "<button hidden id=back style='position:fixed;top:16px;left:16px;padding:6px 14px;font:inherit'>← Back</button>"

# Python's own table, because the system's differs by machine and can call JavaScript plain text.
_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".md": "text/markdown",
    ".map": "application/json",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".ttf": "font/ttf",
    ".otf": "font/otf",
}
_TAG_NAME = re.compile(r"<[^\t\n\f\r />]+")
# Only decides whether the slow parser has anything to find.
_MAY_START_AT_ROOT = re.compile(r"""(?:url\(\s*["']?|@import\s*["']|image-set\(\s*["'])/""", re.IGNORECASE)


@dataclass(frozen=True)
class Response:
    status: int
    content_type: str
    body: bytes


def media_type(path: str) -> str:
    stem, suffix = posixpath.splitext(path.lower())
    # Chrome saves a page's scripts as app.js.download, with the last word in the person's language.
    return _TYPES.get(suffix, "text/javascript" if stem.endswith(".js") else "application/octet-stream")


def follow_link(read: Callable[[str], bytes | None], path: str) -> tuple[str, bytes | None]:
    """The file that a link to `path` opens, and its content."""
    for file in (candidates := page_candidates(path)):
        if (data := read(file)) is not None:
            return file, data
    return candidates[0], None


def respond(site: Site, path: str, navigation: bool) -> Response:
    """Only a page that a frame navigates to gets stamps and the runtime. Fetched HTML arrives byte for byte."""
    path += "index.html" if not path or path.endswith("/") else ""
    path, data = follow_link(site.read, path) if navigation else (path, site.read(path))
    kind = media_type(path)
    if data is None:
        if not navigation:
            return Response(404, "text/plain; charset=utf-8", b"Not found")
        return Response(404, "text/html; charset=utf-8", served_page(missing_page(path), path, missing=True).encode())
    if kind == "text/html" and navigation:
        return Response(200, "text/html; charset=utf-8", served_page(data, path).encode())
    if kind == "text/css":
        return Response(200, "text/css; charset=utf-8", served_css(data, path).encode())
    return Response(200, f"{kind}; charset={encoding_of(data)}" if kind.startswith("text/") else kind, data)


def notice_page(title: str, text: str, markup: str = "") -> bytes:
    style = "font:15px/1.5 system-ui;color:#555;background:#fff;margin:20vh auto;max-width:32em;text-align:center"
    body = f"<h1 style='font-size:20px;color:#222'>{html.escape(title)}</h1><p>{html.escape(text)}</p>{markup}"
    head = f"<!doctype html><html lang=en><meta charset=utf-8><title>{html.escape(title)}</title>"
    return f'{head}<body style="{style}">{body}'.encode()


def missing_page(path: str) -> bytes:
    return notice_page("This page does not exist", f"The design has no file {path}.", _BACK)


def file_page(path: str, data: bytes) -> bytes:
    """Stands for a linked file that is not a page. Alone in the frame, it would have no runtime and no way back."""
    kind, source = media_type(path), f'src="/{quote(path)}" style="max-width:100%"'
    family, text, shown = kind.partition("/")[0], "This link opens a file.", ""
    if family == "image":
        shown = f'<img alt="" {source}>'
    elif family in ("video", "audio"):
        shown = f"<{family} controls {source}></{family}>"
    elif (family == "text" or kind == "application/json") and len(data) <= _SHOWN_TEXT_BYTES:
        shown = f'<pre style="text-align:left;white-space:pre-wrap">{html.escape(Text.decode(data).value)}</pre>'
    else:
        text = "The link works, but a preview cannot show this kind of file."
    return notice_page(path, text, shown + _BACK)


def from_design_root(address: str, file: str) -> str:
    """A site that says /css/a.css means its own root, which here is not the server's."""
    if address.startswith("/") and resolve(address, file) is not None:
        return _way_to_root(file) + address[1:]
    return address


def served_css(data: bytes, file: str) -> str:
    text = Text.decode(data).value
    return (
        rewrite_css(text, lambda address: from_design_root(address, file)) if _MAY_START_AT_ROOT.search(text) else text
    )


def served_page(data: bytes, file: str, missing: bool = False) -> str:
    page = parse_html(data)
    addresses = html_splices(page, lambda _, address: from_design_root(address, file))
    runtime = runtime_splice(page, data, file, missing, bundle("frame.js"))
    return splice(page.text, [runtime, *stamps(page, file), *addresses])


def runtime_splice(page: Html, data: bytes, file: str, missing: bool, code: str) -> Splice:
    settings = {
        "file": file,
        "hash": content_hash(data),
        "count": len(page.elements),
        "root": _way_to_root(file),
        "missing": missing,
        "notice": missing or media_type(file) != "text/html",
        "importMap": _import_map(page, file),
    }
    start = _runtime_place(page)
    return Splice(start, start, f'<script data-settings="{html.escape(json.dumps(settings))}">{code}</script>')


def _import_map(page: Html, file: str) -> dict[str, Any]:
    """The page's own import map, since some browsers take only one, with /rooted modules led to the design's root."""
    root, own = _way_to_root(file), {}
    for script in page.select("script[type=importmap i]")[:1] if "importmap" in page.text else ():
        with suppress(ValueError, TypeError, AttributeError):  # The browser reports a malformed map.
            written = json.loads(script.text)
            imports = {name: from_design_root(to, file) for name, to in written.get("imports", {}).items()}
            own = written | {"imports": imports}
    return own | {"imports": {"/": root, root: root} | own.get("imports", {})}


def _way_to_root(file: str) -> str:
    return "../" * file.count("/") or "./"


def _runtime_place(page: Html) -> int:
    """Before anything of the page's own can run, where one more element moves nothing else in the tree."""
    for element in page.elements[1:]:
        if tag := page.start_tag(element):
            return tag[1] if element.tag == "head" else tag[0]
    return len(page.text)


def stamps(page: Html, file: str) -> Iterator[Splice]:
    # What a template holds reaches the page only through a script, so it is not stamped.
    inert = {element for template in page.document.iter_elements("template") for element in template.iter_elements()}
    # Without CORS, the frame may read neither its own sheets' rules nor its own scripts' errors.
    own = {
        element
        for element in page.select(":is(link[rel~=stylesheet i][href], script[src]):not([crossorigin])")
        if resolve(element.attr("href") or element.attr("src") or "", file)
    }
    for number, element in enumerate(page.elements):
        position = None if element in inert else element.position
        if position and (name := _TAG_NAME.match(page.text, page.lines.offset(*position))):
            cors = ' crossorigin="anonymous"' if element in own else ""
            yield Splice(name.end(), name.end(), f' {STAMP}="{number}"{cors}')
